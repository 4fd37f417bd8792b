"""An exported folder, as the commands that need a board see it."""

from dataclasses import dataclass
from pathlib import Path

from flashgram import FlashgramError, load
from flashgram.boards import Board, listed_board
from flashgram.reference.model import ImageModel
from flashgram.render.destination import CONFIGURATION_FILE
from flashgram.render.manifest import Kind, read_manifest
from flashgram.render.project import write_project
from flashgram_host.cache import cached_folder


@dataclass(frozen=True)
class Project:
    directory: Path
    environment: str
    board: Board
    model: ImageModel
    upload_port: str | None = None
    """As the user has set it in platformio.ini."""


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
    if manifest and manifest.kind is Kind.LIBRARY:
        # Not inside the library, where this model would be shared along with a later one.
        directory = cached_folder("console", str(directory.resolve()), lambda folder: folder.chmod(0o700))
        write_project(model.image, (), manifest.target(), directory)
    path = directory / CONFIGURATION_FILE
    projects = [
        Project(directory, name, _board(name, options), model, options.get("upload_port"))
        for name, options in _environments(path).items()
        if "platform" in options and "board" in options
    ]
    if not projects:
        raise FlashgramError(f"{path} names no platform and board. Delete it and export again.")
    # The user may have renamed the environment, changed its board or added others.
    exported_for = manifest.target().platformio_id if manifest else None
    return min(projects, key=lambda project: project.board.platformio_id != exported_for)


def _board(environment: str, options: dict[str, str]) -> Board:
    board_id = options["board"]
    return listed_board(board_id) or Board(environment, board_id, options["platform"], board_id)


def _environments(path: Path) -> dict[str, dict[str, str]]:
    """The options of each environment that a plain `pio run` would build."""
    from platformio.exception import PlatformioException
    from platformio.project.config import ProjectConfig

    if not path.is_file():
        raise FlashgramError(f"{path} is missing. Export again to get it back.")
    try:
        configuration = ProjectConfig(str(path))
        names = configuration.default_envs() or configuration.envs()
        return {name: configuration.items(env=name, as_dict=True) for name in names}
    except (PlatformioException, UnicodeDecodeError) as error:
        raise FlashgramError(f"PlatformIO cannot read {path}: {str(error).splitlines()[0]}") from error
