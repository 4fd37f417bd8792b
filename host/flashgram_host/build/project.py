"""A PlatformIO project, and one that `export` wrote, as the commands that need a board see them."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from flashgram import FlashgramError, load
from flashgram.boards import Board, listed_board
from flashgram.exporting.render.destination import CONFIGURATION_FILE
from flashgram.exporting.render.manifest import ExportKind, read_manifest
from flashgram.exporting.render.project import write_project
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
    """The folders of the libraries that were copied with it."""


@dataclass(frozen=True)
class Project(Sketch):
    """An export, whose model is therefore known."""

    model: ImageModel


def load_export(directory: Path) -> ImageModel:
    if not directory.exists():
        raise FlashgramError(f"{directory} does not exist. Make it with `flashgram export NOTES -o {directory}`.")
    model = load(directory) if directory.is_dir() else None
    if not isinstance(model, ImageModel):
        raise FlashgramError(f"{directory} is a file. Give a folder that `flashgram export` wrote.")
    return model


def open_project(directory: Path) -> Project:
    """A library has no sketch of its own, so it gets a project with the console."""
    model = load_export(directory)
    manifest = read_manifest(directory)
    exported_for = manifest.target() if manifest else None
    if manifest and exported_for and manifest.kind is ExportKind.LIBRARY:
        if not exported_for.has_console:
            raise FlashgramError(
                f"the {exported_for.title} has no room for the console. Build your own program with "
                f"`flashgram build main.c --library {directory}`, or try `flashgram chat {directory} --reference`."
            )
        directory, model = library_workspace(directory, "console"), ImageModel(model.image)  # in today's format
        write_project(model.image, (), exported_for, directory)
    # The user may have renamed the environment, changed its board or added others.
    wanted = exported_for.platformio_id if exported_for else None
    sketch = min(read_environments(directory), key=lambda sketch: sketch.board.platformio_id != wanted)
    return with_model(sketch, model)


def with_model(sketch: Sketch, model: ImageModel) -> Project:
    return Project(
        sketch.directory,
        sketch.environment,
        sketch.board,
        model,
        upload_port=sketch.upload_port,
        uses_arduino=sketch.uses_arduino,
        model_bytes=len(model.image),
    )


def read_environments(directory: Path) -> list[Sketch]:
    """Each environment that names a board; first those that a plain `pio run` would build."""
    from platformio.exception import PlatformioException
    from platformio.project.config import ProjectConfig

    path = directory / CONFIGURATION_FILE
    if not path.is_file():
        raise FlashgramError(f"{path} is missing. Export again to get it back.")
    try:
        configuration = ProjectConfig(str(path))
        names = dict.fromkeys([*configuration.default_envs(), *configuration.envs()])
        environments = {name: configuration.items(env=name, as_dict=True) for name in names}
    except (PlatformioException, UnicodeDecodeError) as error:
        raise FlashgramError(f"PlatformIO cannot read {path}: {str(error).splitlines()[0]}") from error
    sketches = [
        Sketch(
            directory,
            name,
            listed_board(options["board"]) or Board(name, options["board"], options["platform"], options["board"]),
            upload_port=options.get("upload_port"),
            uses_arduino=bool(options.get("framework")),
        )
        for name, options in environments.items()
        if "platform" in options and "board" in options
    ]
    if not sketches:
        raise FlashgramError(f"{path} names no platform and board. Add them; or delete it and export again.")
    return sketches
