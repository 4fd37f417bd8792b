"""Open whatever `build`, `flash` and `sim` are given: a model, a PlatformIO project, or an Arduino sketch."""

import hashlib
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from flashgram import FlashgramError
from flashgram.boards import BAUD_RATE, find_board
from flashgram.exporting.render.configuration import CONFIGURATION_FILE
from flashgram.exporting.render.manifest import check_whole, read_manifest
from flashgram_host.build.project import Project, open_project, workspace

_PROGRAM_SUFFIXES = (".ino", ".c", ".cpp")
_SOURCE_SUFFIXES = (*_PROGRAM_SUFFIXES, ".cc", ".S", ".h", ".hpp", ".hh", ".tpp", ".ipp", ".inc")
_NOT_FOR_THE_BUILD = shutil.ignore_patterns(".*", "examples", "extras", "*.zip")
_MODEL_INCLUDE = re.compile(rb'#\s*include\s*[<"](\w+_model\.h)[>"]')
_SKETCHBOOKS = ("Arduino", "Documents/Arduino", "OneDrive/Documents/Arduino")
_IDE_FOLDERS = (*_SKETCHBOOKS, ".arduino15", "Library/Arduino15", "AppData/Local/Arduino15")
"""The places in the home folder where the Arduino IDE keeps a folder `libraries`."""


def open_sketch(
    path: Path, board: str | None = None, libraries: Sequence[Path] = (), environment: str | None = None
) -> Project:
    path = path.parent if path.name == CONFIGURATION_FILE and path.exists() else path
    is_project = (path / CONFIGURATION_FILE).is_file()
    if environment and not is_project:
        raise FlashgramError(f"--environment is for a PlatformIO project, and {path} is none. Give --board.")
    if not is_project:
        from flashgram.loading import stored_image  # slow to import

        if stored_image(path) is None:
            return _wrap(path.resolve(), board, libraries)
    if libraries:
        raise FlashgramError(f"--library is for an Arduino sketch. A project names its own in {CONFIGURATION_FILE}.")
    check_whole(path)
    return open_project(path, board, environment)


def _wrap(path: Path, board_name: str | None, given: Sequence[Path]) -> Project:
    """A PlatformIO project around a copy of a sketch. The user's folders stay as they are."""
    from flashgram.exporting.render.sources import render

    folder, files = path if path.is_dir() else path.parent, _sketch_files(path)
    if missing := [library for library in given if not library.is_dir()]:
        raise FlashgramError(f"{missing[0]} is no folder. Give --library the folder that holds a library's src.")
    given = [library.resolve() for library in given]
    places = (folder.parent, *(Path.home() / name for name in _IDE_FOLDERS))
    installed = [place / "libraries" for place in places if (place / "libraries").is_dir()]
    # PlatformIO finds most libraries by the sketch's includes. That of a model is chosen here, as there may be several.
    headers = [header.decode() for file in files for header in _MODEL_INCLUDE.findall(file.read_bytes())]
    found = [library for header in headers for library in _library_with(header, folder, given, installed)]
    libraries = tuple(dict.fromkeys([*found, *given]))
    models = [library for library in libraries if (library / "src" / "fg_kernel.h").is_file()]
    for library in models:
        check_whole(library)
    manifest = read_manifest(models[0]) if models else None
    board = find_board(board_name or (manifest.board if manifest else "uno"), budget=0)

    directory = workspace([*models, folder][0], f"sketch-{hashlib.sha256(bytes(path)).hexdigest()[:8]}")
    for stale in ("src", "lib"):
        shutil.rmtree(directory / stale, ignore_errors=True)
    for file in files:
        copy = directory / "src" / file.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        # PlatformIO puts lines of its own before a sketch, and a byte order mark after those is an error.
        copy.write_bytes(file.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    for number, library in enumerate(libraries):
        shutil.copytree(library, directory / "lib" / f"{number}-{library.name}", ignore=_NOT_FOR_THE_BUILD)
    settings = render("platformio.ini", board=board, baud_rate=BAUD_RATE).decode()
    if not (uses_arduino := any(file.suffix in (".ino", ".cpp") for file in files)):
        settings = settings.replace("framework = arduino\n", "")
    # PlatformIO takes the first library that has a header, so the copies come before the installed ones.
    settings += "lib_extra_dirs =\n" + "".join(f"  {place}\n" for place in ("lib", *installed))
    (directory / CONFIGURATION_FILE).write_text(settings, "utf-8")
    return Project(directory, board.name, board, None, uses_arduino, copied_from=folder, libraries=libraries)


def _sketch_files(path: Path) -> list[Path]:
    """A sketch is its whole folder. A program that lies among others is that one file, and the headers beside it."""
    if not path.exists():
        raise FlashgramError(f"{path} does not exist. Give a sketch, or a folder that `flashgram export` wrote.")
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


def _library_with(header: str, folder: Path, given: Sequence[Path], installed: Sequence[Path]) -> list[Path]:
    """The library that has this header, if any: a given one, else one around the sketch, installed, or beside it."""
    for library in (*given, *folder.parents, *(path for place in installed for path in sorted(place.iterdir()))):
        if any(library.glob(f"src/{header}")):
            return [library]
    beside = sorted(folder.glob(f"*/src/{header}")) or sorted(folder.parent.glob(f"*/src/{header}"))
    found = [path.parents[1] for path in beside]
    if len(found) > 1:
        raise FlashgramError(f"several libraries have {header}. Choose with --library: {', '.join(map(str, found))}")
    return found
