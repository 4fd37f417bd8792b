"""A project's platformio.ini, which the user may have edited."""

from pathlib import Path
from typing import Any

from flashgram.boards import Board
from flashgram.errors import FlashgramError

CONFIGURATION_FILE = "platformio.ini"

Environment = dict[str, Any]


def read_configuration(path: Path) -> dict[str, Environment]:
    """Each environment's options, by its name; first those that a plain `pio run` would build."""
    from platformio.exception import PlatformioException
    from platformio.project.config import ProjectConfig

    try:
        configuration = ProjectConfig(str(path))
        names = dict.fromkeys([*configuration.default_envs(), *configuration.envs()])
        return {name: configuration.items(env=name, as_dict=True) for name in names}
    except (PlatformioException, UnicodeDecodeError) as error:
        raise FlashgramError(f"PlatformIO cannot read {path}: {str(error).splitlines()[0]}") from error


def missing_settings(path: Path, board: Board) -> list[str] | None:
    """The build flags and options that the board's environment lacks. None if there is no such environment."""
    environments = (
        environment
        for environment in read_configuration(path).values()
        if environment.get("board") == board.platformio_id and board.platform in environment.get("platform", "")
    )
    return min((_missing_in(environment, board) for environment in environments), key=len, default=None)


def _missing_in(environment: Environment, board: Board) -> list[str]:
    flags = " ".join(environment.get("build_flags", ())).split()
    options = [f"{name} = {value}" for name, value in environment.items()]
    return [needed for needed in (*board.build_flags, *board.options) if needed not in (*flags, *options)]
