"""Open whatever `build`, `flash` and `sim` are given: a model, a PlatformIO project, or an Arduino sketch."""

import hashlib
import shutil
from collections.abc import Sequence
from configparser import ConfigParser
from dataclasses import replace
from pathlib import Path

from flashgram import FlashgramError
from flashgram.boards import BOARDS, Board
from flashgram.exporting.render.configuration import CONFIGURATION_FILE
from flashgram.exporting.render.manifest import check_whole, read_manifest
from flashgram.files import MANIFEST_FILE
from flashgram.image.layout import IMAGE_FILE
from flashgram.loading import stored_image
from flashgram_host.build.libraries import chosen_libraries, is_model_library, shelves
from flashgram_host.build.project import Sketch, board_named, choose_environment, open_project, read_environments
from flashgram_host.cache import library_workspace

_PROGRAM_SUFFIXES = (".ino", ".c", ".cpp")
_SOURCE_SUFFIXES = (*_PROGRAM_SUFFIXES, ".cc", ".S", ".h", ".hpp", ".hh", ".tpp", ".ipp", ".inc")
_NOT_FOR_THE_BUILD = shutil.ignore_patterns(".*", "examples", "extras", "*.zip")


def open_sketch(
    path: Path, board: str | None = None, libraries: Sequence[Path] = (), environment: str | None = None
) -> Sketch:
    is_export = stored_image(path) is not None or (path / MANIFEST_FILE).is_file()
    if not is_export and not path.exists():
        raise FlashgramError(f"{path} does not exist. Give a sketch, or a folder that `flashgram export` wrote.")
    if path.name == CONFIGURATION_FILE:
        return open_sketch(path.parent, board, libraries, environment)
    is_project = (path / CONFIGURATION_FILE).is_file()
    if environment and not is_project:
        raise FlashgramError(f"--environment is for a PlatformIO project, and {path} is none. Give --board.")
    if not is_export and not is_project:
        return _wrap(path.resolve(), board_named(board), libraries)
    if libraries:
        raise FlashgramError(f"--library is for an Arduino sketch. A project names its own in {CONFIGURATION_FILE}.")
    if is_export:
        check_whole(path)
        return open_project(path, board, environment)
    return choose_environment(read_environments(path), board_named(board), environment)


def _wrap(path: Path, board: Board | None, given: Sequence[Path]) -> Sketch:
    """A PlatformIO project around a copy of a sketch. The user's folders stay as they are."""
    folder = path if path.is_dir() else path.parent
    files = _sketch_files(path)
    libraries = chosen_libraries(files, folder, given)
    models = [library for library in libraries if is_model_library(library)]
    for library in models:
        check_whole(library)
    manifest = read_manifest(models[0]) if models else None
    board = board or (manifest.target() if manifest else BOARDS["uno"])
    uses_arduino = any(file.suffix != ".c" for file in files if file.suffix in _PROGRAM_SUFFIXES)

    name = f"sketch-{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    directory = library_workspace(models[0] if models else folder, name)
    for stale in ("src", "lib"):
        shutil.rmtree(directory / stale, ignore_errors=True)
    _copy(files, folder, directory / "src")
    for number, library in enumerate(libraries):
        shutil.copytree(library, directory / "lib" / f"{number}-{library.name}", ignore=_NOT_FOR_THE_BUILD)
    _configure(directory, board, uses_arduino, shelves(folder))

    sketch = Sketch(
        directory, board.name, board, uses_arduino=uses_arduino, copied_from=folder, libraries=tuple(libraries)
    )
    if len(models) == 1 and (models[0] / IMAGE_FILE).is_file():
        return replace(sketch, model_bytes=(models[0] / IMAGE_FILE).stat().st_size)
    return sketch


def _sketch_files(path: Path) -> list[Path]:
    """A sketch is its whole folder. A program that lies among others is that one file, and the headers beside it."""
    if path.suffix == ".ino" and path.stem == path.parent.name:
        path = path.parent
    if path.is_file():
        if path.suffix not in _PROGRAM_SUFFIXES:
            raise FlashgramError(f"{path} is no sketch. Give an .ino, .c or .cpp file, or a project's folder.")
        return [path, *sorted(path.parent.glob("*.h"))]
    found = (*path.glob("*"), *path.glob("src/**/*"))
    files = sorted(file for file in found if file.suffix in _SOURCE_SUFFIXES and not file.name.startswith("."))
    if not any(file.parent == path and file.suffix in _PROGRAM_SUFFIXES for file in files):
        raise FlashgramError(f"{path} is not an export, and holds no sketch and no {CONFIGURATION_FILE}.")
    return files


def _copy(files: Sequence[Path], origin: Path, destination: Path) -> None:
    for file in files:
        copy = destination / file.relative_to(origin)
        copy.parent.mkdir(parents=True, exist_ok=True)
        # PlatformIO puts lines of its own before a sketch, and a byte order mark after those is an error.
        copy.write_bytes(file.read_bytes().removeprefix(b"\xef\xbb\xbf"))


def _configure(directory: Path, board: Board, uses_arduino: bool, installed: Sequence[Path]) -> None:
    configuration = ConfigParser(interpolation=None)
    configuration[f"env:{board.name}"] = {
        "platform": board.platform,
        "board": board.platformio_id,
        "framework": "arduino" if uses_arduino else "",
        "build_flags": " ".join(board.build_flags),
        # PlatformIO takes the first library that has a header, so the copies come before the installed ones.
        "lib_extra_dirs": "".join(f"\n{folder}" for folder in ("lib", *installed)),
        **dict(option.split(" = ") for option in board.options),
    }
    with (directory / CONFIGURATION_FILE).open("w", encoding="utf-8") as file:
        configuration.write(file)
