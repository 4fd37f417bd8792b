"""/pack and /unpack. The twin of fg_messages_console.c."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from random import Random

from flashgram.errors import FlashgramError
from flashgram.runtime.reference.console import Console
from flashgram.runtime.reference.messages.packing import Packer

ROOM = 128
"""For an unpacked message."""
NOT_KEPT, REFUSED = b"error: too long, or odd blanks\n", b"error: wrong model or packet\n"

_CONTROL = re.compile(rb"[\x00-\x1f]")


class MessagesConsole(Console):
    OWN_COMMANDS = b"/pack TEXT\n/unpack HEX\n"
    SKETCH = "MessagesConsole"

    def trial_lines(self, chance: Random, text: Callable[[], str]) -> Iterable[str]:
        for message in [text() for _ in range(5)]:
            yield f"/pack {message}"
            with suppress(FlashgramError):  # a model without letter tables
                yield f"/unpack {self._packer.pack(message.encode()).hex()}"
        yield f"/unpack {chance.randbytes(chance.randrange(20)).hex()}"

    def run(self, name: bytes, argument: bytes) -> bytes:
        if name not in (b"pack", b"unpack"):
            return super().run(name, argument)
        if self.line.altered:
            return NOT_KEPT
        try:
            if name == b"pack":
                _, _, message = bytes(self.line.text).partition(b" ")
                return self._packer.pack(message).hex().encode() + b"\n"
            message = self._packer.unpack(_from_hex(argument), room=ROOM)
        except FlashgramError:
            return REFUSED
        return _CONTROL.sub(lambda control: b"\\" + control[0].hex().encode(), message) + b"\n"

    @cached_property
    def _packer(self) -> Packer:
        return Packer(self.kernel.reader)


def _from_hex(text: bytes) -> bytes:
    """What is no hex digit counts as one, and the packet's check then fails."""
    digits = [(byte + 9 if byte > ord("9") else byte) & 15 for byte in text.replace(b" ", b"")]
    return bytes(high << 4 | low for high, low in zip(digits[::2], digits[1::2], strict=False))
