"""How many keys word prediction saves.

A word costs its letters and a space, or the letters typed until it is among the suggestions and one key to take it.
Numbers and punctuation do not count, and unknown words save nothing. Nor does a word that the text hides, behind
WikiText's <unk> or a gap: it is taken to be as long as the text's words that occur once, on average.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from flashgram.model import LanguageModel
from flashgram.progress import Progress, silent
from flashgram.runtime.reference.console.console import SUGGESTIONS
from flashgram.text.corpus.corpus import END, GAP, UNKNOWN, Corpus
from flashgram.text.corpus.prose import Role, role_of
from flashgram.text.corpus.tokenizer import fold
from flashgram.text.sources.wikitext import PLACEHOLDER


@dataclass(frozen=True)
class Savings:
    """Shares of the keys, from 0 to 1."""

    with_context: float
    by_frequency: float
    """The baseline: the same words, ranked by their mean probability under the model, whatever came before."""


def keystroke_savings(model: LanguageModel, corpus: Corpus, progress: Progress = silent) -> Savings:
    """A model with a memory is left with the text's last words in it."""
    keyboard = Typist(model)
    known, typed = set(model.words), _typed_words(model, corpus)
    saved = 0
    frequency = np.zeros(len(model.words))
    for done, (history, words) in enumerate(typed.items(), 1):
        distribution = model.distribution(history)
        frequency += words.total() * distribution
        saved += sum(times * keyboard.keys_saved(word, distribution) for word, times in words.items() if word in known)
        progress("Typing", done, len(typed))
    everywhere = Counter[str]()
    for words in typed.values():
        everywhere.update(words)
    if model.memory:
        saved = _saved_while_learning(model, corpus, progress)
    keys = sum(times * (len(word) + 1) for word, times in everywhere.items()) + _hidden_keys(corpus, everywhere)
    baseline = sum(times * keyboard.keys_saved(word, frequency) for word, times in everywhere.items() if word in known)
    return Savings(saved / max(1, keys), baseline / max(1, keys))


def _saved_while_learning(model: LanguageModel, corpus: Corpus, progress: Progress) -> int:
    """The memory learns each line once it is typed."""
    saved = 0
    line: list[str] = []
    for done, token in enumerate(corpus.tokens.tolist(), 1):
        if token == END:
            model.learn(" ".join(line))
            line.clear()
            progress("Typing with a memory", done, len(corpus.tokens))
            continue
        if _is_word(word := corpus.words[token]):
            texts = (" ".join([*line[-2:], word[:typed]]) for typed in range(len(word)))
            offers = ([fold(offer.word or "") for offer in model.suggest(text, SUGGESTIONS)] for text in texts)
            saved += next((len(word) - typed for typed, offered in enumerate(offers) if fold(word) in offered), 0)
        line.append(word or GAP)
    return saved


def _is_word(token: str) -> bool:
    return token[:1].isalpha() and token.replace("'", "").replace("-", "").isalpha()


def _hidden_keys(corpus: Corpus, typed: Counter[str]) -> float:
    is_hidden = np.array([word == PLACEHOLDER for word in corpus.words])
    is_hidden[UNKNOWN] = True
    rare = [word for word, times in typed.items() if times == 1] or list(typed)
    return int(is_hidden[corpus.tokens].sum()) * sum(len(word) + 1 for word in rare) / max(1, len(rare))


class Typist:
    """The suggestions of `model.suggest` for every beginning of a word at once."""

    def __init__(self, model: LanguageModel) -> None:
        offered = [
            (word, i) for i, word in enumerate(model.words) if not role_of(word, model.splitting) & Role.PUNCTUATION
        ]
        offered.sort()
        self._sorted = [word for word, _ in offered]
        self._places = np.array([place for _, place in offered], np.int64)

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
    line: list[str] = []
    for token in corpus.tokens.tolist():
        word = corpus.words[token]
        if _is_word(word):
            typed[tuple(line[max(0, len(line) - model.order + 1) :])][word] += 1
        if token == END:
            line.clear()
        else:
            line.append(word)
    return typed
