"""The firmware's source files, wherever the package is installed."""

from importlib.resources import files


def firmware_files(*folder: str) -> dict[str, bytes]:
    """The files below one folder of the firmware package, by their bare names.

    An export holds them side by side, so that `cc src/*.c` and every build tool find them all.
    """
    location = files("flashgram_firmware")
    for part in folder:
        location = location / part
    found: dict[str, bytes] = {}
    for entry in location.iterdir():
        found |= {entry.name: entry.read_bytes()} if entry.is_file() else firmware_files(*folder, entry.name)
    return dict(sorted(found.items()))
