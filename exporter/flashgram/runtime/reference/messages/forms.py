"""The framed and the printable form of a packet. Mirrors firmware/src/messages/fg_forms.c."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple

LABELS = 32

_FRAME_MARK, _BARE_FRAME = 0x80, 0x20
_LONGEST_RUN = 254
_LABEL_DIGITS = "0123456789abcdefghijklmnopqrstuv"
_FRAMED = re.compile(rb"([\x80-\xbf])(.+)", re.DOTALL)
_PRINTABLE = re.compile(rb"~([zq])([0-9a-v])([A-Za-z0-9_-]*)")


class Wrapped(NamedTuple):
    """A packet, and what its receiver needs to know."""

    packet: bytes
    label: int
    bare: bool

    def framed(self) -> bytes:
        return bytes([_FRAME_MARK | self.bare * _BARE_FRAME | self.label]) + _to_cobs(self.packet)

    def printable(self) -> str:
        digits = urlsafe_b64encode(self.packet).decode().rstrip("=")
        return f"~{'q' if self.bare else 'z'}{_LABEL_DIGITS[self.label]}{digits}"


def before_zero(received: bytes) -> bytes:
    return received.partition(b"\0")[0]


def unwrap(received: bytes) -> Wrapped | None:
    """None for plain text."""
    if match := _FRAMED.fullmatch(before_zero(received)):
        mark = ord(match[1])
        return Wrapped(_from_cobs(match[2]), mark % LABELS, bool(mark & _BARE_FRAME))
    if match := _PRINTABLE.fullmatch(before_zero(received)):
        digits = match[3]
        packet = urlsafe_b64decode(digits + b"A" * (-len(digits) % 4))[: 6 * len(digits) // 8]
        return Wrapped(packet, int(match[2], LABELS), match[1] == b"q")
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
