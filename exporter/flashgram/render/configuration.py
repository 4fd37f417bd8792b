"""A project's platformio.ini, which the user may have edited."""

from pathlib import Path
from typing import Any

from flashgram.boards import Board
from flashgram.reporting import FlashgramError

CONFIGURATION_FILE = "platformio.ini"


def read_configuration(path: Path) -> dict[str, dict[str, Any]]:
    """Each environment's options, by its name; first those that a plain `pio run` would build."""
    from platformio.exception import PlatformioException
    from platformio.project.config import ProjectConfig

    try:
        configuration = ProjectConfig(str(path))
        names = dict.fromkeys([*configuration.default_envs(), *configuration.envs()])
        return {name: configuration.items(env=name, as_dict=True) for name in names}
    except (PlatformioException, UnicodeDecodeError) as error:
        raise FlashgramError(f"PlatformIO cannot read {path}: {str(error).splitlines()[0]}") from error


def check_configuration(path: Path, board: Board) -> None:
    """An edited file is kept, so it must already have all that a new board needs."""
    if _missing_settings(path, board) != []:
        raise FlashgramError(
            f"you have edited {path}, and it is for another board. "
            "Move it away, export, and copy your changes into the new one; or give -o another folder."
        )


def configuration_warnings(path: Path, board: Board) -> list[str]:
    try:
        missing = " ".join(_missing_settings(path, board) or ())
    except FlashgramError as error:
        return [str(error)]
    return [f"the {board.title} needs settings that your {path.name} lacks. Add {missing}"] if missing else []


def _missing_settings(path: Path, board: Board) -> list[str] | None:
    """The build flags and options that the board's environment lacks. None if there is no such environment."""
    missing, needed = [], (*board.build_flags, *board.options)
    for options in read_configuration(path).values():
        if options.get("board") == board.platformio_id and board.platform in options.get("platform", ""):
            flags = " ".join(options.get("build_flags", ())).split()
            present = {*flags, *(f"{name} = {value}" for name, value in options.items())}
            missing.append([setting for setting in needed if setting not in present])
    return min(missing, key=len, default=None)
