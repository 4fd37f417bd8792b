"""Keep out the notes that an earlier export excluded, wherever they lie now."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from flashgram.text.decoding import read_lines
from flashgram.text.privacy.fingerprints import Remembered, fingerprint, folder_print, hashed_pairs
from flashgram.text.report import UnreadableError

_MOST_CHARACTERS = 1_000_000
"""A longer file is known by its start."""


def find_moved(
    listed: Mapping[Path, Path], excluded: Mapping[Path, int], stored: Sequence[str], encoding: str
) -> tuple[set[Path], list[str]]:
    """Which of the listed files are to be withheld too, and the fingerprints to remember from now on.

    `listed` gives each file's source, and `excluded` each file's depth below what a filter matched.
    """
    remembered = Remembered(stored)
    if not excluded and not remembered.notes:
        return set(), []
    pairs = {path: hashed_pairs(_start_of(path, encoding)) for path in [*listed, *excluded]}
    folders = {
        path: {folder: folder_print(folder.relative_to(source).as_posix()) for folder in _between(source, path)}
        for path, source in listed.items()
    }

    moved: dict[Path, int] = {}
    renamed_folders = set()
    for path in listed:
        for note in remembered.matches(pairs[path]):
            moved[path] = note.depth
            for folder, mark in list(folders[path].items())[: note.depth]:
                if mark not in remembered.folders:
                    renamed_folders.add(folder)
    # What was written into an excluded folder since it got its new name is as private as the rest.
    for path in listed:
        for depth, folder in enumerate(folders[path], 1):
            if folder in renamed_folders:
                moved[path] = depth

    public = [path for path in listed if path not in moved]
    public_pairs = set().union(*(pairs[path] for path in public))
    private = {**excluded, **moved}
    notes = [fingerprint(pairs[path], public_pairs, depth) for path, depth in private.items()]
    notes += remembered.without(pairs[path] for path in private)
    read_folders = {mark for path in public for mark in folders[path].values()}
    return set(moved), sorted({str(note) for note in notes if note.sketch} | read_folders)


def _between(source: Path, path: Path) -> list[Path]:
    """The folders below the source that hold the file, from the innermost."""
    return [folder for folder in path.parents if len(folder.parts) > len(source.parts)]


def _start_of(path: Path, encoding: str) -> str:
    rows, size = [], 0
    with suppress(UnreadableError):
        for row in read_lines(path, encoding):
            rows.append(row)
            if (size := size + len(row)) > _MOST_CHARACTERS:
                break
    return "\n".join(rows)
