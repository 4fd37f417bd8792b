"""One fit, with every size given."""

from dataclasses import dataclass, replace

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.fit.classes import Bigrams, exchange, learn_classes
from flashgram.fit.counts import Floats, Ints, TrigramCounts, added
from flashgram.fit.material import Material
from flashgram.fit.options import FitOptions
from flashgram.fit.plan import Plan
from flashgram.fit.stack import LevelStack
from flashgram.fit.vocabulary import Ranking
from flashgram.image.contents import END_ROLE, UNKNOWN_ROLE, Contents, Table, WordClass
from flashgram.image.layout import MAX_WORD_BYTES, UNKNOWN_CONTEXTS, UNKNOWN_WORD, Header
from flashgram.image.levels import Detail, Level
from flashgram.image.spelling import Codebook, learn_codebook
from flashgram.image.writer import marked_words, pack, pointer_width
from flashgram.text.corpus.corpus import FIRST_WORD, UNKNOWN


@dataclass(frozen=True)
class Effort:
    passes: int
    """Of the exchange algorithm."""
    overshoot: float
    """How many times the wanted classes are learned, before they are merged down."""
    rounds: int
    """Of refitting the levels."""
    reclustering: bool
    """Whether to learn the classes again from what the word tables leave to them."""
    own_codebook: bool


QUICK = Effort(passes=3, overshoot=1, rounds=3, reclustering=False, own_codebook=False)
THOROUGH = Effort(passes=4, overshoot=2.5, rounds=5, reclustering=True, own_codebook=True)


