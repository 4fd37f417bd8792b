"""Lines from the models of every order, and how much of them is copied from the text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from flashgram.lab.counts import UNSEEN, Integers
from flashgram.lab.full_model import FullModel
from flashgram.measures.copying import SPAN, copied_spans
from flashgram.model import Sampling
from flashgram.text.corpus.corpus import END, UNKNOWN, Corpus
from flashgram.text.corpus.prose import join_words
from flashgram.text.corpus.tokenizer import spelled_words, tokenize

SAMPLE_TRIES, SAMPLE_LENGTH, LONG_ENOUGH = 10, 30, 12
Line = Sequence[str]


@dataclass(frozen=True)
class Passage:
    text: str
    copied: bool


class Writers:
    """Models of the orders 0, 1, 2... with one smoothing. They write all their lines side by side, which is quick.

    A line asks its longest known context first, and picks one of that context's n-grams in proportion to its count.
    With the chance discount / count it gives that up and asks the next shorter context. That is the smoothing formula
    read as a recipe, so the words have the model's own probabilities. Gaps in the text are passed over.
    """

    def __init__(self, models: list[FullModel]) -> None:
        self._model, self._counts = models[-1], models[-1].counts
        self._discounts = np.zeros((len(models), len(models), 4))
        """By the model's order, the n-gram's order, and the n-gram's count up to 3."""
        for model in models:
            for order, discounts in enumerate(model.smoother.discounts, 1):
                self._discounts[model.order, order, 1:] = discounts
        self._sums = []
        """For each order, the running sum of its counts, and behind that of its continuation counts."""
        for table in self._counts.tables:
            is_word = table.keys % self._counts.size != UNKNOWN
            kinds = (table.counts, table.continuation_counts)[: 1 + self._model.smoother.smoothing.counts_contexts]
            self._sums.append(
                np.concatenate([[0], *(kind * is_word for kind in kinds if len(kind))]).cumsum(dtype=np.int32)
            )

    def write(self, prompt: str, count: int, sampling: Sampling) -> list[list[Line]]:
        """For each model, `count` continuations of the prompt."""
        counts, random, highest = self._counts, np.random.default_rng(sampling.seed), self._model.order
        orders = np.repeat(np.arange(highest + 1), count)
        start = self._model.state(tokenize(prompt, self._model.splitting))
        contexts = np.full((highest, len(orders)), UNSEEN)  # a row for each order from 1 up, a column for each line
        contexts[: len(start)] = np.array(start)[:, None]
        written, going = np.full((len(orders), sampling.length + 1), END), np.arange(len(orders))
        for place in range(sampling.length):
            contexts[np.arange(highest)[:, None] >= orders] = UNSEEN
            written[going, place] = words = self._next_words(contexts, orders, random)
            goes_on = words != END
            going, orders, contexts, words = going[goes_on], orders[goes_on], contexts[:, goes_on], words[goes_on]
            for order in range(highest - 1, 0, -1):
                contexts[order] = counts.find_all(order, contexts[order - 1], words)
        lines: list[Line] = [
            [self._model.vocabulary[word] for word in line[: line.index(END)]] for line in written.tolist()
        ]
        return [lines[first : first + count] for first in range(0, len(lines), count)]

    def _next_words(self, contexts: Integers, orders: Integers, random: np.random.Generator) -> Integers:
        size, words = self._counts.size, np.full(len(orders), UNKNOWN)
        for order in range(len(contexts), 0, -1):
            lines = np.flatnonzero((words == UNKNOWN) & (contexts[order - 1] != UNSEEN))
            if not len(lines):
                continue
            keys, sums = self._counts.table(order).keys, self._sums[order - 1]
            shift = len(keys) * (orders[lines] > order) * self._model.smoother.smoothing.counts_contexts
            low, high = sums[shift + keys.searchsorted((contexts[order - 1, lines] + [[0], [1]]) * size)]
            lines, low, high = (array[low < high] for array in (lines, low, high))
            ngrams = sums.searchsorted(random.integers(low, high, dtype=np.int32), "right") - 1
            times = sums[ngrams + 1] - sums[ngrams]
            stays = times * random.random(len(lines)) >= self._discounts[orders[lines], order, times.clip(max=3)]
            words[lines[stays]] = keys[ngrams[stays] % len(keys)] % size
        blind = random.integers(size - 1, size=len(words))  # below the unigrams, all outcomes but UNKNOWN are alike
        return np.where(words == UNKNOWN, blind + (blind >= UNKNOWN), words)


def copy_rates(corpus: Corpus, groups: list[list[Line]]) -> list[tuple[float, float]]:
    """For each group of lines, the share of its spans and of its whole lines that the corpus holds.

    Where no line is as long as a span, the whole lines stand in for the spans.
    """
    text = " ".join(np.array(["\n", *corpus.words[1:]], object)[corpus.tokens])
    originals = set(f"{text} ".split(" \n "))
    spans, rates = iter(copied_spans(corpus, [line for lines in groups for line in lines])), []
    for lines in groups:
        found = np.concatenate([next(spans) for _ in lines])
        whole = float(np.mean([" ".join(line) in originals for line in lines if line] or 0))
        rates.append((float(found.mean()) if len(found) else whole, whole))
    return rates


def samples(corpus: Corpus, prompt: str, groups: list[list[Line]]) -> list[list[Passage]]:
    """Each group's first line that is long enough to judge, or else its longest, cut where copying starts and stops."""
    lines = [max(lines, key=lambda line: min(len(line), LONG_ENOUGH)) for lines in groups]
    spelling, begun = dict(zip(corpus.words, corpus.spellings, strict=True)), spelled_words(prompt, corpus.splitting)
    result = []
    for line, spans in zip(lines, copied_spans(corpus, lines), strict=True):
        is_copied = [bool(spans[max(0, place - SPAN + 1) : place + 1].any()) for place in range(len(line))]
        words, passages, shown = [*begun], [], join_words(begun, corpus.splitting)
        for copied, run in groupby(zip(line, is_copied, strict=True), lambda pair: pair[1]):
            words += [spelling[word] for word, _ in run]
            text = join_words(words, corpus.splitting)
            passages.append(Passage(text[len(shown) :], copied))
            shown = text
        result.append(passages)
    return result
