"""Which words earn their spelling, and the ids that a fit gives them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from flashgram.fit.arrays import Ints
from flashgram.fit.classes import IN_ONE_NOTE
from flashgram.fit.counts import TrigramCounts, added
from flashgram.fit.material import Material, fits_a_board
from flashgram.fit.options import MAX_WORDS
from flashgram.image import layout
from flashgram.image.layout import END_ROLE, UNKNOWN_ROLE
from flashgram.image.spelling import Codebook, is_capital, learn_codebook, marked
from flashgram.text.corpus import FIRST_WORD, UNKNOWN

_USUAL_CODES, _SPARE_CODES = layout.MAX_WORD_CODES - 7, 39
"""A run of spellings has 255 bytes. These leave room for the final codebook, even if all longer words meet in one."""
_GAIN_POWER = 1.35
"""A word gains about count * log(count / count of an unknown word), and this power of its count does as well."""


class Ranking(NamedTuple):
    ids: Ints
    """The words worth having, best first."""
    codebook: Codebook


def rank_words(material: Material, expected: int) -> Ranking:
    """By gain for each byte of spelling, for about `expected` words and at most twice as many. Kept words lead."""
    counts, kept, most = material.counts, material.kept, min(MAX_WORDS, 2 * expected)
    # What recurs in one note alone says little about the next, so a count is damped by the share of its documents.
    spread = material.per_word(counts.documents) / np.maximum(material.per_word(counts.occurrences), 1e-9)
    count = material.per_word(counts.count) * spread ** (2 / 3) * material.storable
    count[:FIRST_WORD] = 0
    commonest = np.argsort(-count, kind="stable")[: min(2 * most, np.count_nonzero(count))].tolist()
    ids = np.array([i for i in dict.fromkeys([*kept, *commonest]) if fits_a_board(material.spellings[i])], np.int64)

    spellings = [material.spellings[i] for i in ids.tolist()]
    texts = [marked(word, material.splitting, is_capital(word[0])) for word in spellings]
    codebook = learn_codebook(texts[:expected], texts)
    codes = np.array(list(map(len, codebook.encode_all(texts))), np.int64)
    gain, excess = count[ids] ** _GAIN_POWER, np.maximum(codes - _USUAL_CODES, 0)
    gain[(excess > 0) & (np.cumsum(excess) > _SPARE_CODES)] = 0
    gain[: len(kept)] = np.inf
    best = np.argsort(-gain / (codes + 1 / layout.SPELLING_RUN), kind="stable")[: np.count_nonzero(gain)]
    return Ranking(ids[best[: max(most, len(kept))]], codebook)


class Vocabulary:
    """The chosen words, with new ids by frequency. After them come the ids that unknown words have as contexts."""

    def __init__(self, material: Material, chosen: Ints) -> None:
        self._material, frequency = material, material.per_word(material.counts.count)
        # Ids are in the order of the text. Equally frequent words that kept that order would spell its sentences.
        chosen = np.array(sorted(chosen.tolist(), key=lambda word: material.spellings[word].lower()), np.int64)
        chosen = chosen[np.argsort(-frequency[chosen], kind="stable")]
        old_ids = np.r_[:FIRST_WORD, chosen]
        self.spellings = [material.spellings[word] for word in old_ids.tolist()]
        self.missing_types = int(np.count_nonzero(frequency[FIRST_WORD:])) - len(chosen) + material.unlisted_types
        self.new_ids = np.full(len(frequency), UNKNOWN, np.int32)
        """By a word's id in the material."""
        self._context_ids = len(old_ids) + material.unknown_ranks
        self.new_ids[old_ids] = self._context_ids[old_ids] = np.arange(len(old_ids))
        self._context_ids[UNKNOWN] = len(old_ids)

        self.roles = np.r_[END_ROLE, UNKNOWN_ROLE, material.roles(chosen)]
        in_one_note = material.is_private & (material.per_word(material.counts.support(1))[chosen] < 1)
        self._in_one_note = np.r_[[False] * FIRST_WORD, in_one_note]
        kinds = np.array([material.kinds.get(word, 0) for word in old_ids.tolist()])
        self.groups = self.roles | np.where(kinds > 0, kinds << 9, IN_ONE_NOTE * self._in_one_note)
        """A class holds words of one group: of one role, which is the low byte, and of one kind."""

    def training_counts(self) -> TrigramCounts:
        """The material's counts in the new ids, with the support that the privacy rule gives them."""
        material, counts = self._material, self._material.counts
        parts = counts.with_private_ngrams_once() if material.is_private else [counts]
        # Where a stored word was seen just once, an unknown one is nearly as likely (Good-Turing).
        once = counts.rows(((self.new_ids >= FIRST_WORD) & (material.per_word(counts.occurrences) == 1))[counts.w])
        counts = self.in_new_ids(*parts, replace(once, w=np.full_like(once.w, UNKNOWN), columns=0.8 * once.columns))
        # A word that only one note holds is stored by itself, with nothing that the text says before or after it.
        is_private = np.r_[self._in_one_note, [False] * layout.UNKNOWN_CONTEXTS]
        counts.support(2)[is_private[counts.b] | is_private[counts.w]] = 0
        counts.support(3)[is_private[counts.a] | is_private[counts.b] | is_private[counts.w]] = 0
        if not material.is_private:
            counts.support(2)[:] = counts.support(3)[:] = 1
        return counts

    def in_new_ids(self, *parts: TrigramCounts) -> TrigramCounts:
        as_context, as_word = self._context_ids.take, self.new_ids.take
        return added(*(replace(part, a=as_context(part.a), b=as_context(part.b), w=as_word(part.w)) for part in parts))
