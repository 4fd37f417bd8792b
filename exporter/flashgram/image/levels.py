"""The one table of a model's levels. Fitting, packing and scoring all follow from it."""

from collections.abc import Callable
from enum import Enum, IntEnum
from struct import Struct
from typing import TypeVar

from flashgram.image.layout import Context

P = TypeVar("P")


class Detail(IntEnum):
    """How much of a word a level looks at. The value is the bytes that it takes to say so."""

    NOTHING = 0
    CLASS = 1
    WORD = 2

    def of(self, word: int) -> int:
        return (0, word >> 8, word)[self]


_NOTHING, _CLASS, _WORD = Detail


class Level(Enum):
    """In the order of escape. A context is the two words `a b`, and its table lists continuations."""

    # fmt: off
    #                           a         b         lists   entries record  label
    WORDS_AFTER_TWO_WORDS =     _WORD,    _WORD,    _WORD,  48,     3,      "3-gram"
    WORDS_AFTER_WORD =          _NOTHING, _WORD,    _WORD,  48,     3,      "2-gram"
    CLASSES_AFTER_WORD =        _NOTHING, _WORD,    _CLASS, 55,     3,      "class after a word"
    CLASSES_AFTER_TWO_CLASSES = _CLASS,   _CLASS,   _CLASS, 55,     2,      "class 3-gram"
    CLASSES_AFTER_CLASS =       _NOTHING, _CLASS,   _CLASS, 127,    0,      "class 2-gram"
    ROOT =                      _NOTHING, _NOTHING, _CLASS, 127,    0,      "class 1-gram"
    # fmt: on

    def __init__(self, a: Detail, b: Detail, lists: Detail, most_entries: int, record_bytes: int, label: str) -> None:
        self.a, self.b, self.lists, self.label = a, b, lists, label
        self.most_entries = most_entries
        """As many as fit a record of 255 bytes."""
        self.record_bytes = record_bytes
        """What a context with a table takes besides its entries."""
        self.lists_words = lists is _WORD
        self.entry, self.entry_bytes = Struct(">HB" if self.lists_words else "BB"), lists + 1
        """A continuation, then the cumulative weight in 256ths."""
        self.order = 1 + bool(a) + bool(b)

    __hash__ = object.__hash__  # an Enum's own is written in Python, and levels are keys in the inner loops

    def key(self, context: Context) -> tuple[int, int]:
        """As much of a context as this level looks at."""
        return self.a.of(context.before_last), self.b.of(context.last)


WORD_LEVELS = tuple(level for level in Level if level.lists_words)
CLASS_LEVELS = tuple(level for level in Level if not level.lists_words)


def mixture(uniform: P, at_level: Callable[[Level, P], P], within_class: Callable[[P], P]) -> P:
    """A word's probability, built from the last resort upwards, in whatever kind of number the caller uses.

    It starts from all classes alike. `at_level` applies one table: P = weight + escape * P_below.
    Between the levels that list classes and those that list words, `within_class` multiplies by P(word | class).
    """
    probability = uniform
    for level in reversed(CLASS_LEVELS):
        probability = at_level(level, probability)
    probability = within_class(probability)
    for level in reversed(WORD_LEVELS):
        probability = at_level(level, probability)
    return probability
