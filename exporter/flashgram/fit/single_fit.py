"""One fit, with every size given."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.fit.arrays import Ints
from flashgram.fit.classes import learn_classes
from flashgram.fit.counts import TrigramCounts
from flashgram.fit.material import Material
from flashgram.fit.options import FitOptions, Plan
from flashgram.fit.stack import LevelStack
from flashgram.fit.vocabulary import Ranking, Vocabulary, rank_words
from flashgram.image.contents import Contents, Table, WordClass
from flashgram.image.layout import MAX_WORD_BYTES, UNKNOWN_CONTEXTS, UNKNOWN_WORD
from flashgram.image.levels import Detail, Level
from flashgram.image.spelling import learn_codebook
from flashgram.image.writer import marked_words, pack, room_left
from flashgram.text.corpus.corpus import UNKNOWN


@dataclass(frozen=True)
class Effort:
    passes: int
    """Of the exchange algorithm."""
    rounds: int
    """Of refitting the levels."""
    own_codebook: bool
    """Whether to learn a codebook for just the chosen words. The ranking's serves nearly as well."""


QUICK = Effort(passes=3, rounds=2, own_codebook=False)
THOROUGH = Effort(passes=12, rounds=4, own_codebook=True)


class SingleFit:
    """A model fitted to a plan. It exceeds the budget only if the words and classes alone do."""

    def __init__(self, material: Material, ranking: Ranking, plan: Plan, effort: Effort) -> None:
        self.plan, self._splitting, self._needs_stop = plan, material.lexicon.splitting, material.needs_stop
        self._vocabulary = vocabulary = Vocabulary(material, ranking.ids[: max(plan.words, len(material.lexicon.kept))])
        counts = vocabulary.training_counts(material)
        passes = min(effort.passes, 6 + int(counts.occurrences.sum()) // 300_000)  # only a large text gains by more
        self._stack = LevelStack(counts, learn_classes(counts, vocabulary.groups, plan.classes, passes), plan)

        bare = self._contents()  # it has no tables yet
        words = [word for members in bare.classes for word in marked_words(members.spellings, self._splitting)]
        self.codebook = learn_codebook(words) if effort.own_codebook else ranking.codebook
        self.codebook.encode_all(words)  # it remembers them, and all at once is faster than class by class
        room = room_left(bare, self.codebook, plan.budget) + self._stack.size

        for _ in range(effort.rounds):
            self._stack.refit(room)
        self._stack.settle(room)
        self.size = plan.budget - room + self._stack.size
        """The image's bytes, or a few more."""
        self.multiplier = self._stack.multiplier

    @cached_property
    def contents(self) -> Contents:
        return self._contents()

    @cached_property
    def image(self) -> bytes:
        return pack(self.contents, self.codebook)

    @property
    def word_numbers(self) -> Ints:
        """By a word's id in the lexicon, its number in the image; UNKNOWN_WORD if it was left out."""
        return self._numbers()[self._vocabulary.new_ids]

    def adjusted_perplexity(self, held_out: TrigramCounts, quantized: bool = True) -> float:
        counts = self._vocabulary.in_new_ids(held_out)
        sharing = np.where(counts.w == UNKNOWN, self._vocabulary.missing_types + 1, 1)
        cost = -np.log(self._stack.probabilities(counts, quantized) / sharing)
        return float(np.exp(np.average(cost, weights=counts.count)))

    def unknown_share(self, held_out: TrigramCounts) -> float:
        return float(np.average(self._vocabulary.new_ids[held_out.w] == UNKNOWN, weights=held_out.count))

    def _numbers(self) -> Ints:
        """For each id of the vocabulary, `class << 8 | rank`."""
        numbers = np.r_[np.zeros_like(self._vocabulary.roles), UNKNOWN_WORD : UNKNOWN_WORD + UNKNOWN_CONTEXTS]
        for word_class, bands in enumerate(self._stack.bands.by_class()):
            members = np.concatenate([words for words, _ in bands])
            numbers[members] = word_class << 8 | np.arange(len(members))
        return np.asarray(numbers)

    def _word_class(self, bands: list[tuple[Ints, int]]) -> WordClass:
        members = np.concatenate([words for words, _ in bands])
        spellings = [self._vocabulary.spellings[word] for word in members.tolist()]
        role = int(self._vocabulary.roles[members[0]])
        return WordClass(role, spellings, [(len(words), share) for words, share in bands])

    def _contents(self) -> Contents:
        numbers = self._numbers().tolist()

        def placed(level: Level, tables: dict[tuple[int, int], Table]) -> dict[tuple[int, int], Table]:
            """Words get their numbers in the image; classes have theirs already."""
            details = level.a, level.b, level.lists
            of_a, of_b, of_entry = (numbers if detail is Detail.WORD else range(256) for detail in details)
            return {(of_a[a], of_b[b]): [(of_entry[w], q) for w, q in table] for (a, b), table in tables.items()}

        return Contents(
            order=max(level.order for level in self.plan.levels),
            splitting=self._splitting,
            missing_types=self._vocabulary.missing_types,
            classes=list(map(self._word_class, self._stack.bands.by_class())),
            tables={level: placed(level, fit.tables()) for level, fit in self._stack.levels.items()},
            purpose=self.plan.purpose,
            needs_stop=self._needs_stop,
            buckets=self._stack.buckets,
        )


class OverBudgetError(FlashgramError):
    """The words that a model must hold do not fit."""


def fit_within_budget(material: Material, plan: Plan, options: FitOptions, effort: Effort) -> SingleFit:
    """If the words alone overflow the budget, fewer are tried, unless `options` fix their number."""
    ranking, kept = rank_words(material, plan.words), len(material.lexicon.kept)
    if not len(ranking.ids):
        raise FlashgramError(
            f"The text has no word that a board can hold: none of at most {MAX_WORD_BYTES} bytes that occurs twice. "
            "Give it more text or, if it holds no secret, add --rare-words."
        )
    while (fit := SingleFit(material, ranking, plan, effort)).size > plan.budget:
        if options.words or plan.words <= max(1, kept):
            raise OverBudgetError(
                f"The words and classes alone take {fit.size:,} bytes, and the budget is {plan.budget:,}. "
                f"Raise --budget, or {'--keep fewer words' if plan.words <= kept else 'lower --vocab or --classes'}."
            )
        plan = replace(plan, words=max(1, min(plan.words, len(ranking.ids)) * 2 // 3))
    return fit
