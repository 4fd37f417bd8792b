"""Draw a word from the tables. Mirrors firmware/src/fg_sampling.c; docs/method.md gives the distribution."""

from collections.abc import Callable, Sequence

from flashgram.image.layout import END_WORD, WORD_ENTRY
from flashgram.reference.generator import Generator
from flashgram.reference.ranking import Guess
from flashgram.reference.tables import Chain, Tables

ESCAPE_SHIFTS = (3, 3, 2, 2, 8, 8)
"""Escapes are damped, since what a context has stored reads better than what lies below."""
FIRST_LEVELS = (0, 0, 0, 1, 2, 3, 4, 5, 6, 6, 6, 6)
"""Where in the chain each attempt at an allowed word begins. After the last, the line is given up."""
CANDIDATES = 6
"""Draws that a temperature chooses between."""


def sample(tables: Tables, chain: Chain, generator: Generator, may_follow: Callable[[int], bool]) -> int:
    draws = (_draw(tables, chain, generator, level) for level in FIRST_LEVELS)
    return next(filter(may_follow, draws), END_WORD)


def choose_tempered(guesses: Sequence[Guess], slope: int, temperature: int, generator: Generator) -> int:
    """Choose with weights P ** (slope / temperature): the highest of log weight + Gumbel noise."""

    def score(guess: Guess) -> int:
        exponential = 16 * 256 - logarithm(generator.wide())
        return slope * logarithm(guess.probability) - temperature * logarithm(exponential)

    return max(guesses, key=score).word


def logarithm(x: int) -> int:
    """log2 in 256ths: the exponent, then a bit of the fraction for each squaring."""
    result = (x | 1).bit_length() - 1
    x = (x | 1) << 31 - result
    for _ in range(8):
        x = (x >> 16) ** 2
        result = 2 * result + (x >> 31)
        x = x if x >> 31 else x << 1
    return result


def _draw(tables: Tables, chain: Chain, generator: Generator, first_level: int) -> int:
    for table, shift in zip(chain[first_level:], ESCAPE_SHIFTS[first_level:], strict=True):
        total = tables.total(table)
        if total and (point := generator.below(total + (256 - total >> shift))) < total:
            entry = next(entry for entry, cumulative in tables.entries(table) if cumulative > point)
            return entry if table.entry_bytes == WORD_ENTRY else _draw_from_class(tables, entry, generator)
    return generator.below(tables.classes) << 8


def _draw_from_class(tables: Tables, word_class: int, generator: Generator) -> int:
    """Squaring the random number favours the class's commoner words."""
    point = generator.below(255) ** 2 >> 8
    for band in tables.bands(word_class):
        if (point := point - band.weight) < 0:
            break
    return word_class << 8 | band.first + (generator.below(band.words) if band.words > 1 else 0)
