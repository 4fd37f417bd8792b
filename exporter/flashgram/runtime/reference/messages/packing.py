"""From a message to its packet and back. Mirrors firmware/src/messages/fg_packing.c."""

from binascii import crc_hqx

from flashgram.errors import FlashgramError
from flashgram.image.layout import Section
from flashgram.ready import NO_LABEL, lacking_model
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.messages.forms import LABELS, Wrapped, before_zero, unwrap
from flashgram.runtime.reference.messages.letter_coder import LetterTables
from flashgram.runtime.reference.messages.range_coder import AS_IT_IS, Decoder, Encoder
from flashgram.runtime.reference.messages.token_coder import MessageToken, TokenCoder, tokens_of

MAX_MESSAGE_BYTES = 65_535
CHECK_BYTES = 2

_BAD_PACKET = "The packet is damaged, or was packed with another model{}."


class Packer:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._letters = reader, LetterTables.read(reader.contents.letter_tables)
        label = reader.contents.sections.get(Section.LABEL)
        self._label = label[0] % LABELS if label else NO_LABEL

    def pack(self, message: bytes, bare: bool = False) -> bytes:
        """A bare packet has no check, and is at most one byte longer than its message."""
        if len(message) > MAX_MESSAGE_BYTES:
            raise FlashgramError(f"A message has at most {MAX_MESSAGE_BYTES:,} bytes, not {len(message):,}. Split it.")
        encoder = Encoder()
        coder = TokenCoder(self._reader, self._letters, encoder, len(message))
        for token in tokens_of(self._reader, message):
            encoder.begin_token()
            coder.code(token)
        if len(packet := encoder.finish()) > len(message):
            packet = bytes([AS_IT_IS]) + message
        return packet if bare else packet + _check_of(message)

    def unpack(self, packet: bytes, bare: bool = False, room: int = MAX_MESSAGE_BYTES) -> bytes:
        """Without the check, nearly any bytes unpack to some message."""
        message = self._decode(packet if bare else packet[:-CHECK_BYTES], room)
        if len(message) > room or not (bare or packet[-CHECK_BYTES:] == _check_of(message)):
            raise FlashgramError(_BAD_PACKET.format("" if bare else ", or bare"))
        return message

    def pack_framed(self, message: bytes, bare: bool = False) -> bytes:
        return Wrapped(self.pack(message, bare), self._label, bare).framed()

    def pack_printable(self, message: bytes, bare: bool = False) -> str:
        return Wrapped(self.pack(message, bare), self._label, bare).printable()

    def receive(self, received: bytes, room: int = MAX_MESSAGE_BYTES) -> bytes:
        """The message in a framed or a printable packet, or plain text as it is."""
        if not (wrapped := unwrap(received)):
            return before_zero(received)
        if wrapped.label != self._label:
            raise lacking_model(wrapped.label)
        return self.unpack(wrapped.packet, wrapped.bare, room)

    def _decode(self, packet: bytes, room: int) -> bytes:
        if packet[:1] == bytes([AS_IT_IS]):
            return packet[1:]
        decoder = Decoder(packet)
        coder = TokenCoder(self._reader, self._letters, decoder, room)
        while len(coder.message) <= room and not decoder.is_over():
            coder.code(MessageToken())
        return bytes(coder.message)


def _check_of(message: bytes) -> bytes:
    return crc_hqx(message, 0xFFFF).to_bytes(CHECK_BYTES, "little")
