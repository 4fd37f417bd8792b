"""One fit, with every size given."""

from dataclasses import dataclass

import numpy as np

from flashgram.corpus.corpus import FIRST_WORD, UNKNOWN
from flashgram.corpus.prose import Role
from flashgram.fit.chain import Chain
from flashgram.fit.classes import Bigrams, exchange, learn_classes
from flashgram.fit.counts import Counts, Floats, Ints
from flashgram.fit.level import Shape
from flashgram.fit.vocabulary import Lexicon, Ranking
from flashgram.image.contents import END_ROLE, UNKNOWN_ROLE, Contents, WordClass
from flashgram.image.layout import UNKNOWN_CONTEXTS, UNKNOWN_WORD, Header
from flashgram.image.spelling import Codebook, learn_codebook
from flashgram.image.writer import marked_words, pack, pointer_width


@dataclass(frozen=True)
class Plan:
    budget: int
    words: int
    classes: int
    top_k: int
    shapes: tuple[Shape, ...]
    discount: float = 1.2
    least_price: float = 0.1
    """In nats a byte. Below it nothing is kept, however much room is left."""


@dataclass(frozen=True)
class Effort:
    passes: int
    """Of the exchange algorithm."""
    overshoot: float
    rounds: int
    """Of refitting the levels."""
    reclustering: bool
    """Whether to learn the classes again from what the word tables leave to them."""
    own_codebook: bool


QUICK = Effort(passes=3, overshoot=1, rounds=3, reclustering=False, own_codebook=False)
THOROUGH = Effort(passes=4, overshoot=2.5, rounds=5, reclustering=True, own_codebook=True)


class Trial:
    """A model fitted to a plan. Its image exceeds the budget only if the words and classes alone do."""

    def __init__(self, counts: Counts, lexicon: Lexicon, ranking: Ranking, plan: Plan, effort: Effort) -> None:
        self.plan, self._lexicon = plan, lexicon
        frequency = counts.of_words(len(lexicon.spellings))
        by_frequency = np.argsort(-frequency[ranking.ids[: plan.words]], kind="stable")
        self._words = np.r_[:FIRST_WORD, ranking.ids[by_frequency]]
        self._roles = np.r_[END_ROLE, UNKNOWN_ROLE, ranking.roles[by_frequency]]
        self._as_word = np.full(len(frequency), UNKNOWN, np.int32)
        self._as_context = len(self._words) + lexicon.unknown_ranks
        self._as_word[self._words] = self._as_context[self._words] = np.arange(len(self._words))
        self._as_context[UNKNOWN] = len(self._words)
        self._missing_types = int(np.count_nonzero(frequency[FIRST_WORD:])) - len(by_frequency)

        counts = counts.expecting_new_words(self._as_context, self._as_word)
        classes = learn_classes(
            self._bigrams(counts, counts.count), self._roles, plan.classes, effort.passes, effort.overshoot
        )
        if effort.reclustering:
            self._fit_chain(counts, classes, QUICK, ranking.codebook)
            classes = exchange(
                self._bigrams(counts, self._chain.left_to_classes()), self._roles, classes, effort.passes
            )
            del self._chain  # it is large
        codebook, room = self._fit_chain(counts, classes, effort, ranking.codebook)
        self._chain.settle(room)
        self.image = pack(self._contents(), codebook)

    def adjusted_perplexity(self, held_out: Counts, quantized: bool = True) -> float:
        counts = held_out.renamed(self._as_context, self._as_word)
        cost = -np.log(self._chain.probabilities(counts, quantized)) + (counts.w == UNKNOWN) * np.log(
            self._missing_types + 1
        )
        return float(np.exp(np.average(cost, weights=counts.count)))

    def _bigrams(self, counts: Counts, weight: Floats) -> Bigrams:
        """What recurs within one document counts for less."""
        before = np.where(counts.b < len(self._words), counts.b, UNKNOWN)
        return Bigrams.counted(before, counts.w, weight * np.sqrt(counts.fresh[2] / counts.count))

    def _fit_chain(self, counts: Counts, classes: Ints, effort: Effort, codebook: Codebook) -> tuple[Codebook, int]:
        """Returns the codebook to spell with, and the room that spelling leaves."""
        plan = self.plan
        self._chain = Chain(counts, classes, plan.shapes, plan.top_k, plan.discount, plan.least_price, plan.budget)
        codebook = self._own_codebook() if effort.own_codebook else codebook
        room = plan.budget - self._fixed_bytes(codebook)
        for _ in range(effort.rounds):
            self._chain.refit(room)
        return codebook, room

    def _fixed_bytes(self, codebook: Codebook) -> int:
        """All but bands and tables, which the chain counts. It is measured before there are any tables."""
        bare = pack(self._contents(), codebook)
        widening = max(0, pointer_width(self.plan.budget) - bare[Header.POINTER_BYTES]) * (bare[Header.CLASSES] + 1)
        return len(bare) + widening - self._chain.size(np.inf)

    def _own_codebook(self) -> Codebook:
        classes = map(self._spellings, self._chain.bands.members)
        return learn_codebook([word for members in classes for word in marked_words(members, self._lexicon.splitting)])

    def _spellings(self, members: Ints) -> list[str]:
        return [self._lexicon.spellings[word] for word in self._words[members].tolist()]

    def _contents(self) -> Contents:
        bands = self._chain.bands
        places = np.empty(len(self._words), np.int64)
        for number, members in enumerate(bands.members):
            places[members] = number << 8 | np.arange(len(members))
        place = [*places.tolist(), *range(UNKNOWN_WORD, UNKNOWN_WORD + UNKNOWN_CONTEXTS)]
        levels = self._chain.levels
        tables = {shape: levels[shape].tables() if shape in levels else {} for shape in Shape}
        for shape in filter(lambda shape: shape.lists_words, Shape):
            tables[shape] = {ab: [(place[w], q) for w, q in table] for ab, table in tables[shape].items()}
        return Contents(
            order=max(shape.order for shape in self.plan.shapes),
            splitting=self._lexicon.splitting,
            missing_types=self._missing_types,
            classes=[
                WordClass(Role(int(self._roles[members[0]])), self._spellings(members), class_bands)
                for members, class_bands in zip(bands.members, bands.bands, strict=True)
            ],
            words_after_two_words={
                (place[a], place[b]): t for (a, b), t in tables[Shape.WORDS_AFTER_TWO_WORDS].items()
            },
            words_after_word={place[b]: t for (_, b), t in tables[Shape.WORDS_AFTER_WORD].items()},
            classes_after_word={place[b]: t for (_, b), t in tables[Shape.CLASSES_AFTER_WORD].items()},
            classes_after_two_classes=tables[Shape.CLASSES_AFTER_TWO_CLASSES],
            classes_after_class={b: t for (_, b), t in tables[Shape.CLASSES_AFTER_CLASS].items()},
            root=tables[Shape.ROOT].get((0, 0), []),
        )
