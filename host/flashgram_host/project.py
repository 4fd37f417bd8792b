"""An exported folder, as the commands that need a board see it."""

from dataclasses import dataclass
from pathlib import Path

from flashgram import FlashgramError
from flashgram.boards import Board, listed_board
from flashgram.image.model import ImageModel
from flashgram.render.destination import CONFIGURATION_FILE
from flashgram.render.manifest import Kind, Manifest, read_manifest
from flashgram.render.project import write_project
from flashgram.render.sources import IMAGE_FILE

# Arduino's tools ignore a library's `extras` folder.
_LIBRARY_CONSOLE = Path("extras", "console")


@dataclass(frozen=True)
class Project:
    directory: Path
    environment: str
    board: Board
    image: bytes


def read_image(directory: Path) -> bytes:
    """An export's packed model, known to be whole."""
    path = directory / IMAGE_FILE
    if not directory.exists():
        raise FlashgramError(f"{directory} does not exist. Make it with `flashgram export NOTES -o {directory}`.")
    if not path.is_file():
        raise FlashgramError(f"{directory} is not an export. Give a folder that `flashgram export` wrote.")
    image = path.read_bytes()
    ImageModel(image)
    return image


def open_project(directory: Path) -> Project:
    """A library has no sketch of its own, so it gets a project with the console."""
    image = read_image(directory)
    manifest = read_manifest(directory)
    if manifest and manifest.kind is Kind.LIBRARY:
        directory = write_project(image, (), manifest.target(), directory / _LIBRARY_CONSOLE).directory
    return Project(directory, *_environment(directory / CONFIGURATION_FILE, manifest), image)


def _environment(path: Path, manifest: Manifest | None) -> tuple[str, Board]:
    """The environment to build and its board. The user may have renamed it, changed its board or added others."""
    from platformio.exception import PlatformioException
    from platformio.project.config import ProjectConfig

    if not path.is_file():
        raise FlashgramError(f"{path} is missing. Export again to get it back.")
    boards = {}
    try:
        configuration = ProjectConfig(str(path))
        for name in configuration.default_envs() or configuration.envs():
            platform, board_id = (configuration.get(f"env:{name}", option, None) for option in ("platform", "board"))
            if platform and board_id:
                boards[name] = listed_board(board_id) or Board(name, board_id, platform, board_id)
    except (PlatformioException, UnicodeDecodeError) as error:
        raise FlashgramError(f"cannot read {path}: {error}") from error
    if not boards:
        raise FlashgramError(f"{path} names no platform and board. Delete it and export again.")
    exported_for = manifest.target().platformio_id if manifest else None
    return min(boards.items(), key=lambda item: item[1].platformio_id != exported_for)
