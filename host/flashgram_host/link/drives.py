"""Flash a board whose bootloader appears as a drive, as a Pico's does, by copying a UF2 file to it."""

import os
import string
import sys
import time
from contextlib import suppress
from pathlib import Path

import serial

from flashgram import FlashgramError
from flashgram.boards import Board

INFO_FILE = "INFO_UF2.TXT"

_MOUNT_POINTS = ("Volumes/*", "media/*", "media/*/*", "run/media/*/*", "mnt/*", "mnt/chromeos/removable/*")
_LABELS = Path("/dev/disk/by-label")
_APPEAR_SECONDS = 8
_POLL_SECONDS = 0.2
_BOOTLOADER_BAUD_RATE = 1200


def find_drives(board: Board) -> list[Path]:
    if not board.uf2_board_id:
        return []
    return sorted({root.resolve() for root in _roots() if board_id(root) == board.uf2_board_id})


def board_id(drive: Path) -> str | None:
    with suppress(OSError):
        for line in (drive / INFO_FILE).read_text("ascii", errors="replace").splitlines():
            if line.startswith("Board-ID:"):
                return line.partition(":")[2].strip()
    return None


def why_no_drive(board: Board) -> str:
    if (device := _LABELS / board.uf2_board_id).exists():
        return f"the {board.title}'s drive is not mounted. Run `udisksctl mount -b {device}`, and try again."
    if other := next((root for root in _roots() if board_id(root)), None):
        return f"the drive {other} belongs to a board of type {board_id(other)}, not to the {board.title}."
    return (
        f"no {board.title} found. Hold its BOOTSEL button while you plug it in, with a cable that carries data, "
        f"so that a drive named {board.uf2_board_id} appears. Then try again."
    )


def restart_as_drive(board: Board, port: str) -> Path | None:
    """Ask a running sketch for its bootloader. Returns the drive, unless the system does not mount it in time."""
    before = set(find_drives(board))
    with suppress(OSError), serial.Serial(port, _BOOTLOADER_BAUD_RATE) as line:  # the board may leave at any moment
        line.dtr = False
    deadline = time.monotonic() + _APPEAR_SECONDS
    while time.monotonic() < deadline:
        if appeared := set(find_drives(board)) - before:
            return min(appeared)
        time.sleep(_POLL_SECONDS)
    return None


def copy_to_drive(firmware: Path, drive: Path) -> None:
    if firmware.suffix != ".uf2":
        raise FlashgramError(f"the build made no UF2 file to copy to {drive}. Build with --verbose to see why.")
    contents, handed_over = firmware.read_bytes(), False
    try:
        with (drive / firmware.name).open("wb") as file:
            file.write(contents)
            file.flush()
            handed_over = True
            os.fsync(file.fileno())
    except OSError as error:
        # With the last block the board restarts, and so its drive may be gone before the file is closed.
        if not handed_over or board_id(drive):
            raise FlashgramError(f"cannot copy the firmware to {drive}: {error.strerror}.") from error


def _roots() -> list[Path]:
    if sys.platform == "win32":
        return [Path(f"{letter}:/") for letter in string.ascii_uppercase[2:]]
    return [root for pattern in _MOUNT_POINTS for root in Path("/").glob(pattern)]
