"""The textbook n-gram model of `export --plain`, in four steps: count, prune, quantize, cumulate.

    P(word | context) = count(context, word) / count(context)

A context is the last word (a bigram) or the last two (a trigram). The commonest contexts each get a table of their
commonest continuations. Where a context has no table, a board backs off: from two words to one, and from one word to
the unigram, which holds each word's own frequency.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from heapq import merge
from itertools import accumulate, groupby, islice

import numpy as np

from flashgram.fit.arrays import Floats, Ints
from flashgram.fit.classes import in_256ths
from flashgram.fit.counts import added
from flashgram.fit.material import Material, fits_a_board
from flashgram.fit.options import MAX_WORDS, FitOptions
from flashgram.image.layout import (
    END_WORD,
    MAX_CLASS_WORDS,
    MAX_WORD_CODES,
    UNKNOWN_WORD,
    Contents,
    Level,
    Table,
    WordClass,
)
from flashgram.image.spelling import Codebook, is_capital, learn_codebook, marked
from flashgram.image.writer import room_left
from flashgram.reporting import FlashgramError
from flashgram.text.corpus import END, FIRST_WORD, UNKNOWN
from flashgram.text.prose import Role, role_of

BIGRAM, TRIGRAM = Level.WORDS_AFTER_WORD, Level.WORDS_AFTER_TWO_WORDS
TOP_K = 5  # By default a table keeps as many words as `/next` lists.
BYTES_A_WORD = 16  # By default the model gets one word for every 16 bytes, so spellings take about a third of them.
FULL = 255  # A table uses 255 of a byte's 256 values. The last escapes to the order below, so no word is impossible.

Context = tuple[int, int]
"""Two words, each as its 16-bit number in the image. In a bigram's context the first is 0."""


def fit_plain(text: Material, options: FitOptions) -> tuple[Contents, Codebook]:
    """Start with the commonest words, then add the tables of the commonest contexts until the budget is spent."""
    word_counts = text.per_word(text.counts.occurrences)
    words, codebook = commonest_words(word_counts, text, options)
    model, numbers = unigram(words, word_counts, text, options)
    if (room := room_left(model, codebook, options.budget)) < 0:
        raise FlashgramError(
            f"The words alone take {options.budget - room:,} bytes, and the budget is {options.budget:,}. "
            f"Raise --budget, or {'--keep fewer words' if text.kept and not options.words else 'lower --vocab'}."
        )

    levels = [level for level in (BIGRAM, TRIGRAM) if level.order <= options.order]
    top_k = min(options.top_k or TOP_K, BIGRAM.most_entries - 1)
    tables: dict[Level, dict[Context, bytes]] = {level: {} for level in levels}

    contexts = merge(*(count(text, numbers, level) for level in levels), key=lambda found: -found[2])  # by their totals
    for level, context, total, continuations in contexts:
        if weights := quantize(prune(continuations, top_k), total):
            table = cumulate(weights)
            room -= level.record_bytes + len(table)
            if room < 0:
                break
            tables[level][context] = table
    return replace(model, packed_tables=tables), codebook


def count(text: Material, numbers: Ints, level: Level) -> Iterator[tuple[Level, Context, int, Counter[int]]]:
    """Step 1. Each context, commonest first, with how often it occurs and how often each word follows it.

    The text has a row for each distinct run of three tokens `a b w`. At a line's start, the end-of-line token pads `a`
    and `b`. `numbers` gives each word its number in the image, or UNKNOWN_WORD if the model lacks it.
    """
    # A bigram does not look at `a`. Rows that have become equal are added up and sorted.
    runs = text.counts
    rows = added(replace(runs, a=numbers[runs.a] * (level is TRIGRAM), b=numbers[runs.b], w=numbers[runs.w]))
    counts, may_be_listed = rows.occurrences.astype(np.int64), rows.w != UNKNOWN_WORD
    if text.is_private:
        # What only one of the user's notes says may be a secret, so it only adds to its context's total.
        # `support` is at least 1 for an n-gram that two notes hold.
        may_be_listed &= rows.support(level.order) >= 1

    # The rows of one context now lie side by side.
    _, starts, sizes = np.unique(rows.a.astype(np.int64) << 16 | rows.b, return_index=True, return_counts=True)
    totals = np.add.reduceat(counts, starts)
    useful = np.flatnonzero(np.logical_or.reduceat(may_be_listed, starts))
    for place in useful[np.argsort(-totals[useful], kind="stable")]:
        first, last = int(rows.a[starts[place]]), int(rows.b[starts[place]])
        if UNKNOWN_WORD in (first, last) or (level is TRIGRAM and last == END_WORD):
            continue  # an unknown word is no context, and for the start of a line the bigram's table will do
        listed = starts[place] + np.flatnonzero(may_be_listed[starts[place] :][: sizes[place]])
        continuations = Counter(dict(zip(rows.w[listed].tolist(), counts[listed].tolist(), strict=True)))
        yield level, (first, last), int(totals[place]), continuations


