"""The smoothers side by side, and the two observations behind the best of them."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from flashgram.lab.counts import UNSEEN, NgramCounts, count_ngrams
from flashgram.lab.full_model import likeliest
from flashgram.lab.options import Smoothing, TrainOptions
from flashgram.lab.smoothing import perplexity_of
from flashgram.lab.study import Figures
from flashgram.lab.training import smooth, tuned_k
from flashgram.text.corpus import UNKNOWN, Corpus, by_lines, split_corpus

ORDERS = (2, 3)
_HIGHEST_COUNT = 9
_FREQUENT = 1000
_DEMOTED = 10


def compare_smoothers(training: Corpus, held_out: Corpus, counts: NgramCounts) -> Figures:
    """What a smoother does to a count is shown on the commonest bigram of two real words, if there is one."""
    bigrams, is_word = counts.ngrams(2, slice(None)), np.array([word[:1].isalpha() for word in training.words])
    seen = counts.tables[2].counts * is_word[bigrams].all(axis=1)
    bigram = bigrams[seen.argmax()].tolist() if seen.any() else []

    def figures_of(smoothing: Smoothing) -> Figures:
        ks = {order: tuned_k(training, order) for order in ORDERS if smoothing is Smoothing.ADD_K}
        models = [smooth(training, counts, TrainOptions(order, smoothing, k=ks.get(order))) for order in ORDERS]
        scores, smoother = [model.probabilities(held_out) for model in models], models[0].smoother
        probability = smoother.probability(smoother.state(bigram[:1]), bigram[1]) if bigram else 0
        return Figures(
            smoothing=smoothing.value,
            perplexities=[perplexity_of(score) if score.all() else None for score in scores],
            zero_tokens=[int((score == 0).sum()) for score in scores],
            discounts=list(smoother.distinct_discounts(2)),
            k=smoother.k,
            effective_count=probability * int(counts.tables[1].counts[bigram[0]]) if bigram else None,
        )

    return Figures(
        frequent_bigram=[training.spellings[word] for word in bigram],
        frequent_bigram_count=int(seen.max()),
        smoothers=list(map(figures_of, Smoothing)),
        recurrence_by_lines=recurrence(by_lines(training)),
        recurrence_by_documents=recurrence(training),
        demoted=list(islice(demoted_words(training, counts), _DEMOTED)),
    )


def recurrence(corpus: Corpus) -> list[tuple[int, float]]:
    """Church and Gale's experiment: how often the bigrams that one half of a text has r times occur in the other."""
    first, second = split_corpus(corpus, 0.5)
    if len(second.tokens) == 0:
        return []
    counts = count_ngrams(first.tokens, len(corpus.words), 2)
    ids, seen = counts.find_all(2, np.roll(second.tokens, 1), second.tokens), counts.tables[2].counts
    again = np.bincount(ids[ids != UNSEEN], minlength=len(seen)) * len(first.tokens) / len(second.tokens)
    return [(r, again[seen == r].mean()) for r in range(1, _HIGHEST_COUNT + 1) if (seen == r).any()]


def demoted_words(corpus: Corpus, counts: NgramCounts) -> Iterator[Figures]:
    """The frequent words that lose most when Kneser-Ney counts contexts instead of occurrences.

    A word's factor is its share of the tokens over its share of the distinct bigrams.
    """
    (_, occurrences, contexts), bigrams = counts.tables[1], counts.tables[2]
    factors = occurrences / np.maximum(contexts, 1) * len(bigrams.keys) / len(corpus.tokens)
    frequent = likeliest(occurrences, _FREQUENT)
    before, after = np.divmod(bigrams.keys, counts.size)
    for factor, word in sorted(((factors[word], word) for word in frequent if factors[word] > 1), reverse=True):
        usual = before[(bigrams.counts * (after == word)).argmax()]
        if corpus.words[word][:1].isalpha() and usual != UNKNOWN:
            yield Figures(
                word=corpus.spellings[word],
                count=int(occurrences[word]),
                contexts=int(contexts[word]),
                usual_context=corpus.spellings[usual] or None,  # the start of a line
                factor=float(factor),
            )
