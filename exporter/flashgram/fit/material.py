"""What a fit learns from: a text's counts, weighed as the user asked, and which of its words may be stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from flashgram.corpus.corpus import UNKNOWN, Corpus
from flashgram.corpus.prose import Role, role_of
from flashgram.errors import FlashgramError
from flashgram.fit.counts import Floats, Ints, TrigramCounts, added, without_documents
from flashgram.fit.lexicon import Lexicon

_KEPT_SHARE, _ALL_KEPT_SHARE = 2e-4, 0.02
"""Of the text, what one kept word is made to take, and the most for all of them together."""


@dataclass(frozen=True, eq=False)
class Material:
    counts: TrigramCounts
    lexicon: Lexicon
    storable: NDArray[np.bool_]
    """By id."""
    extra_roles: Mapping[int, int] = field(default_factory=dict)
    """By id: bits of a word's role that its spelling does not show."""
    needs_stop: bool = True

    def roles(self, ids: Ints) -> Ints:
        spellings, splitting = self.lexicon.spellings, self.lexicon.splitting
        return np.array([role_of(spellings[i], splitting) | self.extra_roles.get(i, 0) for i in ids.tolist()], np.int64)


def source_weights(corpus: Corpus, shares: Sequence[float]) -> Floats | None:
    """For each token, the weight that gives its source its share. On average they are 1."""
    if not shares or corpus.document_sources is None:
        return None
    if corpus.document_sources.max() >= len(shares):
        raise FlashgramError(f"--weights has {len(shares)} shares. Give one for each source.")
    lengths = np.diff(corpus.document_starts, append=len(corpus.tokens))
    sizes = np.bincount(corpus.document_sources, lengths, len(shares))
    present = np.where(sizes > 0, shares, 0)
    weights = present / present.sum() * sizes.sum() / np.maximum(sizes, 1)
    return np.repeat(weights[corpus.document_sources].astype(np.float32), lengths)


def with_kept_words(material: Material) -> Material:
    """A kept word that is rare in the text is made to stand where rare words do, and to be followed as they are.

    That is no evidence of how it is used, so it is muted: it is suggested, but never written into a line.
    """
    counts, kept = material.counts, np.array(material.lexicon.kept, np.int32)
    if not len(kept):
        return material
    frequency, total = counts.of_words(len(material.lexicon.spellings)), float(counts.count.sum())
    uses = max(1, int(total * min(_KEPT_SHARE, _ALL_KEPT_SHARE / len(kept))))
    muted = kept[frequency[kept] < uses]
    rarity = 1 / np.maximum(frequency, 1)
    rarity[UNKNOWN] = 1
    random, words = np.random.RandomState(1), np.repeat(muted, uses)

    def rows_with_rare(column: Ints) -> TrigramCounts:
        chances = counts.count * rarity[column]
        return counts.rows(random.choice(len(chances), len(words), p=chances / chances.sum()))

    before, after, ones = rows_with_rare(counts.w), rows_with_rare(counts.b), np.ones(len(words))
    made_up = without_documents(before.a, before.b, words, ones), without_documents(after.a, words, after.w, ones)
    extra_roles = {**material.extra_roles, **dict.fromkeys(muted.tolist(), int(Role.MUTED))}
    return replace(material, counts=added(counts, *made_up), extra_roles=extra_roles)
