"""Keep out what an earlier export excluded, even after it was renamed, moved or edited.

The fingerprint of a note or a folder is a bottom-k sketch: the smallest hashes of its pairs of words. It takes only
pairs that no public note holds, so neither a shared template nor an excluded backup makes a public note look private.

An export stores strings, each of which starts with the name of its format: one for each excluded note, one for each
excluded folder, and one for each folder that it read.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from flashgram.reporting import FlashgramError
from flashgram.text.decoding import read_lines
from flashgram.text.report import UnreadableError
from flashgram.text.tokenizer import letter_runs

_NOTE, _EXCLUDED_FOLDER, _READ_FOLDER = "note1", "excluded1", "folder1"
_SKETCH_SIZE = 32
_CONVINCING = 8
"""A text that holds this many pairs of a sketch is that note, however much it has grown."""
_MOST_GROWTH = 4
"""With fewer pairs in common, it may be at most this many times as long."""
_MOST_ROWS = 100_000
"""A longer file is known by its start."""


class _Print(NamedTuple):
    sketch: tuple[int, ...]
    depth: int = 0
    """How far a note lay below an excluded folder: 1 if right in it, and 0 if it was excluded by itself."""
    size: int = 0
    """How many different pairs a note had."""
    folder: str = ""
    """A folder's absolute path."""

    def __str__(self) -> str:
        numbers = " ".join(f"{number:x}" for number in (self.depth, self.size, *self.sketch))
        return f"{_EXCLUDED_FOLDER} {numbers}\t{self.folder}" if self.folder else f"{_NOTE} {numbers}"


def find_moved(
    listed: Mapping[Path, list[Path]], excluded: Mapping[Path, list[Path]], stored: Sequence[str], encoding: str
) -> tuple[set[Path], list[str]]:
    """Which of the listed files are to be withheld too, and the fingerprints to store from now on.

    `listed` holds the texts of each source, and `excluded` those of each path that a filter matched.
    """
    old = [_parsed(entry) for entry in stored if not entry.startswith(_READ_FOLDER)]
    old_notes, known = [one for one in old if not one.folder], set(stored)
    folders = {path: _folders(path, source, len(listed) > 1) for source, paths in listed.items() for path in paths}
    pairs = {path: _hashed_pairs(path, encoding) for paths in (folders, *excluded.values()) for path in paths}
    matches = _matches(old_notes, pairs)

    # A new folder around an excluded note is its old folder under a new name, and all that it holds is private.
    private = {path: [path] for path in folders if matches[path]}
    depths = {path: note.depth for path in private for note in matches[path]}
    for path in list(private):
        for folder, mark in islice(folders[path].items(), depths[path]):
            if mark not in known and folder not in private:
                private[folder] = [other for other in folders if folder in folders[other]]
    moved = {path for paths in private.values() for path in paths}
    private |= excluded
    depths |= {
        path: len(path.parts) - len(top.parts) for top, paths in private.items() for path in paths if path != top
    }
    hidden = {path for paths in private.values() for path in paths}
    public_pairs = set().union(*(pairs[path] for path in pairs.keys() - hidden))

    def sketch(paths: Iterable[Path]) -> tuple[int, ...]:
        return tuple(sorted(set().union(*(pairs[path] for path in paths)) - public_pairs)[:_SKETCH_SIZE])

    # A folder without text is known by its name alone.
    now = {str(top): sketch(paths) or (_hash(top.name),) for top, paths in private.items() if top.is_dir()}
    old_folders = [one for one in old if one.folder] or _as_one_folder(old_notes)
    read = {mark: folder for path in folders if path not in moved for folder, mark in folders[path].items()}
    if new := [folder for mark, folder in read.items() if mark not in known]:
        private_pairs = set().union(*(pairs[path] for path in hidden), *now.values())
        _check_none_is_lost(old_folders, private_pairs, list(listed), min(new))

    # A missing note or folder keeps its fingerprint, unless a newly excluded folder may have taken its place.
    found = {note for path in hidden for note in matches[path]}
    prints = [note for note in old_notes if note not in found]
    prints += [_Print(sketch([path]), depths.get(path, 0), len(pairs[path])) for path in hidden]
    prints += [_Print(hashes, folder=folder) for folder, hashes in now.items()]
    if now.keys() <= {one.folder for one in old_folders}:
        prints += [one for one in old_folders if one.folder not in now]
    return moved, sorted({str(one) for one in prints if one.sketch} | read.keys())


def _check_none_is_lost(folders: list[_Print], private_pairs: set[int], sources: list[Path], new: Path) -> None:
    """If most of an excluded folder's text is found nowhere, a new folder may be that one with other notes in it."""
    for sketch, _, _, name in folders:
        is_elsewhere = Path(name).is_dir() and not any(map(Path(name).is_relative_to, sources))
        if 2 * len(private_pairs.intersection(sketch)) < len(sketch) and not is_elsewhere:
            raise FlashgramError(
                f"the last export here left out {name}, whose notes are gone, and {new} is new. If that is the same "
                "folder, --exclude it.\nIf not, give the sources, the board and all filters again, with --forget."
            )


def _as_one_folder(notes: list[_Print]) -> list[_Print]:
    """For the settings of version 2, which hold the notes of excluded folders, but not those folders."""
    sketch = tuple(note.sketch[0] for note in notes if note.depth)
    return [_Print(sketch, folder="a folder of notes")] if sketch else []


def _matches(notes: list[_Print], texts: Mapping[Path, set[int]]) -> dict[Path, list[_Print]]:
    """For each text, the notes of whose sketch it holds at least half."""
    holders = defaultdict[int, list[_Print]](list)
    for note in notes:
        for pair in note.sketch:
            holders[pair].append(note)
    return {
        path: [
            note
            for note, count in Counter(note for pair in holders.keys() & pairs for note in holders[pair]).items()
            if 2 * count >= len(note.sketch) and (count >= _CONVINCING or len(pairs) <= _MOST_GROWTH * note.size)
        ]
        for path, pairs in texts.items()
    }


def _folders(path: Path, source: Path, with_source: bool) -> dict[Path, str]:
    """The folders around a file, from the innermost, each with the string that says that it was read."""
    names = {folder: folder.relative_to(source).as_posix() for folder in path.parents if source in folder.parents}
    if with_source and source.is_dir():  # one of several sources may have come from vault/*
        names[source] = f"/{source.name}"
    return {folder: f"{_READ_FOLDER} {_hash(name):x}" for folder, name in names.items()}


def _parsed(entry: str) -> _Print:
    numbers, _, folder = entry.partition("\t")
    depth, size, *sketch = (int(number, 16) for number in numbers.split()[1:])
    return _Print(tuple(sketch), depth, size, folder)


def _hashed_pairs(path: Path, encoding: str) -> set[int]:
    rows: list[str] = []
    with suppress(UnreadableError):
        rows += islice(read_lines(path, encoding), _MOST_ROWS)
    words = " ".join(letter_runs("\n".join(rows))).encode(errors="replace").split()
    return set(map(zlib.crc32, map(b" ".join, pairwise([b"", *words]))))


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
