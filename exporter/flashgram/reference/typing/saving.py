"""Keep the memory in EEPROM. The twin of fg_saving.c.

A save is MAGIC, the version, a serial number, the entries, a zero, and the CRC-32 of all that. An entry is its
`head`, its letters and a zero, so it does not depend on the model's numbers for words.

There are two saves: one at address 0, and one at half of the storage, or a quarter, and so on. That second place is the
nearest that leaves the first save room, and it only ever moves further on. A new save replaces the older of the two, so
a power failure leaves the latest. Then the other is replaced too, if it is damaged or holds a word that was forgotten.
"""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from flashgram.image.layout import MAX_WORD_BYTES
from flashgram.reference.typing.memory import Entry, Memory

MAGIC, VERSION = b"fg", 1

_LEAST_ROOM = 64
_ERASED = b"\xff"
_HEADER = MAGIC + bytes([VERSION])
_FRAME_BYTES = len(_HEADER) + 1 + 1 + 4
_ENTRY = re.compile(rb"([^\0\x10\x20\x30\x40\x50\x60\x70\x80-\xff].)([^\0-\x20]{1,%d})\0" % MAX_WORD_BYTES, re.DOTALL)


class _Save(NamedTuple):
    place: int
    serial: int
    entries: bytes


def save(memory: Memory, storage: bytearray) -> None:
    entries = b"".join(_fitting(memory, len(storage) // 2 - _FRAME_BYTES))
    place, serial, saved = _latest(storage) or (0, 255, None)
    second, *nearer = _places(storage)
    needed = max(len(entries) + _FRAME_BYTES, _size_at(storage, 0, 0))
    while nearer[0] >= needed and not _size_at(storage, second, 1):
        second = nearer.pop(0)
    if saved != entries or place not in (0, second):
        place, serial = 0 if place == second else second, (serial + 1) % 256

    def replace(place: int, room: int, data: bytes) -> None:
        data = data.ljust(_size_at(storage, place, room), _ERASED)
        storage[place : place + len(data)] = data

    for outgrown in filter(None, nearer):  # a board waits with this until a later save is sound
        replace(outgrown, outgrown, b"")
    replace(place, second, _sealed(serial, entries))
    other = _read(storage, second - place)
    if not other or not all(entry and memory.find(entry) for entry in _entries_for(memory, other)):
        replace(second - place, second, _sealed(serial, entries))


def load(memory: Memory, storage: bytes | bytearray) -> bool:
    if not (latest := _latest(storage)) or not memory.size:
        return False
    memory.entries, room = (), memory.size
    for entry in _entries_for(memory, latest):
        if entry and entry.size < room and not memory.find(entry):
            memory.entries += (entry,)
            room -= entry.size
    return True


def _entries_for(memory: Memory, found: _Save) -> Iterator[Entry | None]:
    """None for a word that this model gives no entry, or splits in two."""
    for head, letters in _ENTRY.findall(found.entries):
        token, word = next(memory.words_of(letters), (b"", 0))
        entry = memory.entry_for(token, word) if token == letters else None
        yield entry and entry.with_head(head)


def _fitting(memory: Memory, room: int) -> Iterator[bytes]:
    """The model's own words get only the room that the others leave."""
    spare = room - sum(entry.size for entry in memory.entries if entry.letters)
    for entry in memory.entries:
        data = entry.head + (entry.letters or memory.reader.spell(entry.word)) + b"\0"
        if len(data) <= (room if entry.letters else spare):
            room -= len(data)
            spare -= 0 if entry.letters else len(data)
            yield data


def _sealed(serial: int, entries: bytes) -> bytes:
    data = _HEADER + bytes([serial]) + entries + b"\0"
    return data + zlib.crc32(data).to_bytes(4, "little")


def _places(storage: bytes | bytearray) -> list[int]:
    halves = (len(storage) >> times for times in range(1, 16))
    return [*(place for place in halves if place >= _LEAST_ROOM), 0]


def _latest(storage: bytes | bytearray) -> _Save | None:
    latest = None
    for found in filter(None, (_read(storage, place) for place in _places(storage))):
        if not latest or (found.serial - latest.serial) % 256 < 128:  # serial numbers wrap around
            latest = found
    return latest


def _size_at(storage: bytearray, place: int, room: int) -> int:
    """Of the save there; 0 if there is none. A damaged one may have reached to the end of its room."""
    found = _read(storage, place)
    return len(found.entries) + _FRAME_BYTES if found else room * storage.startswith(_HEADER, place)


def _read(storage: bytes | bytearray, place: int) -> _Save | None:
    data, end = bytes(storage[place : place + len(storage) // 2]), len(_HEADER) + 1
    while entry := _ENTRY.match(data, end):
        end = entry.end()
    found = _Save(place, data[len(_HEADER)], data[len(_HEADER) + 1 : end])
    return found if data.startswith(_sealed(found.serial, found.entries)) else None
