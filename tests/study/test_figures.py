from collections import Counter, defaultdict
from dataclasses import replace
from itertools import combinations

import pytest
from pytest import approx

from flashgram import Sampling
from flashgram.lab.counts import count_ngrams
from flashgram.lab.options import Smoothing, TrainOptions
from flashgram.lab.study import Figures, orders
from flashgram.lab.study.chain import NODE_HEIGHT, NODE_WIDTH, describe_chain, lay_out
from flashgram.lab.study.orders import Writers, recommend, sample_of, sweep_orders
from flashgram.lab.study.smoothers import compare_smoothers, demoted_words, recurrence
from flashgram.lab.study.statistics import describe_contexts, describe_corpus
from flashgram.lab.training import smooth
from flashgram.measures.copying import Originals
from flashgram.text.report import ReadReport
from lab_texts import corpus_of, outcomes, random_lines


def counted(lines, order):
    corpus = corpus_of(lines)
    return corpus, count_ngrams(corpus.tokens, len(corpus.words), order)


def padded(lines, order):
    for line in lines:
        for word, history in outcomes(line):
            yield (*["^"] * order, *history)[len(history) + 1 :], word


def rows_of(lines, order):
    rows = defaultdict(Counter)
    for context, word in padded(lines, order):
        rows[context][word] += 1
    return rows


def test_corpus_figures():
    figures = describe_corpus(corpus_of(["b a a", "a", "c a b a a a a a"]), ReadReport(files=2, rows=5, blank_rows=2))
    assert (figures.documents, figures.rows, figures.blank_share, figures.lines) == (3, 5, 0.4, 3)
    assert (figures.tokens, figures.types, figures.types_seen_once) == (12, 3, 1)
    assert (figures.lengths.mean, figures.lengths.median, figures.lengths.longest) == (4, 3, 8)
    assert figures.lengths.histogram == [1, 0, 1, 0, 0, 0, 0, 1]
    assert figures.frequent_words == [("a", 9), ("b", 2), ("c", 1)]


@pytest.mark.parametrize("slope", [-1, -1.5])
def test_zipfs_slope_is_recovered(slope):
    corpus = corpus_of([f"w{rank} " * round(20_000 * rank**slope) for rank in range(1, 100)])
    assert describe_corpus(corpus, ReadReport()).zipf.slope == approx(slope, abs=0.01)


def test_context_figures_match_a_dict_of_dicts():
    lines = random_lines(60)
    for figures in describe_contexts(counted(lines, 19)[1]):
        rows = rows_of(lines, figures.order).values()
        assert figures.contexts == len(rows)
        assert figures.one_continuation_share == approx(sum(len(row) == 1 for row in rows) / len(rows))
        assert figures.seen_once_share == approx(sum(row.total() == 1 for row in rows) / len(rows))
        assert figures.mean_continuations == approx(sum(map(len, rows)) / len(rows))
        assert figures.most_continuations == max(map(len, rows))


def test_the_sweep_finds_what_was_never_seen_and_what_is_copied(monkeypatch):
    monkeypatch.setattr(orders, "LINES", 30)
    lines, held_out = random_lines(150), [*random_lines(20, seed=2), "w1 new w2"]
    training, counts = counted(lines, 9)
    sweep = sweep_orders(training, corpus_of(held_out), counts, "w3", 1)
    for figures in sweep[1:]:
        rows, cases = rows_of(lines, figures.order), list(padded(held_out, figures.order))
        assert figures.unseen_context_share == approx(sum(context not in rows for context, _ in cases) / len(cases))
        assert figures.zero_share == approx(sum(word not in rows[context] for context, word in cases) / len(cases))
    assert sweep[0].perplexity == approx(len(training.words))
    assert sweep[0].perplexity > sweep[1].perplexity > sweep[2].perplexity
    assert (sweep[1].unsmoothed.copied_spans, sweep[9].unsmoothed.copied_spans) == (0, 1)


