"""The textbook n-gram model of `export --plain`, in four steps: count, prune, quantize, cumulate.

    P(word | context) = count(context, word) / count(context)

A context is the last word (a bigram) or the last two (a trigram). The commonest contexts each get a table of their
commonest continuations. Where a context has no table, a board backs off: from two words to one, and from one word to
the unigram, which holds each word's own frequency.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.fit.arrays import Ints, distinct
from flashgram.fit.counts import TrigramCounts
from flashgram.fit.lexicon import Lexicon
from flashgram.fit.options import FitOptions
from flashgram.fit.unigram import fit_unigram
from flashgram.image.contents import Contents, Table
from flashgram.image.layout import END_WORD, UNKNOWN_WORD
from flashgram.image.levels import Level
from flashgram.image.spelling import Codebook
from flashgram.image.writer import room_left
from flashgram.text.privacy.rare_words import is_exempt

BIGRAM, TRIGRAM = Level.WORDS_AFTER_WORD, Level.WORDS_AFTER_TWO_WORDS
TOP_K = 5
"""Unless --top-k is given, a table keeps as many words as `/next` lists."""
FULL = 255
"""A table shares out 255 of the 256 values of a byte. The last one escapes to the order below, so that no word is
impossible."""

Context = tuple[int, int]
"""Two words, each as its 16-bit number in the image. In a bigram's context the first is 0."""


def fit_plain(text: TrigramCounts, lexicon: Lexicon, options: FitOptions) -> tuple[Contents, Codebook]:
    """Start with the commonest words, then add the tables of the commonest contexts until the budget is spent."""
    unigram, codebook, numbers = fit_unigram(text, lexicon, options)
    room = room_left(unigram, codebook, options.budget)
    if room < 0:
        raise FlashgramError(
            f"The words alone take {options.budget - room:,} bytes, and the budget is {options.budget:,}. "
            f"Raise --budget, or {'--keep fewer words' if lexicon.kept and not options.words else 'lower --vocab'}."
        )

    levels = [level for level in (BIGRAM, TRIGRAM) if level.order <= options.order]
    is_private = not is_exempt(lexicon.splitting, options.rare_words)
    top_k = min(options.top_k or TOP_K, BIGRAM.most_entries - 1)
    tables: dict[Level, dict[Context, bytes]] = {level: {} for level in levels}

    for level, context, total, continuations in count(text, numbers, levels, is_private):
        if weights := quantize(prune(continuations, top_k), total):
            table = cumulate(weights)
            room -= level.record_bytes + len(table)
            if room < 0:
                break
            tables[level][context] = table
    return replace(unigram, packed_tables=tables), codebook


def count(
    text: TrigramCounts, numbers: Ints, levels: list[Level], is_private: bool
) -> Iterator[tuple[Level, Context, int, Counter[int]]]:
    """Step 1. Each context, commonest first, with how often it occurs and how often each word follows it.

    `text` has a row for each distinct run of three tokens `a b w`. Before the start of a line, `a` and `b` are the end
    of the line. `numbers` gives each word its number in the image, or UNKNOWN_WORD if the model lacks it.
    """
    a, b, w = numbers[text.a], numbers[text.b], numbers[text.w]

    # Pack each n-gram into one integer, `order a b w` at 16 bits each, so that NumPy can add up the equal ones.
    keys = [level.order << 48 | a * (level is TRIGRAM) << 32 | b << 16 | w for level in levels]
    ngrams, ngram_of_row = distinct(np.concatenate(keys))
    counts = np.bincount(ngram_of_row, np.tile(text.occurrences, len(levels))).astype(np.int64)

    # An n-gram that stands in only one note may be a secret. It adds to its context's total, but is never listed.
    may_be_listed = ngrams & 0xFFFF != UNKNOWN_WORD
    if is_private:
        may_be_listed &= counts > 1

    # The n-grams are sorted, so those of one context lie side by side.
    contexts, starts, sizes = np.unique(ngrams >> 16, return_index=True, return_counts=True)
    totals = np.add.reduceat(counts, starts)
    useful = np.flatnonzero(np.logical_or.reduceat(may_be_listed, starts))
    for place in useful[np.argsort(-totals[useful], kind="stable")]:
        order, first, last = (int(contexts[place]) >> shift & 0xFFFF for shift in (32, 16, 0))
        if UNKNOWN_WORD in (first, last) or (order == 3 and last == END_WORD):
            continue  # an unknown word is no context, and for the start of a line the bigram's table will do
        rows = starts[place] + np.flatnonzero(may_be_listed[starts[place] :][: sizes[place]])
        continuations = Counter(dict(zip((ngrams[rows] & 0xFFFF).tolist(), counts[rows].tolist(), strict=True)))
        yield BIGRAM if order == 2 else TRIGRAM, (first, last), int(totals[place]), continuations


def prune(continuations: Counter[int], top_k: int) -> list[tuple[int, int]]:
    """Step 2. Keep the k commonest continuations, each with its count."""
    return continuations.most_common(top_k)


def quantize(kept: list[tuple[int, int]], total: int) -> Table:
    """Step 3. Turn each count into a weight that fits a byte: its share of the context's total, in 256ths.

    The share of the pruned words goes to the unknown word, which stands for "some other word". A board that draws it
    draws again. If that share escaped to the order below, as in Katz's back-off, the unigram would make "the" the
    likeliest word after "the", and `/next` would no longer show what the text says.
    """
    weights = [(word, round(256 * times / total)) for word, times in kept]
    if sum(weight for _, weight in weights) > FULL:  # too many were rounded up, so round all of them down
        weights = [(word, FULL * times // total) for word, times in kept]
    others = FULL - sum(weight for _, weight in weights)
    if others == FULL:  # no word has even half of a 256th
        return []
    return [(word, weight) for word, weight in [*weights, (UNKNOWN_WORD, others)] if weight > 0]


def cumulate(weights: Table) -> bytes:
    """Step 4. Store each word's two bytes, and then the sum of the weights so far. The heaviest word comes first.

    A board draws a random byte, and takes the first word whose sum lies above it. So a word of weight 64 owns 64 of
    the 256 values, and the board needs no multiplication and no division.
    """
    heaviest_first = sorted(weights, key=lambda entry: -entry[1])
    sums = accumulate(weight for _, weight in heaviest_first)
    return b"".join(
        bytes([word >> 8, word & 255, so_far]) for (word, _), so_far in zip(heaviest_first, sums, strict=True)
    )
