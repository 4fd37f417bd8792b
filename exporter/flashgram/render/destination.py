"""Put an export into a folder without harming what is there."""

import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from flashgram.boards import BOARDS, Board
from flashgram.errors import FlashgramError
from flashgram.files import MANIFEST_FILE
from flashgram.render.manifest import Kind, Manifest, digest, read_manifest

CONFIGURATION_FILE = "platformio.ini"
_FILE_MANAGER_LITTER = {"Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Written:
    directory: Path
    kept: tuple[str, ...]
    """Files that the user has edited, left as they were; relative to the directory."""
    archive: Path | None = None
    """A library's zip file."""


def check_destination(directory: Path, board: Board, *, library: bool = False) -> None:
    """Refuse a folder that an export must not go into. This is quick, so it can come before the fitting."""
    nearest = next(path for path in (directory, *directory.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise FlashgramError(f"{nearest} is a file. Give -o a new or empty folder.")
    if not os.access(nearest, os.W_OK):
        raise FlashgramError(f"you may not write to {nearest}. Give -o another folder.")
    old = read_manifest(directory)
    if old is None:
        names = (path.name for path in directory.glob("*"))
        if any(not name.startswith(".") and name not in _FILE_MANAGER_LITTER for name in names):
            raise FlashgramError(
                f"{directory} holds files that flashgram did not write. Give -o a new or empty folder."
            )
    elif old.kind is not (Kind.LIBRARY if library else Kind.PROJECT):
        raise FlashgramError(f"{directory} holds an exported {old.kind.value}. Give -o another folder.")
    elif old.board != _label(board) and _is_edited(directory, CONFIGURATION_FILE, old) and not library:
        configuration = directory / CONFIGURATION_FILE
        lines = [line.partition(b";")[0] for line in configuration.read_bytes().splitlines()]
        settings = b"\n".join([b"", *(b"".join(line.split()) for line in lines), b""])
        needed = (
            f"\nplatform={board.platform}",
            f"\nboard={board.platformio_id}\n",
            *board.build_flags,
            *board.options,
        )
        if not all(setting.replace(" ", "").encode() in settings for setting in needed):
            raise FlashgramError(
                f"you have edited {configuration}, and it is for another board. "
                "Move it away, export, and copy your changes into the new one; or give -o another folder."
            )


def write_export(
    directory: Path,
    kind: Kind,
    board: Board,
    *,
    model: Mapping[str, bytes],
    sources: Mapping[str, bytes],
    filters: Sequence[str],
) -> tuple[str, ...]:
    """Replace the `model` files, and those `sources` that the user has not edited. Returns the edited ones."""
    check_destination(directory, board, library=kind is Kind.LIBRARY)
    old = read_manifest(directory) or Manifest(kind, _label(board), {})
    for name, contents in model.items():
        if name not in old.files and _is_edited(directory, name, old) and _differs(directory / name, contents):
            raise FlashgramError(
                f"flashgram did not write {directory / name}. Move it away, or give -o another folder."
            )

    kept = [name for name in sources if _is_edited(directory, name, old) and _differs(directory / name, sources[name])]
    fresh = {name: contents for name, contents in {**sources, **model}.items() if name not in kept}
    obsolete = [name for name in old.files if name not in fresh and not _is_edited(directory, name, old)]
    digests = {name: old.files[name] for name in kept if name in old.files}
    digests |= {name: digest(contents) for name, contents in fresh.items()}
    record = {MANIFEST_FILE: Manifest(kind, _label(board), dict(sorted(digests.items())), tuple(filters)).encode()}

    # If the process is killed outright, the next export must still know which files are its own: so a first
    # manifest comes before the files, and a later one after them.
    changes: dict[str, bytes | None] = {**fresh, **dict.fromkeys(obsolete)}
    try:
        _apply(directory, {**changes, **record} if old.files else {**record, **changes})
    except OSError as error:
        raise FlashgramError(f"cannot write to {directory}: {error.strerror}. It is as it was.") from error
    return tuple(sorted(kept))


def _label(board: Board) -> str:
    return board.name if board in BOARDS.values() else f"{board.platform}:{board.platformio_id}"


def _differs(path: Path, contents: bytes) -> bool:
    return digest(path.read_bytes()) != digest(contents)


def _is_edited(directory: Path, name: str, old: Manifest) -> bool:
    path = directory / name
    return path.exists() and digest(path.read_bytes()) != old.files.get(name)


def _apply(directory: Path, changes: Mapping[str, bytes | None]) -> None:
    """Make all of the changes or none; None removes a file. All writing comes first, and then only renames."""
    directory.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=directory, prefix=".flashgram-") as scratch:
        steps = []
        for number, (name, contents) in enumerate(changes.items()):
            target, draft, backup = directory / name, Path(scratch, f"{number}.new"), Path(scratch, f"{number}.old")
            if contents is not None:
                draft.write_bytes(contents)
            if target.exists():
                shutil.copy2(target, backup, follow_symlinks=False)
            steps.append((target, draft, backup))
        try:
            for target, draft, _ in steps:
                _move_or_remove(draft, target)
        except BaseException:
            for target, _, backup in reversed(steps):
                with suppress(OSError):  # a file that refused the change needs no undoing
                    _move_or_remove(backup, target)
            raise
        finally:
            _remove_empty_folders(directory, changes)


def _move_or_remove(source: Path, target: Path) -> None:
    if source.exists() or source.is_symlink():
        target.parent.mkdir(parents=True, exist_ok=True)
        source.replace(target)
    else:
        target.unlink(missing_ok=True)


def _remove_empty_folders(directory: Path, changes: Mapping[str, object]) -> None:
    for name in changes:
        for folder in list(PurePosixPath(name).parents)[:-1]:
            with suppress(OSError):
                (directory / folder).rmdir()
