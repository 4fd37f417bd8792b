"""The kinds of source, and how each comes down to trigram counts.

A text is counted, and a trained model has its counts already. A word list says how often its words occur, but not
where, so each word gets made-up occurrences. From a ready-made model, lines are drawn, and those are counted.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import islice

import numpy as np

from flashgram.fit.arrays import Floats, Ints, distinct, look_up
from flashgram.fit.counts import TrigramCounts, added, count_corpus, count_ngrams, without_documents
from flashgram.fit.material import Material, WordIds, material_of
from flashgram.fit.options import LITTLE_TEXT, FitOptions, typical_size
from flashgram.runtime.model import ImageModel
from flashgram.runtime.stacked_tables import StackedModel
from flashgram.text.corpus import END, FIRST_WORD, UNKNOWN, Corpus, sample_corpus, split_corpus
from flashgram.text.sources.wordlist import WordList
from flashgram.text.tokenizer import Splitting

_TUNING_TOKENS, _HELD_OUT = 3_000_000, 0.1
# Without --weights, these count like so many tokens of the text, within the least and the most share.
_LISTS, _READY_MODEL = (20_000, 0.1, 0.5), (50_000, 0.2, 0.95)
_LEAST_TOKENS = 300_000
"""Counts are scaled up to this, since the fit takes a count below 1 for next to nothing."""
_MADE_UP_ROWS = 100_000
_CANDIDATES = 6  # times the words that a budget typically holds
_OFTEN_SEEN = 5
_LINE_WORDS = 12
_FEWEST_DRAWN, _DRAWN_A_BYTE = 800_000, 12


class Basis(Enum):
    TEXT = "text"
    TRAINED_MODEL = "a trained model"
    WORD_LIST = "a word list"
    """Alone, or with text."""
    READY_MODEL = "a ready-made model"
    """Alone, or with text and word lists."""


@dataclass
class Source:
    """A text, word lists and a ready-made model, each alone or mixed with the others."""

    text: Corpus | None = None
    lists: Sequence[WordList] = ()
    splitting: Splitting = Splitting.PROSE
    """For a source without a text."""
    ready: ImageModel | None = None
    ready_place: int = 0
    """Among the sources, and so among `FitOptions.weights`. The lists' places are counted without it."""
    banned: Collection[str] = ()
    """Those of the ready-made model's spellings that are left out."""

    @property
    def basis(self) -> Basis:
        return Basis.READY_MODEL if self.ready else Basis.WORD_LIST if self.lists else Basis.TEXT

    def material(self, options: FitOptions) -> Material:
        return self._material(self.text, options, seed=3)

    def held_out(self, options: FitOptions) -> tuple[Material, TrigramCounts] | None:
        """A part to learn from, and a tenth to score on. None if nothing can be held out."""
        text = self.text and sample_corpus(self.text, _TUNING_TOKENS)
        training, test = split_corpus(text, _HELD_OUT) if text else (None, None)
        if self.ready or (test and not len(test.tokens)):
            return None
        return self._material(training, options, 1), self._material(test, replace(options, keep=()), 2).counts

    def _material(self, part: Corpus | None, options: FitOptions, seed: int) -> Material:
        """Mix a `part` of the text with the other sources, in the shares that the whole text gives them.

        Each `seed` makes up other lines from the lists, so that there is something to hold out.
        """
        if part and self.basis is Basis.TEXT:
            return material_of(count_corpus(part, options.weights), part.spellings, part.splitting, options)
        text_tokens = len(self.text.tokens) if self.text else 0
        ready_share, list_shares, text_weights = self._shares(text_tokens, list(options.weights))
        ids = WordIds(part.spellings if part else [""] * FIRST_WORD, self.splitting)
        counts = _drawn(self.ready, ids, self.banned) if self.ready else None
        tokens = float(counts.count.sum()) / ready_share if counts else max(_LEAST_TOKENS, text_tokens)
        if part:
            own = count_corpus(part, text_weights)
            own.count[:] *= (1 - ready_share - sum(list_shares)) * tokens / len(part.tokens)
            counts = _joined(own, counts, len(ids.spellings), options.rare_words) if counts else own

        listed, frequencies = list[int](), list[float]()
        for word_list, share in zip(self.lists, list_shares, strict=True):
            most = max(options.words or 0, _CANDIDATES * typical_size(options.budget))
            words, times = zip(*islice(word_list.counts.items(), most), strict=True)
            listed += map(ids.of, words)
            frequencies += list(share * tokens * np.array(times) / sum(times))
        if listed or not counts:
            frequency = np.bincount(listed, frequencies, len(ids.spellings))
            counts = _mixed_into(counts, frequency) if counts else _after_any_word(frequency, seed)
        material = material_of(counts, ids.spellings, self.splitting, options)
        return replace(material, unlisted_types=self.ready.missing_types if self.ready else 0)

    def _shares(self, tokens: int, weights: list[float]) -> tuple[float, list[float], list[float]]:
        """The ready-made model's share of the whole, each list's, and the weights of the texts among themselves."""
        if total := sum(weights):
            ready = weights.pop(self.ready_place) / total if self.ready else 0
            places = [word_list.place for word_list in self.lists]
            of_texts = [weight for place, weight in enumerate(weights) if place not in places]
            return ready, [weights[place] / total for place in places], of_texts

        def share(beside: int, size: int, least: float, most: float) -> float:
            return min(max(size / (size + beside), least), most) if beside else 1

        of_lists = share(tokens + _READY_MODEL[0] * bool(self.ready), *_LISTS) if self.lists else 0
        ready = (1 - of_lists) * share(tokens, *_READY_MODEL) if self.ready else 0
        return ready, [of_lists / len(self.lists) for _ in self.lists], []


