"""Remember what a function made of each word: the readers ask the same of every word of a text."""

from collections.abc import Callable
from typing import TypeVar

_MOST_WORDS = 1 << 17

_Result = TypeVar("_Result")


class _Memo(dict[str, _Result]):
    def __init__(self, function: Callable[[str], _Result]) -> None:
        self._function = function

    def __missing__(self, word: str) -> _Result:
        if len(self) == _MOST_WORDS:
            self.clear()
        result = self[word] = self._function(word)
        return result


def by_word(function: Callable[[str], _Result]) -> Callable[[str], _Result]:
    """As `functools.lru_cache`, but about twice as fast, since it keeps no order of use."""
    return _Memo(function).__getitem__
