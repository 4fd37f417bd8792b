"""How many keys word prediction saves.

A word costs its letters and a space, or the letters typed until it is among the suggestions and one key to take it.
Numbers and punctuation do not count, and unknown words save nothing. Nor does a word that the text hides, behind
WikiText's <unk> or a gap: it is taken to be as long as the text's words that occur once, on average.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from flashgram.model import LanguageModel
from flashgram.reporting import Progress, silent
from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.console import SUGGESTIONS
from flashgram.text.corpus.corpus import END, GAP, UNKNOWN, Corpus
from flashgram.text.corpus.prose import Role, role_of
from flashgram.text.sources.wikitext import PLACEHOLDER

_LINES_AT_ONCE = 1024


@dataclass(frozen=True)
class Savings:
    """Shares of the keys, from 0 to 1."""

    with_context: float
    by_frequency: float
    """The baseline: the same words, ranked by their mean probability under the model, whatever came before."""


def keystroke_savings(model: LanguageModel, corpus: Corpus, progress: Progress = silent) -> Savings:
    """A model with a memory is left with the text's last words in it."""
    typist, typed = Typist(model), _typed_words(model, corpus)
    if isinstance(model, ImageModel):
        frequency = model.summed_distribution(list(typed), [words.total() for words in typed.values()])
        saved = _saved_by_kernel(model, corpus, progress)
    else:
        frequency, saved = np.zeros(len(model.words)), 0
        for done, (history, words) in enumerate(typed.items(), 1):
            distribution = model.distribution(history)
            frequency += words.total() * distribution
            saved += typist.all_keys_saved(words, distribution)
            progress("Typing", done, len(typed))
    everywhere = Counter(word for words in typed.values() for word in words.elements())
    keys = sum(times * (len(word) + 1) for word, times in everywhere.items()) + _hidden_keys(corpus, everywhere)
    return Savings(saved / max(1, keys), typist.all_keys_saved(everywhere, frequency) / max(1, keys))


def _saved_by_kernel(model: ImageModel, corpus: Corpus, progress: Progress) -> int:
    tokens = {word: (word or GAP, _is_word(word)) for word in corpus.words}
    saved, lines = 0, [[tokens[word] for word in line] for line in _lines(corpus)]
    for start in range(0, len(lines), _LINES_AT_ONCE):
        progress("Typing", start, len(lines))
        saved += model.keys_saved(lines[start : start + _LINES_AT_ONCE], SUGGESTIONS)
    return saved


def _lines(corpus: Corpus) -> Iterator[list[str]]:
    for is_end, tokens in groupby(corpus.tokens.tolist(), END.__eq__):
        if not is_end:
            yield [corpus.words[token] for token in tokens]


def _is_word(token: str) -> bool:
    return token[:1].isalpha() and token.replace("'", "").replace("-", "").isalpha()


def _hidden_keys(corpus: Corpus, typed: Counter[str]) -> float:
    is_hidden = np.array([word == PLACEHOLDER for word in corpus.words])
    is_hidden[UNKNOWN] = True
    rare = [word for word, times in typed.items() if times == 1] or list(typed)
    return int(is_hidden[corpus.tokens].sum()) * sum(len(word) + 1 for word in rare) / max(1, len(rare))


class Typist:
    """Suggestions by a distribution over the words, for every beginning of a word at once."""

    def __init__(self, model: LanguageModel) -> None:
        offered = [
            (word, i) for i, word in enumerate(model.words) if not role_of(word, model.splitting) & Role.PUNCTUATION
        ]
        offered.sort()
        self._known = set(model.words)
        self._sorted = [word for word, _ in offered]
        self._places = np.array([place for _, place in offered], np.int64)

    def all_keys_saved(self, words: Counter[str], distribution: NDArray[np.float64]) -> int:
        return sum(times * self.keys_saved(word, distribution) for word, times in words.items() if word in self._known)

    def keys_saved(self, word: str, distribution: NDArray[np.float64]) -> int:
        own = self._places[bisect_left(self._sorted, word)]
        ahead = distribution > distribution[own]
        ahead[:own] |= distribution[:own] == distribution[own]
        if np.count_nonzero(ahead[self._places]) < SUGGESTIONS:
            return len(word)
        for typed in range(1, len(word)):
            begun = word[:typed]
            rivals = self._places[bisect_left(self._sorted, begun) : bisect_left(self._sorted, begun + "\U0010ffff")]
            if np.count_nonzero(ahead[rivals]) < SUGGESTIONS:
                return len(word) - typed
        return 0


def _typed_words(model: LanguageModel, corpus: Corpus) -> dict[Sequence[str], Counter[str]]:
    """The words of the text, by as much of their history as the model looks at."""
    typed: dict[Sequence[str], Counter[str]] = defaultdict(Counter)
    words = set(filter(_is_word, corpus.words))
    for line in _lines(corpus):
        for at, word in enumerate(line):
            if word in words:
                typed[tuple(line[max(0, at - model.order + 1) : at])][word] += 1
    return typed
