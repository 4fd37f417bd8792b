"""From a word to its letters, and back. Mirrors firmware/src/fg_words.c, but reads all spellings once."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from flashgram.image.layout import CAPITAL_MARK, CAPITALS, FIRST_WORD, NO_PIECE, SPELLING_RUN, Block, Header
from flashgram.reference.letters import Letters
from flashgram.reference.tables import Tables


class Key(NamedTuple):
    """What a search looks for: folded bytes that a word begins with. With their closing zero, the whole word."""

    text: bytes
    capitals: tuple[bool, ...]
    """For each byte, whether a capital began there."""


class Words:
    def __init__(self, tables: Tables, letters: Letters) -> None:
        self.keys: dict[int, Key] = dict(_read_keys(tables))
        self.spellings = {word: _spell(key, letters) for word, key in self.keys.items()}
        self._by_first_byte = defaultdict(list)
        for word, key in self.keys.items():
            self._by_first_byte[key.text[:1]].append(word)

    def matches(self, word: int, key: Key, same_case: bool) -> bool:
        own = self.keys[word]
        if not own.text.startswith(key.text):
            return False
        return not same_case or _digest(own.capitals[: len(key.text)]) == _digest(key.capitals)

    def search(self, key: Key, same_case: bool) -> Iterator[int]:
        """The words that match, in order."""
        words = self._by_first_byte[key.text[:1]] if key.text else self.keys
        return (word for word in words if self.matches(word, key, same_case))


def _read_keys(tables: Tables) -> Iterator[tuple[int, Key]]:
    image = tables.image
    for word_class in range(FIRST_WORD >> 8, tables.classes):
        block = tables.block(word_class)
        at = block + Block.BANDS + 1 + image[block + Block.BANDS]
        for rank in range(image[at - 2]):
            at += rank % SPELLING_RUN == 0
            piece, at = Header.PIECES + 2 + 4 * image[at], at + 1
            text, capitals, capital = bytearray(), [], bool(image[block + Block.ROLE] & CAPITALS)
            while byte := image[piece]:
                if byte == CAPITAL_MARK:
                    capital = not capital
                else:
                    text.append(byte)
                    capitals.append(capital)
                    capital = False
                code = image[piece + 1]
                if code == NO_PIECE:
                    code, at = image[at], at + 1
                piece = Header.PIECES + 4 * code
            yield word_class << 8 | rank, Key(bytes(text) + b"\0", (*capitals, False))


def _spell(key: Key, letters: Letters) -> bytes:
    text = key.text[:-1]
    for start in (start for start, capital in enumerate(key.capitals) if capital):
        text = text[:start] + letters.capitalize(text[start:])
    return text


def _digest(capitals: tuple[bool, ...]) -> int:
    """A board has no room to note each capital."""
    digest = 0
    for capital in capitals:
        digest = (3 * digest + capital) & 255
    return digest
