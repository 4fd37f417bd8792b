"""Spell words in about three bytes each.

A word is stored as lower-case UTF-8, then marks for its capitals, then a zero. It is cut into a head and some tails,
each named by a one-byte code. A piece is stored as its first byte and the code of the tail that holds the rest, so a
board spells by following links, with no stack.

A word always takes the longest head that it can, and heads are numbered in alphabetical order. So the words that begin
with some letters have neighbouring heads, and a board finds them by comparing one byte of each word.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from flashgram.image.alphabet import stored_form
from flashgram.image.layout import FLIP_FIRST, NO_PIECE, SKIP_MARK
from flashgram.image.letters import Folded
from flashgram.text.corpus.prose import capital_of
from flashgram.text.corpus.tokenizer import Splitting, fold

_MARKS = bytes(range(FLIP_FIRST, SKIP_MARK + 1))
_LONGEST_PIECE = 12
_LEARNING_WORDS = 5000
_ROUNDS, _PIECES_A_ROUND, _RETIRED_A_ROUND = 16, 40, 12
_LEAST_USES = 3  # a head and a tail share four bytes of the table
_HEAD = 256  # added to the code of a head, to tell it from a tail's


@lru_cache(1 << 12)
def is_capital(letter: str) -> bool:
    """Whether a board can make this letter from its lower case."""
    return letter != fold(letter) and capital_of(fold(letter)) == letter


def folded(spelling: str, splitting: Splitting) -> Folded:
    if spelling.isascii():
        return Folded(
            spelling.lower().encode(), tuple(at for at, letter in enumerate(spelling) if "A" <= letter <= "Z")
        )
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

    def encode_all(self, words: Sequence[bytes]) -> list[bytes]:
        if new := [word for word in words if word not in self._codes]:
            pieces = _cut(new, self.heads, self.tails)
            codes, starts = pieces.astype(np.uint8).tobytes(), np.flatnonzero(pieces >= _HEAD).tolist()
            self._codes.update(zip(new, (codes[start:end] for start, end in pairwise([*starts, None])), strict=True))
        return [self._codes[word] for word in words]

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
    for rounds_left in reversed(range(_ROUNDS if words else 0)):
        pieces = {**dict(enumerate(sorted(tails))), **dict(enumerate(sorted(heads), _HEAD))}
        codes = _cut(sample, sorted(heads), sorted(tails))
        if rounds_left > 1:
            uses = np.bincount(codes, minlength=2 * _HEAD).tolist()
            _retire(heads, {piece: uses[code] for code, piece in pieces.items() if code >= _HEAD}, keep=set())
            links = {piece[1:] for piece in heads | tails}
            _retire(tails, {piece: uses[code] for code, piece in pieces.items() if code < _HEAD}, keep=links)
        if not _grow(_joins(codes, pieces), heads, tails):
            break
    by_finality = sorted(tails, key=lambda tail: (tail.endswith(b"\0"), tail))
    return Codebook({head: i for i, head in enumerate(sorted(heads))}, {tail: i for i, tail in enumerate(by_finality)})


def _cut(words: Sequence[bytes], heads: Collection[bytes], tails: Collection[bytes]) -> NDArray[np.int64]:
    """The codes of all words in a row: the longest head, and then always the longest tail.

    That gives the fewest tails, since every end of a tail is a tail too. A piece's code is its place in its collection.
    """
    text = np.frombuffer(b"".join(words) + b"\0", np.uint8)
    codes = np.full(len(text), -1)
    places = np.r_[0, np.flatnonzero(text == 0)[:-2] + 1]
    trie, first_code = _Trie(heads), _HEAD
    tail_trie = _Trie(tails)
    while len(places):
        found, ends = trie.longest(text, places)
        codes[places] = first_code + found
        places, trie, first_code = ends[text[ends - 1] != 0], tail_trie, 0
    return codes[codes >= 0]


class _Trie:
    """Pieces, as a table of the next node by node and byte. Node 0 leads nowhere, and node 1 is the root."""

    def __init__(self, pieces: Collection[bytes]) -> None:
        beginnings = sorted({piece[:end] for piece in pieces for end in range(len(piece) + 1)})
        nodes = {beginning: node for node, beginning in enumerate(beginnings, 1)}
        self._next = np.zeros((len(nodes) + 1, 256), np.int16)
        self._next[[nodes[b[:-1]] for b in beginnings[1:]], [b[-1] for b in beginnings[1:]]] = range(2, len(nodes) + 1)
        self._codes = np.full(len(nodes) + 1, -1)
        self._codes[[nodes[piece] for piece in pieces]] = range(len(pieces))

    def longest(self, text: NDArray[np.uint8], starts: NDArray[np.int64]) -> tuple[NDArray[np.int64], ...]:
        """For each start, the code of the longest piece that stands there, and where that ends."""
        found, ends, nodes, at = np.full(len(starts), -1), starts.copy(), np.ones(len(starts), np.int16), starts
        while (nodes := self._next[nodes, text.take(at, mode="clip")]).any():
            at, codes = at + 1, self._codes[nodes]
            found, ends = np.where(codes < 0, found, codes), np.where(codes < 0, ends, at)
        assert (found >= 0).all(), "a word has a byte that the codebook lacks"
        return found, ends


def _joins(codes: NDArray[np.int64], pieces: dict[int, bytes]) -> Counter[tuple[bool, bytes]]:
    """The pieces that two neighbours in a word would make, each with whether it is a head, and how often."""
    pairs, uses = np.unique((codes[:-1] * _HEAD + codes[1:])[codes[1:] < _HEAD], return_counts=True)
    joins = Counter[tuple[bool, bytes]]()
    for pair, count in zip(pairs[uses >= _LEAST_USES].tolist(), uses[uses >= _LEAST_USES].tolist(), strict=True):
        first, second = divmod(pair, _HEAD)
        joins[first >= _HEAD, pieces[first] + pieces[second]] += count
    return joins


def _grow(joins: Counter[tuple[bool, bytes]], heads: set[bytes], tails: set[bytes]) -> bool:
    """Add the joins that save most. Returns whether any were added."""

    def lacking_links(piece: bytes) -> list[bytes]:
        return [piece[start:] for start in range(1, len(piece)) if piece[start:] not in tails]

    savings = {
        (is_head, piece): uses / (1 + len(lacking_links(piece)))
        for (is_head, piece), uses in joins.items()
        if not (is_head and piece[-1] <= SKIP_MARK)  # a head holds letters only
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


def _retire(pieces: set[bytes], uses: dict[bytes, int], keep: set[bytes]) -> None:
    if len(pieces) > NO_PIECE - _RETIRED_A_ROUND:
        idle = sorted((piece for piece in pieces - keep if len(piece) > 1), key=lambda piece: (uses[piece], piece))
        pieces.difference_update(idle[:_RETIRED_A_ROUND])
