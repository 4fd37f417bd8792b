"""Word lists as a source of counts, alone or mixed with a text.

A list says how often its words occur, but not where. So each gets made-up occurrences: where the text has the word
itself, or else where the text has rare words; and without a text, after any word.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.fit.arrays import Floats, Ints
from flashgram.fit.counts import TrigramCounts, added, count_corpus, without_documents
from flashgram.fit.lexicon import lexicon_of
from flashgram.fit.material import shared_out
from flashgram.fit.options import FitOptions
from flashgram.fit.sources import Basis, Counted, Source
from flashgram.fit.tuning import HELD_OUT, training_and_held_out
from flashgram.fit.vocabulary import typical_size
from flashgram.text.corpus.corpus import END, FIRST_WORD, Corpus
from flashgram.text.corpus.tokenizer import Splitting, fold
from flashgram.text.sources.wordlist import WordList

_LIST_TOKENS, _LEAST_SHARE, _MOST_SHARE = 20_000, 0.1, 0.5
"""Without weights, lists count like so many tokens of the text, within these shares."""
_LEAST_TOKENS = 300_000
"""Counts are scaled up to this, since the fit takes a count below 1 for next to nothing."""
_MADE_UP_ROWS = 100_000
_CANDIDATES = 6  # times the words that a budget typically holds
_OFTEN_SEEN = 5
_LINE_WORDS = 12


class WordListSource(Source):
    """`FitOptions.weights` has a share for each list and each source of the text, in the order of `WordList.place`."""

    basis = Basis.WORD_LIST

    def __init__(self, text: Corpus | None, lists: Sequence[WordList], splitting: Splitting) -> None:
        self.text, self._lists, self._splitting = text, lists, splitting

    def counted(self, options: FitOptions) -> Counted:
        corpus = self.text or Corpus(["", ""], ["", ""], np.zeros(0, np.int32), np.zeros(0, np.int64), self._splitting)
        list_shares, text_weights = _shares(len(corpus.tokens), self._lists, options.weights)
        most_words = max(options.words or 0, _CANDIDATES * typical_size(options.budget))
        corpus, listed = _with_listed_words(corpus, self._lists, list_shares, most_words)
        tokens = max(_LEAST_TOKENS, len(corpus.tokens))

        def count(text: Corpus, part: float, seed: int) -> TrigramCounts:
            random = np.random.RandomState(seed)
            if not len(text.tokens):
                return _after_any_word(listed * tokens * part, random)
            counts = count_corpus(text, shared_out(text, text_weights))
            counts.columns[0] *= (1 - sum(list_shares)) * tokens * part / len(text.tokens)
            return _mixed_into(counts, listed * tokens * part, random)

        training, held_out = training_and_held_out(corpus) if len(corpus.tokens) else (corpus, corpus)
        return Counted(
            count(corpus, 1, seed=3).with_fewer_singletons(),
            (count(training, 1 - HELD_OUT, seed=1), count(held_out, HELD_OUT, seed=2)),
            lexicon_of(corpus.spellings, corpus.splitting, options.keep),
        )


def _shares(tokens: int, lists: Sequence[WordList], weights: Sequence[float]) -> tuple[list[float], list[float]]:
    """Each list's share of the whole, and the weights of the text's sources among themselves."""
    if not weights:
        share = min(max(_LIST_TOKENS / (_LIST_TOKENS + tokens), _LEAST_SHARE), _MOST_SHARE) if tokens else 1
        return [share / len(lists)] * len(lists), []
    places = [word_list.place for word_list in lists]
    if max(places) >= len(weights) or (tokens and len(weights) == len(lists)):
        raise FlashgramError(f"--weights has {len(weights)} shares. Give one for each source.")
    others = [weight for place, weight in enumerate(weights) if place not in places]
    return [weights[place] / sum(weights) for place in places], others


def _with_listed_words(
    corpus: Corpus, lists: Sequence[WordList], shares: Sequence[float], most_words: int
) -> tuple[Corpus, Floats]:
    """The corpus with ids for the listed words, and by id their shares. The text's spellings win."""
    name = str if corpus.splitting is Splitting.TOKENIZED else fold
    words, spellings, listed = list(corpus.words), list(corpus.spellings), [0.0] * len(corpus.words)
    ids = {word: number for number, word in enumerate(words) if number >= FIRST_WORD}
    for word_list, share in zip(lists, shares, strict=True):
        commonest = list(word_list.counts.items())[:most_words]
        total = sum(count for _, count in commonest)
        for spelling, count in commonest:
            if ids.setdefault(name(spelling), len(words)) == len(words):
                words.append(name(spelling))
                spellings.append(spelling)
                listed.append(0)
            listed[ids[name(spelling)]] += share * count / total
    return replace(corpus, words=words, spellings=spellings), np.array(listed)


def _after_any_word(frequency: Floats, random: np.random.RandomState) -> TrigramCounts:
    frequency[END] = frequency.sum() / _LINE_WORDS
    words, count = _occurrences(frequency)
    a, b = random.choice(len(frequency), (2, len(words)), p=frequency / frequency.sum())
    return _made_up(np.where(b == END, END, a), b, words, count)


def _mixed_into(text: TrigramCounts, frequency: Floats, random: np.random.RandomState) -> TrigramCounts:
    own, seen = text.of_words(len(frequency)), np.bincount(text.w, text.occurrences, len(frequency))
    words, count = _occurrences(np.where(seen < _OFTEN_SEEN, frequency, 0))
    chances = (text.occurrences / seen[text.w]).astype(np.float64)
    places = text.rows(random.choice(len(chances), len(words), p=chances / chances.sum()))
    text.columns[0] *= np.where(seen[text.w] < _OFTEN_SEEN, 1, 1 + frequency[text.w] / own[text.w])
    return added(text, _made_up(places.a, places.b, words, count))


def _occurrences(frequency: Floats) -> tuple[Ints, Floats]:
    """Rows for each word, and what each counts. It gets at least two, since a word seen once is not stored."""
    wanted = np.maximum(2, frequency * _MADE_UP_ROWS / max(frequency.sum(), 1)).astype(np.int64)
    words = np.repeat(np.arange(len(frequency)), np.where(frequency > 0, wanted, 0))
    return words, (frequency / wanted)[words]


def _made_up(a: Ints, b: Ints, words: Ints, count: Floats) -> TrigramCounts:
    rows = without_documents(a, b, words, np.ones(len(words)))
    rows.columns[0] = count
    return added(rows)
