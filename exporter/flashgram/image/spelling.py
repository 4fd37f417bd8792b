"""Spell words in about three bytes each.

A word is lower-case UTF-8 with marks for capitals and a closing zero. It is cut into a head and some tails, each named
by a one-byte code. A piece is stored as its first byte and the code of the tail that holds the rest, so a board spells
by following links, with no stack.
"""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass

from flashgram.corpus.prose import capital_of
from flashgram.corpus.tokenizer import Splitting, fold
from flashgram.image.layout import CAPITAL_MARK, NO_PIECE

_LONGEST_PIECE = 12
_LEARNING_WORDS = 5000
_ROUNDS, _PIECES_A_ROUND, _RETIRED_A_ROUND = 16, 40, 12
_LEAST_USES = 4  # a piece takes up to four bytes of the table


def is_capital(letter: str) -> bool:
    """Whether a board can make this letter from its lower case."""
    return letter != fold(letter) and capital_of(fold(letter)) == letter


def marked(spelling: str, splitting: Splitting, capital_first: bool) -> bytes:
    """A mark flips the case of the next letter: lower, or capital where the word's class begins its words so."""
    text = bytearray()
    for letter in spelling:
        if is_capital(letter) != capital_first:
            text.append(CAPITAL_MARK)
        text += (fold(letter) if is_capital(letter) or splitting is not Splitting.TOKENIZED else letter).encode()
        capital_first = False
    return bytes(text) + b"\0"


@dataclass(frozen=True)
class Codebook:
    heads: dict[bytes, int]
    tails: dict[bytes, int]
    """Those that close a word come last, so one comparison finds a word's end."""

    @property
    def first_final_code(self) -> int:
        return sum(not tail.endswith(b"\0") for tail in self.tails)

    def encode(self, word: bytes) -> bytes:
        head, *tails = _cut(word, self.heads, self.tails)
        return bytes([self.heads[head], *(self.tails[tail] for tail in tails)])

    def pack(self) -> bytes:
        """Four bytes a code: the tail's first byte and link, then the head's."""
        table = bytearray(4 * max(len(self.heads), len(self.tails)))
        for offset, pieces in ((0, self.tails), (2, self.heads)):
            for piece, code in pieces.items():
                table[4 * code + offset : 4 * code + offset + 2] = piece[0], self.tails.get(piece[1:], NO_PIECE)
        return bytes(table)


def learn_codebook(words: Sequence[bytes]) -> Codebook:
    """Grow the pieces that save most, as byte-pair coding does, and swap out those that later ones made idle."""
    heads: set[bytes] = set()
    tails: set[bytes] = set()
    _add_single_bytes(words, heads, tails)
    sample = words[:: 1 + len(words) // _LEARNING_WORDS]
    for rounds_left in reversed(range(_ROUNDS)):
        cuts = [_cut(word, heads, tails) for word in sample]
        if rounds_left > 1:
            _retire(heads, Counter(cut[0] for cut in cuts), keep=set())
            _retire(tails, Counter(piece for cut in cuts for piece in cut[1:]), keep={p[1:] for p in heads | tails})
        if not _grow(cuts, heads, tails):
            break
    return _numbered(heads, tails)


def extend_codebook(codebook: Codebook, words: Sequence[bytes]) -> Codebook:
    """Make every word spellable; learn anew only if there is no room for the bytes that it lacks."""
    heads, tails = set(codebook.heads), set(codebook.tails)
    _add_single_bytes(words, heads, tails)
    return _numbered(heads, tails) if max(len(heads), len(tails)) <= NO_PIECE else learn_codebook(words)


def _add_single_bytes(words: Sequence[bytes], heads: set[bytes], tails: set[bytes]) -> None:
    heads.update(word[:1] for word in words)
    tails.update(bytes([byte]) for byte in set(b"\0".join(word[1:] for word in words)))


def _numbered(heads: set[bytes], tails: set[bytes]) -> Codebook:
    by_finality = sorted(tails, key=lambda tail: (tail.endswith(b"\0"), tail))
    return Codebook({head: i for i, head in enumerate(sorted(heads))}, {tail: i for i, tail in enumerate(by_finality)})


def _cut(word: bytes, heads: Container[bytes], tails: Container[bytes]) -> tuple[bytes, ...]:
    """The fewest pieces that spell a word."""
    best: tuple[bytes, ...] = ()
    fewest: dict[int, tuple[bytes, ...]] = {len(word): ()}
    for start in reversed(range(len(word))):
        pieces, best = tails if start else heads, ()
        for end in range(start + 1, min(len(word), start + _LONGEST_PIECE) + 1):
            if word[start:end] in pieces and (not best or len(fewest[end]) < len(best)):
                best = (word[start:end], *fewest[end])
        fewest[start] = best
    return best


def _grow(cuts: list[tuple[bytes, ...]], heads: set[bytes], tails: set[bytes]) -> bool:
    def lacking_links(piece: bytes) -> list[bytes]:
        return [piece[start:] for start in range(1, len(piece)) if piece[start:] not in tails]

    joins = Counter((i == 0, cut[i] + cut[i + 1]) for cut in cuts for i in range(len(cut) < 3, len(cut) - 1))
    savings = {join: uses / (1 + len(lacking_links(join[1]))) for join, uses in joins.items() if uses >= _LEAST_USES}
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
