"""The obvious build: frequent words as C strings, the top k continuations by count, and back-off to a unigram.

It is never packed. Its bytes are counted as C arrays would hold it: a word takes its letters, a zero, a pointer and a
16-bit unigram weight; an entry takes 3 bytes; a context takes 2 bytes a word and a pointer. Its probabilities are not
rounded and its back-off weights cost nothing, which favours it.
"""

import numpy as np

from flashgram.fit.arrays import distinct, look_up
from flashgram.fit.counts import TrigramCounts, added
from flashgram.text.corpus.corpus import FIRST_WORD, UNKNOWN

DISCOUNT = 0.75
BITS = 20
MASK = (1 << BITS) - 1


class TopK:
    def __init__(self, counts, spellings, words):
        frequency = counts.of_words(len(spellings))
        seen = np.count_nonzero(frequency[FIRST_WORD:])
        kept = FIRST_WORD + np.argsort(-frequency[FIRST_WORD:], kind="stable")[: min(words, seen)]
        self.ids = np.full(len(spellings), UNKNOWN)
        self.ids[np.r_[:FIRST_WORD, kept]] = np.arange(FIRST_WORD + len(kept))
        self.missing_types = seen - len(kept)
        self.word_bytes = sum(len(spellings[word].encode()) + 5 for word in kept)
        counts = renamed(counts, self.ids)
        self.unigram = (counts.of_words(FIRST_WORD + len(kept)) + 0.5) / (counts.count.sum() + len(kept) / 2 + 1)
        self.orders = [Order(counts, order) for order in (2, 3)]

    def keep(self, budget, k):
        """The commonest n-grams that fit, at most k to a context. Returns whether the words alone fit."""
        counts = np.concatenate([order.count[order.place < k] for order in self.orders])
        sizes = np.concatenate([order.size[order.place < k] for order in self.orders])
        commonest = np.argsort(-counts, kind="stable")
        kept = np.zeros(len(counts), bool)
        kept[commonest[np.cumsum(sizes[commonest]) <= budget - self.word_bytes]] = True
        for number, own in enumerate(np.split(kept, [(self.orders[0].place < k).sum()])):
            order = self.orders[number]
            kept = np.flatnonzero(order.place < k)[own]
            order.keep(kept, self.probabilities(order.ngrams[kept], self.orders[:number]))
        return self.word_bytes < budget

    def probabilities(self, keys, orders):
        p = self.unigram[keys & MASK]
        for order in orders:
            p = order.back_off(keys, p)
        return p

    def adjusted_perplexity(self, text):
        text = renamed(text, self.ids)
        p = self.probabilities(keys_of(text), self.orders)
        cost = -np.log(p) + (text.w == UNKNOWN) * np.log(self.missing_types + 1)
        return float(np.exp(np.average(cost, weights=text.count)))


class Order:
    def __init__(self, counts, order):
        self.mask = (1 << order * BITS) - 1
        self.ngrams, rows = distinct(keys_of(counts) & self.mask)
        self.count = np.bincount(rows, counts.count)
        self.contexts, self.context = distinct(self.ngrams >> BITS)
        by_count = np.lexsort((-self.count, self.context))
        self.place = np.empty(len(by_count), int)
        self.place[by_count] = np.arange(len(by_count)) - np.searchsorted(self.context, self.context)
        self.size = 3 + (self.place == 0) * 2 * order

    def keep(self, kept, lower):
        self.p = np.zeros(len(self.count))
        self.p[kept] = ((self.count - DISCOUNT) / np.bincount(self.context, self.count)[self.context])[kept]
        lower_left = 1 - np.bincount(self.context[kept], lower, len(self.contexts))
        self.weight = (1 - np.bincount(self.context, self.p)) / lower_left

    def back_off(self, keys, lower):
        p = look_up(self.ngrams, self.p, keys & self.mask, 0)
        return np.where(p > 0, p, look_up(self.contexts, self.weight, (keys & self.mask) >> BITS, 1) * lower)


def renamed(counts, ids):
    return added(TrigramCounts(ids[counts.a], ids[counts.b], ids[counts.w], counts.columns))


def keys_of(counts):
    return (counts.a.astype(np.int64) << BITS | counts.b) << BITS | counts.w


def best_top_k(counts, spellings, budget, tuning, test):
    """The test text's adjusted perplexity under the sizes that are best on the tuning text."""
    scores = []
    for share in (0.35, 0.5, 0.65, 0.8):
        model = TopK(counts, spellings, int(share * budget / 12))
        for k in (8, 16, 32, 64):
            if model.keep(budget, k):
                scores.append((model.adjusted_perplexity(tuning), model.adjusted_perplexity(test)))
    return min(scores)[1]
