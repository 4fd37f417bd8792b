"""Write a back-off model in the ARPA format that KenLM, SRILM and speech recognizers read.

An interpolated model is a back-off model whose stored probabilities already hold the lower orders' share, and whose
back-off weights are its escapes.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain
from typing import IO

import numpy as np

from flashgram.fit.arrays import Floats, Ints, distinct
from flashgram.lab.full_model import FullModel
from flashgram.reporting import FlashgramError, Progress, silent
from flashgram.text.corpus import END

ARPA_HEAD = "# An ARPA model written by flashgram\n"
_NEVER = 1e-99  # stands for probability zero
_LINES_AT_ONCE, _BLOCKS_AT_ONCE, _THREADS = 1 << 13, 64, 4
_HALF = 10_000  # a number has eight digits, in two halves
_PADDING = b"\xff"  # not a byte of UTF-8


def write_arpa(model: FullModel, file: IO[bytes], progress: Progress = silent) -> None:
    if not model.smoother.discounts:
        raise FlashgramError(
            "Only a back-off model has an ARPA form. "
            "Train with --order 1 or more and --smoothing absolute, kneser-ney or modified-kneser-ney."
        )
    counts, levels, printer = model.counts, model.smoother.levels, _Printer(_names(model))
    start_mark, sizes = counts.size, [len(table.keys) for table in counts.tables.values() if len(table.keys)]
    header = "".join(f"ngram {order}={size + (order == 1)}\n" for order, size in enumerate(sizes, 1))
    file.write(f"{ARPA_HEAD}\\data\\\n{header}".encode())

    def lines(start: int) -> memoryview:
        ids = slice(start, start + _LINES_AT_ONCE)
        ngrams = counts.ngrams(order, ids)
        if order > 1:
            ngrams[ngrams[:, 0] == END, 0] = start_mark
        return printer.lines(probabilities[ids], ngrams, escapes[ids])

    probabilities = np.array([1 / counts.size])
    with ThreadPoolExecutor(_THREADS) as pool:
        for order, size in enumerate(sizes, 1):
            contexts, words = np.divmod(counts.tables[order].keys, counts.size)
            # An n-gram's suffix is the n-gram without its first word. All shorter ones but those at a line's start are
            # suffixes, so a suffix's rank tells its id.
            if order <= 2:
                suffixes = words * (order - 1)
            else:
                suffixes = counts.starting(order - 1) + distinct(suffixes[contexts] * counts.size + words)[1]
            probabilities = levels[order].mix(contexts, slice(-1), probabilities[suffixes])
            escapes = levels[order + 1].escapes[:size] if order < len(sizes) else np.zeros(0)
            file.write(f"\n\\{order}-grams:".encode())
            if order == 1:  # END is both marks: its probability is the end's, and its escape the start's
                file.write(printer.lines(np.array([_NEVER]), np.array([[start_mark]]), escapes[:1]))
                escapes = np.r_[np.ones_like(escapes[:1]), escapes[1:]]
            starts = range(0, size, _LINES_AT_ONCE)
            for first in range(0, len(starts), _BLOCKS_AT_ONCE):
                progress("Writing ARPA", sum(sizes[: order - 1]) + starts[first], sum(sizes))
                file.writelines(pool.map(lines, starts[first : first + _BLOCKS_AT_ONCE]))
            file.write(b"\n")
    file.write(b"\n\\end\\\n")


def _names(model: FullModel) -> list[str]:
    """By id, and last the start mark. A text's own `<unk>` keeps that name, so that readers score it as we do."""
    unknown = "<unseen>" if "<unk>" in model.words else "<unk>"
    for mark in ("<s>", "</s>", unknown):
        if mark in model.words:
            raise FlashgramError(f"ARPA reserves {mark}, which is a word of this model. Remove it from the text.")
    return ["</s>", unknown, *model.words, "<s>"]


class _Printer:
    """Puts lines together from pieces that were formatted once: words, and the two halves of a number.

    A piece lies in cells of eight bytes, which are quick to copy. Their padding is deleted at the end.
    """

    def __init__(self, names: list[str]) -> None:
        halves = [f"-{number / 100:.2f}" for number in range(_HALF)]
        kinds = (" ", names), ("\t", names), ("\n", halves), ("\t", halves), ("", [f"{n:04}" for n in range(_HALF)])
        groups = [[(separator + text).encode() for text in texts] for separator, texts in kinds]
        self._first_word, self._probability, self._escape, self._last_digits, _ = accumulate(map(len, groups))
        pieces = [piece + _PADDING * (-len(piece) % 8) for piece in chain(*groups)]
        self._cells, self._lengths = np.frombuffer(b"".join(pieces), np.uint64), np.array(list(map(len, pieces))) // 8
        self._ends = np.cumsum(self._lengths)

    def lines(self, probabilities: Floats, ngrams: Ints, escapes: Floats) -> memoryview:
        """Each begins with its line break. The highest order has no `escapes`."""
        columns = [*self._number(probabilities, self._probability), self._first_word + ngrams[:, 0], *ngrams.T[1:]]
        pieces = np.column_stack(columns + (self._number(escapes, self._escape) if len(escapes) else [])).ravel()
        lengths = self._lengths.take(pieces)
        shifts = np.repeat(self._ends.take(pieces) - np.cumsum(lengths), lengths)
        text = self._cells.take(shifts + np.arange(len(shifts))).view(np.uint8)
        return memoryview(text.compress(text != ord(_PADDING)))

    def _number(self, values: Floats, first_piece: int) -> list[Ints]:
        """The pieces of their logarithms, to six decimals."""
        millionths = np.rint(-1e6 * np.log10(np.clip(values, _NEVER, 1))).astype(np.int32)
        return [first_piece + millionths // _HALF, self._last_digits + millionths % _HALF]
