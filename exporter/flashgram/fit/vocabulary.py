"""Which words earn their spelling, and the ids that a fit gives them."""

from dataclasses import dataclass

import numpy as np

from flashgram.fit.arrays import Ints
from flashgram.fit.classes import IN_ONE_NOTE
from flashgram.fit.counts import TrigramCounts, added, damped_by_documents
from flashgram.fit.lexicon import fits_a_board
from flashgram.fit.material import Material
from flashgram.image import layout
from flashgram.image.contents import END_ROLE, UNKNOWN_ROLE
from flashgram.image.spelling import Codebook, is_capital, learn_codebook, marked
from flashgram.text.corpus.corpus import FIRST_WORD, UNKNOWN

MAX_WORDS = 50_000
"""What 255 classes of 255 words hold with room to move."""
_USUAL_CODES = layout.MAX_WORD_CODES - 7
_SPARE_CODES = 39
"""A run of spellings has 255 bytes. These leave room for the final codebook, even if all longer words meet in one."""
_TYPICAL_WORD_BYTES = 3.6
_CONTEXT_GAIN = 0.5  # nats that each use of a stored word also gains from its class and its contexts


@dataclass(frozen=True, eq=False)
class Ranking:
    """The words worth having, best first."""

    ids: Ints
    codebook: Codebook


def rank_words(material: Material, expected: int) -> Ranking:
    """By gain for each byte of spelling, for about `expected` words and at most twice as many. Kept words lead.

    A word that is left out gets the mean probability of all such words. So it gains count * log(count / their mean).
    """
    counts, lexicon = material.counts, material.lexicon
    most, size = min(MAX_WORDS, 2 * expected), len(lexicon.spellings)
    count, occurrences = counts.of_words(size), counts.occurrences_of(size)
    documents = np.bincount(counts.w, counts.document_frequency(1), size)
    spread = damped_by_documents(count, documents, occurrences)
    spread[:FIRST_WORD] = 0
    by_spread = np.argsort(-spread, kind="stable")[: np.count_nonzero(spread)]
    unknown_mean = spread[by_spread[expected:]].mean() if len(by_spread) > expected else 1.0
    storable = by_spread[material.storable[by_spread]][: 2 * most].tolist()
    candidates = [i for i in dict.fromkeys([*lexicon.kept, *storable]) if fits_a_board(lexicon.spellings[i])]

    spellings = [lexicon.spellings[i] for i in candidates]
    texts = [marked(word, lexicon.splitting, is_capital(word[0])) for word in spellings]
    codebook = learn_codebook(texts[:expected], texts)
    codes = np.array(list(map(len, codebook.encode_all(texts))), np.int64)
    ids = np.array(candidates, np.int64)
    value = spread[ids] * (np.log(np.maximum(spread[ids] / unknown_mean, 1)) + _CONTEXT_GAIN)
    excess = np.maximum(codes - _USUAL_CODES, 0)
    value[(excess > 0) & (np.cumsum(excess) > _SPARE_CODES)] = 0
    value[: len(lexicon.kept)] = np.inf
    best = np.argsort(-value / (codes + 1 / layout.SPELLING_RUN), kind="stable")[: np.count_nonzero(value)]
    return Ranking(ids[best[: max(most, len(lexicon.kept))]], codebook)


class Vocabulary:
    """The chosen words, with new ids by frequency. After them come the ids that unknown words have as contexts."""

    def __init__(self, material: Material, chosen: Ints) -> None:
        frequency = material.counts.of_words(len(material.lexicon.spellings))
        # Ids are in the order of the text. Equally frequent words that kept that order would spell its sentences.
        chosen = np.array(sorted(chosen.tolist(), key=lambda word: material.lexicon.spellings[word].lower()), np.int64)
        chosen = chosen[np.argsort(-frequency[chosen], kind="stable")]
        old_ids = np.r_[:FIRST_WORD, chosen]
        self.spellings = [material.lexicon.spellings[word] for word in old_ids.tolist()]
        self.roles = np.r_[END_ROLE, UNKNOWN_ROLE, material.roles(chosen)]
        self._in_one_note = np.r_[[False] * FIRST_WORD, material.in_one_note()[chosen]]
        kinds = np.array([material.kinds.get(word, 0) for word in old_ids.tolist()])
        self.groups = self.roles | np.where(kinds > 0, kinds << 9, IN_ONE_NOTE * self._in_one_note)
        """A class holds words of one group: of one role, which is the low byte, and of one kind."""
        self.missing_types = (
            int(np.count_nonzero(frequency[FIRST_WORD:])) - len(chosen) + material.lexicon.unlisted_types
        )
        self.new_ids = np.full(len(frequency), UNKNOWN, np.int32)
        """By id in the lexicon."""
        self._context_ids = len(old_ids) + material.lexicon.unknown_ranks
        self.new_ids[old_ids] = self._context_ids[old_ids] = np.arange(len(old_ids))
        self._context_ids[UNKNOWN] = len(old_ids)

    def training_counts(self, material: Material) -> TrigramCounts:
        """In the new ids. A row with a word that only one note holds supports no entry."""
        counts = self.in_new_ids(material.counts, material.counts.expecting_new_words(self.new_ids >= FIRST_WORD))
        is_private = np.r_[self._in_one_note, [False] * layout.UNKNOWN_CONTEXTS]
        counts.support(2)[is_private[counts.b] | is_private[counts.w]] = 0
        counts.support(3)[is_private[counts.a] | is_private[counts.b] | is_private[counts.w]] = 0
        if not material.is_private:
            counts.support(2)[:] = counts.support(3)[:] = 1
        return counts

    def in_new_ids(self, *parts: TrigramCounts) -> TrigramCounts:
        as_context, as_word = self._context_ids.take, self.new_ids.take
        return added(
            *(TrigramCounts(as_context(part.a), as_context(part.b), as_word(part.w), part.columns) for part in parts)
        )


def typical_size(budget: int) -> int:
    """Where the search for a vocabulary starts. Spelling earns up to half of a small budget and less of a large one."""
    share = min(0.5, 0.43 * (budget / 25_000) ** -0.3)
    return max(1, min(MAX_WORDS, int((budget - min(1500, budget / 2)) * share / _TYPICAL_WORD_BYTES)))
