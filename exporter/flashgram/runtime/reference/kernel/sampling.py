"""Draw a word with weight P ** (1 / temperature). Mirrors firmware/src/kernel/fg_sampling.c.

docs/internals/method.md explains the method.
"""

from bisect import bisect_right

from flashgram.image.layout import CERTAIN, Context
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.random import Generator
from flashgram.runtime.reference.kernel.ranking import is_barred
from flashgram.runtime.reference.kernel.tables import Chain, Tables

ATTEMPTS = 4096
"""Draws for one word, before it is given up."""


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
    reader: Reader, context: Context, generator: Generator, barred: int, temperature: int, top_k: int
) -> int | None:
    """Rejection sampling: a word is proposed, and accepted with P ** (1 / T) over the chance of its proposal."""
    tables, power, headroom = reader.tables, 25600 // max(temperature, 1), 0
    chain, best = tables.chain(context), []
    if power < 256 and not top_k:
        headroom, pivot = 4 * (power * (255 - power) >> 8), CERTAIN // tables.classes * 7 >> 8
    else:
        best = reader.predict(context, barred, top_k or 1)
        if not best or not temperature:
            return best[0].word if best else None
        power, pivot = power if top_k else power - 256, best[0].probability
    likeliest = best[0].word if best else None

    def is_accepted(word: int) -> bool:
        """With the chance x ** power, where x = P / pivot; with a headroom, 2 ** headroom * x ** power / (x + 1)."""
        probability, luck = reader.probability(context, word), 16 * 256 - logarithm(generator.wide())
        if headroom:
            luck += headroom + logarithm(pivot) - logarithm(probability + pivot)
        return power * (logarithm(pivot) - logarithm(probability)) <= 256 * luck

    for _ in range(ATTEMPTS):
        word: int | None
        if top_k:
            word = best[generator.below(len(best))].word
        else:
            draw_blindly = headroom and generator.byte() & 7
            word = _draw_blindly(tables, generator, barred) if draw_blindly else _draw(tables, chain, generator, barred)
        if word is not None and (word == likeliest or is_accepted(word)):
            return word
    return likeliest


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
