"""Spell words in about three bytes each.

A word is stored as lower-case UTF-8, then marks for its capitals, then a zero. It is cut into a head and some tails,
each named by a one-byte code. A piece is stored as its first byte and the code of the tail that holds the rest, so a
board spells by following links, with no stack.

A word always takes the longest head that it can, and heads are numbered in alphabetical order. So the words that begin
with some letters have neighbouring heads, and a board finds them by comparing one byte of each word.
"""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from flashgram.image.alphabet import stored_form
from flashgram.image.layout import FLIP_FIRST, NO_PIECE, SKIP_MARK
from flashgram.text.corpus.prose import capital_of
from flashgram.text.corpus.tokenizer import Splitting, fold

_MARKS = bytes(range(FLIP_FIRST, SKIP_MARK + 1))
_LONGEST_PIECE = 12
_LEARNING_WORDS = 5000
_ROUNDS, _PIECES_A_ROUND, _RETIRED_A_ROUND = 16, 40, 12
_LEAST_USES = 4  # a piece takes up to four bytes of the table


class Folded(NamedTuple):
    """A word in lower case, and the offsets of the letters that were capitals."""

    text: bytes
    capitals: tuple[int, ...]


@lru_cache(1 << 12)
def is_capital(letter: str) -> bool:
    """Whether a board can make this letter from its lower case."""
    return letter != fold(letter) and capital_of(fold(letter)) == letter


@lru_cache(1 << 17)
def folded(spelling: str, splitting: Splitting) -> Folded:
    text, capitals = b"", []
    for letter in spelling:
        if is_capital(letter):
            capitals.append(len(text))
        text += (stored_form(letter) if is_capital(letter) or splitting is not Splitting.TOKENIZED else letter).encode()
    return Folded(text, tuple(capitals))


@lru_cache(1 << 17)
def marked(spelling: str, splitting: Splitting, capital_first: bool) -> bytes:
    """The word as it is stored in a class whose words begin with a capital, or do not.

    FLIP_FIRST gives the first letter the other case. A mark from 2 to 30 moves on by 1 to 29 bytes and makes a capital
    there. SKIP_MARK moves on by 29 bytes and makes none.
    """
    text, capitals = folded(spelling, splitting)
    marks, at = [FLIP_FIRST] * ((0 in capitals) != capital_first), 0
    for capital in filter(None, capitals):
        skips, step = divmod(capital - at - 1, SKIP_MARK - 2)
        marks += [SKIP_MARK] * skips + [step + 2]
        at = capital
    return text + bytes([*marks, 0])


def unmarked(stored: bytes, capital_first: bool) -> Folded:
    """The reverse of `marked`, without the closing zero."""
    text = stored.rstrip(_MARKS)
    capitals, at = [], 0
    for mark in stored[len(text) :]:
        at += min(mark, SKIP_MARK - 1) - 1
        if mark == FLIP_FIRST:
            capital_first = not capital_first
        elif mark != SKIP_MARK:
            capitals.append(at)
    return Folded(text, (0, *capitals) if capital_first else tuple(capitals))


@dataclass(frozen=True)
class Codebook:
    heads: dict[bytes, int]
    tails: dict[bytes, int]
    """Those that close a word come last, so one comparison finds a word's end."""
    _codes: dict[bytes, bytes] = field(default_factory=dict)

    @property
    def first_final_code(self) -> int:
        return sum(not tail.endswith(b"\0") for tail in self.tails)

    def encode(self, word: bytes) -> bytes:
        if word not in self._codes:
            head, *tails = _cut(word, self.heads, self.tails)
            self._codes[word] = bytes([self.heads[head], *(self.tails[tail] for tail in tails)])
        return self._codes[word]

    def pack(self) -> bytes:
        """Four bytes a code: the tail's first byte and link, then the head's."""
        table = bytearray(4 * max(len(self.heads), len(self.tails)))
        for offset, pieces in ((0, self.tails), (2, self.heads)):
            for piece, code in pieces.items():
                table[4 * code + offset : 4 * code + offset + 2] = piece[0], self.tails.get(piece[1:], NO_PIECE)
        return bytes(table)


def learn_codebook(words: Sequence[bytes], others: Sequence[bytes] = ()) -> Codebook:
    """Grow the pieces that save most, as byte-pair coding does, and swap out those that later ones made idle.

    The `others` can be spelled too, but no piece is made for their sake.
    """
    heads = {word[:1] for word in (*words, *others)}
    tails = {bytes([byte]) for byte in {FLIP_FIRST, *b"".join(word[1:] for word in (*words, *others))}}
    sample = words[:: 1 + len(words) // _LEARNING_WORDS]
    for rounds_left in reversed(range(_ROUNDS)):
        cuts = [_cut(word, heads, tails) for word in sample]
        if rounds_left > 1:
            _retire(heads, Counter(cut[0] for cut in cuts), keep=set())
            _retire(tails, Counter(piece for cut in cuts for piece in cut[1:]), keep={p[1:] for p in heads | tails})
        if not _grow(cuts, heads, tails):
            break
    by_finality = sorted(tails, key=lambda tail: (tail.endswith(b"\0"), tail))
    return Codebook({head: i for i, head in enumerate(sorted(heads))}, {tail: i for i, tail in enumerate(by_finality)})


def _cut(word: bytes, heads: Container[bytes], tails: Container[bytes]) -> tuple[bytes, ...]:
    """The longest head, and the fewest tails that spell the rest."""
    head = next(size for size in range(min(len(word) - 1, _LONGEST_PIECE), 0, -1) if word[:size] in heads)
    fewest: dict[int, tuple[bytes, ...]] = {head: (word[:head],)}  # for each beginning of the word
    for end in range(head + 1, len(word) + 1):
        best = start = end - 1
        while start > head and word[start - 1 : end] in tails:  # every end of a tail is a tail
            start -= 1
            if len(fewest[start]) <= len(fewest[best]):
                best = start
        fewest[end] = (*fewest[best], word[best:end])
    return fewest[len(word)]


def _grow(cuts: list[tuple[bytes, ...]], heads: set[bytes], tails: set[bytes]) -> bool:
    """Join the pieces that most often stand side by side. Returns whether any were joined."""

    def lacking_links(piece: bytes) -> list[bytes]:
        return [piece[start:] for start in range(1, len(piece)) if piece[start:] not in tails]

    joins = Counter((i == 0, cut[i] + cut[i + 1]) for cut in cuts for i in range(len(cut) - 1))
    savings = {
        (is_head, piece): uses / (1 + len(lacking_links(piece)))
        for (is_head, piece), uses in joins.items()
        if uses >= _LEAST_USES and not (is_head and piece[-1] <= SKIP_MARK)  # a head holds letters only
    }
    grown = 0
    for is_head, piece in sorted(savings, key=lambda join: (-savings[join], join)):
        links = lacking_links(piece)
        fits = len(tails) + len(links) + (not is_head) <= NO_PIECE and len(heads) + is_head <= NO_PIECE
        if fits and len(piece) <= _LONGEST_PIECE and savings[is_head, piece] >= _LEAST_USES:
            tails.update(links)
            (heads if is_head else tails).add(piece)
            if (grown := grown + 1) == _PIECES_A_ROUND:
                break
    return grown > 0


def _retire(pieces: set[bytes], uses: Counter[bytes], keep: set[bytes]) -> None:
    if len(pieces) > NO_PIECE - _RETIRED_A_ROUND:
        idle = sorted((piece for piece in pieces - keep if len(piece) > 1), key=lambda piece: (uses[piece], piece))
        pieces.difference_update(idle[:_RETIRED_A_ROUND])
