"""Keep the memory in EEPROM. Mirrors firmware/src/typing/fg_saving.c.

Each half of the storage holds one save: MAGIC, the version, a serial number, the entries, a zero, and the CRC-32 of all
that. An entry is its uses, its `after`, its letters and a zero, so it does not depend on the model's numbers for words.
The rest of the half is erased.

A save goes into the half that does not hold the latest one, so a power cut leaves that. Only then, if the other half
holds a word that the memory has lost, or anything but a sound save, it gets the new save too.
"""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from flashgram.image.layout import MAX_WORD_BYTES
from flashgram.runtime.reference.typing.memory import Entry, Memory

MAGIC, VERSION = b"fg", 1

_MOST_SAVED_USES = 15
_ERASED = b"\xff"
_HEADER = MAGIC + bytes([VERSION])
_FRAME_BYTES = len(_HEADER) + 1 + 1 + 4
_ENTRY = re.compile(rb"([\x01-\x%02x]) (.) ([^\x00-\x20]{1,%d}) \x00" % (_MOST_SAVED_USES, MAX_WORD_BYTES), re.S | re.X)


class _Save(NamedTuple):
    start: int
    serial: int
    entries: bytes


def save(memory: Memory, storage: bytearray) -> None:
    half, latest = len(storage) // 2, _latest(storage)
    entries = b"".join(_fitting(memory, half - _FRAME_BYTES))
    if not latest:
        start, serial = 0, 0
    elif latest.entries == entries:
        start, serial = latest.start, latest.serial
    else:
        start, serial = half - latest.start, (latest.serial + 1) % 256
    other = half - start
    storage[start : start + half] = data = _sealed(serial, entries).ljust(half, _ERASED)
    if not _holds_only_remembered_words(memory, bytes(storage[other : other + half])):
        storage[other : other + half] = data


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
    for (uses,), (after,), letters in _ENTRY.findall(found.entries):
        token, word = next(memory.words_of(letters), (b"", 0))
        entry = memory.entry_for(token, word) if token == letters else None
        yield entry and entry._replace(uses=uses, after=after)


def _holds_only_remembered_words(memory: Memory, half: bytes) -> bool:
    found = _read(half, 0)
    if not found or half != _sealed(found.serial, found.entries).ljust(len(half), _ERASED):
        return False
    return all(entry and memory.find(entry) for entry in _entries_for(memory, found))


def _fitting(memory: Memory, room: int) -> Iterator[bytes]:
    """The model's own words get only the room that the others leave."""
    spare = room - sum(entry.size for entry in memory.entries if entry.letters)
    for entry in memory.entries:
        data = _stored(memory, entry)
        if len(data) <= (room if entry.letters else spare):
            room -= len(data)
            spare -= 0 if entry.letters else len(data)
            yield data


def _stored(memory: Memory, entry: Entry) -> bytes:
    letters = entry.letters or memory.reader.spell(entry.word)
    return bytes([min(entry.uses, _MOST_SAVED_USES), entry.after]) + letters + b"\0"


def _sealed(serial: int, entries: bytes) -> bytes:
    data = _HEADER + bytes([serial]) + entries + b"\0"
    return data + zlib.crc32(data).to_bytes(4, "little")


def _latest(storage: bytes | bytearray) -> _Save | None:
    half = len(storage) // 2
    first, second = (_read(bytes(storage[start : start + half]), start) for start in (0, half))
    return second if second and (not first or second.serial == (first.serial + 1) % 256) else first


def _read(data: bytes, start: int) -> _Save | None:
    end = len(_HEADER) + 1
    while entry := _ENTRY.match(data, end):
        end = entry.end()
    found = _Save(start, data[len(_HEADER)], data[len(_HEADER) + 1 : end])
    return found if data.startswith(_sealed(found.serial, found.entries)) else None
