"""Put an export into a folder without harming what is there."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

from flashgram.boards import BOARDS, Board
from flashgram.errors import FlashgramError
from flashgram.exporting.render.manifest import ExportKind, Manifest, Origin, digest, read_manifest
from flashgram.files import MANIFEST_FILE, check_writable, scratch_folder

CONFIGURATION_FILE = "platformio.ini"
_FILE_MANAGER_LITTER = {"Thumbs.db", "desktop.ini"}
_MODEL_ENDINGS = ("_model.h", "_model.c", "_model.zip")


@dataclass(frozen=True)
class Written:
    """Names of files are relative to the directory."""

    directory: Path
    kept: tuple[str, ...] = ()
    """Files that the user has edited, left as they were."""
    outdated: tuple[str, ...] = ()
    """Those of them whose original has changed since."""
    set_aside: Mapping[str, str] = field(default_factory=dict)
    """Edited files of an older kernel, each with the name that it has now."""
    archive: Path | None = None
    """A library's zip file."""


def check_destination(directory: Path, board: Board, *, library: bool = False) -> None:
    """Refuse a folder that an export must not go into. This is quick, so it can come before the fitting."""
    check_writable(directory)
    old = read_manifest(directory)
    if old is None:
        names = (path.name for path in directory.glob("*"))
        if any(not name.startswith(".") and name not in _FILE_MANAGER_LITTER for name in names):
            raise FlashgramError(
                f"{directory} holds files that flashgram did not write. Give -o a new or empty folder."
            )
    elif old.kind is not (ExportKind.LIBRARY if library else ExportKind.PROJECT):
        raise FlashgramError(f"{directory} holds an exported {old.kind.value}. Give -o another folder.")
    elif old.board != board_label(board) and _is_edited(directory, CONFIGURATION_FILE, old) and not library:
        _check_configuration(directory / CONFIGURATION_FILE, board)


def write_export(
    directory: Path,
    kind: ExportKind,
    board: Board,
    *,
    model: Mapping[str, bytes],
    sources: Mapping[str, bytes],
    origin: Origin,
) -> Written:
    """Replace the `model` files, and those `sources` that the user has not edited."""
    check_destination(directory, board, library=kind is ExportKind.LIBRARY)
    old = read_manifest(directory) or Manifest(kind, board_label(board), {})
    for name, contents in model.items():
        if name not in old.files and _is_edited(directory, name, old) and _differs(directory / name, contents):
            raise FlashgramError(
                f"flashgram did not write {directory / name}. Move it away, or give -o another folder."
            )

    dropped = [name for name in old.files if name not in sources and name not in model]
    edited = [
        name for name in sources if _is_edited(directory, name, old) and _differs(directory / name, sources[name])
    ]
    edited += [name for name in dropped if _is_edited(directory, name, old) and not name.endswith(_MODEL_ENDINGS)]
    outdated = [name for name in edited if name not in sources or digest(sources[name]) != old.files.get(name)]
    # A kernel's files only work together, and all of its folder is compiled: so an old one cannot stay in its place.
    kernel = next(PurePosixPath(name).parent for name in model if name.endswith("_model.h"))
    set_aside = {name: _spare_name(directory, name) for name in outdated if kernel in PurePosixPath(name).parents}
    kept = sorted(set(edited) - set(set_aside))

    fresh = {name: contents for name, contents in {**sources, **model}.items() if name not in kept}
    digests = {name: old.files[name] for name in kept if name in old.files and name in sources}
    digests |= {name: digest(contents) for name, contents in fresh.items()}
    record = {MANIFEST_FILE: Manifest(kind, board_label(board), dict(sorted(digests.items())), origin).encode()}
    changes: dict[str, bytes | None] = {spare: (directory / name).read_bytes() for name, spare in set_aside.items()}
    changes |= fresh
    changes |= {name: None for name in dropped if name not in kept}
    try:
        # If the process is killed outright, the next export must still know which files are its own: so a first
        # manifest comes before the files, and a later one after them.
        _apply(directory, {**changes, **record} if old.files else {**record, **changes})
    except OSError as error:
        raise FlashgramError(f"cannot write to {directory}: {error.strerror}. It is as it was.") from error
    return Written(
        directory, tuple(kept), tuple(name for name in kept if name in outdated and name in digests), set_aside
    )


def board_label(board: Board) -> str:
    """As `--board` takes it without asking PlatformIO."""
    return board.name if board in BOARDS.values() else f"{board.platform}:{board.platformio_id}"


def missing_settings(configuration: Path, board: Board) -> list[str]:
    """The board's build flags and options that a platformio.ini lacks."""
    settings = _settings(configuration)
    return [needed for needed in (*board.build_flags, *board.options) if needed.replace(" ", "") not in settings]


def _settings(configuration: Path) -> str:
    """Without comments and spaces, and each between two line ends."""
    lines = (line.partition(";")[0] for line in configuration.read_text("utf-8", errors="replace").splitlines())
    return "\n".join(["", *("".join(line.split()) for line in lines), ""])


def _check_configuration(path: Path, board: Board) -> None:
    """An edited platformio.ini is kept, so it must already have all that the new board needs."""
    names = (f"\nplatform={board.platform}", f"\nboard={board.platformio_id}\n")
    if not all(name.replace(" ", "") in _settings(path) for name in names) or missing_settings(path, board):
        raise FlashgramError(
            f"you have edited {path}, and it is for another board. "
            "Move it away, export, and copy your changes into the new one; or give -o another folder."
        )


def _spare_name(directory: Path, name: str) -> str:
    """A free name beside the file, which no compiler picks up."""
    names = (f"{name}.edited{number if number > 1 else ''}" for number in count(1))
    return next(spare for spare in names if not (directory / spare).exists())


def _differs(path: Path, contents: bytes) -> bool:
    return digest(path.read_bytes()) != digest(contents)


def _is_edited(directory: Path, name: str, old: Manifest) -> bool:
    path = directory / name
    return path.exists() and digest(path.read_bytes()) != old.files.get(name)


def _apply(directory: Path, changes: Mapping[str, bytes | None]) -> None:
    """Make all of the changes or none; None removes a file. All writing comes first, and then only renames."""
    directory.mkdir(parents=True, exist_ok=True)
    with scratch_folder(directory) as scratch:
        steps = []
        for number, (name, contents) in enumerate(changes.items()):
            target, draft, backup = directory / name, scratch / f"{number}.new", scratch / f"{number}.old"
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
