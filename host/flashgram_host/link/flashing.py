"""Put a sketch on its board, and find the board again afterwards.

A board's `place` is its serial port or its bootloader's drive. It is empty if the uploader finds the board by itself.
"""

import os
import re
import string
import sys
import time
from contextlib import suppress
from pathlib import Path

import serial

from flashgram import FlashgramError
from flashgram.boards import BOOTLOADER_USB_IDS, ESPRESSIF_NATIVE_USB, Board
from flashgram.image.layout import IMAGE_FILE
from flashgram.runtime.model import ImageModel
from flashgram_host.build.pio import Builder
from flashgram_host.build.project import Project
from flashgram_host.build.toolchain import Choice
from flashgram_host.link import ports
from flashgram_host.link.connection import NoConsoleError, connect
from flashgram_host.link.verify import check_model
from flashgram_host.terminal import say, show

_MOUNT_POINTS = ("Volumes/*", "media/*", "media/*/*", "run/media/*/*", "mnt/*", "mnt/chromeos/removable/*")
_LABELS = Path("/dev/disk/by-label")
_PICO_DRIVE = "RPI-RP2"
"""The drive's name, and also the Board-ID in its INFO_UF2.TXT."""
_APPEAR_SECONDS, _RETURN_SECONDS, _POLL_SECONDS = 8, 15, 0.1
_BOOTLOADER_BAUD_RATE = 1200


def flash(project: Project, port: str | None, tools: Choice, verbose: bool, check: bool) -> None:
    """Build and upload. With `check`, an export's board must afterwards answer with its model."""
    board, is_pico = project.board, project.board.mcu == "rp2040"
    if board.mcu == "attiny85":
        raise FlashgramError(
            f"the {board.title} has no serial port. Run `flashgram build`, and write its HEX file with a programmer."
        )
    model = project.model if check and (project.directory / IMAGE_FILE).is_file() else None
    # The board is looked for before the build, so that the user hears at once if it is missing or busy.
    place = port or _find_place(project)
    is_port = bool(place) and not Path(place).is_dir()
    if is_port:
        ports.open_port(place).close()  # its messages are clearer than the uploader's
    elif is_pico and _board_id(Path(place)) != _PICO_DRIVE:
        raise FlashgramError(f"{place} is not the {_PICO_DRIVE} drive of a {board.title}. Check --port.")

    builder = Builder(project, tools, verbose)
    if board.mcu in ("esp32s3", "esp32c3") and ports.usb_id(place) == ESPRESSIF_NATIVE_USB:
        # These chips have two ports, and `Serial` must be the one that the cable is in.
        builder.add_flags("-DARDUINO_USB_MODE=1 -DARDUINO_USB_CDC_ON_BOOT=1")
    firmware = builder.build()

    say(f"Uploading to {place or 'the ' + board.title}.")
    others = set(ports.usb_ports()) - {place}
    # Copying to a drive works even where the uploader lacks a driver or a permission.
    if is_pico and (drive := _restart_as_drive(board, place) if is_port else Path(place)):
        copy_to_drive(firmware.hex, drive)
    else:
        builder.upload(place)
    if model:
        port = _find_again([place] if is_port else [], others, model)
        show(f"The {board.title} on {port} answers with this model (checksum {model.checksum}).")
    else:
        show(f"Uploaded to {place or 'the ' + board.title}.")


def _find_place(project: Project) -> str:
    board, plugged_in = project.board, set(ports.usb_ports().values())
    if project.upload_port:
        return ports.find_port(board, project.upload_port)
    if drives := [str(drive) for drive in find_drives(board)]:
        return drives[ports.choose_among(drives, "several boards found") if len(drives) > 1 else 0]
    if not plugged_in & set(board.usb_ids):
        if board.mcu == "rp2040":
            raise FlashgramError(_why_no_drive(board))
        # An Uno R4 Minima's bootloader shows no port, and that may hold for any board outside our table too.
        if board.name == "uno-r4" or not (plugged_in or board.usb_ids):
            return ""
    return ports.find_port(board)


def _find_again(old_ports: list[str], others: set[str], model: ImageModel) -> str:
    """Ask the board for its model, and return its port. `others` are the ports of other devices.

    A board with native USB leaves to restart, and may come back under another name. Before that, its bootloader may
    keep a port open for a moment.
    """
    deadline, gone = time.monotonic() + _RETURN_SECONDS, "the board has not come back. Plug it in again."
    trouble = gone
    while time.monotonic() < deadline:
        for name in (*old_ports, *sorted(ports.usb_ports().keys() - others)):
            if ports.usb_id(name) in BOOTLOADER_USB_IDS:
                continue
            try:
                with connect(name) as link:
                    check_model(link, model)
                return name
            except ports.PortError as error:
                trouble = gone if isinstance(error, ports.MissingPortError) else str(error)
            except NoConsoleError as error:
                raise FlashgramError(
                    f"the upload is done, but no console answers on {name}. Press the board's reset button and run "
                    "`flashgram chat`; or, if your sketch has no console, add --no-check."
                ) from error
        time.sleep(_POLL_SECONDS)
    raise FlashgramError(f"the upload is done, but {trouble}")


# A Pico's bootloader appears as a drive, and is flashed by copying a UF2 file to it.


def find_drives(board: Board) -> list[Path]:
    roots = _roots() if board.mcu == "rp2040" else []
    return sorted({root.resolve() for root in roots if _board_id(root) == _PICO_DRIVE})


def _board_id(drive: Path) -> str | None:
    with suppress(OSError):
        if match := re.search(r"Board-ID: *(\S+)", (drive / "INFO_UF2.TXT").read_text("ascii", errors="replace")):
            return match[1]
    return None


def _why_no_drive(board: Board) -> str:
    if (device := _LABELS / _PICO_DRIVE).exists():
        return f"the {board.title}'s drive is not mounted. Run `udisksctl mount -b {device}`, and try again."
    if other := next(filter(_board_id, _roots()), None):
        return f"the drive {other} belongs to a board of type {_board_id(other)}, not to the {board.title}."
    return (
        f"no {board.title} found. Hold its BOOTSEL button while you plug it in, with a cable that carries data, "
        f"so that a drive named {_PICO_DRIVE} appears. Then try again."
    )


def _restart_as_drive(board: Board, port: str) -> Path | None:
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
        if not handed_over or _board_id(drive):
            raise FlashgramError(f"cannot copy the firmware to {drive}: {error.strerror}.") from error


def _roots() -> list[Path]:
    if sys.platform == "win32":
        return [Path(f"{letter}:/") for letter in string.ascii_uppercase[2:]]
    return [root for pattern in _MOUNT_POINTS for root in Path("/").glob(pattern)]