def prune(continuations: Counter[int], top_k: int) -> list[tuple[int, int]]:
    """Step 2. Keep the k commonest continuations, each with its count."""
    return continuations.most_common(top_k)


def quantize(kept: list[tuple[int, int]], total: int) -> Table:
    """Step 3. Turn each count into a weight that fits a byte: its share of the context's total, in 256ths.

    The share of the pruned words goes to the unknown word, which stands for "some other word". A board that draws it
    draws again from the same table. If that share escaped to the order below, as in Katz's back-off, the unigram
    would make "the" the likeliest word after "the", and `/next` would no longer show what the text says.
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
    return b"".join(bytes([word >> 8, word & 255, next(sums)]) for word, _ in heaviest_first)


def commonest_words(counts: Floats, text: Material, options: FitOptions) -> tuple[list[int], Codebook]:
    """The vocabulary, as ids by falling count, and the codebook that compresses it. All words of --keep are in."""

    def rank(word: int) -> tuple[float, str]:
        # Break ties by spelling: ids are in order of appearance, and could leak a sentence.
        return -counts[word], text.spellings[word]

    is_repeated = (counts * text.storable)[FIRST_WORD:] > 0
    by_count = sorted((FIRST_WORD + np.flatnonzero(is_repeated)).tolist(), key=rank)
    storable = (word for word in dict.fromkeys([*text.kept, *by_count]) if fits_a_board(text.spellings[word]))
    size = max(options.words or min(MAX_WORDS, options.budget // BYTES_A_WORD), len(text.kept))
    chosen = {word: text.spellings[word] for word in islice(storable, size)}
    letters = [marked(spelling, text.splitting, is_capital(spelling[0])) for spelling in chosen.values()]
    codebook = learn_codebook(letters)
    # A compressed spelling has a limited length, which a very long and odd word can exceed.
    sizes = dict(zip(chosen, map(len, codebook.encode_all(letters)), strict=True))
    if not (words := [word for word in chosen if sizes[word] < MAX_WORD_CODES - 1 or word in text.kept]):
        raise FlashgramError("No word of the text occurs twice. Give more text or, if it is no secret, --rare-words.")
    return sorted(words, key=rank), codebook


def unigram(words: list[int], counts: Floats, text: Material, options: FitOptions) -> tuple[Contents, Ints]:
    """A model of the words' own frequencies, and each word's number in it.

    A word's number is its class and its rank there. Here a class is just up to 255 words with the same rule for
    blanks around them. To save bytes, rarer words of similar count share one probability. Such a band of words covers
    about 1/125 of the text, which is enough to get a weight in 256ths.
    """
    shares = counts / counts.sum()
    shares[UNKNOWN] = 1 - shares[[END, *words]].sum()
    # Keep only the flags for blanks and sentence ends. With the others, a board would refuse two marks in a row.
    spacing = Role.GLUE_LEFT | Role.GLUE_RIGHT | Role.STOP
    roles = {word: role_of(text.spellings[word], text.splitting) & spacing for word in words}
    shelves = [(Role.GLUE_RIGHT | Role.STOP, [END]), (Role.WORD, [UNKNOWN])]
    for role in dict.fromkeys(roles.values()):
        alike = [word for word in words if roles[word] == role]
        shelves += [(role, alike[at : at + MAX_CLASS_WORDS]) for at in range(0, len(alike), MAX_CLASS_WORDS)]

    classes, numbers, class_weights = [], np.full(len(counts), UNKNOWN_WORD, np.int64), Counter[int]()
    for number, (role, members) in enumerate(shelves):
        band_of = dict(zip(members, 125 * (shares[members].cumsum() - shares[members]) // 1, strict=True))
        runs = [list(run) for _, run in groupby(members, band_of.get)]
        weights = in_256ths(np.array([shares[run].sum() + 1e-9 for run in runs])).tolist()
        bands = sorted(zip(runs, weights, strict=True), key=lambda band: -band[1] / len(band[0]))
        ranked = [word for run, _ in bands for word in run]
        numbers[ranked], class_weights[number] = number << 8 | np.arange(len(ranked)), int(FULL * shares[ranked].sum())
        classes.append(WordClass(role, [text.spellings[word] for word in ranked], [(len(r), w) for r, w in bands]))

    missing = int(np.count_nonzero(counts[FIRST_WORD:]) - np.count_nonzero(counts[words]))
    root = {Level.ROOT: {(0, 0): (+class_weights).most_common(Level.ROOT.most_entries)}}
    # A board finds a trigram's table by a hash: a bucket and two more bytes. More buckets make a clash less likely.
    buckets = 1 if options.order == 2 else min(256, 1 << (options.budget // 32).bit_length())
    model = Contents(options.order, text.splitting, missing, classes, root, purpose=options.purpose, buckets=buckets)
    return model, numbers
