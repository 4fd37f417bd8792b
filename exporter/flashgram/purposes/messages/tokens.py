"""Messages in the tokens that the packer will find: signs stay as typed, and a full stop joins nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, chain

import numpy as np

from flashgram.fit.counts import Ints
from flashgram.text.corpus.builder import UNKNOWN_MARK, CorpusBuilder
from flashgram.text.corpus.corpus import END, GAP, Corpus
from flashgram.text.corpus.tokenizer import Splitting, split_prose

_BREAK = re.compile(rf"([.{GAP}])")


@dataclass(frozen=True, eq=False)
class Tokens:
    texts: list[str]
    """Each distinct token as it was typed, with the space before it. The first is empty, and begins each message."""
    ids: Ints

    @classmethod
    def of(cls, messages: Sequence[str]) -> "Tokens":
        numbers = {"": 0}

        @cache
        def ids_of(chunk: str) -> list[int]:
            return [numbers.setdefault(text, len(numbers)) for text in _split(chunk)]

        def of_message(message: str) -> Iterator[int]:
            first, *others = message.split(" ")
            return chain([0], ids_of(first), *(ids_of(" " + other) for other in others))

        ids = np.fromiter(chain.from_iterable(map(of_message, messages)), np.int64)
        return cls(list(numbers), ids)


def _split(chunk: str) -> list[str]:
    """Of text that has no space but at its start."""
    space, typed = chunk[: chunk.startswith(" ")], chunk.removeprefix(" ")
    words = [word for piece in _BREAK.split(typed) for word in split_prose(piece)]
    ends = list(accumulate(map(len, words)))
    if ends and ends[-1] == len(typed):  # splitting straightens apostrophes, and the packer sees them as they are
        words = [typed[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    return [space + word for word in words[:1]] + words[1:]


def as_packed(corpus: Corpus, messages: list[str]) -> Corpus:
    """The corpus of these messages, split again as the packer will."""

    def words_of(message: str) -> list[str]:
        return [UNKNOWN_MARK if word == GAP else word for word in split_prose(_BREAK.sub(r" \1 ", message))]

    builder = CorpusBuilder(Splitting.PROSE)
    builder.add((words_of(message) or [UNKNOWN_MARK] for message in messages), divisible=False, source=0)
    packed = builder.finish()
    first_lines = np.searchsorted(np.flatnonzero(corpus.tokens == END), corpus.document_starts)
    starts = np.r_[0, np.flatnonzero(packed.tokens == END) + 1][first_lines]
    return replace(packed, document_starts=starts, document_sources=corpus.document_sources, lines=messages)
