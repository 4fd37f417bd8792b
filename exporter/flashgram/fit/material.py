"""What a fit learns from: a text's counts, weighed as the user asked, and which of its words may be stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from flashgram.errors import FlashgramError
from flashgram.fit.arrays import Floats, Ints, distinct, look_up
from flashgram.fit.counts import TrigramCounts, added, without_documents
from flashgram.fit.lexicon import Lexicon, is_too_long
from flashgram.text.corpus.corpus import END, UNKNOWN, Corpus
from flashgram.text.corpus.prose import Role, role_of
from flashgram.text.privacy.rare_words import is_exempt

_KEPT_SHARE, _ALL_KEPT_SHARE = 2e-4, 0.02
"""Of the text, what one kept word is made to take, and the most for all of them together."""
_LEAST_PHRASE_USES = 8


@dataclass(frozen=True)
class LeftOut:
    """What was not stored, whatever the budget."""

    seen_once: int
    seen_once_share: float
    """Of the text's tokens."""
    too_long: list[str]
    """Those that could have been stored otherwise, commonest first."""
    private_pairs_share: float = 0
    """Of the text's pairs of neighbouring tokens, those that only one note holds."""


@dataclass(frozen=True, eq=False)
class Material:
    counts: TrigramCounts
    lexicon: Lexicon
    storable: NDArray[np.bool_]
    """By id."""
    extra_roles: Mapping[int, int] = field(default_factory=dict)
    """By id: bits of a word's role that its spelling does not show."""
    needs_stop: bool = True
    kinds: Mapping[int, int] = field(default_factory=dict)
    """By id, such as a number for each part of speech. Words of two kinds never share a class."""
    rare_words: bool = False
    """Whether the user has lifted the rule that a model stores only what the text repeats."""

    @property
    def is_private(self) -> bool:
        return not is_exempt(self.lexicon.splitting, self.rare_words)

    def in_one_note(self) -> NDArray[np.bool_]:
        """By id, whether a word may be stored only by itself, with nothing that the text says before or after it."""
        return self.is_private & (np.bincount(self.counts.w, self.counts.support(1), len(self.lexicon.spellings)) < 1)

    def left_out(self) -> LeftOut:
        counts, spellings = self.counts, self.lexicon.spellings
        occurrences = counts.occurrences_of(len(spellings))
        is_left = ~self.storable
        is_left[[END, UNKNOWN, *self.lexicon.kept]] = False
        could_be = occurrences * self.storable
        commonest = np.argsort(-could_be, kind="stable")[: np.count_nonzero(could_be)]
        return LeftOut(
            seen_once=int(is_left.sum()),
            seen_once_share=float(is_left.sum() / occurrences.sum()),
            too_long=[spellings[word] for word in commonest.tolist() if is_too_long(spellings[word])],
            private_pairs_share=self.is_private * float(np.average(counts.support(2) < 1, weights=counts.occurrences)),
        )

    def roles(self, ids: Ints) -> Ints:
        spellings, splitting = self.lexicon.spellings, self.lexicon.splitting
        return np.array([role_of(spellings[i], splitting) | self.extra_roles.get(i, 0) for i in ids.tolist()], np.int64)


def material_of(
    counts: TrigramCounts, lexicon: Lexicon, rare_words: bool = False, occurrences: Floats | None = None
) -> Material:
    """`occurrences` are those of each word in the whole text, if the counts are of a part of it."""
    if occurrences is None:
        occurrences = counts.occurrences_of(len(lexicon.spellings))
    storable = (occurrences != 1) | is_exempt(lexicon.splitting, rare_words)
    return _with_kept_words(Material(counts, lexicon, storable, rare_words=rare_words))


def shared_out(corpus: Corpus, shares: Sequence[float], weights: Floats | None = None) -> Floats | None:
    """The tokens' weights, scaled so that each source has its share of their sum."""
    if not shares or corpus.document_sources is None:
        return weights
    if corpus.document_sources.max() >= len(shares):
        raise FlashgramError(f"--weights has {len(shares)} shares. Give one for each source.")
    sources = np.repeat(corpus.document_sources, np.diff(corpus.document_starts, append=len(corpus.tokens)))
    sizes = np.bincount(sources, weights, len(shares))
    present = np.where(sizes > 0, shares, 0)
    factors: Floats = (present / present.sum() * sizes.sum() / np.maximum(sizes, 1e-9)).astype(np.float32)[sources]
    return factors if weights is None else np.asarray(factors * weights)


def _with_kept_words(material: Material) -> Material:
    """A kept word that is rare in the text is made to stand where rare words do, and to be followed as they are.

    That is no evidence of how it is used, so it is muted: it is suggested, but never written into a line.
    """
    counts, kept = material.counts, np.array(material.lexicon.kept, np.int32)
    if not len(kept):
        return material
    frequency, total = counts.of_words(len(material.lexicon.spellings)), float(counts.count.sum())
    uses = max(1, int(total * min(_KEPT_SHARE, _ALL_KEPT_SHARE / len(kept))))
    in_phrase = np.isin(kept, list(chain(*material.lexicon.phrases)))  # these have a place already
    muted = kept[frequency[kept] < np.where(in_phrase, 1, uses)]
    rarity = 1 / np.maximum(frequency, 1)
    rarity[UNKNOWN] = 1
    random, words = np.random.RandomState(1), np.repeat(muted, uses)

    def rows_with_rare(column: Ints) -> TrigramCounts:
        chances = counts.count * rarity[column]
        return counts.rows(random.choice(len(chances), len(words), p=chances / chances.sum()))

    before, after, ones = rows_with_rare(counts.w), rows_with_rare(counts.b), np.ones(len(words))
    made_up = without_documents(before.a, before.b, words, ones), without_documents(after.a, words, after.w, ones)
    for rows in made_up:
        rows.support(3)[:] = 0  # their contexts are pairs that the text may hold only once
    extra_roles = {**material.extra_roles, **dict.fromkeys(muted.tolist(), int(Role.MUTED))}
    counts = added(counts, *made_up)
    if phrases := material.lexicon.phrases:
        counts = added(counts, _phrase_rows(counts, phrases, max(_LEAST_PHRASE_USES, 2 * uses)))
    return replace(material, counts=counts, extra_roles=extra_roles)


def _phrase_rows(counts: TrigramCounts, phrases: Sequence[Sequence[int]], uses: int) -> TrigramCounts:
    """Each phrase is a line that occurs so often. After its first word, each word also outdoes the text's likeliest."""
    lines = ([END, END, *phrase, END] for phrase in phrases)
    a, b, w = np.array([line[at : at + 3] for line in lines for at in range(len(line) - 2)], np.int64).T
    rows = added(without_documents(a, b, w, np.full(len(w), uses)))
    contexts, places = distinct(counts.a.astype(np.int64) << 32 | counts.b)
    likeliest = np.zeros(len(contexts))
    np.maximum.at(likeliest, places, counts.count)
    rival = look_up(contexts, likeliest, rows.a.astype(np.int64) << 32 | rows.b, 0) * (rows.b != END) * (rows.w != END)
    # However much they weigh, they are few occurrences, so the discount leaves room for other words.
    weighed = without_documents(rows.a, rows.b, rows.w, np.full(len(rival), _LEAST_PHRASE_USES))
    weighed.count[:] = rows.count + rival
    return weighed
