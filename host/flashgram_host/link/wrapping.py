"""Wrap text at words while it is still arriving."""

from prompt_toolkit.utils import get_cwidth


class WordWrapper:
    """Holds back each word until it is whole, since only then is it known whether the word fits its row."""

    def __init__(self, columns: int) -> None:
        self._columns = columns
        self._used = 0
        self._pending = ""

    def feed(self, text: str) -> str:
        """What can be printed now."""
        *words, self._pending = (self._pending + text).split(" ")
        return "".join(map(self._place, words))

    def finish(self) -> str:
        word, self._pending = self._pending, ""
        return self._place(word)

    def _place(self, word: str) -> str:
        if not word:
            return ""
        width = get_cwidth(word)
        if self._used and self._used + 1 + width <= self._columns:
            self._used += 1 + width
            return f" {word}"
        row_break = "\n" if self._used else ""
        self._used = (width - 1) % self._columns + 1  # the terminal itself breaks a word that is wider than a row
        return row_break + word
