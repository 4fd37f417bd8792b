"""The likeliest words under the whole model: what firmware/src/kernel/fg_ranking.c finds, but more simply."""

from collections.abc import Iterable
from itertools import groupby, islice
from typing import NamedTuple

from flashgram.image.layout import END_WORD, UNKNOWN_WORD
from flashgram.runtime.reference.kernel.tables import Chain, Tables
from flashgram.text.corpus.prose import Role

BAR_END = int(Role.GLUE_LEFT)
"""Among barred roles, this bit stands for the end of the line."""


class Guess(NamedTuple):
    word: int
    probability: int


def is_barred(tables: Tables, word: int, barred: int) -> bool:
    if word == END_WORD:
        return bool(barred & BAR_END)
    return word >> 8 == UNKNOWN_WORD >> 8 or bool(tables.roles[word >> 8] & barred & ~BAR_END)


def rank(tables: Tables, chain: Chain, words: Iterable[int], barred: int, count: int) -> list[Guess]:
    """The best of `words`, which come in order. Of two equally likely words the lower number wins.

    Only the words in the word tables can outrank earlier words of their class.
    """
    stored = {word for level, table in chain.items() if level.lists_words for word in table.of}
    words = list(words)
    contenders = stored.intersection(words)
    for _, members in groupby(words, lambda word: word >> 8):
        contenders.update(islice(members, count))
    allowed = (word for word in contenders if not is_barred(tables, word, barred))
    guesses = (Guess(word, tables.probability(chain, word)) for word in allowed)
    return sorted(guesses, key=lambda guess: (-guess.probability, guess.word))[:count]
