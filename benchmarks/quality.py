"""Adjusted perplexity against bytes, and what each technique buys: quality.py TRAIN VALID TEST [--plot FILE.png]

The texts are tokenized. The curve scores TEST; all that compares designs scores VALID.
"""

import argparse
import io
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from unittest.mock import patch

import numpy as np
from matplotlib.figure import Figure

from flashgram.fit.counts import count_corpus, without_documents
from flashgram.fit.fitting import SingleFit, fit_tuned
from flashgram.fit.material import Material
from flashgram.fit.options import MAX_WORDS, FitOptions
from flashgram.fit.plain import fit_plain, quantize
from flashgram.fit.pruning import LevelFit
from flashgram.fit.sources import Source
from flashgram.fit.vocabulary import rank_words
from flashgram.image import spelling
from flashgram.image.layout import UNKNOWN_WORD, Level
from flashgram.image.writer import pack
from flashgram.lab.options import TrainOptions
from flashgram.lab.storage import write_model
from flashgram.lab.training import train_model
from flashgram.measures.keystrokes import keystroke_savings
from flashgram.measures.perplexity import evaluate
from flashgram.runtime.model import ImageModel
from flashgram.text.corpus import FIRST_WORD, UNKNOWN
from flashgram.text.sources.reader import ReadOptions, read_corpus
from flashgram.text.tokenizer import Splitting

BUDGETS = (8_000, 16_000, 19_000, 25_000, 60_000, 120_000, 240_000, 1_000_000)
HEADLINE = (25_000, 240_000)


def counts_in_ids_of(training, other):
    ids = {word: number for number, word in enumerate(training.words)}
    renamed = np.array([*range(FIRST_WORD), *(ids.get(word, UNKNOWN) for word in other.words[FIRST_WORD:])], np.int32)
    return count_corpus(replace(other, words=training.words, tokens=renamed[other.tokens]))


def backing_off(kept, total):
    """Take 3/4 off each count, and let that and the pruned share escape. It predicts far better and reads far worse."""
    weights = quantize([(word, 4 * times - 3) for word, times in kept], 4 * total)
    return [(word, weight) for word, weight in weights if word != UNKNOWN_WORD]


