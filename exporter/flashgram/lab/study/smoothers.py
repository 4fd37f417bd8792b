"""The smoothers side by side, and the two observations behind the best of them."""

from dataclasses import dataclass

import numpy as np

from flashgram.lab.counts import UNSEEN, NgramCounts, count_ngrams
from flashgram.lab.options import Smoothing, TrainOptions
from flashgram.lab.training import smooth, tuned_k
from flashgram.measures.perplexity import evaluate
from flashgram.text.corpus.corpus import END, FIRST_WORD, Corpus
from flashgram.text.corpus.split import split_corpus, with_documents

ORDERS = (2, 3)
_HIGHEST_COUNT = 9
_FREQUENT = 1000
_DEMOTED = 10


@dataclass(frozen=True)
class SmootherFigures:
    smoothing: str
    perplexities: list[float | None]
    """At each of ORDERS; None where it is infinite."""
    zero_tokens: list[int]
    discounts: list[float]
    k: float
    effective_count: float | None
    """P(word | context) * c(context) for the frequent bigram. This, k and the discounts are the bigram model's."""


@dataclass(frozen=True)
class Demotion:
    word: str
    count: int
    contexts: int
    usual_context: str | None
    """None is the start of a line."""
    factor: float
    """Its share of the tokens over its share of the distinct bigrams."""


@dataclass(frozen=True)
class SmoothingFigures:
    frequent_bigram: list[str]
    """Empty if no line has two words."""
    frequent_bigram_count: int
    smoothers: list[SmootherFigures]
    recurrence_by_lines: list[tuple[int, float]]
    recurrence_by_documents: list[tuple[int, float]]
    """For each r, the mean count in one half of the text of the bigrams that the other half has r times."""
    demoted: list[Demotion]


def compare_smoothers(training: Corpus, held_out: Corpus, counts: NgramCounts) -> SmoothingFigures:
    bigrams, seen = counts.ngrams(2, slice(None)), counts.table(2).counts
    is_word = np.array([word[:1].isalpha() for word in training.words])
    scores = seen * is_word[bigrams].all(axis=1)
    bigram = bigrams[scores.argmax()].tolist() if scores.any() else []
    line_starts = np.flatnonzero(np.roll(training.tokens, 1) == END)
    return SmoothingFigures(
        frequent_bigram=[training.spellings[word] for word in bigram],
        frequent_bigram_count=int(scores.max()),
        smoothers=[_try(smoothing, training, held_out, counts, bigram) for smoothing in Smoothing],
        recurrence_by_lines=recurrence(with_documents(training, line_starts, np.zeros_like(line_starts))),
        recurrence_by_documents=recurrence(training),
        demoted=demoted_words(training, counts),
    )


def recurrence(corpus: Corpus) -> list[tuple[int, float]]:
    """Church and Gale's experiment. Counts are scaled to halves of one size."""
    first, second = split_corpus(corpus, 0.5)
    if len(second.tokens) == 0:
        return []
    counts = count_ngrams(first.tokens, len(corpus.words), 2)
    ids, seen = counts.find_all(2, np.roll(second.tokens, 1), second.tokens), counts.table(2).counts
    again = np.bincount(ids[ids != UNSEEN], minlength=len(seen)) * len(first.tokens) / len(second.tokens)
    return [(r, float(again[seen == r].mean())) for r in range(1, _HIGHEST_COUNT + 1) if (seen == r).any()]


def demoted_words(corpus: Corpus, counts: NgramCounts) -> list[Demotion]:
    """The frequent words that lose most when Kneser-Ney counts contexts instead of occurrences."""
    unigrams, bigrams = counts.table(1), counts.table(2)
    frequent = np.argsort(-unigrams.counts.astype(np.int64), kind="stable")[:_FREQUENT]
    frequent = frequent[(frequent >= FIRST_WORD) & (unigrams.counts[frequent] > 0)]
    factors = (
        unigrams.counts[frequent] / unigrams.continuation_counts[frequent] * len(bigrams.keys) / len(corpus.tokens)
    )
    before, after = np.divmod(bigrams.keys, counts.size)
    demoted = []
    for factor, word in sorted(zip(factors.tolist(), frequent.tolist(), strict=True), reverse=True):
        usual = before[(bigrams.counts * (after == word)).argmax()]
        if factor > 1 and corpus.words[word][0].isalpha() and (usual == END or usual >= FIRST_WORD):
            context = None if usual == END else corpus.spellings[usual]
            count, contexts = int(unigrams.counts[word]), int(unigrams.continuation_counts[word])
            demoted.append(Demotion(corpus.spellings[word], count, contexts, context, factor))
        if len(demoted) == _DEMOTED or factor <= 1:
            break
    return demoted


def _try(
    smoothing: Smoothing, training: Corpus, held_out: Corpus, counts: NgramCounts, bigram: list[int]
) -> SmootherFigures:
    models = []
    for order in ORDERS:
        k = tuned_k(training, order) if smoothing is Smoothing.ADD_K else None  # never on the text that is scored
        models.append(smooth(training, counts, TrainOptions(order, smoothing, k=k)))
    scores, smoother = [evaluate(model, held_out) for model in models], models[0].smoother
    effective_count = None
    if bigram:
        context, word = (training.words[id_] for id_ in bigram)
        effective_count = models[0].probability(word, [context]) * int(counts.table(1).counts[bigram[0]])
    return SmootherFigures(
        smoothing.value,
        perplexities=[None if score.zero_tokens else score.perplexity for score in scores],
        zero_tokens=[score.zero_tokens for score in scores],
        discounts=list(smoother.distinct_discounts(2)),
        k=smoother.k,
        effective_count=effective_count,
    )
