"""Which words earn their spelling."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from flashgram.corpus.corpus import FIRST_WORD
from flashgram.corpus.prose import role_of
from flashgram.corpus.tokenizer import Splitting, fold
from flashgram.fit.counts import Counts, Ints
from flashgram.image import layout
from flashgram.image.spelling import Codebook, is_capital, learn_codebook, marked

MAX_WORDS = 50_000
"""What 255 classes of 255 words hold with room to move."""
_TYPICAL_WORD_BYTES = 3.6
_CONTEXT_GAIN = 0.5  # nats that a known word gains from its class and its contexts, less its cost to the other words


@dataclass(frozen=True, eq=False)
class Lexicon:
    """All words of a text, by id."""

    spellings: Sequence[str]
    splitting: Splitting

    @cached_property
    def unknown_ranks(self) -> Ints:
        """The rank in the unknown word's class that each word takes as a context, if it is left out."""
        tokenized = self.splitting is Splitting.TOKENIZED
        words = self.spellings if tokenized else map(fold, self.spellings)
        return np.array([layout.unknown_context(word.encode(), tokenized) & 255 for word in words], np.int32)


@dataclass(frozen=True, eq=False)
class Ranking:
    """The words worth having, best first."""

    ids: Ints
    roles: Ints
    codebook: Codebook


def rank_words(counts: Counts, lexicon: Lexicon, expected: int) -> Ranking:
    """By value per byte, for a vocabulary of about `expected` words and at most twice as many.

    Left out, a word is one of the unknown words, all alike. So knowing it gains count * log(count / their mean count).
    """
    most = min(MAX_WORDS, 2 * expected)
    count = counts.of_words(len(lexicon.spellings))
    spread = np.sqrt(count * np.bincount(counts.w, counts.fresh[0], len(count)))
    spread[:FIRST_WORD] = 0
    by_spread = np.argsort(-spread, kind="stable")[: np.count_nonzero(spread)]
    unknown_mean = spread[by_spread[expected:]].mean() if len(by_spread) > expected else 1.0
    candidates = [i for i in by_spread[: 2 * most].tolist() if _fits_a_board(lexicon.spellings[i])]

    texts = [
        marked(word, lexicon.splitting, is_capital(word[0])) for word in (lexicon.spellings[i] for i in candidates)
    ]
    codebook = learn_codebook(texts[:expected], [*texts, *(bytes([layout.CAPITAL_MARK]) + text for text in texts)])
    codes = np.array([len(codebook.encode(text)) for text in texts], np.int64)
    spelling_bytes = codes + 1 / layout.SPELLING_RUN
    ids = np.array(candidates, np.int64)
    value = spread[ids] * (np.log(np.maximum(spread[ids] / unknown_mean, 1)) + _CONTEXT_GAIN)
    best = np.argsort(-value / spelling_bytes, kind="stable")
    best = best[codes[best] <= layout.MAX_WORD_CODES - 4][:most]  # room for marks and for another codebook
    roles = np.array([role_of(lexicon.spellings[i], lexicon.splitting) for i in ids[best]], np.int64)
    return Ranking(ids[best], roles, codebook)


def typical_size(budget: int) -> int:
    """Where the search for a vocabulary starts. Spelling earns up to half of a small budget and less of a large one."""
    share = min(0.5, 0.43 * (budget / 25_000) ** -0.3)
    return max(1, min(MAX_WORDS, int((budget - min(1500, budget / 2)) * share / _TYPICAL_WORD_BYTES)))


def _most_bytes(spelling: str) -> int:
    """With a mark for the first letter, and for each further capital."""
    return len(spelling.encode()) + 1 + sum(map(is_capital, spelling[1:]))


def _fits_a_board(spelling: str) -> bool:
    """Short enough, and nothing in it that a terminal would obey."""
    return _most_bytes(spelling) <= layout.MAX_WORD_BYTES and not any(
        c < " " or "\x7f" <= c <= "\x9f" for c in spelling
    )
