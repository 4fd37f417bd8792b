"""Open whatever `build`, `flash` and `sim` are given: an export, a PlatformIO project, or an Arduino sketch."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from flashgram import FlashgramError
from flashgram.boards import BOARDS, Board, find_board
from flashgram.exporting.render.destination import CONFIGURATION_FILE
from flashgram.exporting.render.manifest import read_manifest
from flashgram.files import MANIFEST_FILE
from flashgram.image.layout import IMAGE_FILE
from flashgram_host.build.libraries import SOURCE_SUFFIXES, code_files, code_folder, is_model_library, needed_libraries
from flashgram_host.build.project import Sketch, open_project, read_environments, with_model
from flashgram_host.cache import library_workspace

_PROGRAM_SUFFIXES = (".ino", ".c", ".cpp")


def open_sketch(
    path: Path, board: str | None = None, libraries: Sequence[Path] = (), environment: str | None = None
) -> Sketch:
    if not path.exists():
        raise FlashgramError(f"{path} does not exist. Give a sketch, or a folder that `flashgram export` wrote.")
    if path.name == CONFIGURATION_FILE:
        path = path.parent
    target = find_board(board, budget=0) if board else None
    is_export = (path / IMAGE_FILE).is_file() or (path / MANIFEST_FILE).is_file()
    if not is_export and not (path / CONFIGURATION_FILE).is_file():
        if environment:
            raise FlashgramError(f"--environment is for a PlatformIO project, and {path} is none. Give --board.")
        return _wrap(path.resolve(), target, libraries)
    if libraries:
        raise FlashgramError(f"--library is for an Arduino sketch. A project names its own in {CONFIGURATION_FILE}.")
    if not is_export:
        return _choose(read_environments(path), path, target, environment)
    project = open_project(path)
    if target or environment:
        return with_model(_choose(read_environments(project.directory), path, target, environment), project.model)
    return project


def _choose(sketches: list[Sketch], path: Path, board: Board | None, environment: str | None) -> Sketch:
    for sketch in sketches:
        if environment in (None, sketch.environment) and (
            board is None or board.platformio_id == sketch.board.platformio_id
        ):
            return sketch
    choices = ", ".join(f"{sketch.environment} ({sketch.board.title})" for sketch in sketches)
    raise FlashgramError(f"{path} has no such environment, only {choices}. Choose one, or export for your board.")


def _wrap(path: Path, board: Board | None, given: Sequence[Path]) -> Sketch:
    """A PlatformIO project around copies of a sketch and its libraries. The user's folders stay as they are."""
    folder = path if path.is_dir() else path.parent
    files = _sketch_files(path)
    libraries = needed_libraries(files, folder, given)
    models = [library for library in libraries if is_model_library(library)]
    manifest = read_manifest(models[0]) if models else None
    board = board or (manifest.target() if manifest else BOARDS["uno"])
    uses_arduino = any(file.suffix != ".c" for file in files if file.suffix in _PROGRAM_SUFFIXES)

    name = f"sketch-{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    directory = library_workspace(models[0] if models else folder, name)
    for stale in ("src", "lib"):
        shutil.rmtree(directory / stale, ignore_errors=True)
    _copy(files, folder, directory / "src")
    for number, library in enumerate(libraries):
        _copy(code_files(library), code_folder(library), directory / "lib" / f"{number}-{library.name}" / "src")
    (directory / CONFIGURATION_FILE).write_text(_configuration(board, uses_arduino), "utf-8")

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
    files = sorted(file for file in found if file.suffix in SOURCE_SUFFIXES and not file.name.startswith("."))
    if not any(file.parent == path and file.suffix in _PROGRAM_SUFFIXES for file in files):
        raise FlashgramError(f"{path} is not an export, and holds no sketch and no {CONFIGURATION_FILE}.")
    return files


def _copy(files: Sequence[Path], origin: Path, destination: Path) -> None:
    for file in files:
        copy = destination / file.relative_to(origin)
        copy.parent.mkdir(parents=True, exist_ok=True)
        # PlatformIO puts lines of its own before a sketch, and a byte order mark after those is an error.
        copy.write_bytes(file.read_bytes().removeprefix(b"\xef\xbb\xbf"))


def _configuration(board: Board, uses_arduino: bool) -> str:
    lines = [f"[env:{board.name}]", f"platform = {board.platform}", f"board = {board.platformio_id}", *board.options]
    if uses_arduino:
        lines.append("framework = arduino")
    return "\n".join([*lines, f"build_flags = {' '.join(board.build_flags)}", ""])
