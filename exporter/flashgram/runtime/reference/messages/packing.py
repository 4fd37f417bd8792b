"""From a message to its packet and back. Mirrors firmware/src/fg_packing.c."""

from binascii import crc_hqx

from flashgram.errors import FlashgramError
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.messages.letter_coder import LetterTables, Topic, unlikely_part
from flashgram.runtime.reference.messages.range_coder import AS_IT_IS, Decoder, Encoder, RangeCoder
from flashgram.runtime.reference.messages.token_coder import MessageToken, Splitter, TokenCoder
from flashgram.runtime.reference.messages.word_coder import WordCoder

MAX_MESSAGE_BYTES = 65_535
CHECK_BYTES = 2

_BAD_PACKET = "The packet is damaged, or was packed with another model{}."


class Packer:
    def __init__(self, reader: Reader) -> None:
        self.reader, self._splitter = reader, Splitter(reader)
        self.letters, self.words = LetterTables.read(reader.contents.letter_tables), WordCoder(reader.tables)

    def pack(self, message: bytes, bare: bool = False) -> bytes:
        """A bare packet has no check, and is at most one byte longer than its message."""
        if len(message) > MAX_MESSAGE_BYTES:
            raise FlashgramError(f"A message has at most {MAX_MESSAGE_BYTES:,} bytes, not {len(message):,}. Split it.")
        encoder = Encoder()
        coding = _Coding(self, encoder, len(message))
        for token in self._splitter.split(message):
            encoder.begin_token()
            coding.code(token)
        if len(packet := encoder.finish()) > len(message):
            packet = bytes([AS_IT_IS]) + message
        return packet if bare else packet + _check_of(message)

    def unpack(self, packet: bytes, bare: bool = False, room: int = MAX_MESSAGE_BYTES) -> bytes:
        """Without the check, nearly any bytes unpack to some message."""
        message = self._decode(packet if bare else packet[:-CHECK_BYTES], room)
        if len(message) > room or not (bare or packet[-CHECK_BYTES:] == _check_of(message)):
            raise FlashgramError(_BAD_PACKET.format("" if bare else ", or bare"))
        return message

    def _decode(self, packet: bytes, room: int) -> bytes:
        if packet[:1] == bytes([AS_IT_IS]):
            return packet[1:]
        decoder = Decoder(packet)
        coding = _Coding(self, decoder, room)
        while len(coding.message) <= room and not decoder.is_over():
            coding.code(MessageToken())
        return bytes(coding.message)


class _Coding(TokenCoder):
    def __init__(self, packer: Packer, coder: RangeCoder, room: int) -> None:
        super().__init__(packer.reader, room)
        self._packer, self._coder = packer, coder

    def code_word(self, word: int) -> int:
        return self._packer.words.code(self._coder, self.last_words, word)

    def code_answer(self, topic: Topic, yes: bool) -> bool:
        return self._code(topic, 0, yes)

    def code_change(self, topic: Topic, change: int) -> int:
        """Each bit's question is a 1 and the bits so far."""
        question = 1
        for bit in reversed(range(8)):
            question = question << 1 | self._code(topic, question, bool(change >> bit & 1))
        return question & 255

    def _code(self, topic: Topic, question: int, yes: bool) -> bool:
        coder, total = self._coder, self._packer.letters.sum(topic, self.context, question)
        coder.widen()
        return coder.narrow(unlikely_part(coder.range, total), yes ^ (total < 0)) ^ (total < 0)


def _check_of(message: bytes) -> bytes:
    return crc_hqx(message, 0xFFFF).to_bytes(CHECK_BYTES, "little")
