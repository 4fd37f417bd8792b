"""Find a board's serial port by its USB id, and open it."""

import errno
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

import serial
from serial.tools.list_ports import comports

from flashgram import FlashgramError
from flashgram.boards import BAUD_RATE, BOARDS, Board

Chooser = Callable[[Sequence[str]], int]
"""Asks the user to pick one of several described ports."""

_POLL_SECONDS = 0.05
_WRITE_TIMEOUT_SECONDS = 5


class NoBoardError(FlashgramError):
    """Nothing with a USB serial port is plugged in."""


class PortError(FlashgramError):
    """The port cannot be opened."""


class MissingPortError(PortError):
    pass


def find_port(board: Board, choose: Chooser | None = None, configured: str | None = None) -> str:
    """The one port that can be this board. With several, or only unfamiliar ones, the user decides.

    `configured` is PlatformIO's `upload_port`: a name, or a pattern such as /dev/ttyUSB*.
    """
    if configured and not set("*?[") & set(configured):
        return configured
    ports = sorted(comports(), key=lambda port: port.device)
    usb_ports = [port for port in ports if port.vid is not None]
    matches = [port for port in usb_ports if (port.vid, port.pid) in board.usb_ids]
    if configured and not (matches := [port for port in ports if fnmatch(port.device, configured)]):
        raise FlashgramError(f"no port matches the upload_port {configured}. Plug the board in, or give --port.")
    if len(matches) == 1:
        return matches[0].device
    candidates = matches or usb_ports
    if not candidates:
        raise NoBoardError(
            "no board found. Plug it in with a cable that carries data, or name its port with --port. "
            "Without a board, try `flashgram chat DIR --sim` or `--reference`."
        )
    labels = [f"{port.device} ({port.description})" for port in candidates]
    if not matches and (other := _other_board([(port.vid, port.pid) for port in usb_ports])):
        raise FlashgramError(
            f"found the USB id of the {other.title}, not of the {board.title}. "
            f"Export with --board {other.name}, or choose with --port: {', '.join(labels)}"
        )
    cause = "several boards found" if matches else f"no port has the USB id of the {board.title}"
    return candidates[choose_among(labels, choose, cause)].device


def choose_among(labels: Sequence[str], choose: Chooser | None, cause: str) -> int:
    if not choose:
        raise FlashgramError(f"{cause}. Choose with --port: {', '.join(labels)}")
    return choose(labels)


def _other_board(usb_ids: Sequence[object]) -> Board | None:
    """The one board of the table that has one of these ids. A serial chip's id fits many boards."""
    owners = [board for board in BOARDS.values() if set(board.usb_ids) & set(usb_ids)]
    return owners[0] if len(owners) == 1 else None


def usb_port_names() -> set[str]:
    return {port.device for port in comports() if port.vid is not None}


def usb_id(name: str) -> tuple[int | None, int | None]:
    """The port may be named by a link, as those in /dev/serial/by-id are."""
    names = (name, str(Path(name).resolve())) if os.name == "posix" else (name.upper(),)
    return next(((port.vid, port.pid) for port in comports() if port.device in names), (None, None))


class _Port(serial.Serial):
    def close(self) -> None:
        """pyserial would leave VMIN at 0. A read then returns no bytes, which Chromium takes for an unplugged board."""
        if sys.platform != "win32" and self.is_open:
            import termios

            with suppress(termios.error):  # the board may be gone
                settings = termios.tcgetattr(self.fileno())
                settings[-1][termios.VMIN] = 1
                termios.tcsetattr(self.fileno(), termios.TCSANOW, settings)
        super().close()


def open_port(name: str) -> serial.Serial:
    try:
        return _Port(name, BAUD_RATE, timeout=_POLL_SECONDS, write_timeout=_WRITE_TIMEOUT_SECONDS, exclusive=True)
    except serial.SerialException as error:
        # On Windows pyserial gives no errno, only the text of the exception that it caught.
        if error.errno == errno.ENOENT or "FileNotFoundError(" in str(error):
            raise MissingPortError(
                f"there is no port {name}. Plug the board in, or leave out --port to have it found."
            ) from error
        raise PortError(_explain(name, error)) from error


def _explain(name: str, error: serial.SerialException) -> str:
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError(" in str(error):
        return f"another program has {name} open. Close its serial monitor and try again."
    if error.errno == errno.EACCES:
        if sys.platform == "linux":
            return f"permission denied on {name}. Run `sudo usermod -aG dialout $USER`, then log out and in again."
        return f"permission denied on {name}. Check who may use that port."
    return f"cannot use {name} as a serial port: {os.strerror(error.errno) if error.errno else error}"
