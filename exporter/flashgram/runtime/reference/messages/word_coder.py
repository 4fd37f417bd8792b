"""Code a word by the model's tables. Mirrors firmware/src/messages/fg_word_coder.c."""

from flashgram.image.layout import END_WORD, Context
from flashgram.runtime.reference.kernel.tables import Chain, Tables
from flashgram.runtime.reference.messages.range_coder import RangeCoder

_WORD_NUMBERS = 1 << 16


def code_word(coder: RangeCoder, tables: Tables, context: Context, word: int) -> int:
    """A binary search over the words' numbers, in whose order they lie in the range."""
    coder.normalize()
    chain, mass = tables.chain(context), coder.range - _WORD_NUMBERS
    found = passed = 0
    for bit in reversed(range(16)):
        if (middle := found | 1 << bit) in tables.band_of:
            below = _mass_below(tables, chain, middle, mass)
            if coder.narrow(below - passed, word >= middle):
                found, passed = middle, below
    return found


def _mass_below(tables: Tables, chain: Chain, word: int, mass: int) -> int:
    """How much of `mass` the words with lower numbers take, and one more for each number, so that no word has nothing.

    The end of the line is left out of every table, since packets have no need of it.
    """
    own_class, rank = divmod(word, 256)
    below, of_class = word, 0
    for level, table in chain.items():
        unit, own = mass // (256 - table.of.get(END_WORD, 0)), level.lists.of(word)
        below += unit * sum(weight for entry, weight in table.of.items() if END_WORD < entry < own)
        if not level.lists_words:
            of_class += unit * table.of.get(own_class, 0)
        mass = unit * table.escape
    below += mass // tables.classes * own_class
    of_class += mass // tables.classes

    unit, own_band = of_class >> 8, tables.band_of[word]
    below += unit * sum(band.weight for band in tables.bands[own_class] if band.first < own_band.first)
    return below + unit * own_band.weight // own_band.words * (rank - own_band.first)
