"""The framed and the printable form of a packet. Mirrors firmware/src/messages/fg_forms.c."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

LABELS = 32

_FRAME_MARK, _BARE_FRAME = 0x80, 0x20
_LONGEST_RUN = 254
_LONGEST_DAMAGED_PREFIX = 6
_PRINTABLE = re.compile(rb"\s*~([zq])([0-9])(.*)", re.DOTALL)
_TEXT = re.compile(rb"([\0-\x7f]|[\xc0-\xdf]C|[\xe0-\xef]CC|[\xf0-\xff]CCC)*".replace(b"C", rb"(?:[\x80-\xbf]|\Z)"))


class Unwrapped(NamedTuple):
    packet: bytes | None
    """None if its digits are damaged."""
    label: int
    bare: bool


def framed(packet: bytes, label: int, bare: bool) -> bytes:
    return bytes([_FRAME_MARK | bare * _BARE_FRAME | label]) + _to_cobs(packet)


def printable(packet: bytes, label: int, bare: bool) -> str:
    return f"~{'q' if bare else 'z'}{label}{_to_base64(packet).decode()}"


def before_zero(received: bytes) -> bytes:
    return received.partition(b"\0")[0]


def is_text(received: bytes) -> bool:
    """Whether each byte stands where UTF-8 has its kind. A link may have cut the last letter short."""
    return bool(_TEXT.fullmatch(received))


def unwrap(received: bytes) -> Unwrapped | None:
    """None if it has the prefix of neither form."""
    received = before_zero(received)
    if received and (mark := received[0]) & 0xC0 == _FRAME_MARK:
        return Unwrapped(_from_cobs(received[1:]), mark % LABELS, bool(mark & _BARE_FRAME))
    if match := _PRINTABLE.fullmatch(received):
        return Unwrapped(_from_base64(match[3]), int(match[2]), match[1] == b"q")
    return None


def behind_damaged_prefix(received: bytes, label: int, room: int) -> Iterator[bytes]:
    """The packets that this may hold if most of a prefix is left. Only their check tells it from plain text."""
    rest = before_zero(received[1:])
    if received and received[0] ^ _FRAME_MARK ^ label in (0x80, 0x40) and len(rest) <= room:
        yield _from_cobs(rest)
    text = received.lstrip()
    for size in range(2, _LONGEST_DAMAGED_PREFIX + 1):
        is_marked, digits = text.startswith(b"~") or text[:size].endswith(b"z%d" % label), before_zero(text[size:])
        if is_marked and len(digits) <= room and (packet := _from_base64(digits)):
            yield packet


def _to_base64(packet: bytes) -> bytes:
    return urlsafe_b64encode(packet).rstrip(b"=")


def _from_base64(digits: bytes) -> bytes | None:
    """Blanks may follow the digits. None for anything else that `_to_base64` cannot have written."""
    with suppress(ValueError):
        if _to_base64(packet := urlsafe_b64decode(digits + b"==")) == digits.rstrip():
            return packet
    return None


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
