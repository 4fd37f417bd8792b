"""Put an export into a folder without harming what is there. All of its files change, or none."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path, PurePosixPath

from filelock import FileLock

from flashgram.boards import BOARDS, Board
from flashgram.disk import MANIFEST_FILE, check_writable, lock_file, scratch_folder
from flashgram.image.layout import IMAGE_FILE
from flashgram.render.configuration import CONFIGURATION_FILE, check_configuration, configuration_warnings
from flashgram.render.manifest import LISTINGS, ExportKind, Manifest, Origin, digest, read_manifest
from flashgram.reporting import FlashgramError

Files = Mapping[str, bytes]
_FILE_MANAGER_LITTER = {"Thumbs.db", "desktop.ini"}
Change = tuple[str, bytes | None]
"""A file's name inside the folder, and its new contents. None removes it."""


@dataclass
class Written:
    directory: Path
    archive: Path | None = None
    """A library's zip file."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def check_destination(directory: Path, board: Board, *, library: bool = False) -> None:
    """Refuse a folder that an export must not go into. This is quick, so it can come before the fitting."""
    check_writable(directory)
    old, path = read_manifest(directory), directory / CONFIGURATION_FILE
    if old is None:
        if any(not file.name.startswith(".") and file.name not in _FILE_MANAGER_LITTER for file in directory.glob("*")):
            raise FlashgramError(
                f"{directory} holds files that flashgram did not write. Give -o a new or empty folder."
            )
    elif library != (old.kind is ExportKind.LIBRARY):
        raise FlashgramError(f"{directory} holds an exported {old.kind.value}. Give -o another folder.")
    elif not library and old.board != board_label(board) and _differs(path, old.files.get(CONFIGURATION_FILE)):
        check_configuration(path, board)


def write_export(directory: Path, kind: ExportKind, board: Board, origin: Origin, files: Files) -> Written:
    """Replace the model's files, and those others that the user has not edited."""
    check_destination(directory, board, library=kind is ExportKind.LIBRARY)
    old, written = read_manifest(directory) or Manifest(kind, board_label(board), {}), Written(directory)
    digests = {name: digest(contents) for name, contents in files.items()}
    changes: dict[str, bytes | None] = {}
    kernel = next(PurePosixPath(name).parent for name in files if name.endswith("_model.h"))
    for name in sorted({*files, *old.files}):
        path, is_outdated = directory / name, digests.get(name) != old.files.get(name)
        is_edited = _differs(path, old.files.get(name), digests.get(name))
        if name == IMAGE_FILE or _is_of_model(name):
            if is_edited and name not in old.files:
                raise FlashgramError(f"flashgram did not write {path}. Move it away, or give -o another folder.")
        elif is_edited and is_outdated and kernel in PurePosixPath(name).parents:
            # A kernel's files only work together, and all of its folder is compiled. So an old one cannot stay.
            spares = (f"{name}.edited{number if number > 1 else ''}" for number in count(1))
            spare = next(spare for spare in spares if not (directory / spare).exists())
            changes[spare] = path.read_bytes()
            written.warnings.append(
                f"your edited {name} is from another version of the kernel, so it is now {spare}. "
                "Copy your changes into the new kernel if you still need them."
            )
        elif is_edited:
            written.notes.append(f"Kept your edited {name}.")
            if digests.pop(name, None) and name in old.files:
                digests[name] = old.files[name]  # so that the next export sees the edit too
                if is_outdated:
                    written.notes[-1] += " There is a newer original: to get it, move yours away and export again."
            if name == CONFIGURATION_FILE:
                written.warnings += configuration_warnings(path, board)
            continue
        if files.get(name) != contents_of(path):
            changes[name] = files.get(name)
    manifest = Manifest(kind, board_label(board), dict(sorted(digests.items())), origin)
    try:
        apply_changes(directory, _in_safe_order(changes, old, manifest))
    except OSError as error:
        raise FlashgramError(f"cannot write to {directory}: {error.strerror}. It is as it was.") from error
    return written


def board_label(board: Board) -> str:
    """As `--board` takes it without asking PlatformIO."""
    return board.name if board in BOARDS.values() else f"{board.platform}:{board.platformio_id}"


def _in_safe_order(changes: Mapping[str, bytes | None], old: Manifest, new: Manifest) -> list[Change]:
    """Wherever a kill ends these steps, the old model cannot be built, nor pass for the new one.

    The first manifest has the new filters and the new model's digests, so `check_whole` fails until that is in place.
    It also names the old files, so that the next export knows them as its own.
    """
    of_model = sorted(filter(_is_of_model, changes), key=lambda name: name in LISTINGS)
    meanwhile = new.files | old.files | {name: new.files[name] for name in (IMAGE_FILE, *of_model) if name in new.files}
    return [
        (MANIFEST_FILE, replace(new, files=meanwhile).encode()),
        *((name, None) for name in of_model),
        *((name, contents) for name, contents in changes.items() if name not in of_model),
        *((name, changes[name]) for name in of_model),
        (MANIFEST_FILE, new.encode()),
    ]


def _is_of_model(name: str) -> bool:
    """Whether it is made from model.bin, and so goes with that, edited or not."""
    return name.endswith(("_model.h", "_model.c", "_model.zip")) or name in LISTINGS


def _differs(path: Path, *digests: str | None) -> bool:
    """Whether the file is there, and has none of these digests."""
    return path.exists() and digest(path.read_bytes()) not in digests


@contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Wait until no other export is writing into the folder, and keep the others waiting."""
    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):  # a cache that is read-only, or on a drive without locks
            stack.enter_context(FileLock(lock_file(directory)))
        yield


def apply_changes(directory: Path, changes: Sequence[Change]) -> None:
    """In their order. All writing comes first, so that a full disk changes nothing, and then there are only renames.

    The old contents wait in memory: a backup on disk would outlive a kill, with the words that were to go.
    """
    directory.mkdir(parents=True, exist_ok=True)
    before = {name: contents_of(directory / name) for name, _ in changes}
    try:
        _replace(directory, changes)
    except BaseException:
        for name, contents in reversed(before.items()):
            with suppress(OSError):
                if contents_of(directory / name) != contents:
                    _replace(directory, [(name, contents)])
        raise
    finally:
        folders = {folder for name in before for folder in PurePosixPath(name).parents if folder.name}
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):  # only an empty one goes
                (directory / folder).rmdir()


def contents_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _replace(directory: Path, changes: Sequence[Change]) -> None:
    with scratch_folder(directory) as scratch:
        for number, (_, contents) in enumerate(changes):
            if contents is not None:
                (scratch / str(number)).write_bytes(contents)
        for number, (name, contents) in enumerate(changes):
            if contents is None:
                (directory / name).unlink(missing_ok=True)
            else:
                (directory / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / str(number)).replace(directory / name)
