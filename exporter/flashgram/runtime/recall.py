"""What a memory does to the probabilities of a line. The kernel works it out, in wasm/glue/recall.c."""

from collections.abc import Iterable, Sequence
from threading import Lock

from flashgram.image.layout import END_WORD, UNKNOWN_WORD
from flashgram.runtime.wasm.kernel import Kernel

Word = tuple[int, str]
"""Its number in the model, and its letters."""
Effect = tuple[float, float]
"""With the memory, a word's probability is the model's times the first, plus the second."""

_WHOLE = 1 << 26


class Recall:
    """A copy of the memory, which also learns the line's earlier words. It is quick for a history that grows."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel, self._lock = kernel, Lock()
        self._history: list[str] | None = None

    def start_afresh(self) -> None:
        """For when the memory itself has changed."""
        with self._lock:
            self._history = None

    def after(self, history: Sequence[str], words: Sequence[Word]) -> list[Effect]:
        """For each of these words, if it came next."""
        with self._lock:
            learned, self._history = self._history, None
            if learned is None or list(history[: len(learned)]) != learned:
                self._type([(END_WORD, "")])
                learned = []
            self._type((UNKNOWN_WORD, word) for word in history[len(learned) :])
            self._history = list(history)
            return self._ask(words, is_typed=False)

    def along(self, text: Iterable[Word]) -> list[Effect]:
        """For each word and line end of a text, after its line's earlier words."""
        with self._lock:
            self._history = None
            self._type([(END_WORD, "")])
            return self._type(text)

    def _type(self, words: Iterable[Word]) -> list[Effect]:
        return self._ask(words, is_typed=True)

    def _ask(self, words: Iterable[Word], is_typed: bool) -> list[Effect]:
        requests = ((number, letters.encode(errors="replace"), is_typed) for number, letters in words)
        return [(scale / _WHOLE, added / _WHOLE) for scale, added in self._kernel.ask_all("recall", requests)]