def best_plain(material, budget, valid, test):
    """The baseline: `export --plain` with full back-off, at the sizes that do best on the validation text."""
    with patch("flashgram.fit.plain.quantize", backing_off):
        models = [
            ImageModel(pack(*fit_plain(material, FitOptions(budget, order, top_k, words))))
            for order in (2, 3)
            for top_k in (8, 32)
            for words in {min(budget // bytes_a_word, MAX_WORDS) for bytes_a_word in (8, 14)}
        ]
    return evaluate(min(models, key=lambda model: evaluate(model, valid).adjusted_perplexity), test).adjusted_perplexity


def curve(train, valid, test):
    material = Source(train).material(FitOptions(BUDGETS[0]))
    print(
        "| Budget | Words | Classes | flashgram | Plain top-k | Keys saved | By frequency alone |\n"
        + "| --- " * 7
        + "|"
    )
    points, plans = [], {}
    for budget in BUDGETS:
        fitted, _ = fit_tuned(Source(train), FitOptions(budget))
        model, plans[budget] = ImageModel(fitted.image), fitted.plan
        ours, plain = (
            evaluate(model, test).adjusted_perplexity,
            best_plain(material, budget, valid, test),
        )
        keys = keystroke_savings(model, test)
        sizes = f"{budget:,} | {len(model.words):,} | {len(model.classes)}"
        print(f"| {sizes} | {ours:.1f} | {plain:.1f} | {keys.with_context:.1%} | {keys.by_frequency:.1%} |", flush=True)
        points.append((len(fitted.image), ours, plain))
    return points, plans


def unpruned(train, test):
    points = []
    for order in (2, 3, 5):
        model, file = train_model(train, TrainOptions(order)), io.BytesIO()
        write_model(model, file)
        points.append((order, file.tell(), evaluate(model, test).adjusted_perplexity))
        print("Unpruned order {}: {:,} bytes, {:.1f}".format(*points[-1]))
    return points


class Ablation:
    """Fits a plan again with one technique taken out."""

    def __init__(self, train, valid):
        self.train, self.valid = train, valid

    @cached_property
    def material(self):
        return Source(self.train).material(FitOptions(BUDGETS[0]))

    def score(self, plan, counts=None, patches=(), **changes):
        material = replace(self.material, counts=counts or self.material.counts)
        with ExitStack() as stack:
            for replacement in patches:
                stack.enter_context(patch.object(*replacement))
            plan = replace(plan, **changes)
            trial = SingleFit(material, rank_words(material, plan.words), plan)
        assert len(trial.image) <= plan.budget
        return trial.adjusted_perplexity(counts_in_ids_of(self.train, self.valid))

    def all_of(self, plan):
        def without(*levels):
            def allowing_nothing(fit, level, *others, init=LevelFit.__init__):
                init(fit, level, *others)
                fit._is_allowed &= level not in levels

            return [(LevelFit, "__init__", allowing_nothing)]

        below_words = Level.CLASSES_AFTER_CLASS, Level.CLASSES_AFTER_TWO_CLASSES, Level.CLASSES_AFTER_WORD
        counts = self.material.counts
        one_document = without_documents(counts.a, counts.b, counts.w, counts.count)
        one_context = property(lambda material: np.zeros(len(material.spellings), np.int32))
        mix = LevelFit.mix
        yield "Nothing", self.score(plan)
        yield "Class contexts (a unigram below the words)", self.score(plan, patches=without(*below_words), classes=1)
        yield (
            "Pieces of spelling (a byte a letter)",
            self.score(plan, patches=[(spelling, "_ROUNDS", 0)], words=plan.words * 3 // 4),
        )
        yield "Classes after two classes", self.score(plan, patches=without(Level.CLASSES_AFTER_TWO_CLASSES))
        yield "Classes after a word", self.score(plan, patches=without(Level.CLASSES_AFTER_WORD))
        yield "Words after two words", self.score(plan, patches=without(Level.WORDS_AFTER_TWO_WORDS))
        yield (
            "Refitting to what escapes",
            self.score(plan, patches=[(LevelFit, "mix", lambda *a: (mix(*a)[0], np.ones_like(a[1])))]),
        )
        yield "Counting documents", self.score(plan, counts=one_document)
        yield "An unknown word's ending", self.score(plan, patches=[(Material, "unknown_ranks", one_context)])


def plot(points, full_models, path):
    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="model bytes", ylabel="adjusted perplexity (lower is better)")
    sizes, ours, plain = zip(*points, strict=True)
    axes.plot(sizes, plain, "s-", color="#d1590f", label="plain top-k")
    axes.plot(sizes, ours, "o-", color="#1f6fb2", label="flashgram")
    axes.plot(*list(zip(*full_models, strict=True))[1:], "^", color="#2a8a5c", label="unpruned modified Kneser-Ney")
    for order, size, perplexity in full_models:
        axes.annotate(f"order {order}", (size, perplexity), (0, 8), textcoords="offset points", ha="center")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110, metadata={"Software": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs=3)
    parser.add_argument("--plot")
    arguments = parser.parse_args()
    train, valid, test = (read_corpus([path], ReadOptions(Splitting.TOKENIZED))[0] for path in arguments.texts)
    full_models = unpruned(train, test)
    points, plans = curve(train, valid, test)
    if arguments.plot:
        plot(points, full_models, arguments.plot)
    ablation = Ablation(train, valid)
    print("\n| Taken out |", " | ".join(f"{budget:,} bytes" for budget in HEADLINE), "|\n| --- | --- | --- |")
    whole = None
    for row in zip(*(ablation.all_of(plans[budget]) for budget in HEADLINE), strict=True):
        whole = whole or [score for _, score in row]
        cells = (f"{score:.1f} ({score / base - 1:+.1%})" for (_, score), base in zip(row, whole, strict=True))
        print(f"| {row[0][0]} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
