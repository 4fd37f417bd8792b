"""From a message to its packet and back, bare or in a form that names its model. The twin of fg_packing.h."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from binascii import crc_hqx
from collections.abc import Callable
from contextlib import suppress

from flashgram.image.layout import Section
from flashgram.ready import NO_LABEL, lacking_model
from flashgram.reference.messages import failures
from flashgram.reference.messages.coder import AS_IT_IS, Coder, LetterTables, split_message
from flashgram.reference.messages.failures import MAX_MESSAGE_BYTES
from flashgram.reference.reader import Reader
from flashgram.reporting import FlashgramError

CHECK_BYTES = 2
FORM = re.compile(rb"(?:([\x80-\xbf])|\s*~([zq])([0-9]))([^\0]*)")
"""A frame's first byte, or the printable form's letter and label; and then the wrapped packet, up to a zero."""

_FRAME_MARK, _BARE_FRAME, _LABELS = 0x80, 0x20, 32
_LONGEST_RUN, _LONGEST_DAMAGED_PREFIX = 254, 6
_TEXT = re.compile(rb"([\0-\x7f]|[\xc0-\xdf]C|[\xe0-\xef]CC|[\xf0-\xff]CCC)*".replace(b"C", rb"(?:[\x80-\xbf]|\Z)"))
"""UTF-8, whose last letter a link may have cut short."""


class Packer:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._letters = reader, LetterTables.read(reader.contents.letter_tables)
        self._label = reader.contents.sections.get(Section.LABEL, [NO_LABEL])[0] % _LABELS

    def pack(self, message: bytes, bare: bool = False) -> bytes:
        """A bare packet has no check, and is at most one byte longer than its message."""
        if len(message) > MAX_MESSAGE_BYTES:
            raise FlashgramError(failures.TOO_LONG)
        coder = Coder(self._reader, self._letters, len(message))
        for is_spaced, text in split_message(self._reader.letters, message):
            coder.add_token(is_spaced, text)
        if len(packet := coder.finish()) > len(message):
            packet = bytes([AS_IT_IS]) + message
        return packet if bare else packet + _check_of(message)

    def unpack(self, packet: bytes, bare: bool = False, room: int = MAX_MESSAGE_BYTES) -> bytes:
        """Without the check, nearly any bytes unpack to some message."""
        body = packet if bare else packet[:-CHECK_BYTES]
        coder, is_coded = Coder(self._reader, self._letters, room, body), body[:1] != bytes([AS_IT_IS])
        while is_coded and not coder.is_over():
            coder.add_token()
        message = _within(room, bytes(coder.message) if is_coded else body[1:])
        if not bare and packet[-CHECK_BYTES:] != _check_of(message):
            raise FlashgramError(failures.BAD_PACKET)
        return message

    def pack_framed(self, message: bytes, bare: bool = False) -> bytes:
        return bytes([_FRAME_MARK | bare * _BARE_FRAME | self._label]) + _to_cobs(self.pack(message, bare))

    def pack_printable(self, message: bytes, bare: bool = False) -> str:
        return f"~{'q' if bare else 'z'}{self._label}{_to_base64(self.pack(message, bare)).decode()}"

    def receive(self, received: bytes, bare: bool = False, room: int = MAX_MESSAGE_BYTES) -> bytes:
        """The message in a framed or a printable packet, or plain text as it is. Only `bare` takes a bare packet."""
        if form := FORM.match(received):
            mark, letter, digit, rest = form.groups()
            label, is_bare = (mark[0] % _LABELS, mark[0] & _BARE_FRAME > 0) if mark else (int(digit), letter == b"q")
            if label != self._label:
                raise lacking_model(label)
            if is_bare and not bare:
                raise FlashgramError(failures.NO_CHECK)
            return self.unpack(_from_cobs(rest) if mark else _from_base64(rest), is_bare, room)
        text = received.partition(b"\0")[0]
        if not _TEXT.fullmatch(text) or self._has_damaged_prefix(received, room):
            raise FlashgramError(failures.BAD_PACKET)
        return _within(room, text)

    def _has_damaged_prefix(self, received: bytes, room: int) -> bool:
        """Such a packet looks like plain text. Where most of a prefix is left, the check tells the two apart."""
        text, suspects = received.lstrip(), list[tuple[bytes, Callable[[bytes], bytes]]]()
        if received and received[0] ^ _FRAME_MARK ^ self._label in (0x80, 0x40):
            suspects.append((received[1:], _from_cobs))
        for size in range(2, _LONGEST_DAMAGED_PREFIX + 1):
            if text.startswith(b"~") or text[:size].endswith(b"z%d" % self._label):
                suspects.append((text[size:], _from_base64))
        for rest, unwrap in suspects:
            with suppress(FlashgramError):
                self.unpack(unwrap(_within(room, rest.partition(b"\0")[0])), room=room)
                return True
        return False


def _within(room: int, message: bytes) -> bytes:
    if len(message) > room:
        raise FlashgramError(failures.NO_ROOM)
    return message


def _check_of(message: bytes) -> bytes:
    return crc_hqx(message, 0xFFFF).to_bytes(CHECK_BYTES, "little")


def _to_base64(packet: bytes) -> bytes:
    return urlsafe_b64encode(packet).rstrip(b"=")


def _from_base64(digits: bytes) -> bytes:
    """Blanks may follow the digits. Anything else that `_to_base64` cannot have written is refused."""
    with suppress(ValueError):
        if _to_base64(packet := urlsafe_b64decode(digits + b"==")) == digits.rstrip():
            return packet
    raise FlashgramError(failures.BAD_PACKET)


def _to_cobs(packet: bytes) -> bytes:
    """COBS/R: each run of bytes that are not zero goes behind a code, which is its length plus one.

    The last run's last byte takes the place of its code if it is at least as large.
    """
    *runs, last = (
        part[at : at + _LONGEST_RUN] for part in packet.split(b"\0") for at in range(0, len(part) + 1, _LONGEST_RUN)
    )
    ending = last[-1:] + last[:-1] if last and last[-1] > len(last) else bytes([len(last) + 1]) + last
    return b"".join(bytes([len(run) + 1]) + run for run in runs) + ending


def _from_cobs(coded: bytes) -> bytes:
    packet = b""
    while coded:
        code = coded[0]
        run, coded = coded[1:code], coded[code:]
        packet += run
        if len(run) < code - 1:
            packet += bytes([code])
        elif coded and len(run) < _LONGEST_RUN:
            packet += b"\0"
    return packet