class SingleFit:
    """A model fitted to a plan. Its image exceeds the budget only if the words and classes alone do."""

    def __init__(self, material: Material, ranking: Ranking, plan: Plan, effort: Effort) -> None:
        counts, lexicon = material.counts, material.lexicon
        self.plan, self._lexicon, self._needs_stop = plan, lexicon, material.needs_stop
        frequency = counts.of_words(len(lexicon.spellings))
        chosen = ranking.ids[: max(plan.words, len(lexicon.kept))]
        chosen = chosen[np.argsort(-frequency[chosen], kind="stable")]
        self._words = np.r_[:FIRST_WORD, chosen]
        self._roles = np.r_[END_ROLE, UNKNOWN_ROLE, material.roles(chosen)]
        self._as_word = np.full(len(frequency), UNKNOWN, np.int32)
        self._as_context = len(self._words) + lexicon.unknown_ranks
        self._as_word[self._words] = self._as_context[self._words] = np.arange(len(self._words))
        self._as_context[UNKNOWN] = len(self._words)
        self._missing_types = int(np.count_nonzero(frequency[FIRST_WORD:])) - len(chosen)

        expected = counts.expecting_new_words(known=self._as_word >= FIRST_WORD)
        counts = added(*(part.renamed(self._as_context, self._as_word) for part in (counts, expected)))
        classes = learn_classes(
            self._bigrams(counts, counts.count), self._roles, plan.classes, effort.passes, effort.overshoot
        )
        if effort.reclustering:
            self._fit_levels(counts, classes, QUICK, ranking.codebook)
            classes = exchange(
                self._bigrams(counts, self._stack.left_to_classes()), self._roles, classes, effort.passes
            )
            del self._stack  # it is large
        self.codebook, room = self._fit_levels(counts, classes, effort, ranking.codebook)
        self._stack.settle(room)
        self.contents = self._contents()
        self.image = pack(self.contents, self.codebook)

    def adjusted_perplexity(self, held_out: TrigramCounts, quantized: bool = True) -> float:
        counts = held_out.renamed(self._as_context, self._as_word)
        cost = -np.log(self._stack.probabilities(counts, quantized)) + (counts.w == UNKNOWN) * np.log(
            self._missing_types + 1
        )
        return float(np.exp(np.average(cost, weights=counts.count)))

    def unknown_share(self, held_out: TrigramCounts) -> float:
        return float(np.average(self._as_word[held_out.w] == UNKNOWN, weights=held_out.count))

    def _bigrams(self, counts: TrigramCounts, weight: Floats) -> Bigrams:
        """What recurs within one document counts for less."""
        before = np.where(counts.b < len(self._words), counts.b, UNKNOWN)
        return Bigrams.counted(before, counts.w, weight * np.sqrt(counts.document_frequency(3) / counts.occurrences))

    def _fit_levels(
        self, counts: TrigramCounts, classes: Ints, effort: Effort, codebook: Codebook
    ) -> tuple[Codebook, int]:
        """Returns the codebook to spell with, and the room that spelling leaves."""
        plan = self.plan
        self._stack = LevelStack(counts, classes, plan)
        codebook = self._own_codebook() if effort.own_codebook else codebook
        room = plan.budget - self._fixed_bytes(codebook)
        for _ in range(effort.rounds):
            self._stack.refit(room)
        return codebook, room

    def _fixed_bytes(self, codebook: Codebook) -> int:
        """All but bands and tables, which the stack counts. It is measured before there are any tables."""
        bare = pack(self._contents(), codebook)
        widening = max(0, pointer_width(self.plan.budget) - bare[Header.POINTER_BYTES]) * (bare[Header.CLASSES] + 1)
        return len(bare) + widening - self._stack.size(np.inf)

    def _own_codebook(self) -> Codebook:
        classes = map(self._spellings, self._stack.bands.members)
        return learn_codebook([word for members in classes for word in marked_words(members, self._lexicon.splitting)])

    def _spellings(self, members: Ints) -> list[str]:
        return [self._lexicon.spellings[word] for word in self._words[members].tolist()]

    def _contents(self) -> Contents:
        bands = self._stack.bands
        places = np.empty(len(self._words), np.int64)
        for number, members in enumerate(bands.members):
            places[members] = number << 8 | np.arange(len(members))
        place = [*places.tolist(), *range(UNKNOWN_WORD, UNKNOWN_WORD + UNKNOWN_CONTEXTS)]

        def placed(level: Level, tables: dict[tuple[int, int], Table]) -> dict[tuple[int, int], Table]:
            """Words get their numbers in the image; classes have theirs already."""
            of_a, of_b, of_entry = (place if d is Detail.WORD else range(256) for d in (level.a, level.b, level.lists))
            return {(of_a[a], of_b[b]): [(of_entry[w], q) for w, q in table] for (a, b), table in tables.items()}

        return Contents(
            order=max(level.order for level in self.plan.levels),
            splitting=self._lexicon.splitting,
            missing_types=self._missing_types,
            classes=[
                WordClass(int(self._roles[members[0]]), self._spellings(members), class_bands)
                for members, class_bands in zip(bands.members, bands.bands, strict=True)
            ],
            tables={level: placed(level, fit.tables()) for level, fit in self._stack.levels.items()},
            purpose=self.plan.purpose,
            needs_stop=self._needs_stop,
            buckets=self._stack.buckets,
        )


def fit_within_budget(
    material: Material, ranking: Ranking, plan: Plan, options: FitOptions, effort: Effort
) -> SingleFit:
    """With fewer words if it must and may."""
    kept = len(material.lexicon.kept)
    if not len(ranking.ids):
        raise FlashgramError(
            f"The text has no word that a board can hold: none of at most {MAX_WORD_BYTES} bytes that occurs twice. "
            "Give it more text or, if it holds no secret, add --rare-words."
        )
    while len((fit := SingleFit(material, ranking, plan, effort)).image) > plan.budget:
        if options.words or plan.words <= max(1, kept):
            raise FlashgramError(
                f"The words and classes alone take {len(fit.image):,} bytes, and the budget is {plan.budget:,}. "
                f"Raise --budget, or {'--keep fewer words' if plan.words <= kept else 'lower --vocab or --classes'}."
            )
        plan = replace(plan, words=max(1, min(plan.words, len(ranking.ids)) * 2 // 3))
    return fit
