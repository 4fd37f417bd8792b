"""The firmware's source files, wherever the package is installed."""

from importlib.resources import files
from pathlib import Path


def firmware_files(*folder: str) -> dict[str, bytes]:
    """The files below one folder of the firmware package, by their bare names.

    An export holds them side by side, so that `cc src/*.c` and every build tool find them all.
    """
    paths = Path(str(files("flashgram_firmware")), *folder).rglob("*")
    return dict(sorted((path.name, path.read_bytes()) for path in paths if path.is_file()))
