"""Pack and unpack messages with the kernel."""

from collections.abc import Iterable
from typing import Literal

from flashgram.errors import FlashgramError
from flashgram.ready import lacking_model
from flashgram.runtime.wasm.kernel import Kernel

MAX_MESSAGE_BYTES = 65_535
_NO_ROOM, _BAD_PACKET, _NO_LETTER_TABLES, _OTHER_MODEL = range(1, 5)  # as in fg_packing.h
FAILURES = {
    _NO_ROOM: f"The packet is damaged, or its message has more than {MAX_MESSAGE_BYTES:,} bytes.",
    _BAD_PACKET: "The packet is damaged, or was packed with another model.",
    _NO_LETTER_TABLES: "This model has no letter tables that this flashgram reads, so it cannot pack. "
    "Export it with --for messages, or upgrade flashgram.",
}

Form = Literal["packet", "framed", "printable"]
_REQUESTS = {"packet": "pack", "framed": "pack_framed", "printable": "pack_printable"}
_Reply = str | list[int]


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
        replies = self._kernel.ask_all(_REQUESTS[form], ((_within_limit(_bytes_of(m)), bool(bare)) for m in messages))
        return [_raised(_output(reply)) for reply in replies]

    def unpack(self, packet: bytes, *, bare: bool = False) -> bytes:
        if (message := self.unpack_all([packet], bare=bare)[0]) is None:
            raise bad_packet(bare)
        return message

    def unpack_all(self, packets: Iterable[bytes], *, bare: bool = False) -> list[bytes | None]:
        """None stands for a packet that is damaged, or of another model."""
        replies = self._kernel.ask_all("unpack", ((bytes(memoryview(packet)), bool(bare)) for packet in packets))
        return [message if isinstance(message, bytes) else None for message in map(_output, replies)]

    def receive(self, data: str | bytes) -> bytes:
        """Unpacks the framed or printable form, and passes plain text on."""
        return _raised(self.receive_all([data])[0])

    def receive_all(self, received: Iterable[str | bytes]) -> list[bytes | FlashgramError]:
        """Where `receive` would raise an error about the data, the list holds it."""
        return list(map(_output, self._kernel.ask_all("receive", ([_bytes_of(data)] for data in received))))

    def is_packed(self, data: str | bytes) -> bool:
        """Whether this is the framed or printable form, of any model."""
        return bool(self._kernel.ask("is_packed", _bytes_of(data)))


def bad_packet(bare: bool) -> FlashgramError:
    return FlashgramError(f"The packet is damaged, or was packed with another model{'' if bare else ', or bare'}.")


def _bytes_of(data: str | bytes) -> bytes:
    return data.encode() if isinstance(data, str) else bytes(memoryview(data))


def _within_limit(message: bytes) -> bytes:
    if len(message) > MAX_MESSAGE_BYTES:
        raise FlashgramError(f"A message has at most {MAX_MESSAGE_BYTES:,} bytes, not {len(message):,}. Split it.")
    return message


def _output(reply: _Reply) -> bytes | FlashgramError:
    if isinstance(reply, str):
        return bytes.fromhex(reply)
    failure, label = reply
    if failure == _NO_LETTER_TABLES:
        raise FlashgramError(FAILURES[failure])
    if failure == _OTHER_MODEL:
        return lacking_model(label)
    return FlashgramError(FAILURES[failure])


def _raised(output: bytes | FlashgramError) -> bytes:
    if isinstance(output, FlashgramError):
        raise output
    return output
