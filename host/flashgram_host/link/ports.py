"""Find a board's serial port by its USB id, and open it."""

import errno
import os
import sys
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

import serial
from serial.tools.list_ports import comports

from flashgram import FlashgramError
from flashgram.boards import BAUD_RATE, BOARDS, Board, UsbId
from flashgram_host.terminal import say

_POLL_SECONDS = 0.05
_WRITE_TIMEOUT_SECONDS = 5


class PortError(FlashgramError):
    """The port cannot be used."""


class MissingPortError(PortError):
    """There is no port of this name, or it has gone."""


def find_port(board: Board, configured: str | None = None) -> str:
    """The one port that can be this board. With several, or only unfamiliar ones, the user decides.

    `configured` is PlatformIO's `upload_port`: a name, or a pattern such as /dev/ttyUSB*.
    """
    if configured and not set("*?[") & set(configured):
        return configured
    ports = sorted(comports(), key=lambda port: port.device)
    matches = [port for port in ports if (port.vid, port.pid) in board.usb_ids]
    if configured and not (matches := [port for port in ports if fnmatch(port.device, configured)]):
        raise FlashgramError(f"no port matches the upload_port {configured}. Plug the board in, or give --port.")
    if len(matches) == 1:
        return matches[0].device
    if not (candidates := matches or [port for port in ports if port.vid is not None]):
        raise FlashgramError(
            "no board found. Plug it in with a cable that carries data, or name its port with --port. "
            "Without a board, try `flashgram chat DIR --sim` or `--reference`."
        )
    labels = [f"{port.device} ({port.description})" for port in candidates]
    owners = [other for other in BOARDS.values() if set(other.usb_ids) & set(usb_ports().values())]
    if not matches and len(owners) == 1:  # a serial chip's id would fit many boards
        raise FlashgramError(
            f"found the USB id of the {owners[0].title}, not of the {board.title}. "
            f"Export with --board {owners[0].name}, or choose with --port: {', '.join(labels)}"
        )
    cause = "several boards found" if matches else f"no port has the USB id of the {board.title}"
    return candidates[choose_among(labels, cause)].device


def choose_among(labels: list[str], cause: str) -> int:
    """Returns the index of the user's choice. In a script there is nobody to ask, so it raises."""
    if not sys.stdin.isatty():
        raise FlashgramError(f"{cause}. Choose with --port: {', '.join(labels)}")
    from rich.console import Console
    from rich.prompt import IntPrompt

    for number, label in enumerate(labels, 1):
        say(f"  {number}  {label}")
    numbers = [str(number + 1) for number in range(len(labels))]
    return IntPrompt.ask("Which is your board?", choices=numbers, console=Console(stderr=True)) - 1


def usb_ports() -> dict[str, UsbId]:
    """The vendor's and product's id of each serial port that is on USB, by its name."""
    return {port.device: (port.vid, port.pid or 0) for port in comports() if port.vid is not None}


def usb_id(name: str) -> UsbId | None:
    """The port may be named by a link, as those in /dev/serial/by-id are."""
    return usb_ports().get(name) or usb_ports().get(str(Path(name).resolve()) if os.name == "posix" else name.upper())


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
            raise MissingPortError(f"there is no port {name}. Plug the board in, or leave out --port.") from error
        if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError(" in str(error):
            raise PortError(f"another program has {name} open. Close its serial monitor and try again.") from error
        if error.errno == errno.EACCES and sys.platform == "linux":
            cure = "Run `sudo usermod -aG dialout $USER`, then log out and in again."
            raise PortError(f"permission denied on {name}. {cure}") from error
        reason = os.strerror(error.errno) if error.errno else error
        raise PortError(f"cannot use {name} as a serial port: {reason}") from error
