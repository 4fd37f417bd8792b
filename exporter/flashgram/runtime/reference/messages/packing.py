"""From a message to its packet and back. Mirrors firmware/src/messages/fg_packing.c."""

from binascii import crc_hqx

from flashgram.errors import FlashgramError
from flashgram.image.layout import Section
from flashgram.ready import NO_LABEL, lacking_model
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.messages import failures, forms
from flashgram.runtime.reference.messages.failures import MAX_MESSAGE_BYTES
from flashgram.runtime.reference.messages.letter_coder import LetterTables
from flashgram.runtime.reference.messages.range_coder import AS_IT_IS, RangeCoder
from flashgram.runtime.reference.messages.token_coder import MessageToken, TokenCoder, tokens_of

CHECK_BYTES = 2


class Packer:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._letters = reader, LetterTables.read(reader.contents.letter_tables)
        label = reader.contents.sections.get(Section.LABEL)
        self._label = label[0] % forms.LABELS if label else NO_LABEL

    def pack(self, message: bytes, bare: bool = False) -> bytes:
        """A bare packet has no check, and is at most one byte longer than its message."""
        message, encoder = failures.within_limit(message), RangeCoder()
        coder = TokenCoder(self._reader, self._letters, encoder, len(message))
        for token in tokens_of(self._reader, message):
            encoder.begin_token()
            coder.code(token)
        if len(packet := encoder.finish()) > len(message):
            packet = bytes([AS_IT_IS]) + message
        return packet if bare else packet + _check_of(message)

    def unpack(self, packet: bytes, bare: bool = False, room: int = MAX_MESSAGE_BYTES) -> bytes:
        """Without the check, nearly any bytes unpack to some message."""
        message = _within(room, self._decode(packet if bare else packet[:-CHECK_BYTES], room))
        if not bare and packet[-CHECK_BYTES:] != _check_of(message):
            raise FlashgramError(failures.BAD_PACKET)
        return message

    def pack_framed(self, message: bytes, bare: bool = False) -> bytes:
        return forms.framed(self.pack(message, bare), self._label, bare)

    def pack_printable(self, message: bytes, bare: bool = False) -> str:
        return forms.printable(self.pack(message, bare), self._label, bare)

    def receive(self, received: bytes, bare: bool = False, room: int = MAX_MESSAGE_BYTES) -> bytes:
        """The message in a framed or a printable packet, or plain text as it is. Only `bare` takes a bare packet."""
        if not (found := forms.unwrap(received)):
            text, suspects = forms.before_zero(received), forms.behind_damaged_prefix(received, self._label, room)
            if forms.is_text(text) and not any(self._opens(packet, room) for packet in suspects):
                return _within(room, text)
        elif found.label != self._label:
            raise lacking_model(found.label)
        elif found.bare and not bare:
            raise FlashgramError(failures.NO_CHECK)
        elif found.packet is not None:
            return self.unpack(found.packet, found.bare, room)
        raise FlashgramError(failures.BAD_PACKET)

    def _opens(self, packet: bytes, room: int) -> bool:
        try:
            self.unpack(packet, room=room)
        except FlashgramError:
            return False
        return True

    def _decode(self, packet: bytes, room: int) -> bytes:
        if packet[:1] == bytes([AS_IT_IS]):
            return packet[1:]
        decoder = RangeCoder(packet)
        coder = TokenCoder(self._reader, self._letters, decoder, room)
        while len(coder.message) <= room and not decoder.is_over():
            coder.code(MessageToken())
        return bytes(coder.message)


def _within(room: int, message: bytes) -> bytes:
    if len(message) > room:
        raise FlashgramError(failures.NO_ROOM)
    return message


def _check_of(message: bytes) -> bytes:
    return crc_hqx(message, 0xFFFF).to_bytes(CHECK_BYTES, "little")
