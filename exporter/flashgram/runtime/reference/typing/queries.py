"""One list of the best words, from the model and the memory. Mirrors firmware/src/typing/fg_queries.c."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from flashgram.image.layout import UNKNOWN_WORD, Context
from flashgram.runtime.reference.kernel.open import NO_SUGGESTION
from flashgram.runtime.reference.kernel.ranking import rank
from flashgram.runtime.reference.typing.memory import Memory


class Candidate(NamedTuple):
    word: int
    learned: bytes
    """The letters of a word that only the memory has, which is UNKNOWN_WORD here; else empty."""
    probability: int


class Query(NamedTuple):
    context: Context
    words: Collection[int]
    """The model's words that match, in order."""
    accepts: Callable[[bytes], bool]
    """Whether a word that only the memory has matches."""
    raises_known_words: bool = True
    """Whether the memory adds to the probabilities of the model's words."""


def find_words(memory: Memory, query: Query, count: int) -> list[Candidate]:
    """Of equals, the model's own choice comes first, and then the more recent."""
    tables = memory.reader.tables
    chain, (shares, scale) = tables.chain(query.context), memory.shares(query.context.last)
    of_model, of_memory = dict(rank(tables, chain, query.words, NO_SUGGESTION, count)), []
    for entry, share in zip(memory.entries, shares, strict=True):
        if entry.letters and query.accepts(entry.letters):
            of_memory.append(Candidate(UNKNOWN_WORD, entry.letters, share))
        elif entry.word in query.words and query.raises_known_words:
            of_model.pop(entry.word, None)
            of_memory.append(Candidate(entry.word, b"", tables.probability(chain, entry.word) + share))
    candidates = [*(Candidate(word, b"", probability) for word, probability in of_model.items()), *of_memory]
    best = sorted(candidates, key=lambda candidate: -candidate.probability)[:count]
    return [candidate._replace(probability=candidate.probability * scale >> 8) for candidate in best]
