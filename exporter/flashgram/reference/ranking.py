"""The likeliest words under the whole model. Mirrors firmware/src/fg_ranking.c."""

from collections.abc import Iterable
from itertools import groupby, islice
from typing import NamedTuple

from flashgram.image.layout import UNKNOWN_WORD
from flashgram.reference.tables import Chain, Tables


class Guess(NamedTuple):
    word: int
    probability: int


def rank(tables: Tables, chain: Chain, words: Iterable[int], count: int) -> list[Guess]:
    """The best of `words`, which come in order. Of two equally likely words the lower number wins.

    Only the words in the two word tables can outrank earlier words of their class.
    """
    stored = {*tables.weights(chain.words_after_two_words), *tables.weights(chain.words_after_word)}
    words = [word for word in words if word != UNKNOWN_WORD]
    contenders = stored.intersection(words)
    for _, members in groupby(words, lambda word: word >> 8):
        contenders.update(islice(members, count))
    guesses = (Guess(word, tables.probability(chain, word)) for word in contenders)
    return sorted(guesses, key=lambda guess: (-guess.probability, guess.word))[:count]
