"""Pack and unpack messages with the kernel."""

from collections.abc import Iterable
from typing import Literal

from flashgram.errors import FlashgramError
from flashgram.ready import lacking_model
from flashgram.runtime.reference.messages import failures
from flashgram.runtime.reference.messages.failures import MAX_MESSAGE_BYTES as MAX_MESSAGE_BYTES
from flashgram.runtime.wasm.kernel import Kernel

FAILURES = {1: failures.NO_ROOM, 2: failures.BAD_PACKET, 3: failures.NO_LETTER_TABLES, 5: failures.NO_CHECK}
"""By their numbers in fg_packing.h. The text for another model depends on its label."""

Form = Literal["packet", "framed", "printable"]
_REQUESTS = {"packet": "pack", "framed": "pack_framed", "printable": "pack_printable"}
_Reply = str | list[int] | FlashgramError


class Packing:
    """The part of an exported model that packs. Text is packed as UTF-8, and `bare` leaves out the check."""

    _kernel: Kernel

    def pack(self, message: str | bytes, *, bare: bool = False) -> bytes:
        return self.pack_all([message], bare=bare)[0]

    def pack_framed(self, message: str | bytes, *, bare: bool = False) -> bytes:
        """It holds no zero byte, so a link may end it or pad it with zeros."""
        return self.pack_all([message], bare=bare, form="framed")[0]

    def pack_printable(self, message: str | bytes, *, bare: bool = False) -> str:
        """For a link that carries only printable text."""
        return self.pack_all([message], bare=bare, form="printable")[0].decode()

    def pack_all(self, messages: Iterable[str | bytes], *, bare: bool = False, form: Form = "packet") -> list[bytes]:
        requests = [(failures.within_limit(_bytes_of(message)), bool(bare)) for message in messages]
        return [_raised(_output(reply)) for reply in self._kernel.ask_all(_REQUESTS[form], requests)]

    def unpack(self, packet: bytes, *, bare: bool = False) -> bytes:
        if (message := self.unpack_all([packet], bare=bare)[0]) is None:
            raise FlashgramError(failures.BAD_PACKET if bare else failures.BAD_PACKET.replace(".", ", or bare."))
        return message

    def unpack_all(self, packets: Iterable[bytes], *, bare: bool = False) -> list[bytes | None]:
        """None stands for a packet that is damaged, or of another model."""
        replies = self._kernel.ask_all("unpack", ((bytes(memoryview(packet)), bool(bare)) for packet in packets))
        return [message if isinstance(message, bytes) else None for message in map(_output, replies)]

    def receive(self, data: str | bytes, *, bare: bool = False) -> bytes:
        """Unpacks the framed or printable form, and passes plain text on. Only `bare` takes a bare packet."""
        return _raised(self.receive_all([data], bare=bare)[0])

    def receive_all(self, received: Iterable[str | bytes], *, bare: bool = False) -> list[bytes | FlashgramError]:
        """Where `receive` would raise an error about the data, the list holds it."""
        replies = self._kernel.ask_all("receive", ((_bytes_of(data), bool(bare)) for data in received))
        return list(map(_output, replies))

    def is_packed(self, data: str | bytes) -> bool:
        """Whether this begins as a framed or printable packet of any model does. Only `receive` finds damage."""
        return bool(self._kernel.ask("is_packed", _bytes_of(data)))


def _bytes_of(data: str | bytes) -> bytes:
    return data.encode() if isinstance(data, str) else bytes(memoryview(data))


def _output(reply: _Reply) -> bytes | FlashgramError:
    """A model that cannot pack at all raises its error. That of one message or packet is returned."""
    if isinstance(reply, str):
        return bytes.fromhex(reply)
    if isinstance(reply, list):
        failure, label = reply
        reply = FlashgramError(FAILURES[failure]) if failure in FAILURES else lacking_model(label)
    if str(reply) == failures.NO_LETTER_TABLES:
        raise reply
    return reply


def _raised(output: bytes | FlashgramError) -> bytes:
    if isinstance(output, FlashgramError):
        raise output
    return output
