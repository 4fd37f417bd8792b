"""Send a board one line at a time, and collect its replies. docs/protocol.md describes what they look like.

A console prints "> " whenever it waits for a line, so that mark ends each reply. The rest of this file copes with a
real wire: the board may be starting, be reset or be unplugged at any moment. So every wait has a time limit.
"""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from serial import Serial

from flashgram import FlashgramError
from flashgram.boards import BAUD_RATE
from flashgram.reference import console
from flashgram_host.link.ports import MissingPortError, open_port

READY = b"> "
LINE_END = b"\r\n"
OFF_TOPIC = console.OFF_TOPIC.replace(b"\n", LINE_END)
"""The only notice that comes before a sentence. All others follow it."""
_CTRL_C = b"\x03"
_BANNER = console.BANNER.replace(b"\n", LINE_END)
_INFO = re.compile(rb"flashgram format=\d+ checksum=(\d+) bytes=(\d+).*\r\n(error:.*\r\n)?> ")
_LONGEST_REPLY = 16_384
_BYTES_AT_ONCE = 4096
"""A longer line is sent in parts, so that no write runs into the port's time limit."""

_GREETING_SECONDS = 2.0
"""We stay silent while we wait for the greeting, since a bootloader that hears something runs for longer."""
_INFO_SECONDS = (1.0, 2.0, 5.0)
"""How long we wait for the answer to /info, each time that we ask."""
_SILENCE_SECONDS = 10.0
"""We give up if the next byte of a reply takes longer."""
_SETTLING_SECONDS = 0.25
"""After such a pause we take the board to have finished. A console itself waits 0.1 s after lost input."""


class Identity(NamedTuple):
    """Which model a board holds, as its answer to /info says."""

    checksum: int
    size: int
    damaged: bool


class LineError(FlashgramError):
    """This line got no reply, but the next one may."""


class NoConsoleError(FlashgramError):
    """Whatever is on the port does not speak this protocol."""


class Link:
    def __init__(self, port: Serial, name: str) -> None:
        self._port, self.name, self._is_replying = port, name, False
        heard = self._listen(_GREETING_SECONDS, until=lambda data: data.endswith(LINE_END + READY))
        self.identity = self._identify(heard)

    def ask(self, line: bytes) -> bytes:
        """Send a line, and return the reply without its final "> "."""
        with self._connected():
            # The user may have left the last reply with Ctrl-C. Otherwise a console only speaks unasked after a reset.
            if self._is_replying or self._port.in_waiting:
                self._recover(b"")
        self._write(line + b"\n")
        self._is_replying, reply = True, b""
        while not _is_whole(line, reply):
            if not (more := self._listen(_SILENCE_SECONDS)):
                raise FlashgramError(f"the board on {self.name} stopped answering. Check its cable, and reset it.")
            reply += more
            if _may_hide_a_guess(line, reply):
                reply += self._settle()
            if _BANNER in reply:
                self._recover(reply)
            if len(reply) > _LONGEST_REPLY:
                raise FlashgramError(f"the board on {self.name} talks without end. Reset it, or flash it again.")
        self._is_replying = False
        return reply.removesuffix(READY)

    def _identify(self, heard: bytes = b"") -> Identity:
        """Send Ctrl-C and /info until an answer comes. The board may be starting, replying, or holding half a line."""
        for attempt, seconds in enumerate(_INFO_SECONDS):
            self._write(_CTRL_C + b"/info\n")
            answer = self._listen(seconds, until=_INFO.search)
            if info := _INFO.search(answer):
                if attempt or not heard.endswith(READY):
                    self._settle()  # the answer to an earlier attempt may still come
                return Identity(int(info[1]), int(info[2]), damaged=bool(info[3]))
            heard += answer
        if heard:
            raise NoConsoleError(
                f"the board on {self.name} runs other firmware, or not at {BAUD_RATE} baud: it says "
                f"{heard[-40:].decode(errors='replace')!r}. Run `flashgram flash DIR`."
            )
        raise NoConsoleError(
            f"nothing answers on {self.name}: the board runs other firmware, or this is another device's port. "
            "Run `flashgram flash DIR`, or check --port."
        )

    def _recover(self, unexpected: bytes) -> None:
        """Get back in step after the board has said something that we were not waiting for."""
        unexpected += self._settle()
        if self._identify() != self.identity:
            raise FlashgramError(f"the board on {self.name} now runs another model. Start again.")
        self._is_replying = False
        if _BANNER in unexpected:
            raise LineError("the board was reset, so its settings are back at their defaults. Send that again.")

    def _settle(self) -> bytes:
        """Read until the board falls silent."""
        data, deadline = b"", time.monotonic() + _SILENCE_SECONDS
        while time.monotonic() < deadline and (more := self._listen(_SETTLING_SECONDS)):
            data += more
        return data

    def _listen(self, seconds: float, until: Callable[[bytes], object] = bool) -> bytes:
        """Read for at most so long. Without `until`, the first bytes that come are enough."""
        data, deadline = b"", time.monotonic() + seconds
        with self._connected():
            while not until(data) and time.monotonic() < deadline:
                data = data[-_LONGEST_REPLY:] + self._port.read(self._port.in_waiting or 1)
        return data

    def _write(self, data: bytes) -> None:
        with self._connected():
            for start in range(0, len(data), _BYTES_AT_ONCE):
                self._port.write(data[start : start + _BYTES_AT_ONCE])

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:  # pyserial's errors are among these
            raise MissingPortError(
                f"lost the board on {self.name}: it was unplugged, or another program took the port. "
                "Plug it in and start again."
            ) from error


def _is_whole(line: bytes, reply: bytes) -> bool:
    """A sentence may itself begin with "> ", so after a prompt the mark only counts once the sentence has ended."""
    return reply.removeprefix(OFF_TOPIC).endswith(LINE_END + READY) or (reply == READY and line.startswith(b"/"))


def _may_hide_a_guess(line: bytes, reply: bytes) -> bool:
    """Whether the "> " at the end may not be the mark, but the word ">" in a list of guesses that is not yet full."""
    command, _, text = line.lower().partition(b" ")
    may_suggest_it = command == b"/suggest" and text.rpartition(b" ")[2] in (b"", b">")
    guesses = console.PREDICTIONS if command == b"/next" else console.SUGGESTIONS if may_suggest_it else 0
    return _is_whole(line, reply) and reply.count(LINE_END) < guesses


@contextmanager
def connect(port: str) -> Iterator[Link]:
    with open_port(port) as opened:
        yield Link(opened, port)
