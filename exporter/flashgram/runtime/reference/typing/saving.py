"""Keep the memory in EEPROM. Mirrors firmware/src/fg_saving.c.

Each half of the storage holds one save: MAGIC, the version, a serial number, the entries, a zero, and the CRC-32 of all
that. An entry is its uses, its `after`, its letters and a zero, so it does not depend on the model's numbers for words.
"""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from flashgram.errors import FlashgramError
from flashgram.image.layout import MAX_WORD_BYTES
from flashgram.runtime.reference.typing.memory import MOST_USES, Entry, Memory

MAGIC, VERSION = b"fg", 1
MIN_STORAGE, MAX_STORAGE = 128, 65_535

_HEADER = MAGIC + bytes([VERSION])
_FRAME_BYTES = len(_HEADER) + 1 + 1 + 4
_ENTRY = re.compile(rb"([\x01-\x%02x]) (.) ([^\x00-\x20]{1,%d}) \x00" % (MOST_USES, MAX_WORD_BYTES), re.S | re.X)


class _Save(NamedTuple):
    start: int
    serial: int
    entries: bytes


def save(memory: Memory, storage: bytearray) -> None:
    half, latest = _half(storage), _latest(storage)
    entries = b"".join(_fitting(memory, half - _FRAME_BYTES))
    if latest and latest.entries == entries:
        return
    start, serial = (half - latest.start, (latest.serial + 1) % 256) if latest else (0, 0)
    data = _sealed(serial, entries)
    storage[start : start + len(data)] = data


def load(memory: Memory, storage: bytes | bytearray) -> bool:
    if not (latest := _latest(storage)) or not memory.size:
        return False
    entries: list[Entry] = []
    room = memory.size
    for (uses,), (after,), letters in _ENTRY.findall(latest.entries):
        if [token for token, _ in memory.words_of(letters)] != [letters]:  # this model splits text otherwise
            continue
        word = memory.reader.prompts.look_up(letters)
        entry = memory.entry_for(letters, word)
        if entry and entry.size < room and not any(memory.is_same(own, entry) for own in entries):
            entries.append(entry._replace(uses=uses, after=after))
            room -= entry.size
    memory.entries = tuple(entries)
    return True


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
    return bytes([entry.uses, entry.after]) + (entry.letters or memory.reader.spell(entry.word)) + b"\0"


def _sealed(serial: int, entries: bytes) -> bytes:
    data = _HEADER + bytes([serial]) + entries + b"\0"
    return data + zlib.crc32(data).to_bytes(4, "little")


def _latest(storage: bytes | bytearray) -> _Save | None:
    half = _half(storage)
    first, second = (_read(bytes(storage[start : start + half]), start) for start in (0, half))
    return second if second and (not first or second.serial == (first.serial + 1) % 256) else first


def _read(data: bytes, start: int) -> _Save | None:
    end = len(_HEADER) + 1
    while entry := _ENTRY.match(data, end):
        end = entry.end()
    found = _Save(start, data[len(_HEADER)], data[len(_HEADER) + 1 : end])
    return found if data.startswith(_sealed(found.serial, found.entries)) else None


def _half(storage: bytes | bytearray) -> int:
    if not MIN_STORAGE <= len(storage) <= MAX_STORAGE:
        raise FlashgramError(f"A memory is saved in {MIN_STORAGE} to {MAX_STORAGE:,} bytes, not in {len(storage):,}.")
    return len(storage) // 2
