"""Put a built sketch on its board, by its port or by its bootloader's drive, and find the board again afterwards."""

import os
import string
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import serial

from flashgram import FlashgramError
from flashgram.boards import BOOTLOADER_USB_IDS, ESPRESSIF_NATIVE_USB, Board
from flashgram.runtime.model import ImageModel
from flashgram_host.build import pio
from flashgram_host.build.project import Project
from flashgram_host.build.toolchain import Toolchain
from flashgram_host.link import ports
from flashgram_host.link.connection import LostBoardError, NoConsoleError, connect
from flashgram_host.link.verify import check_model

_MOUNT_POINTS = ("Volumes/*", "media/*", "media/*/*", "run/media/*/*", "mnt/*", "mnt/chromeos/removable/*")
_LABELS = Path("/dev/disk/by-label")
_APPEAR_SECONDS, _RETURN_SECONDS, _POLL_SECONDS = 8, 15, 0.1
_BOOTLOADER_BAUD_RATE = 1200
_SERIAL_ON_NATIVE_USB = ("-DARDUINO_USB_MODE=1", "-DARDUINO_USB_CDC_ON_BOOT=1")


@dataclass(frozen=True)
class Target:
    """A board that is about to be flashed."""

    board: Board
    place: str
    """Its serial port, or its bootloader's drive. Empty if the uploader finds the board by itself."""

    def __str__(self) -> str:
        return self.place or f"the {self.board.title}"

    @property
    def is_drive(self) -> bool:
        return bool(self.place) and Path(self.place).is_dir()

    def build_flags(self) -> tuple[str, ...]:
        """On an ESP32-S3 or ESP32-C3, `Serial` must be the one of its two ports that the cable is in."""
        is_native = self.board.mcu in ("esp32s3", "esp32c3") and ports.usb_id(self.place) == ESPRESSIF_NATIVE_USB
        return _SERIAL_ON_NATIVE_USB if is_native else ()


def find_target(project: Project, port: str | None, choose: ports.Chooser | None) -> Target:
    """This comes before the build, so that a missing or busy board is told at once."""
    board = project.board
    if board.avr and not board.avr.bootloader:
        raise FlashgramError(
            f"the {board.title} has no serial port. Run `flashgram build`, and write its HEX file with a programmer."
        )
    target = Target(board, port or _find_place(project, choose))
    if target.place and not target.is_drive:
        ports.open_port(target.place).close()  # its messages are clearer than the uploader's
    elif board.uf2_board_id and board_id(Path(target.place)) != board.uf2_board_id:
        raise FlashgramError(f"{target.place} is not the {board.uf2_board_id} drive of a {board.title}. Check --port.")
    return target


def _find_place(project: Project, choose: ports.Chooser | None) -> str:
    board, plugged_in = project.board, set(ports.usb_ports().values())
    if board.uf2_board_id and not project.upload_port:
        if found := [str(drive) for drive in find_drives(board)]:
            return found[ports.choose_among(found, choose, "several boards found") if len(found) > 1 else 0]
        if not plugged_in & set(board.usb_ids):
            raise FlashgramError(why_no_drive(board))
    # Some bootloaders show no port, and the uploader finds them itself. That may hold for any board outside our table.
    lacks_port = not plugged_in & set(board.usb_ids) if board.has_dfu else not plugged_in and not board.usb_ids
    return "" if lacks_port and not project.upload_port else ports.find_port(board, choose, project.upload_port)


def upload(project: Project, toolchain: Toolchain, firmware: pio.Firmware, target: Target, echo: pio.Echo) -> set[str]:
    """Returns the ports of all else that was plugged in before."""
    drive, others = None, set(ports.usb_ports()) - {target.place}
    if project.board.uf2_board_id:  # copying works where the uploader lacks a driver or a permission
        drive = Path(target.place) if target.is_drive else restart_as_drive(project.board, target.place)
    if drive:
        copy_to_drive(firmware.hex, drive)
    else:
        pio.upload(project, toolchain, target.place, echo, target.build_flags())
    return others


def check_upload(target: Target, others: set[str], model: ImageModel) -> str:
    """Ask the board for its model, and return its port. It is none of `others`.

    A board with native USB leaves to restart, and may come back under another name. Before that, its bootloader may
    keep a port open for a moment.
    """
    deadline, trouble = time.monotonic() + _RETURN_SECONDS, ""
    while time.monotonic() < deadline:
        old = [target.place] if target.place and not target.is_drive else []
        for name in (*old, *sorted(ports.usb_ports().keys() - others - {target.place})):
            if ports.usb_id(name) in BOOTLOADER_USB_IDS:
                continue
            try:
                with connect(name) as link:
                    check_model(link, model)
                return name
            except (ports.PortError, LostBoardError) as error:
                trouble = "" if isinstance(error, (ports.MissingPortError, LostBoardError)) else str(error)
            except NoConsoleError as error:
                raise FlashgramError(
                    f"the upload is done, but no console answers on {name}. Press the board's reset button and run "
                    "`flashgram chat`; or, if your sketch has no console, add --no-check."
                ) from error
        time.sleep(_POLL_SECONDS)
    advice = "the board has not come back. Plug it in again, and run `flashgram chat`."
    raise FlashgramError(f"the upload is done, but {trouble or advice}")


# A Pico's bootloader appears as a drive, and is flashed by copying a UF2 file to it.


def find_drives(board: Board) -> list[Path]:
    return sorted({root.resolve() for root in _roots() if board.uf2_board_id and board_id(root) == board.uf2_board_id})


def board_id(drive: Path) -> str | None:
    with suppress(OSError):
        for line in (drive / "INFO_UF2.TXT").read_text("ascii", errors="replace").splitlines():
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
