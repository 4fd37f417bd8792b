"""What a memory does to the probabilities of a line, as floats that sum to 1."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from flashgram.image.layout import CERTAIN, LINE_START, UNKNOWN_WORD
from flashgram.runtime.reference.typing.memory import Entry, Memory
from flashgram.text.corpus.tokenizer import fold


class Recall:
    """A copy of a memory that has also learned a line's earlier words. It is quick for a history that grows."""

    def __init__(self, memory: Memory, context_of: Callable[[str], int]) -> None:
        self._start, self._context_of = memory.copy(), context_of
        self._learned = {_name(entry) for entry in memory.entries if entry.letters}
        self._restart()

    def _restart(self) -> None:
        self._memory = self._start.copy()
        self._context = LINE_START
        self._history: list[str] = []
        self._weigh()

    def after(self, history: Sequence[str]) -> "Recall":
        if list(history[: len(self._history)]) != self._history:
            self._restart()
        if more := history[len(self._history) :]:
            for token in more:
                word = self._context_of(token)
                if token:
                    self._memory.remember(token.encode(errors="replace"), word, self._context)
                self._context = self._context.then(word)
            self._history += more
            self._weigh()
        return self

    def probability(self, word: int, of_model: float) -> float:
        return of_model * self.scale + self.added.get(word, 0)

    def _weigh(self) -> None:
        """The unknown word gets what rounding leaves over, and the shares of words that are new in this line."""
        memory = self._memory
        shares, scale = memory.shares(self._context.last)
        self.scale = scale / 256
        self.of_learned: dict[str, float] = {}
        """The words that only the memory had before this line, in lower case."""
        self.added: dict[int, float] = defaultdict(float)
        self.added[UNKNOWN_WORD] = 1 - self.scale * (1 + sum(shares) / CERTAIN)
        for entry, share in zip(memory.entries, shares, strict=True):
            probability = self.scale * share / CERTAIN
            if entry.letters and _name(entry) in self._learned:
                self.of_learned[_name(entry)] = probability
            else:
                self.added[entry.word] += probability


def _name(entry: Entry) -> str:
    return fold(entry.letters.decode(errors="replace"))
