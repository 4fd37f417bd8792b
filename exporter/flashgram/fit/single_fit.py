"""One fit, with every size given: choose the words, sort them into classes, and fill the other bytes with tables."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.fit.arrays import Ints
from flashgram.fit.classes import learn_classes
from flashgram.fit.counts import TrigramCounts
from flashgram.fit.material import Material
from flashgram.fit.options import Plan
from flashgram.fit.stack import LevelStack
from flashgram.fit.vocabulary import Ranking, Vocabulary, rank_words
from flashgram.image.contents import Contents, WordClass
from flashgram.image.layout import MAX_WORD_BYTES, UNKNOWN_CONTEXTS, UNKNOWN_WORD
from flashgram.image.spelling import learn_codebook
from flashgram.image.writer import marked_words, pack, room_left
from flashgram.text.corpus.corpus import UNKNOWN


class SingleFit:
    """A model fitted to a plan. It exceeds the budget only if the words and classes alone do.

    A `quick` fit is a few percent worse, which will do for comparing plans.
    """

    def __init__(self, material: Material, ranking: Ranking, plan: Plan, quick: bool = False) -> None:
        self.material, self.plan = material, plan
        self._vocabulary = Vocabulary(material, ranking.ids[: max(plan.words, len(material.kept))])
        counts = self._vocabulary.training_counts()
        passes = 3 if quick else min(12, 6 + int(counts.occurrences.sum()) // 300_000)  # only a large text needs many
        self._stack = LevelStack(counts, learn_classes(counts, self._vocabulary.groups, plan.classes, passes), plan)

        bare = self._contents()  # it has no tables yet
        words = [word for members in bare.classes for word in marked_words(members.spellings, material.splitting)]
        self.codebook = ranking.codebook if quick else learn_codebook(words)
        self.codebook.encode_all(words)  # it remembers them, and all at once is faster than class by class
        room = room_left(bare, self.codebook, plan.budget) + self._stack.size

        self._stack.fill(room, rounds=2 if quick else 4)
        self.size = plan.budget - room + self._stack.size
        """The image's bytes, or a few more."""

    @cached_property
    def contents(self) -> Contents:
        return self._contents()

    @cached_property
    def image(self) -> bytes:
        return pack(self.contents, self.codebook)

    @property
    def word_numbers(self) -> Ints:
        """By a word's id in the material, its number in the image; UNKNOWN_WORD if it was left out."""
        return self._numbered()[1][self._vocabulary.new_ids]

    def adjusted_perplexity(self, held_out: TrigramCounts, quantized: bool = True) -> float:
        counts = self._vocabulary.in_new_ids(held_out)
        sharing = np.where(counts.w == UNKNOWN, self._vocabulary.missing_types + 1, 1)
        cost = -np.log(self._stack.probabilities(counts, quantized) / sharing)
        return float(np.exp(np.average(cost, weights=counts.count)))

    def unknown_share(self, held_out: TrigramCounts) -> float:
        return float(np.average(self._vocabulary.new_ids[held_out.w] == UNKNOWN, weights=held_out.count))

    def _numbered(self) -> tuple[list[WordClass], Ints]:
        """The image's classes, and for each id of the vocabulary its number there, `class << 8 | rank`."""
        vocabulary, classes = self._vocabulary, list[WordClass]()
        numbers: Ints = np.r_[np.zeros_like(vocabulary.roles), UNKNOWN_WORD : UNKNOWN_WORD + UNKNOWN_CONTEXTS]
        for bands in self._stack.bands.by_class():
            members = np.concatenate([words for words, _ in bands]).tolist()
            numbers[members] = len(classes) << 8 | np.arange(len(members))
            role, spellings = int(vocabulary.roles[members[0]]), [vocabulary.spellings[word] for word in members]
            classes.append(WordClass(role, spellings, [(len(words), share) for words, share in bands]))
        return classes, numbers

    def _contents(self) -> Contents:
        classes, numbers = self._numbered()
        return Contents(
            order=self.plan.options.order,
            splitting=self.material.splitting,
            missing_types=self._vocabulary.missing_types,
            classes=classes,
            tables={level: fit.tables(numbers) for level, fit in self._stack.levels.items()},
            purpose=self.plan.options.purpose,
            needs_stop=self.material.needs_stop,
            buckets=self._stack.buckets,
        )


class OverBudgetError(FlashgramError):
    """The words that a model must hold do not fit."""


def fit_within_budget(material: Material, plan: Plan, quick: bool = False) -> SingleFit:
    """If the words alone overflow the budget, fewer are tried, unless the options fix their number."""
    ranking, kept = rank_words(material, plan.words), len(material.kept)
    if not len(ranking.ids):
        raise FlashgramError(
            f"The text has no word that a board can hold: none of at most {MAX_WORD_BYTES} bytes that occurs twice. "
            "Give it more text or, if it holds no secret, add --rare-words."
        )
    while (fit := SingleFit(material, ranking, plan, quick)).size > plan.budget:
        if plan.options.words or plan.words <= max(1, kept):
            raise OverBudgetError(
                f"The words and classes alone take {fit.size:,} bytes, and the budget is {plan.budget:,}. "
                f"Raise --budget, or {'--keep fewer words' if plan.words <= kept else 'lower --vocab or --classes'}."
            )
        plan = replace(plan, words=max(1, min(plan.words, len(ranking.ids)) * 2 // 3))
    return fit
