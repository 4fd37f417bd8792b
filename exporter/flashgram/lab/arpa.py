"""Write a back-off model in the ARPA format that KenLM, SRILM and speech recognizers read.

An interpolated model is a back-off model whose stored probabilities already hold the lower orders' share, and whose
back-off weights are its escapes.
"""

from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from flashgram.errors import FlashgramError
from flashgram.lab.full_model import FullModel
from flashgram.progress import Progress, silent
from flashgram.text.corpus.corpus import END

_HEAD = b"# An ARPA model written by flashgram\n"
_NEVER = -99  # the log probability that stands for zero
_LINES_AT_ONCE = 1 << 16


def is_own_arpa(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_HEAD)) == _HEAD


def write_arpa(model: FullModel, file: IO[bytes], progress: Progress = silent) -> None:
    if not model.smoother.smoothing.interpolates or model.order == 0:
        raise FlashgramError(
            "Only a back-off model has an ARPA form. "
            "Train with --order 1 or more and --smoothing absolute, kneser-ney or modified-kneser-ney."
        )
    counts, names = model.counts, _names(model)
    sizes = [len(table.keys) for table in counts.tables[: model.order] if len(table.keys)]
    header = (f"ngram {order}={size + (order == 1)}\n" for order, size in enumerate(sizes, 1))
    file.write(_HEAD + ("\\data\\\n" + "".join(header)).encode())
    probabilities = np.array([1 / counts.size])
    suffixes = np.zeros(1, np.int64)  # the id of each n-gram less its first word
    for order, size in enumerate(sizes, 1):
        contexts, words = np.divmod(counts.table(order).keys, counts.size)
        suffixes = np.zeros_like(words) if order == 1 else counts.find_all(order - 1, suffixes[contexts], words)
        probabilities = model.level(order).mix_all(contexts, np.arange(size), probabilities[suffixes])
        escapes = model.level(order + 1).escapes[:size] if order < len(sizes) else None
        file.write(f"\n\\{order}-grams:\n".encode())
        for start in range(0, size, _LINES_AT_ONCE):
            progress("Writing ARPA", sum(sizes[: order - 1]) + start, sum(sizes))
            ids = slice(start, start + _LINES_AT_ONCE)
            weights = None if escapes is None else escapes[ids]
            file.write(_lines(names, counts.ngrams(order, ids), probabilities[ids], weights).encode())
    file.write(b"\n\\end\\\n")


def _names(model: FullModel) -> NDArray[np.object_]:
    """A text that has `<unk>` among its words keeps that name for it, so that readers score it as this model does."""
    known = set(model.words)
    unknown = "<unseen>" if "<unk>" in known else "<unk>"
    for mark in ("<s>", "</s>", unknown):
        if mark in known:
            raise FlashgramError(f"ARPA reserves {mark}, which is a word of this model. Remove it from the text.")
    return np.array(["</s>", unknown, *model.words], dtype=object)


def _lines(
    names: NDArray[np.object_],
    ngrams: NDArray[np.int32],
    probabilities: NDArray[np.float64],
    escapes: NDArray[np.float64] | None,
) -> str:
    words = names[ngrams]
    scores = np.log10(probabilities).tolist()
    weights = [""] * len(ngrams) if escapes is None else [f"\t{weight:.7g}" for weight in np.log10(escapes).tolist()]
    start = ""
    if ngrams.shape[1] > 1:
        words[ngrams[:, 0] == END, 0] = "<s>"
    elif ngrams[0, 0] == END:  # one id is both marks: its probability is the end's, its escape the start's
        start, weights[0] = f"{_NEVER}\t<s>{weights[0]}\n", weights[0] and "\t0"
    rows = zip(scores, words.tolist(), weights, strict=True)
    return start + "".join(f"{score:.7g}\t{' '.join(row)}{weight}\n" for score, row, weight in rows)
