"""Pack and unpack messages with the kernel, many at a time."""

from collections.abc import Iterable

from flashgram.errors import FlashgramError
from flashgram.runtime.wasm.kernel import Kernel

MAX_MESSAGE_BYTES = 65_535
_NO_ROOM, _BAD_PACKET, _NO_LETTER_TABLES, _OTHER_MODEL = range(1, 5)  # as in fg_packing.h
FAILURES = {
    _NO_ROOM: f"The packet is damaged: it holds more than {MAX_MESSAGE_BYTES:,} bytes.",
    _BAD_PACKET: "The packet is damaged, or was packed with another model, or bare.",
    _NO_LETTER_TABLES: "This model has no letter tables that this flashgram reads, so it cannot pack. "
    "Export it with --for messages, or upgrade flashgram.",
}


def pack_all(kernel: Kernel, messages: Iterable[bytes], bare: bool) -> list[bytes]:
    replies = kernel.ask_all("pack", ((_within_limit(message), bare) for message in messages))
    return [_output(reply) or b"" for reply in replies]


def unpack_all(kernel: Kernel, packets: Iterable[bytes], bare: bool) -> list[bytes | None]:
    return list(map(_output, kernel.ask_all("unpack", ((bytes(memoryview(packet)), bare) for packet in packets))))


def bad_packet(bare: bool) -> FlashgramError:
    return FlashgramError(f"The packet is damaged, or was packed with another model{'' if bare else ', or bare'}.")


def _within_limit(message: bytes) -> bytes:
    if len(message) > MAX_MESSAGE_BYTES:
        raise FlashgramError(f"A message has at most {MAX_MESSAGE_BYTES:,} bytes, not {len(message):,}. Split it.")
    return bytes(message)


def _output(reply: str | list[int]) -> bytes | None:
    if isinstance(reply, str):
        return bytes.fromhex(reply)
    if reply[0] == _NO_LETTER_TABLES:
        raise FlashgramError(FAILURES[_NO_LETTER_TABLES])
    return None
