"""How many keys word prediction saves.

A word costs its letters and a space, or the letters typed until it is among the suggestions and one key to take it.
Numbers and punctuation do not count, and unknown words save nothing. Nor does a word that the text hides, behind
WikiText's <unk> or a gap: it is taken to be as long as the text's words that occur once, on average.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashgram.model import LanguageModel
from flashgram.reference.console import SUGGESTIONS
from flashgram.reporting import Progress, silent
from flashgram.runtime.model import ImageModel
from flashgram.text.corpus import END, GAP, Corpus
from flashgram.text.prose import Role, role_of
from flashgram.text.sources.wikitext import PLACEHOLDER

_LINES_AT_ONCE = 1024


class Savings(NamedTuple):
    """Shares of the keys, from 0 to 1."""

    with_context: float
    by_frequency: float
    """The baseline: the same words, ranked by their mean probability under the model, whatever came before."""


def keystroke_savings(model: LanguageModel, corpus: Corpus, progress: Progress = silent) -> Savings:
    """A model with a memory is left with the text's last words in it."""
    runs = groupby(corpus.tokens.tolist(), END.__eq__)
    lines = [[corpus.words[id_] or GAP for id_ in ids] for is_end, ids in runs if not is_end]
    tokens = Counter(chain.from_iterable(lines))
    words = Counter({token: times for token, times in tokens.items() if _is_word(token)})
    typed: dict[Sequence[str], Counter[str]] = defaultdict(Counter)  # by as much history as the model looks at
    for line in lines:
        for at, token in enumerate(line):
            if token in words:
                typed[tuple(line[max(0, at - model.order + 1) : at])][token] += 1

    typist, saved = Typist(model), 0
    if isinstance(model, ImageModel):  # its kernel is far quicker, and has the memory
        frequency = model.summed_distribution(list(typed), [following.total() for following in typed.values()])
        for start in range(0, len(lines), _LINES_AT_ONCE):
            progress("Typing", start, len(lines))
            saved += model.keys_saved(lines[start : start + _LINES_AT_ONCE], words, SUGGESTIONS)
    else:
        frequency = np.zeros(len(model.words))
        for done, (history, following) in enumerate(typed.items(), 1):
            distribution = model.distribution(history)
            frequency += following.total() * distribution
            saved += typist.all_keys_saved(following, distribution)
            progress("Typing", done, len(typed))
    rare = [word for word, times in words.items() if times == 1] or list(words)
    hidden_keys = (tokens[GAP] + tokens[PLACEHOLDER]) * sum(len(word) + 1 for word in rare) / max(1, len(rare))
    keys = max(1, sum(times * (len(word) + 1) for word, times in words.items()) + hidden_keys)
    return Savings(saved / keys, typist.all_keys_saved(words, frequency) / keys)


def _is_word(token: str) -> bool:
    return token[:1].isalpha() and token.replace("'", "").replace("-", "").isalpha()


class Typist:
    """Suggestions by a distribution over the words, for every beginning of a word at once."""

    def __init__(self, model: LanguageModel) -> None:
        self._ids = {word: id_ for id_, word in enumerate(model.words)}
        self._offered = sorted(word for word in model.words if not role_of(word, model.splitting) & Role.PUNCTUATION)
        self._offered_ids = np.array([self._ids[word] for word in self._offered], np.int64)

    def all_keys_saved(self, words: Counter[str], distribution: NDArray[np.float64]) -> int:
        return sum(times * self.keys_saved(word, distribution) for word, times in words.items() if word in self._ids)

    def keys_saved(self, word: str, distribution: NDArray[np.float64]) -> int:
        own = self._ids[word]
        ahead = distribution > distribution[own]
        ahead[:own] |= distribution[:own] == distribution[own]
        for typed in range(len(word)):
            first, last = (bisect_left(self._offered, word[:typed] + rest) for rest in ("", "\U0010ffff"))
            if np.count_nonzero(ahead[self._offered_ids[first:last]]) < SUGGESTIONS:
                return len(word) - typed
        return 0