@pytest.mark.parametrize("smoothing", ["mle", "modified-kneser-ney"])
def test_lines_written_side_by_side_have_each_models_own_probabilities(smoothing):
    training, counts = counted(random_lines(150, types=12), 4)
    models = [smooth(training, counts, TrainOptions(order, Smoothing(smoothing))) for order in range(5)]
    for model, lines in zip(models, Writers(models).write("w3", 20_000, Sampling(length=2)), strict=True):
        for pair, times in Counter(map(tuple, lines)).most_common(12):
            expected = 1.0
            for word, history in [*outcomes(" ".join(["w3", *pair]))][1:3]:
                expected *= model.probability(word, history) / (1 - model.probability("unknown", history))
            assert times / len(lines) == approx(expected, abs=4 * (expected / len(lines)) ** 0.5)


def test_copied_spans_and_lines_are_counted_and_marked():
    originals, quoted = Originals(corpus_of(["a b c d e f g h i", "x y"])), list("abcdefgh")
    for lines in ([[*quoted, "x"], ["x", "y"], []], [["x"], ["x", "y"]]):
        assert (originals.copy_rate(lines), originals.whole_line_rate(lines)) == (0.5, 0.5)
    passages = sample_of(originals, "so", [["x"], ["y", *quoted, "x"]])
    assert [(one.text, one.copied) for one in passages] == [(" y", False), (" a b c d e f g h", True), (" x", False)]


def test_the_recommendation_passes_over_copiers_and_tiny_gains():
    rows = [(900, 0, 0), (300, 0, 0), (100.5, 0, 0.01), (100, 0.04, 0.3), (80, 0.2, 0.9)]
    sweep = [
        Figures(
            order=order,
            perplexity=perplexity,
            smoothed=Figures(copied_spans=smoothed),
            unsmoothed=Figures(copied_spans=unsmoothed),
        )
        for order, (perplexity, smoothed, unsmoothed) in enumerate(rows)
    ]
    assert recommend(sweep) == Figures(order=2, best_scoring_order=4, unsmoothed_order=2)
    sweep[2]["perplexity"] = 110
    assert recommend(sweep).order == 3


def test_effective_counts():
    training, counts = counted(["of the", "of the", "of the", "of it"], 3)
    figures = compare_smoothers(training, corpus_of(["of it the"]), counts)
    mle, laplace = figures.smoothers[:2]
    assert (figures.frequent_bigram, figures.frequent_bigram_count) == (["of", "the"], 3)
    assert (mle.effective_count, mle.perplexities, mle.zero_tokens) == (3, [None, None], [1, 2])
    assert laplace.effective_count == approx((3 + 1) / (4 + 5) * 4)


def test_recurrence_is_the_mean_count_in_the_other_half():
    # In each half ^a occurs 3 times, ab and b$ twice, and two bigrams of its own once.
    corpus = corpus_of(["a b", "a b", "a x", "a b", "a b", "a y"])
    assert recurrence(replace(corpus, document_starts=corpus.document_starts[::3])) == [(1, 0), (2, 2), (3, 3)]


def test_a_word_with_one_context_is_demoted_most():
    lines = [f"{word} san francisco" for word in "abcdef"] + [f"{word} glasses" for word in "abcdef"]
    first, *others = demoted_words(*counted(lines, 2))
    assert (first.word, first.count, first.contexts, first.usual_context) == ("francisco", 6, 1, "san")
    assert "glasses" not in [row.word for row in others]


def test_the_chain_marks_the_greedy_cycle():
    chain = describe_chain(*counted(["so a b c a b c a b c a d a b e"], 2))
    arrows = {(chain.states[arrow.source], chain.states[arrow.target]): arrow for arrow in chain.arrows}
    assert chain.cycle == ["a", "b", "c"]
    assert {pair for pair, arrow in arrows.items() if arrow.on_cycle} == {("a", "b"), ("b", "c"), ("c", "a")}
    assert (arrows["a", "b"].probability, arrows["a", "d"].probability) == (0.8, 0.2)


@pytest.mark.parametrize("period", [1, 2, 5, 8, 40])
def test_no_two_states_of_the_diagram_overlap(period):
    cycle = [f"long-word-{number}" for number in range(period)]
    lines = [" ".join(cycle * 400), *(f"{word} exit-{word}-{n} {cycle[0]}" for word in cycle for n in range(8))]
    chain = describe_chain(*counted(lines, 2))
    assert len(chain.cycle) == period
    for one, other in combinations(lay_out(chain)[1].values(), 2):
        assert abs(one[1] - other[1]) > NODE_HEIGHT or abs(one[0] - other[0]) > NODE_WIDTH
