"""Find or make the PlatformIO project for whatever a command is given: a model, a project or an Arduino sketch."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from flashgram import FlashgramError
from flashgram.boards import BAUD_RATE, BOARDS, Board, find_board, listed_board
from flashgram.disk import cache_folder, console_folder, digest_of
from flashgram.image.layout import IMAGE_FILE
from flashgram.loading import load_export, stored_image
from flashgram.ready import PREFIX, ready_model
from flashgram.render.configuration import CONFIGURATION_FILE, read_configuration
from flashgram.render.manifest import ExportKind, check_whole, read_manifest
from flashgram.runtime.model import ImageModel

_PROGRAM_SUFFIXES = (".ino", ".c", ".cpp")
_SOURCE_SUFFIXES = (*_PROGRAM_SUFFIXES, ".cc", ".S", ".h", ".hpp", ".hh", ".tpp", ".ipp", ".inc")
_NOT_FOR_THE_BUILD = shutil.ignore_patterns(".*", "examples", "extras", "*.zip")
_MODEL_INCLUDE = re.compile(rb'#\s*include\s*[<"](\w+_model\.h)[>"]')
_SKETCHBOOKS = ("Arduino", "Documents/Arduino", "OneDrive/Documents/Arduino")
_IDE_FOLDERS = (*_SKETCHBOOKS, ".arduino15", "Library/Arduino15", "AppData/Local/Arduino15")
"""The places in the home folder where the Arduino IDE keeps a folder `libraries`."""


@dataclass(frozen=True)
class Project:
    """One environment of a PlatformIO project."""

    directory: Path
    environment: str
    board: Board
    upload_port: str | None = None
    """As the user has set it in platformio.ini."""
    uses_arduino: bool = True
    copied_from: Path | None = None
    """The user's folder, if the project was made around a copy of a sketch in it."""
    libraries: tuple[Path, ...] = ()
    """The folders of that sketch's libraries: first those with a model, then those that the user gave."""

    @cached_property
    def model(self) -> ImageModel:
        """Only an export has one."""
        return load_export(self.directory)

    @property
    def model_bytes(self) -> int:
        """0 unless the project holds exactly one model."""
        images = [path for folder in (self.directory, *self.libraries) for path in folder.glob(IMAGE_FILE)]
        return images[0].stat().st_size if len(images) == 1 else 0


def open_project(path: Path, board_name: str | None = None, environment: str | None = None) -> Project:
    """A library, a model.bin and a ready-made model have no sketch, so they get a project with the console."""
    board = find_board(board_name, budget=0) if board_name else None
    manifest = read_manifest(path)
    exported_for = manifest.target() if manifest else None
    is_project = manifest.kind is ExportKind.PROJECT if manifest else (path / CONFIGURATION_FILE).is_file()
    if is_project:
        return choose_environment(path, board, environment, preferred=exported_for)
    return _console_project(path, board or exported_for)


def _console_project(path: Path, board: Board | None) -> Project:
    """Without a board it takes an Uno if the model fits there, and otherwise a Mega: the simulator has both."""
    from flashgram.purposes import purpose_of  # slow to import, and building an export needs neither
    from flashgram.render.project import write_project

    image = load_export(path).image
    if board and not board.has_console:
        raise FlashgramError(
            f"the {board.title} has no room for the console. Build your own program with "
            f"`flashgram build main.c --library {path}`, or try `flashgram chat {path} --reference`."
        )
    for target in [board] if board else [BOARDS["uno"], BOARDS["mega"]]:
        room = target.model_budget(None, library=False, extra_code=purpose_of(image).extra_code)
        # A library's model may be larger than the default, so it is tried anyway. A room of 0 is an unknown one.
        if (board and path.is_dir()) or not 0 < room < len(image):
            directory = _workspace(path.parent if path.name == IMAGE_FILE else path, f"console-{target.name}")
            return choose_environment(write_project(image, (), target, directory).directory)
    raise FlashgramError(
        f"{path} has {len(image):,} bytes, and the {target.title} has room for {room:,} beside the console. "
        "Give a larger --board."
    )


def _workspace(library: Path, name: str) -> Path:
    """A private place to build with a library or a model. The next export into that folder deletes it."""
    if ready_model(library):
        library = cache_folder() / library.name.removeprefix(PREFIX)  # the same from any working directory
    console_folder(library).mkdir(mode=0o700, parents=True, exist_ok=True)
    return console_folder(library) / name


def choose_environment(
    directory: Path, board: Board | None = None, name: str | None = None, preferred: Board | None = None
) -> Project:
    """The first that has this board and this name, where they are given. One for the `preferred` board goes first."""
    path = directory / CONFIGURATION_FILE
    if not path.is_file():
        raise FlashgramError(f"{path} is missing. Export again to get it back.")
    projects = []
    for title, options in read_configuration(path).items():
        if (platform := options.get("platform")) and (board_id := options.get("board")):
            found = listed_board(board_id) or Board(title, board_id, platform, board_id)
            projects.append(
                Project(directory, title, found, options.get("upload_port"), bool(options.get("framework")))
            )
    if not projects:
        raise FlashgramError(f"{path} names no platform and board. Add them; or delete it and export again.")

    def is_for(project: Project, wanted: Board | None) -> bool:
        return not wanted or project.board.platformio_id == wanted.platformio_id

    if fitting := [project for project in projects if is_for(project, board) and name in (None, project.environment)]:
        return max(fitting, key=lambda project: is_for(project, preferred))
    choices = ", ".join(f"{project.environment} ({project.board.title})" for project in projects)
    raise FlashgramError(f"{directory} has no such environment, only {choices}. Choose one, or export for your board.")


def open_sketch(
    path: Path, board: str | None = None, libraries: Sequence[Path] = (), environment: str | None = None
) -> Project:
    """Like `open_project`, but it also takes an Arduino sketch, and refuses an export that is not whole."""
    path = path.parent if path.name == CONFIGURATION_FILE and path.exists() else path
    is_project = (path / CONFIGURATION_FILE).is_file()
    if environment and not is_project:
        raise FlashgramError(f"--environment is for a PlatformIO project, and {path} is none. Give --board.")
    if not is_project and stored_image(path) is None:
        return _wrap(path.resolve(), board, libraries)
    if libraries:
        raise FlashgramError(f"--library is for an Arduino sketch. A project names its own in {CONFIGURATION_FILE}.")
    check_whole(path)
    return open_project(path, board, environment)


def _wrap(path: Path, board_name: str | None, given: Sequence[Path]) -> Project:
    """A PlatformIO project around a copy of a sketch. The user's folders stay as they are."""
    from flashgram.render.sources import render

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

    directory = _workspace([*models, folder][0], f"sketch-{digest_of(bytes(path), 8)}")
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
