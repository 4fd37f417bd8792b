"""Put an export into a folder without harming what is there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path, PurePosixPath

from flashgram.boards import BOARDS, Board
from flashgram.disk.files import MANIFEST_FILE, check_writable
from flashgram.errors import FlashgramError
from flashgram.exporting.render.changes import Change, apply_changes, contents_of
from flashgram.exporting.render.configuration import CONFIGURATION_FILE, missing_settings
from flashgram.exporting.render.manifest import LISTINGS, ExportKind, Manifest, Origin, digest, read_manifest
from flashgram.image.layout import IMAGE_FILE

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
    notes: Sequence[str] = ()
    """For the user, about a library's examples."""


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
    edited += [name for name in dropped if _is_edited(directory, name, old) and not _is_of_model(name)]
    outdated = [name for name in edited if name not in sources or digest(sources[name]) != old.files.get(name)]
    # A kernel's files only work together, and all of its folder is compiled: so an old one cannot stay in its place.
    kernel = next(PurePosixPath(name).parent for name in model if name.endswith("_model.h"))
    set_aside = {name: _spare_name(directory, name) for name in outdated if kernel in PurePosixPath(name).parents}
    kept = sorted(set(edited) - set(set_aside))

    fresh = {name: contents for name, contents in {**sources, **model}.items() if name not in kept}
    digests = {name: old.files[name] for name in kept if name in old.files and name in sources}
    digests |= {name: digest(contents) for name, contents in fresh.items()}
    manifest = Manifest(kind, board_label(board), dict(sorted(digests.items())), origin)
    changes = {spare: contents_of(directory / name) for name, spare in set_aside.items()}
    changes |= {name: contents for name, contents in fresh.items() if contents != contents_of(directory / name)}
    changes |= {name: None for name in dropped if name not in kept}
    try:
        apply_changes(directory, _in_safe_order(changes, old, manifest))
    except OSError as error:
        raise FlashgramError(f"cannot write to {directory}: {error.strerror}. It is as it was.") from error
    return Written(
        directory, tuple(kept), tuple(name for name in kept if name in outdated and name in digests), set_aside
    )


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
    return name.endswith(_MODEL_ENDINGS) or name in LISTINGS


def _check_configuration(path: Path, board: Board) -> None:
    """An edited platformio.ini is kept, so it must already have all that the new board needs."""
    if missing_settings(path, board) != []:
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
