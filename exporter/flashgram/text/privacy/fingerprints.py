"""Know an excluded note again after it was renamed, moved or edited.

A note's fingerprint is a bottom-k sketch: the smallest hashes of its pairs of words. Only pairs that no note which is
read holds are taken, so neither a shared template nor an excluded backup makes a public note look like a private one.
Fingerprints are stored as strings, each of which starts with the name of its format.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from flashgram.text.corpus.tokenizer import letter_runs

_NOTE, _FOLDER = "note1", "folder1"
_SKETCH_SIZE = 32
_CONVINCING = 8
"""So many shared pairs are no chance, however much else a note holds."""
_MOST_GROWTH = 4
"""With fewer, a note may have grown to this many times its size."""


@dataclass(frozen=True)
class Fingerprint:
    depth: int
    """How far the note lay below an excluded folder: 1 if right in it, and 0 if it was excluded by itself."""
    size: int
    sketch: tuple[int, ...]

    def __str__(self) -> str:
        return " ".join([_NOTE, *(f"{number:x}" for number in (self.depth, self.size, *self.sketch))])


def hashed_pairs(text: str) -> set[int]:
    words = letter_runs(text)
    return {_hash(f"{first} {second}") for first, second in zip(["", *words], words, strict=False)}


def fingerprint(pairs: set[int], public_pairs: set[int], depth: int) -> Fingerprint:
    return Fingerprint(depth, len(pairs), tuple(sorted(pairs - public_pairs)[:_SKETCH_SIZE]))


def folder_print(folder: str) -> str:
    """Stands for a folder that was read, and so is not an excluded one under a new name."""
    return f"{_FOLDER} {_hash(folder):x}"


class Remembered:
    def __init__(self, stored: Sequence[str]) -> None:
        self.folders = {entry for entry in stored if entry.startswith(_FOLDER)}
        numbers = ([int(part, 16) for part in entry.split()[1:]] for entry in stored if entry.startswith(_NOTE))
        self.notes = [Fingerprint(depth, size, tuple(sketch)) for depth, size, *sketch in numbers]
        self._holders = defaultdict[int, list[int]](list)
        for index, note in enumerate(self.notes):
            for pair in note.sketch:
                self._holders[pair].append(index)

    def matches(self, pairs: set[int]) -> list[Fingerprint]:
        """The remembered notes of which a text holds at least half."""
        shared = Counter(index for pair in self._holders.keys() & pairs for index in self._holders[pair])
        return [
            note
            for note, count in ((self.notes[index], count) for index, count in shared.items())
            if 2 * count >= len(note.sketch) and (count >= _CONVINCING or len(pairs) <= _MOST_GROWTH * note.size)
        ]

    def without(self, texts: Iterable[set[int]]) -> list[Fingerprint]:
        """The remembered notes that none of these texts has taken the place of."""
        found = {note for pairs in texts for note in self.matches(pairs)}
        return [note for note in self.notes if note not in found]


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
