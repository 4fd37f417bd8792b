"""The console of a model for writing. Mirrors firmware/src/fg_writing_console.c."""

from collections.abc import Callable, Iterator
from random import Random

from flashgram.runtime.reference.console.console import ACCEPTED, Console, parse_number, written
from flashgram.runtime.reference.writing.sentences import DEFAULT_TRIES, MOST_TRIES, MOST_WIDTH, Sentences


class WritingConsole(Console):
    OWN_COMMANDS = b"/tries N\n/width N\n/about WORD\n"
    SKETCH = "WritingConsole"
    RESET_LINES = (*Console.RESET_LINES, f"/tries {DEFAULT_TRIES}", "/width 0", "/about")

    def __init__(self, image: bytes) -> None:
        super().__init__(image)
        self._sentences = Sentences(self.kernel)

    def trial_lines(self, chance: Random, text: Callable[[], str]) -> Iterator[str]:
        """A chosen sentence takes a board as long as fifty plain lines, so the round goes on with plain ones."""
        yield from ("/temp 1", "/length 60", f"/tries {DEFAULT_TRIES}", text(), f"/tries {chance.randint(2, 8)}")
        yield from (f"/about {text().rpartition(' ')[2]}", text(), text(), "/about")
        yield from (f"/width {chance.randint(10, 80)}", "", text(), "/width 0")
        yield from (*(text() for _ in range(10)), "/tries 1")

    def reply(self, prompt: bytes) -> bytes:
        self._sentences.start(prompt)
        return written(self._sentences.next)

    def run(self, name: bytes, argument: bytes) -> bytes:
        value = parse_number(argument)
        match name:
            case b"tries" if 1 <= value <= MOST_TRIES:
                self._sentences.tries = value
            case b"width" if 0 <= value <= MOST_WIDTH:
                self._sentences.width = value
            case b"about":
                return ACCEPTED if self._sentences.write_about(argument) else b"error: unknown word\n"
            case _:
                return super().run(name, argument)
        return ACCEPTED
