"""Draw a word with weight P ** (1 / temperature). Mirrors firmware/src/fg_sampling.c; docs/method.md says why."""

from bisect import bisect_right

from flashgram.image.layout import CERTAIN, END_WORD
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


def draw_plainly(tables: Tables, chain: Chain, generator: Generator, barred: int) -> int:
    for _ in range(ATTEMPTS):
        word = _draw(tables, chain, generator)
        if not is_barred(tables, word, barred):
            return word
    return END_WORD


def draw_tempered(
    reader: Reader, context: tuple[int, int], generator: Generator, barred: int, temperature: int, top_k: int
) -> int:
    """Rejection sampling, with x a word's probability over a pivot.

    A word that the model proposes is accepted with x ** (1 / T - 1), and one that is proposed blindly with
    x ** (1 / T); but neither if that is more than 1.
    """
    tables = reader.tables
    chain, is_hot = tables.chain(*context), temperature > 100 and not top_k
    best = [] if is_hot else reader.predict(*context, barred, top_k or 1)
    if not is_hot and not best:
        return END_WORD
    pivot = logarithm(CERTAIN // tables.classes) + _LOG2_OF_7 - 8 * 256 if is_hot else logarithm(best[0].probability)
    for _ in range(ATTEMPTS):
        if not (is_blind := top_k or (is_hot and generator.byte() & 7)):
            word = _draw(tables, chain, generator)
        elif top_k:
            word = best[generator.below(len(best))].word
        else:
            word = generator.below(tables.classes) << 8 | generator.byte()
        if word not in tables.band_of or is_barred(tables, word, barred):
            continue
        log_x = logarithm(reader.probability(*context, word)) - pivot | is_hot
        improbability = (25600 // temperature - (0 if is_blind else 256)) * -log_x >> 8
        if 16 * 256 - logarithm(generator.wide()) >= improbability >= 0:
            return word
    return best[0].word if best else END_WORD


def _draw(tables: Tables, chain: Chain, generator: Generator) -> int:
    """From the model as it is: a random byte either falls on an entry of a table, or escapes to the next."""
    for level, table in chain.items():
        if (point := generator.byte()) < table.total:
            entry = table.continuations[bisect_right(table.cumulative, point)]
            return entry if level.lists_words else _draw_from_class(tables, entry, generator)
    return _draw_from_class(tables, generator.below(tables.classes), generator)


def _draw_from_class(tables: Tables, word_class: int, generator: Generator) -> int:
    point = generator.byte()
    for band in tables.bands[word_class]:
        if (point := point - band.weight) < 0:
            break
    return word_class << 8 | band.first + (generator.below(band.words) if band.words > 1 else 0)
