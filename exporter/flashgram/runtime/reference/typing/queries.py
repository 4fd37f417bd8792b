"""One list of the best words, from the model and the memory. Mirrors firmware/src/typing/fg_queries.c."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from flashgram.image.layout import CERTAIN, UNKNOWN_WORD, Context
from flashgram.runtime.reference.kernel.open import NO_SUGGESTION
from flashgram.runtime.reference.kernel.ranking import Guess, rank
from flashgram.runtime.reference.typing.memory import MODEL_WEIGHT, Memory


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


def find_words(memory: Memory, query: Query, count: int) -> list[Candidate]:
    tables = memory.reader.tables
    return finish_list(
        memory, query, rank(tables, tables.chain(query.context), query.words, NO_SUGGESTION, count), count
    )


def finish_list(memory: Memory, query: Query, guesses: list[Guess], count: int) -> list[Candidate]:
    """Adds the memory's words to the model's. Of equals, the model's own choice comes first, then the more recent."""
    weights, scale = memory.weights(query.context.last)
    of_model, of_memory = dict(guesses), []
    for entry, weight in weights.items():
        share = weight * (CERTAIN // MODEL_WEIGHT)
        if entry.letters and query.accepts(entry.letters):
            of_memory.append(Candidate(UNKNOWN_WORD, entry.letters, share))
        elif entry.word in query.words:
            of_model.pop(entry.word, None)
            of_memory.append(Candidate(entry.word, b"", memory.reader.probability(query.context, entry.word) + share))
    candidates = [*(Candidate(word, b"", probability) for word, probability in of_model.items()), *of_memory]
    best = sorted(candidates, key=lambda candidate: -candidate.probability)[:count]
    return [candidate._replace(probability=candidate.probability * scale >> 8) for candidate in best]
