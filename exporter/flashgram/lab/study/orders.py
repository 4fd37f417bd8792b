"""What each order gains on held-out text, what it writes, and how much of that is copied."""

from itertools import groupby

import numpy as np

from flashgram.fit.arrays import Floats, Ints
from flashgram.lab.counts import UNSEEN, NgramCounts
from flashgram.lab.full_model import FullModel
from flashgram.lab.options import Smoothing, TrainOptions
from flashgram.lab.smoothing import perplexity_of
from flashgram.lab.study import Figures
from flashgram.lab.study.statistics import describe_contexts
from flashgram.lab.training import smooth
from flashgram.measures.copying import SPAN, Lines, Originals
from flashgram.model import Sampling
from flashgram.text.corpus import END, UNKNOWN, Corpus
from flashgram.text.prose import join_words
from flashgram.text.tokenizer import spelled_words

LINES = 200
COPY_LIMIT = 0.05
CLOSE_ENOUGH = 0.01

SAMPLE_TRIES, SAMPLE_LENGTH, LONG_ENOUGH = 10, 30, 12


def sweep_orders(training: Corpus, held_out: Corpus, counts: NgramCounts, prompt: str, seed: int) -> list[Figures]:
    """From order 0 up. `perplexity` and `smoothed` are of modified Kneser-Ney, `unsmoothed` of maximum likelihood."""
    orders, size, originals = range(len(counts.tables) + 1), counts.size, Originals(training)
    smoothed = [smooth(training, counts, TrainOptions(order)) for order in orders]
    unsmoothed = [smooth(training, counts, TrainOptions(order, Smoothing.MLE)) for order in orders]
    shares = dict.fromkeys(["unseen_context_share", "zero_share", "seen_once_share"], 0.0)
    rows = [Figures(order=0, perplexity=float(size), laplace_perplexity=float(size), **shares)]

    # Below its highest order, a Kneser-Ney model is the same as any longer one. So one pass scores all of them.
    tokens, longest = smoothed[0].ids_of(held_out), smoothed[-1].smoother
    lower: Floats | float = 1 / size
    walks = counts.walk(tokens, longest.order), counts.along(tokens, longest.order), describe_contexts(counts)
    for (order, contexts, ngrams, _), (seen, totals), in_training in zip(*walks, strict=True):
        rows.append(
            Figures(
                order=order,
                perplexity=perplexity_of(smoothed[order].smoother.level(order).mix(contexts, ngrams, lower)),
                laplace_perplexity=perplexity_of((seen + 1) / (totals + size)),
                unseen_context_share=(totals == 0).mean(),
                zero_share=(seen == 0).mean(),
                seen_once_share=in_training.seen_once_share,
            )
        )
        lower = longest.level(order).mix(contexts, ngrams, lower)

    for name, writers in (("smoothed", Writers(smoothed)), ("unsmoothed", Writers(unsmoothed))):
        prompted = writers.write(prompt, SAMPLE_TRIES, Sampling(seed, length=SAMPLE_LENGTH))
        for row, lines, tries in zip(rows, writers.write("", LINES, Sampling(seed)), prompted, strict=True):
            row[name] = Figures(
                copied_spans=originals.copy_rate(lines),
                copied_lines=originals.whole_line_rate(lines),
                sample=sample_of(originals, prompt, tries),
            )
    return rows


def recommend(rows: list[Figures]) -> Figures:
    """The lowest order that scores within CLOSE_ENOUGH of the best, among those that copy less than COPY_LIMIT."""
    original = [row for row in rows if row.smoothed.copied_spans < COPY_LIMIT] or rows[:1]
    best = min(row.perplexity for row in original)
    copiers = (row.order for row in rows if row.unsmoothed.copied_spans >= COPY_LIMIT)
    return Figures(
        order=next(row.order for row in original if row.perplexity <= best * (1 + CLOSE_ENOUGH)),
        best_scoring_order=min(rows, key=lambda row: row.perplexity).order,
        unsmoothed_order=max(0, next(copiers, len(rows)) - 1),  # the last before maximum likelihood copies too much
    )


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
        self._sums = {}
        """For each order, the running sum of its counts, and behind that of the counts that longer models use."""
        for order, table in self._counts.tables.items():
            kinds = np.array([table.counts, self._model.smoother.counted(order)])
            self._sums[order] = np.append(0, kinds * (table.keys % self._counts.size != UNKNOWN)).cumsum(dtype=np.int32)

    def write(self, prompt: str, count: int, sampling: Sampling) -> list[Lines]:
        """For each model, `count` continuations of the prompt."""
        counts, random, highest = self._counts, np.random.default_rng(sampling.seed), self._model.order
        orders = np.repeat(np.arange(highest + 1), count)
        start = self._model.state(prompt)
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
        lines = [[self._model.vocabulary[word] for word in line[: line.index(END)]] for line in written.tolist()]
        return [lines[first : first + count] for first in range(0, len(lines), count)]

    def _next_words(self, contexts: Ints, orders: Ints, random: np.random.Generator) -> Ints:
        size, words = self._counts.size, np.full(len(orders), UNKNOWN)
        for order in range(len(contexts), 0, -1):
            lines = np.flatnonzero((words == UNKNOWN) & (contexts[order - 1] != UNSEEN))
            if not len(lines):
                continue
            keys, sums = self._counts.tables[order].keys, self._sums[order]
            shift = len(keys) * (orders[lines] > order)
            low, high = sums[shift + keys.searchsorted((contexts[order - 1, lines] + [[0], [1]]) * size)]
            lines, low, high = (array[low < high] for array in (lines, low, high))
            ngrams = sums.searchsorted(random.integers(low, high, dtype=np.int32), "right") - 1
            times = sums[ngrams + 1] - sums[ngrams]
            stays = times * random.random(len(lines)) >= self._discounts[orders[lines], order, times.clip(max=3)]
            words[lines[stays]] = keys[ngrams[stays] % len(keys)] % size
        blind = random.integers(size - 1, size=len(words))  # below the unigrams, all outcomes but UNKNOWN are alike
        return np.where(words == UNKNOWN, blind + (blind >= UNKNOWN), words)


def sample_of(originals: Originals, prompt: str, lines: Lines) -> list[Figures]:
    """The first line that is long enough to judge, or else the longest, cut where copying starts and stops."""
    corpus, line = originals.corpus, max(lines, key=lambda line: min(len(line), LONG_ENOUGH))
    spans, words, passages = originals.copied_spans([line]), spelled_words(prompt, corpus.splitting), []
    shown = join_words(words, corpus.splitting)
    for copied, places in groupby(range(len(line)), lambda at: bool(spans[max(0, at - SPAN + 1) : at + 1].any())):
        words += [corpus.spellings[originals.ids[line[place]]] for place in places]
        before, shown = shown, join_words(words, corpus.splitting)
        passages.append(Figures(text=shown[len(before) :], copied=copied))
    return passages
