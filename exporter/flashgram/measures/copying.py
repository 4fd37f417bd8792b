"""How much of what a model writes is copied from its text."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from flashgram.text.corpus import END, Corpus, in_batches
from flashgram.text.privacy.rare_words import run_hashes

SPAN = 8

Lines = Sequence[Sequence[str]]


class Originals:
    """A corpus, indexed to look written lines up in it. Their words are as in `corpus.words`."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.ids = corpus, {None: END} | {word: id_ for id_, word in enumerate(corpus.words)}
        self._spans = run_hashes(corpus.tokens, SPAN)
        self._spans.sort()

    def copy_rate(self, lines: Lines) -> float:
        """The share of the lines' spans that it holds. If no line is as long as a span, that of whole lines."""
        spans = self.copied_spans(lines)
        return float(spans.mean()) if len(spans) else self.whole_line_rate(lines)

    def copied_spans(self, lines: Lines) -> NDArray[np.bool_]:
        """For each run of SPAN words in each line, whether it holds that."""
        ends_span = [SPAN <= end <= len(line) for line in lines for end in range(1, len(line) + 2)]
        wanted = run_hashes(self._tokens(lines), SPAN).compress(ends_span)
        return np.asarray(self._spans.take(self._spans.searchsorted(wanted), mode="clip") == wanted)

    def whole_line_rate(self, lines: Lines) -> float:
        return float(np.mean([self._tokens([line]).tobytes() in self._lines for line in lines if line] or 0))

    def _tokens(self, lines: Lines) -> NDArray[np.int32]:
        """A word that the corpus lacks takes an id that no token has."""
        absent = len(self.corpus.words)
        return np.array([self.ids.get(word, absent) for line in lines for word in (*line, None)], np.int32)

    @cached_property
    def _lines(self) -> set[bytes]:
        return {line.tobytes() for line in in_batches(self.corpus.tokens, 1)}
