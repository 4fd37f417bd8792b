"""A PlatformIO project, and one that `export` wrote, as the commands that need a board see them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from flashgram import FlashgramError, load
from flashgram.boards import BOARDS, Board, find_board, listed_board
from flashgram.disk.folders import cache_folder, console_folder
from flashgram.exporting.render.configuration import CONFIGURATION_FILE, read_configuration
from flashgram.exporting.render.manifest import ExportKind, read_manifest
from flashgram.image.layout import IMAGE_FILE
from flashgram.ready import PREFIX, ready_model

if TYPE_CHECKING:  # the runtime and the exporter are slow to import, and building an export needs neither
    from flashgram.runtime.model import ImageModel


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
    def model(self) -> "ImageModel":
        """Only an export has one."""
        return load_export(self.directory)

    @property
    def model_bytes(self) -> int:
        """0 unless the project holds exactly one model."""
        images = [path for folder in (self.directory, *self.libraries) for path in folder.glob(IMAGE_FILE)]
        return images[0].stat().st_size if len(images) == 1 else 0


def load_export(path: Path) -> "ImageModel":
    from flashgram.runtime.model import ImageModel

    if not ready_model(path) and not path.exists():
        raise FlashgramError(f"{path} does not exist. Make it with `flashgram export NOTES -o {path}`.")
    if not isinstance(model := load(path), ImageModel):
        raise FlashgramError(f"{path} is a trained model, which no board holds. Give `flashgram export` that file.")
    return model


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
    from flashgram.exporting.render.project import write_project
    from flashgram.purposes import purpose_of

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
            directory = workspace(path.parent if path.name == IMAGE_FILE else path, f"console-{target.name}")
            return choose_environment(write_project(image, (), target, directory).directory)
    raise FlashgramError(
        f"{path} has {len(image):,} bytes, and the {target.title} has room for {room:,} beside the console. "
        "Give a larger --board."
    )


def workspace(library: Path, name: str) -> Path:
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
