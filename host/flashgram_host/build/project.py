"""A PlatformIO project, and one that `export` wrote, as the commands that need a board see them."""

from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path

from flashgram import FlashgramError, load
from flashgram.boards import BOARDS, Board, find_board, listed_board
from flashgram.exporting.render.configuration import CONFIGURATION_FILE, read_configuration
from flashgram.exporting.render.manifest import ExportKind, read_manifest
from flashgram.exporting.render.project import write_project
from flashgram.image.layout import IMAGE_FILE
from flashgram.purposes import PURPOSES
from flashgram.ready import ready_model
from flashgram.runtime.model import ImageModel
from flashgram_host.cache import library_workspace


@dataclass(frozen=True)
class Sketch:
    """One environment of a PlatformIO project."""

    directory: Path
    environment: str
    board: Board
    _: KW_ONLY
    upload_port: str | None = None
    """As the user has set it in platformio.ini."""
    uses_arduino: bool = True
    model_bytes: int = 0
    """0 if it is not known."""
    copied_from: Path | None = None
    """The user's folder, if the project was made around a copy of a sketch in it."""
    libraries: tuple[Path, ...] = ()
    """The folders of its models' libraries, and of those that the user gave."""


@dataclass(frozen=True)
class Project(Sketch):
    """An export, whose model is therefore known."""

    model: ImageModel


def board_named(name: str | None) -> Board | None:
    return find_board(name, budget=0) if name else None


def load_export(path: Path) -> ImageModel:
    if not ready_model(path) and not path.exists():
        raise FlashgramError(f"{path} does not exist. Make it with `flashgram export NOTES -o {path}`.")
    if not isinstance(model := load(path), ImageModel):
        raise FlashgramError(f"{path} is a trained model, which no board holds. Give `flashgram export` that file.")
    return model


def open_project(path: Path, board_name: str | None = None, environment: str | None = None) -> Project:
    """A library, a model.bin and a ready-made model have no sketch, so they get a project with the console."""
    model, board = load_export(path), board_named(board_name)
    if not path.is_dir():
        return _console_project(path, model, board or _smallest_board_for(model))
    manifest = read_manifest(path)
    exported_for = manifest.target() if manifest else None
    if manifest and manifest.kind is ExportKind.LIBRARY:
        return _console_project(path, model, board or manifest.target())
    # The user may have renamed the environment, changed its board or added others.
    wanted = exported_for.platformio_id if exported_for else None
    sketches = sorted(read_environments(path), key=lambda sketch: sketch.board.platformio_id != wanted)
    return _with_model(choose_environment(sketches, board, environment), model)


def _room_on(board: Board, model: ImageModel) -> int:
    return board.model_budget(None, library=False, extra_code=PURPOSES[model.purpose].extra_code)


def _smallest_board_for(model: ImageModel) -> Board:
    """Of those that the simulator has."""
    return BOARDS["uno"] if len(model.image) <= _room_on(BOARDS["uno"], model) else BOARDS["mega"]


def _console_project(path: Path, model: ImageModel, board: Board) -> Project:
    if not board.has_console:
        raise FlashgramError(
            f"the {board.title} has no room for the console. Build your own program with "
            f"`flashgram build main.c --library {path}`, or try `flashgram chat {path} --reference`."
        )
    if not path.is_dir() and 0 < (room := _room_on(board, model)) < len(model.image):
        raise FlashgramError(
            f"{path} has {len(model.image):,} bytes, and the {board.title} has room for {room:,} beside the console. "
            "Give a larger --board."
        )
    directory = library_workspace(path.parent if path.name == IMAGE_FILE else path, f"console-{board.name}")
    write_project(model.image, (), board, directory)
    return _with_model(read_environments(directory)[0], ImageModel(model.image))  # as the board will hold it


def _with_model(sketch: Sketch, model: ImageModel) -> Project:
    return Project(**vars(replace(sketch, model_bytes=len(model.image))), model=model)


def choose_environment(sketches: list[Sketch], board: Board | None, environment: str | None) -> Sketch:
    """The first that has this board and this name, where they are given."""
    for sketch in sketches:
        if environment in (None, sketch.environment) and (
            not board or board.platformio_id == sketch.board.platformio_id
        ):
            return sketch
    choices = ", ".join(f"{sketch.environment} ({sketch.board.title})" for sketch in sketches)
    raise FlashgramError(
        f"{sketches[0].directory} has no such environment, only {choices}. Choose one, or export for your board."
    )


def read_environments(directory: Path) -> list[Sketch]:
    """Each environment that names a board; first those that a plain `pio run` would build."""
    path = directory / CONFIGURATION_FILE
    if not path.is_file():
        raise FlashgramError(f"{path} is missing. Export again to get it back.")
    sketches = [
        Sketch(
            directory,
            name,
            listed_board(options["board"]) or Board(name, options["board"], options["platform"], options["board"]),
            upload_port=options.get("upload_port"),
            uses_arduino=bool(options.get("framework")),
        )
        for name, options in read_configuration(path).items()
        if "platform" in options and "board" in options
    ]
    if not sketches:
        raise FlashgramError(f"{path} names no platform and board. Add them; or delete it and export again.")
    return sketches
