"""Draw a word with weight P ** (1 / temperature). Mirrors firmware/src/fg_sampling.c; docs/method.md says why."""

from bisect import bisect_right

from flashgram.image.layout import CERTAIN
from flashgram.reference.randomness import Generator
from flashgram.reference.ranking import is_barred
from flashgram.reference.reader import Reader
from flashgram.reference.tables import Chain, Tables

ATTEMPTS = 4096
"""Draws for one word, before it is given up."""
_LOG2_OF_7 = 719


def logarithm(x: int) -> int:
    """log2 in 256ths: the exponent, the next eight bits, and a parabola that bends them."""
    exponent = (x | 1).bit_length() - 1
    fraction = (x | 1) << 8 >> exponent & 255
    return 256 * exponent + fraction + ((fraction * (255 - fraction) >> 8) * 90 + 128 >> 8)


def draw_plainly(tables: Tables, chain: Chain, generator: Generator, barred: int) -> int | None:
    for _ in range(ATTEMPTS):
        if (word := _draw(tables, chain, generator, barred)) is not None:
            return word
    return None


def draw_tempered(
    reader: Reader, context: tuple[int, int], generator: Generator, barred: int, temperature: int, top_k: int
) -> int | None:
    """Rejection sampling, with x a word's probability over a pivot.

    A word that the model proposes is accepted with x ** (1 / T - 1), and one that is proposed blindly with
    x ** (1 / T); but neither if that is more than 1.
    """
    tables, power = reader.tables, 25600 // max(temperature, 1)
    chain = tables.chain(*context)

    def is_accepted(word: int, pivot: int, power: int) -> bool:
        minus_log_x = pivot - logarithm(reader.probability(*context, word)) + (power < 0)
        return 16 * 256 - logarithm(generator.wide()) >= power * minus_log_x >> 8 >= 0

    if power < 256 and not top_k:
        pivot = logarithm(CERTAIN // tables.classes) + _LOG2_OF_7 - 8 * 256
        for _ in range(ATTEMPTS):
            is_blind = generator.byte() & 7
            word = _draw_blindly(tables, generator, barred) if is_blind else _draw(tables, chain, generator, barred)
            if word is not None and is_accepted(word, pivot, power if is_blind else power - 256):
                return word
        return None
    if not (best := reader.predict(*context, barred, top_k or 1)):
        return None
    for _ in range(ATTEMPTS if temperature else 0):
        word = best[generator.below(len(best))].word if top_k else _draw(tables, chain, generator, barred)
        if word == best[0].word:
            break
        if word is not None and is_accepted(word, logarithm(best[0].probability), power if top_k else power - 256):
            return word
    return best[0].word


def _draw_blindly(tables: Tables, generator: Generator, barred: int) -> int | None:
    word = generator.below(tables.classes) << 8 | generator.byte()
    return word if word in tables.band_of and not is_barred(tables, word, barred) else None


def _draw(tables: Tables, chain: Chain, generator: Generator, barred: int) -> int | None:
    """One draw from the model as it is: a random byte either falls on an entry of a table, or escapes to the next."""
    for level, table in chain.items():
        if (point := generator.byte()) < table.total:
            entry = table.continuations[bisect_right(table.cumulative, point)]
            if level.lists_words:
                return None if is_barred(tables, entry, barred) else entry
            return _draw_from_class(tables, entry, generator, barred)
    return _draw_from_class(tables, generator.below(tables.classes), generator, barred)


def _draw_from_class(tables: Tables, word_class: int, generator: Generator, barred: int) -> int | None:
    if is_barred(tables, word_class << 8, barred):
        return None
    point = generator.byte()
    for band in tables.bands[word_class]:
        if (point := point - band.weight) < 0:
            break
    return word_class << 8 | band.first + (generator.below(band.words) if band.words > 1 else 0)
