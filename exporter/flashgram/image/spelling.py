"""Spell words in about three bytes each.

A word is stored as lower-case UTF-8, then marks for its capitals, then a zero. It is cut into a head and some tails,
each named by a one-byte code. A piece is stored as its first byte and the code of the tail that holds the rest, so a
board spells by following links, with no stack.

A word always takes the longest head that it can, and heads are numbered in alphabetical order. So the words that begin
with some letters have neighbouring heads, and a board finds them by comparing one byte of each word.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from flashgram.image.layout import FLIP_FIRST, NO_PIECE, SKIP_MARK
from flashgram.image.letters import Folded, stored_form
from flashgram.text.prose import capital_of
from flashgram.text.tokenizer import Splitting, fold

_MARKS = bytes(range(FLIP_FIRST, SKIP_MARK + 1))
_LONGEST_PIECE = 12
_LEARNING_WORDS = 5000
_ROUNDS, _PIECES_A_ROUND = 16, 40
_LEAST_USES = 3  # a head and a tail share four bytes of the table
_START = b"\xff"
"""No text holds this byte. Here it stands before each word and each head, which tells heads from tails."""


@lru_cache(1 << 12)
def is_capital(letter: str) -> bool:
    """Whether a board can make this letter from its lower case."""
    return letter != fold(letter) and capital_of(fold(letter)) == letter


@lru_cache(1 << 17)
def marked(spelling: str, splitting: Splitting, capital_first: bool) -> bytes:
    """The word as it is stored in a class whose words begin with a capital, or do not.

    FLIP_FIRST gives the first letter the other case. A mark from 2 to 30 moves on by 1 to 29 bytes and makes a capital
    there. SKIP_MARK moves on by 29 bytes and makes none.
    """
    text, marks, at = b"", [FLIP_FIRST] * (is_capital(spelling[0]) != capital_first), 0
    for letter in spelling:
        if text and is_capital(letter):
            skips, step = divmod(len(text) - at - 1, SKIP_MARK - 2)
            marks += [SKIP_MARK] * skips + [step + 2]
            at = len(text)
        text += (stored_form(letter) if is_capital(letter) or splitting is not Splitting.TOKENIZED else letter).encode()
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


class Codebook:
    def __init__(self, heads: set[bytes], tails: set[bytes]) -> None:
        self.heads = {head[1:]: code for code, head in enumerate(sorted(heads))}
        self.tails = {tail: code for code, tail in enumerate(sorted(tails, key=lambda tail: (not tail[-1], tail)))}
        """Those that close a word come last, so one comparison finds a word's end."""
        self.first_final_code = sum(not tail.endswith(b"\0") for tail in tails)
        self._encoded: dict[bytes, bytes] = {}

    def encode_all(self, words: Sequence[bytes]) -> list[bytes]:
        if new := [word for word in words if word not in self._encoded]:
            cut = _cut(new, [*(_START + head for head in self.heads), *self.tails])
            is_tail = cut >= len(self.heads)
            codes, starts = (cut - is_tail * len(self.heads)).astype(np.uint8).tobytes(), np.flatnonzero(~is_tail)
            self._encoded.update(zip(new, (codes[a:b] for a, b in pairwise([*starts.tolist(), None])), strict=True))
        return [self._encoded[word] for word in words]

    def pack(self) -> bytes:
        """Four bytes a code: the tail's first byte and link, then the head's."""
        table = bytearray(4 * max(len(self.heads), len(self.tails)))
        for offset, pieces in ((0, self.tails), (2, self.heads)):
            for piece, code in pieces.items():
                table[4 * code + offset : 4 * code + offset + 2] = piece[0], self.tails.get(piece[1:], NO_PIECE)
        return bytes(table)


def learn_codebook(words: Sequence[bytes], others: Sequence[bytes] = ()) -> Codebook:
    """Grow the pieces that save most, as byte-pair coding does.

    The `others` can be spelled too, but no piece is made for their sake.
    """
    heads = {_START + word[:1] for word in (*words, *others)}
    tails = {bytes([byte]) for byte in {FLIP_FIRST, *b"".join(word[1:] for word in (*words, *others))}}
    sample = words[:: 1 + len(words) // _LEARNING_WORDS]
    for _ in range(_ROUNDS if words else 0):
        cut = _cut(sample, pieces := [*tails, *heads])
        pairs, counts = np.unique((cut[:-1] * len(pieces) + cut[1:])[cut[1:] < len(tails)], return_counts=True)
        joins = Counter[bytes]()
        for pair, count in np.c_[pairs, counts][counts >= _LEAST_USES].tolist():
            joins[pieces[pair // len(pieces)] + pieces[pair % len(pieces)]] += count
        if not _grow(joins, heads, tails):
            break
    return Codebook(heads, tails)


def _cut(words: Sequence[bytes], pieces: list[bytes]) -> NDArray[np.int64]:
    """All words in a row, as places in `pieces`. All at once they walk down a trie, and take the longest piece.

    That gives the fewest pieces, since every end of a tail is a tail too.
    """
    beginnings = (piece[:end] for piece in pieces for end in range(len(piece)))
    nodes = {beginning: node for node, beginning in enumerate(dict.fromkeys([*pieces, *beginnings]))}
    root, dead_end = nodes.pop(b""), len(nodes) + 1
    trie = np.full((dead_end + 1, 256), dead_end, np.int16)
    trie[[nodes.get(path[:-1], root) for path in nodes], [path[-1] for path in nodes]] = list(nodes.values())

    text, sizes = np.frombuffer(_START + _START.join(words), np.uint8), np.array(list(map(len, pieces)))
    cut, starts = np.full(len(text), dead_end), np.flatnonzero(text == ord(_START))
    while len(starts):
        node, longest, at = np.full(len(starts), root), cut[starts], starts
        while (node := trie[node, text.take(at, mode="clip")]).min() < dead_end:
            longest, at = np.where(node < len(pieces), node, longest), at + 1
        cut[starts], ends = longest, starts + sizes[longest]
        starts = ends[text[ends - 1] != 0]
    return cut[cut < dead_end]


def _grow(joins: Counter[bytes], heads: set[bytes], tails: set[bytes]) -> bool:
    """Add the joins of two pieces that save most. Returns whether any were added."""

    def lacking_links(piece: bytes) -> list[bytes]:
        return [
            piece[start:] for start in range(1 + piece.startswith(_START), len(piece)) if piece[start:] not in tails
        ]

    savings = {
        piece: uses / (1 + len(lacking_links(piece)))
        for piece, uses in joins.items()
        if not (piece.startswith(_START) and piece[-1] <= SKIP_MARK)  # a head holds letters only
    }
    grown = 0
    for piece in sorted(savings, key=lambda join: (-savings[join], join)):
        links, is_head = lacking_links(piece), piece.startswith(_START)
        fits = len(tails) + len(links) + (not is_head) <= NO_PIECE and len(heads) + is_head <= NO_PIECE
        if fits and len(piece) - is_head <= _LONGEST_PIECE and savings[piece] >= _LEAST_USES:
            tails.update(links)
            (heads if is_head else tails).add(piece)
            if (grown := grown + 1) == _PIECES_A_ROUND:
                break
    return grown > 0
