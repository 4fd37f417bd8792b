"""The firmware's source files and its licence, wherever the package is installed."""

from importlib.metadata import distributions
from importlib.resources import files
from pathlib import Path


def firmware_files(*folder: str) -> dict[str, bytes]:
    """The files below one folder of the firmware package, by their bare names.

    An export holds them side by side, so that `cc src/*.c` and every build tool find them all.
    """
    paths = Path(str(files("flashgram_firmware")), *folder).rglob("*")
    return dict(sorted((path.name, path.read_bytes()) for path in paths if path.is_file()))


def kernel_notice() -> str:
    """The MIT licence asks that this text goes with every copy of the kernel."""
    # In a clone, pip leaves a second record of the package, which lacks the licence.
    licence = next(filter(None, (found.read_text("licenses/LICENSE") for found in distributions(name="flashgram"))))
    return f"This licence covers flashgram's own code, and not the model or the text that it was made of.\n\n{licence}"
