"""Word lists and a ready-made model as sources of counts, alone or mixed with a text. Neither has a text to count.

A list says how often its words occur, but not where, so each word gets made-up occurrences. From a ready-made model,
lines are drawn, and those are counted.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from flashgram.fit.arrays import Floats, Ints, distinct, look_up
from flashgram.fit.counts import TrigramCounts, added, count_corpus, without_documents
from flashgram.fit.lexicon import lexicon_of
from flashgram.fit.material import shared_out
from flashgram.fit.options import LITTLE_TEXT, FitOptions, Plan, first_plan
from flashgram.fit.sources import HELD_OUT, Basis, Counted, Source, training_and_held_out
from flashgram.fit.vocabulary import typical_size
from flashgram.runtime.model import ImageModel
from flashgram.runtime.stacked_tables import StackedModel
from flashgram.text.corpus.corpus import END, FIRST_WORD, UNKNOWN, Corpus
from flashgram.text.corpus.tokenizer import Splitting, fold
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

    def counted(self, options: FitOptions) -> Counted:
        corpus = self.text or Corpus(["", ""], ["", ""], np.zeros(0, np.int32), np.zeros(0, np.int64), self.splitting)
        ready_share, list_shares, text_weights = self._shares(len(corpus.tokens), list(options.weights))
        name = str if self.splitting is Splitting.TOKENIZED else fold
        spellings, ids = list(corpus.spellings), {word: number for number, word in enumerate(corpus.words)}

        def id_of(spelling: str) -> int:
            if ids.setdefault(name(spelling), len(spellings)) == len(spellings):
                spellings.append(spelling)
            return ids[name(spelling)]

        drawn, tokens, unlisted_types = None, float(max(_LEAST_TOKENS, len(corpus.tokens))), 0
        if self.ready:
            ready_ids = list(range(FIRST_WORD))
            for word in (word for members in self.ready.classes for word in members):
                spellings[id_of(word)] = word
                ready_ids.append(UNKNOWN if word in self.banned else id_of(word))
            drawn, unlisted_types = _drawn(self.ready, np.array(ready_ids)), self.ready.missing_types
            tokens = float(drawn.count.sum()) / ready_share

        listed_ids, listed_shares = [END], [0.0]
        for word_list, share in zip(self.lists, list_shares, strict=True):
            most = max(options.words or 0, _CANDIDATES * typical_size(options.budget))
            words, frequencies = zip(*list(word_list.counts.items())[:most], strict=True)
            listed_ids += map(id_of, words)
            listed_shares += list(share * np.array(frequencies) / sum(frequencies))
        listed = np.bincount(listed_ids, listed_shares, len(spellings))

        def count(text: Corpus, part: float, seed: int) -> TrigramCounts:
            counts, random = drawn, np.random.RandomState(seed)
            if len(text.tokens):
                counts = count_corpus(text, shared_out(text, text_weights))
                counts.count[:] *= (1 - ready_share - sum(list_shares)) * tokens * part / len(text.tokens)
                counts = _joined(counts, drawn, len(spellings), options.rare_words) if drawn else counts
            if not counts:
                return _after_any_word(listed * tokens * part, random)
            return _mixed_into(counts, listed * tokens * part, random) if self.lists else counts

        tuning = None
        if not self.ready:
            training, held_out = training_and_held_out(corpus) if len(corpus.tokens) else (corpus, corpus)
            tuning = count(training, 1 - HELD_OUT, seed=1), count(held_out, HELD_OUT, seed=2)
        lexicon = replace(lexicon_of(spellings, self.splitting, options.keep), unlisted_types=unlisted_types)
        return Counted(count(corpus, 1, seed=3).with_fewer_singletons(), tuning, lexicon)

    def first_plan(self, counts: TrigramCounts, options: FitOptions) -> Plan:
        """A ready-made model's words keep their share of the bytes, and a larger budget holds up to a quarter more."""
        plan = first_plan(counts, options)
        if not self.ready:
            return plan
        growth = options.budget / (len(self.ready.image) - len(self.ready.reader.contents.letter_tables))
        words = options.words or int(max(1.25 * plan.words, min(1.25, growth) * len(self.ready.words)))
        return replace(plan, words=words, least_multiplier=_CHANCE_GAIN)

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


def _drawn(model: ImageModel, ids: Ints) -> TrigramCounts:
    """Each word also occurs twice with next to no weight, or the rarest would be left out as secrets."""
    a, b, w = ids[StackedModel(model.reader).draw_trigrams(max(_FEWEST_DRAWN, _DRAWN_A_BYTE * len(model.image)))]
    twice, nowhere = np.repeat(ids, 2), np.full(2 * len(ids), UNKNOWN)
    return added(without_documents(a, b, w, np.ones(len(w))), _made_up(nowhere, nowhere, twice, 0.05))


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


def _after_any_word(frequency: Floats, random: np.random.RandomState) -> TrigramCounts:
    frequency[END] = frequency.sum() / _LINE_WORDS
    words, count = _occurrences(frequency)
    a, b = random.choice(len(frequency), (2, len(words)), p=frequency / frequency.sum())
    return _made_up(np.where(b == END, END, a), b, words, count)


def _mixed_into(text: TrigramCounts, frequency: Floats, random: np.random.RandomState) -> TrigramCounts:
    """A listed word stands where the text has it or, if that is seldom, where the text has rare words."""
    own, seen = text.of_words(len(frequency)), text.occurrences_of(len(frequency))
    words, count = _occurrences(np.where(seen < _OFTEN_SEEN, frequency, 0))
    chances = (text.occurrences / seen[text.w]).astype(np.float64)
    places = text.rows(random.choice(len(chances), len(words), p=chances / chances.sum()))
    text.count[:] *= np.where(seen[text.w] < _OFTEN_SEEN, 1, 1 + frequency[text.w] / own[text.w])
    made_up = _made_up(places.a, places.b, words, count)
    made_up.support(3)[:] = 0  # their contexts are pairs that the text may hold only once
    return added(text, made_up)


def _occurrences(frequency: Floats) -> tuple[Ints, Floats]:
    """Rows for each word, and what each counts. It gets at least two, since a word seen once is not stored."""
    wanted = np.maximum(2, frequency * _MADE_UP_ROWS / max(frequency.sum(), 1)).astype(np.int64)
    words = np.repeat(np.arange(len(frequency)), np.where(frequency > 0, wanted, 0))
    return words, (frequency / wanted)[words]


def _made_up(a: Ints, b: Ints, words: Ints, count: Floats | float) -> TrigramCounts:
    rows = without_documents(a, b, words, np.ones(len(words)))
    rows.count[:] = count
    return added(rows)
