"""Send a board one line at a time, and collect its replies. docs/protocol.md describes what they look like.

A console prints "> " whenever it waits for a line, so that mark ends each reply. The rest of this file copes with a
real wire: the board may be starting, be reset or be unplugged at any moment. So every wait has a time limit.
"""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from flashgram import FlashgramError
from flashgram.boards import BAUD_RATE
from flashgram.purposes import PURPOSES, purpose_of
from flashgram.runtime.reference.console import BANNER, PREDICTIONS, SUGGESTIONS
from flashgram_host.link.ports import open_port

READY = b"> "
LINE_END = b"\r\n"
_CANCEL = b"\x03"
_BANNER = BANNER.replace(b"\n", LINE_END)
_INFO = re.compile(rb"flashgram format=\d+ checksum=(\d+) bytes=(\d+).*\r\n(error:.*\r\n)?> ")
_LONGEST_REPLY = 16_384
_BYTES_AT_ONCE = 4096
"""A longer line is sent in parts, so that no write runs into the port's time limit."""
_OPENING_NOTICES = [
    notice.replace(b"\n", LINE_END) for purpose in PURPOSES.values() for notice in purpose.console.OPENING_NOTICES
]


class Patience(NamedTuple):
    """How many seconds to wait."""

    start: float = 2.0
    """For the board's greeting. We stay silent meanwhile, since a bootloader that hears something runs for longer."""
    attempts: tuple[float, ...] = (1.0, 2.0, 5.0)
    """For the answer to /info, each time that we ask."""
    silence: float = 10.0
    """For the next byte of a reply."""
    settling: float = 0.25
    """For anything more, before we take the board to have finished. A console itself waits 0.1 after lost input."""


class Identity(NamedTuple):
    """Which model a board holds, as its answer to /info says."""

    checksum: int
    size: int
    damaged: bool


class BoardResetError(FlashgramError):
    """The board started afresh. The link is still good."""


class LostBoardError(FlashgramError):
    """The port has gone."""


class NoConsoleError(FlashgramError):
    """Whatever is on the port does not speak this protocol."""


class Channel(Protocol):
    """What the link uses of a serial port. A read returns after a moment, with or without bytes."""

    @property
    def in_waiting(self) -> int: ...
    def read(self, size: int, /) -> bytes: ...
    def write(self, data: bytes, /) -> object: ...


class ReferenceChannel:
    """The Python reference in place of a board."""

    def __init__(self, image: bytes) -> None:
        self._console = purpose_of(image).console(image)
        self._output = self._console.start()

    @property
    def in_waiting(self) -> int:
        return len(self._output)

    def read(self, size: int) -> bytes:
        data, self._output = self._output[:size], self._output[size:]
        return data

    def write(self, data: bytes) -> None:
        self._output += self._console.feed(data)


class Link:
    def __init__(self, channel: Channel, name: str, patience: Patience | None = None) -> None:
        self._channel, self.name, self._patience = channel, name, patience or Patience()
        heard = self._listen(self._patience.start, until=lambda data: data.endswith(LINE_END + READY))
        self.identity = self._identify(heard)

    def ask(self, line: bytes, watch: Callable[[bytes], None] | None = None) -> bytes:
        """Send a line, and return the reply without its final "> ". `watch` is called with the reply so far."""
        with self._connected():
            if self._channel.in_waiting:  # a console never speaks unasked, unless it was reset
                self._recover(b"")
        self._write(line + b"\n")
        reply = b""
        while more := self._listen(self._patience.silence, until=bool):
            reply += more
            while _may_hide_a_guess(line, reply) and (more := self._listen(self._patience.settling, until=bool)):
                reply += more
            if _BANNER in reply:
                self._recover(reply)
            if len(reply) > _LONGEST_REPLY:
                raise FlashgramError(f"the board on {self.name} talks without end. Reset it, or flash it again.")
            if watch:
                watch(reply)
            # A sentence may itself begin with "> ", so the mark only counts after a line end.
            if split_opening(reply)[1].endswith(LINE_END + READY) or (reply == READY and line.startswith(b"/")):
                return reply.removesuffix(READY)
        raise FlashgramError(f"the board on {self.name} stopped answering. Check its cable, and reset it.")

    def interrupt(self) -> None:
        """End whatever the board is doing, and wait until it is ready."""
        self._identify()

    def _identify(self, heard: bytes = b"") -> Identity:
        """Send Ctrl-C and /info until an answer comes. The board may be starting, replying, or holding half a line."""
        for attempt, seconds in enumerate(self._patience.attempts):
            self._write(_CANCEL + b"/info\n")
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
        """Get back in step after the board has said something that we did not ask for."""
        unexpected += self._settle()
        identity, self.identity = self.identity, self._identify()
        if self.identity != identity:
            raise FlashgramError(f"the board on {self.name} now runs another model. Start again.")
        if _BANNER in unexpected:
            raise BoardResetError("the board was reset, so its settings are back at their defaults. Send that again.")

    def _settle(self) -> bytes:
        """Read until the board falls silent."""
        data, deadline = b"", time.monotonic() + self._patience.silence
        while time.monotonic() < deadline and (more := self._listen(self._patience.settling, until=bool)):
            data += more
        return data

    def _listen(self, seconds: float, until: Callable[[bytes], object]) -> bytes:
        data, deadline = b"", time.monotonic() + seconds
        with self._connected():
            while not until(data) and time.monotonic() < deadline:
                data = data[-_LONGEST_REPLY:] + self._channel.read(self._channel.in_waiting or 1)
        return data

    def _write(self, data: bytes) -> None:
        with self._connected():
            for start in range(0, len(data), _BYTES_AT_ONCE):
                self._channel.write(data[start : start + _BYTES_AT_ONCE])

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:  # pyserial's errors are among these
            raise LostBoardError(
                f"lost the board on {self.name}: it was unplugged, or another program took the port. "
                "Plug it in and start again."
            ) from error


def split_opening(reply: bytes) -> tuple[bytes, bytes]:
    """Split off a notice such as "(it knows nothing about that)", or as much of one as has come, from a reply."""
    opening = next((notice for notice in _OPENING_NOTICES if notice.startswith(reply[: len(notice)])), b"")
    return reply[: len(opening)], reply[len(opening) :]


def _may_hide_a_guess(line: bytes, reply: bytes) -> bool:
    """Whether the "> " at the end may not be the mark, but the word ">" in a list of guesses that is not yet full."""
    command, _, text = line.lower().partition(b" ")
    may_suggest_it = command == b"/suggest" and text.rpartition(b" ")[2] in (b"", b">")
    guesses = PREDICTIONS if command == b"/next" else SUGGESTIONS if may_suggest_it else 0
    return (LINE_END + reply).endswith(LINE_END + READY) and reply.count(LINE_END) < guesses


@contextmanager
def connect(port: str) -> Iterator[Link]:
    with open_port(port) as channel:
        yield Link(channel, port)


def reference_link(image: bytes) -> Link:
    return Link(ReferenceChannel(image), "the reference", Patience(settling=0.001))
