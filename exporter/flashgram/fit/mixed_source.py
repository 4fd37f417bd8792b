"""Word lists and a ready-made model as sources of counts, alone or mixed with a text. Neither has a text to count.

A list says how often its words occur, but not where, so each word gets made-up occurrences. From a ready-made model,
lines are drawn, and those are counted.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from flashgram.fit.arrays import Floats, Ints, distinct, look_up
from flashgram.fit.counts import TrigramCounts, added, count_corpus, without_documents
from flashgram.fit.material import Material, WordIds, material_of
from flashgram.fit.options import LITTLE_TEXT, FitOptions, Plan, first_plan, typical_size
from flashgram.fit.sources import Basis, Source, training_and_test
from flashgram.runtime.model import ImageModel
from flashgram.runtime.stacked_tables import StackedModel
from flashgram.text.corpus.corpus import END, FIRST_WORD, UNKNOWN, Corpus
from flashgram.text.corpus.tokenizer import Splitting
from flashgram.text.sources.wordlist import WordList

# Without --weights, these count like so many tokens of the text, within the least and the most share.
_LISTS, _READY_MODEL = (20_000, 0.1, 0.5), (50_000, 0.2, 0.95)
_LEAST_TOKENS = 300_000
"""Counts are scaled up to this, since the fit takes a count below 1 for next to nothing."""
_MADE_UP_ROWS = 100_000
_CANDIDATES = 6  # times the words that a budget typically holds
_OFTEN_SEEN = 5
_LINE_WORDS = 12
_FEWEST_DRAWN, _DRAWN_A_BYTE = 800_000, 12
_CHANCE_GAIN = 1.0
"""An n-gram that was drawn a few times too often gains up to so many nats a byte, and is not worth an entry."""


@dataclass
class MixedSource(Source):
    lists: Sequence[WordList]
    splitting: Splitting
    text: Corpus | None = None
    ready: ImageModel | None = None
    ready_place: int = 0
    """Among the sources, and so among `FitOptions.weights`. The lists' places are counted without it."""
    banned: Collection[str] = ()
    """Those of the ready-made model's spellings that are left out."""

    def __post_init__(self) -> None:
        self.basis = Basis.READY_MODEL if self.ready else Basis.WORD_LIST

    def material(self, options: FitOptions) -> Material:
        return self._mixed(self.text, options, seed=3)

    def held_out(self, options: FitOptions) -> tuple[Material, TrigramCounts] | None:
        training, test = training_and_test(self.text) if self.text else (None, None)
        if self.ready or (test and not len(test.tokens)):
            return None
        return self._mixed(training, options, seed=1), self._mixed(test, replace(options, keep=()), seed=2).counts

    def first_plan(self, material: Material, options: FitOptions) -> Plan:
        """A ready-made model's words keep their share of the bytes, and a larger budget holds up to a quarter more."""
        plan = first_plan(material.counts, options)
        if not self.ready:
            return plan
        growth = options.budget / (len(self.ready.image) - len(self.ready.reader.contents.letter_tables))
        words = options.words or int(max(1.25 * plan.words, min(1.25, growth) * len(self.ready.words)))
        return replace(plan, words=words, least_multiplier=_CHANCE_GAIN)

    def _mixed(self, part: Corpus | None, options: FitOptions, seed: int) -> Material:
        """Mix a `part` of the text with the other sources, in the shares that the whole text gives them."""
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


def _drawn(model: ImageModel, ids: WordIds, banned: Collection[str]) -> TrigramCounts:
    """Each word also occurs twice with next to no weight, or the rarest would be left out as secrets."""
    words = (UNKNOWN if word in banned else ids.of(word, respell=True) for row in model.classes for word in row)
    own = np.array([END, UNKNOWN, *words])
    a, b, w = own[StackedModel(model.reader).draw_trigrams(max(_FEWEST_DRAWN, _DRAWN_A_BYTE * len(model.image)))]
    nowhere = np.full(len(own), UNKNOWN)
    return added(without_documents(a, b, w, 1), without_documents(nowhere, nowhere, own, 2, weight=0.05))


def _joined(text: TrigramCounts, drawn: TrigramCounts, types: int, rare_words: bool) -> TrigramCounts:
    if text.occurrences.sum() < LITTLE_TEXT:  # the discount would take nearly all that a few lines say
        storable = rare_words | (text.support(3) >= 1)
        for evidence in (*map(text.document_frequency, (1, 2, 3)), text.occurrences):
            evidence[storable] = 3 * text.occurrences[storable]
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
