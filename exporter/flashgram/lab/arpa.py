"""Write a back-off model in the ARPA format that KenLM, SRILM and speech recognizers read.

An interpolated model is a back-off model whose stored probabilities already hold the lower orders' share, and whose
back-off weights are its escapes.
"""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from flashgram.errors import FlashgramError
from flashgram.fit.arrays import Floats
from flashgram.lab.counts import Integers
from flashgram.lab.full_model import FullModel
from flashgram.reporting import Progress, silent
from flashgram.text.corpus.corpus import END

_HEAD = b"# An ARPA model written by flashgram\n"
_NEVER = 1e-99  # stands for probability zero
_LINES_AT_ONCE, _BLOCKS_AT_ONCE, _MOST_THREADS = 1 << 13, 64, 4
_HALF = 10_000  # a number has eight digits, in two halves
_PADDING = b"\xff"  # not a byte of UTF-8


def is_own_arpa(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_HEAD)) == _HEAD


def write_arpa(model: FullModel, file: IO[bytes], progress: Progress = silent) -> None:
    if not model.smoother.smoothing.interpolates or model.order == 0:
        raise FlashgramError(
            "Only a back-off model has an ARPA form. "
            "Train with --order 1 or more and --smoothing absolute, kneser-ney or modified-kneser-ney."
        )
    counts, printer = model.counts, _Printer(_names(model))
    sizes = [len(table.keys) for table in counts.tables[: model.order] if len(table.keys)]
    header = (f"ngram {order}={size + (order == 1)}\n" for order, size in enumerate(sizes, 1))
    file.write(_HEAD + ("\\data\\\n" + "".join(header)).encode())

    def lines(start: int) -> NDArray[np.uint8]:
        ids = slice(start, start + _LINES_AT_ONCE)
        ngrams = counts.ngrams(order, ids)
        if order > 1:
            ngrams[ngrams[:, 0] == END, 0] = printer.start_mark
        return printer.lines(probabilities[ids], ngrams, escapes[ids])

    probabilities = np.array([1 / counts.size])
    suffixes: Integers = np.zeros(1, np.int64)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        for order, size in enumerate(sizes, 1):
            suffixes, contexts = counts.suffixes(order, suffixes), counts.table(order).keys // counts.size
            probabilities = model.level(order).mix_all(contexts, np.arange(size), probabilities.take(suffixes))
            escapes = model.level(order + 1).escapes[:size] if order < len(sizes) else np.zeros(0)
            file.write(f"\n\\{order}-grams:".encode())
            if order == 1:  # END is both marks: its probability is the end's, and its escape the start's
                file.write(printer.lines(np.array([_NEVER]), np.array([[printer.start_mark]]), escapes[:1]).data)
                escapes = np.r_[np.ones_like(escapes[:1]), escapes[1:]]
            starts = range(0, size, _LINES_AT_ONCE)
            for first in range(0, len(starts), _BLOCKS_AT_ONCE):
                progress("Writing ARPA", sum(sizes[: order - 1]) + starts[first], sum(sizes))
                file.writelines(block.data for block in pool.map(lines, starts[first : first + _BLOCKS_AT_ONCE]))
            file.write(b"\n")
    file.write(b"\n\\end\\\n")


def _names(model: FullModel) -> list[str]:
    """A text that has `<unk>` among its words keeps that name for it, so that readers score it as this model does."""
    known = set(model.words)
    unknown = "<unseen>" if "<unk>" in known else "<unk>"
    for mark in ("<s>", "</s>", unknown):
        if mark in known:
            raise FlashgramError(f"ARPA reserves {mark}, which is a word of this model. Remove it from the text.")
    return ["</s>", unknown, *model.words]


class _Printer:
    """Puts lines together from pieces that were formatted once: words, and the two halves of a number.

    A piece lies in cells of eight bytes, which are quick to copy. Their padding is deleted at the end.
    """

    def __init__(self, names: list[str]) -> None:
        self.start_mark = len(names)
        words = _padded(f" {name}" for name in (*names, "<s>"))
        hundredths = _padded(f" -{number / 100:.2f}" for number in range(_HALF))
        digits = _padded(f"{number:04}" for number in range(_HALF))
        groups = (words, b" "), (words, b"\t"), (hundredths, b"\n"), (hundredths, b"\t"), (digits, b"")
        self._first_word, self._probability, self._escape, self._last_digits, _ = accumulate(len(g) for g, _ in groups)
        text = b"".join(b"".join(pieces).replace(b" ", separator) for pieces, separator in groups)
        self._cells = np.frombuffer(text, np.uint64)
        self._lengths = np.concatenate([np.fromiter(map(len, pieces), np.intp) // 8 for pieces, _ in groups])
        self._ends = np.cumsum(self._lengths)

    def lines(self, probabilities: Floats, ngrams: Integers, escapes: Floats) -> NDArray[np.uint8]:
        """Each begins with its line break. The highest order has no `escapes`."""
        columns = [*self._number(probabilities, self._probability), self._first_word + ngrams[:, 0], *ngrams.T[1:]]
        pieces = np.column_stack(columns + (self._number(escapes, self._escape) if len(escapes) else [])).ravel()
        lengths = self._lengths.take(pieces)
        shifts = np.repeat(self._ends.take(pieces) - np.cumsum(lengths), lengths)
        text = self._cells.take(shifts + np.arange(len(shifts))).view(np.uint8)
        return np.asarray(text.compress(text != ord(_PADDING)))

    def _number(self, values: Floats, first_piece: int) -> list[Integers]:
        """The pieces of their logarithms, to six decimals."""
        millionths = np.rint(-1e6 * np.log10(np.clip(values, _NEVER, 1))).astype(np.int32)
        return [first_piece + millionths // _HALF, self._last_digits + millionths % _HALF]


def _padded(pieces: Iterable[str]) -> list[bytes]:
    return [piece + _PADDING * (-len(piece) % 8) for piece in map(str.encode, pieces)]
