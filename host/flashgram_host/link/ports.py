"""Find a board's serial port by its USB id, and open it."""

import errno
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from fnmatch import fnmatch

import serial
from serial.tools.list_ports import comports

from flashgram import FlashgramError
from flashgram.boards import BAUD_RATE, Board

Chooser = Callable[[Sequence[str]], int]
"""Asks the user to pick one of several described ports."""

_POLL_SECONDS = 0.05
_WRITE_TIMEOUT_SECONDS = 5
_RETURN_SECONDS = 10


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
        raise FlashgramError(
            "no board found. Plug it in with a cable that carries data, or name its port with --port. "
            "Without a board, try `flashgram chat DIR --sim` or `--reference`."
        )
    labels = [f"{port.device} ({port.description})" for port in candidates]
    if choose:
        return candidates[choose(labels)].device
    cause = "several boards found" if matches else f"no port has the USB id of the {board.title}"
    raise FlashgramError(f"{cause}. Choose with --port: {', '.join(labels)}")


def usb_port_names() -> set[str]:
    return {port.device for port in comports() if port.vid is not None}


def port_after_upload(name: str, others: set[str]) -> str:
    """A board with native USB leaves while it restarts, and may come back under a name that is not among `others`."""
    deadline = time.monotonic() + _RETURN_SECONDS
    while time.monotonic() < deadline:
        for candidate in (name, *sorted(usb_port_names() - others - {name})):
            with suppress(FlashgramError):
                open_port(candidate).close()
                return candidate
        time.sleep(_POLL_SECONDS)
    return name


def open_port(name: str) -> serial.Serial:
    try:
        return serial.Serial(
            name, BAUD_RATE, timeout=_POLL_SECONDS, write_timeout=_WRITE_TIMEOUT_SECONDS, exclusive=True
        )
    except serial.SerialException as error:
        raise FlashgramError(_explain(name, error)) from error


def _explain(name: str, error: serial.SerialException) -> str:
    # On Windows pyserial gives no errno, only the text of the exception that it caught.
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError(" in str(error):
        return f"another program has {name} open. Close its serial monitor and try again."
    if error.errno == errno.EACCES:
        if sys.platform == "linux":
            return f"permission denied on {name}. Run `sudo usermod -aG dialout $USER`, then log out and in again."
        return f"permission denied on {name}. Check who may use that port."
    if error.errno == errno.ENOENT or "FileNotFoundError(" in str(error):
        return f"there is no port {name}. Plug the board in, or leave out --port to have it found."
    return f"cannot use {name} as a serial port: {os.strerror(error.errno) if error.errno else error}"