class TrainedSource(Source):
    basis = Basis.TRAINED_MODEL

    def __init__(
        self, spellings: Sequence[str], splitting: Splitting, ngrams: Ints, counts: Ints, repeats: Ints | None = None
    ) -> None:
        """`repeats` are the model's `repeats_within_a_note`, which the files of older releases lack."""
        super().__init__(splitting=splitting)
        self.spellings, self.ngrams, self.occurrences, self.repeats = spellings, ngrams, counts, repeats

    def material(self, options: FitOptions) -> Material:
        counts = count_ngrams(self.ngrams, self.occurrences, self.repeats)
        return material_of(counts, self.spellings, self.splitting, options)

    def held_out(self, options: FitOptions) -> tuple[Material, TrigramCounts] | None:
        """It has no documents, so single occurrences are held out, which flatters the held-out perplexity."""
        random = np.random.RandomState(1)
        sample = random.binomial(self.occurrences.astype(np.int32), min(1, _TUNING_TOKENS / self.occurrences.sum()))
        chosen = random.binomial(sample, _HELD_OUT)
        if not 0 < chosen.sum() < sample.sum():
            return None
        training, test = (count_ngrams(self.ngrams[part > 0], part[part > 0]) for part in (sample - chosen, chosen))
        return material_of(training, self.spellings, self.splitting, options), test


def _drawn(model: ImageModel, ids: WordIds, banned: Collection[str]) -> TrigramCounts:
    """Each word also occurs twice with next to no weight, or the rarest would be left out as secrets."""
    words = (UNKNOWN if word in banned else ids.of(word, respell=True) for row in model.classes for word in row)
    own = np.array([END, UNKNOWN, *words])
    a, b, w = own[StackedModel(model.reader).draw_trigrams(max(_FEWEST_DRAWN, _DRAWN_A_BYTE * len(model.image)))]
    nowhere = np.full(len(own), UNKNOWN)
    return added(without_documents(a, b, w, 1), without_documents(nowhere, nowhere, own, 2, weight=0.05))


def _joined(text: TrigramCounts, drawn: TrigramCounts, types: int, rare_words: bool) -> TrigramCounts:
    """Add a text's counts to those that were drawn from a ready-made model."""
    if text.occurrences.sum() < LITTLE_TEXT:  # the discount would take nearly all that a few lines say
        storable = rare_words | (text.support(3) >= 1)
        text.documents[storable] = text.occurrences[storable] = 3 * text.occurrences[storable]
    # An n-gram that was drawn may be stored. If just one note has it too, that note must not make it stand out.
    for order in () if rare_words else (2, 3):
        public, own = (((order - 2) * rows.a * np.int64(types) + rows.b) * types + rows.w for rows in (drawn, text))
        keys, places = distinct(public)
        most = look_up(keys, np.bincount(places, drawn.count) / 2, own, np.inf)
        text.count[:] = np.where(text.support(order) < 1, np.minimum(text.count, most), text.count)
    return added(text, drawn)


def _after_any_word(frequency: Floats, seed: int) -> TrigramCounts:
    frequency[END] = frequency.sum() / _LINE_WORDS
    words, weight = _occurrences(frequency)
    a, b = np.random.RandomState(seed).choice(len(frequency), (2, len(words)), p=frequency / frequency.sum())
    return added(without_documents(np.where(b == END, END, a), b, words, 1, weight))


def _mixed_into(text: TrigramCounts, frequency: Floats) -> TrigramCounts:
    """A listed word stands where the text has it or, if that is seldom, where the text has rare words."""
    own, seen = (np.bincount(text.w, column, len(frequency)) for column in (text.count, text.occurrences))
    made_up = text.in_place_of_rare("w", *_occurrences(np.where(seen < _OFTEN_SEEN, frequency, 0)))
    text.count[:] *= np.where(seen[text.w] < _OFTEN_SEEN, 1, 1 + frequency[text.w] / own[text.w])
    return added(text, made_up)


def _occurrences(frequency: Floats) -> tuple[Ints, Floats]:
    """Rows for each word, and what each weighs. It gets at least two, since a word seen once is not stored."""
    wanted = np.maximum(2, frequency * _MADE_UP_ROWS / max(frequency.sum(), 1)).astype(np.int64)
    words = np.repeat(np.arange(len(frequency)), np.where(frequency > 0, wanted, 0))
    return words, (frequency / wanted)[words]
