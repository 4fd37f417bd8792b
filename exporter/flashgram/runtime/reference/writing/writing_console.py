"""The console of a model for writing. Mirrors firmware/src/writing/fg_writing_console.c."""

from collections.abc import Callable, Iterator
from random import Random

from flashgram.runtime.reference.console import ACCEPTED, Console, parse_number, written
from flashgram.runtime.reference.writing.sentences import DEFAULT_TRIES, MOST_TRIES, MOST_WIDTH, Sentences

_OFF_TOPIC = b"(it knows nothing about that)\n"


class WritingConsole(Console):
    OWN_COMMANDS = b"/tries 1-255\n/width 0-255\n/about WORD\n"
    OPENING_NOTICES = (_OFF_TOPIC,)
    SKETCH = "WritingConsole"
    RESET_LINES = (*Console.RESET_LINES, f"/tries {DEFAULT_TRIES}", "/width 0", "/about")

    def __init__(self, image: bytes) -> None:
        super().__init__(image)
        self._sentences = Sentences(self.kernel)

    def trial_lines(self, chance: Random, text: Callable[[], str]) -> Iterator[str]:
        """The round ends with plain lines, which the common commands then try at each temperature."""
        yield from ("/temp 1", "/length 60", f"/tries {chance.choice([2, DEFAULT_TRIES, 90])}", "", "")
        yield from (f"{text()}?", f"what is {text()}")
        yield from (f"/about {text().rpartition(' ')[2]}", "", text(), "/about")
        yield from (f"/width {chance.randint(10, 80)}", "", text(), "/width 0")
        yield from (*(text() for _ in range(10)), f"/temp {chance.choice([0.3, 1.5])}", "", "", "/temp 1", "/tries 1")

    def reply(self, prompt: bytes) -> bytes:
        """The middle of a long prompt is lost, but it still takes its share of the width."""
        sentences, width = self._sentences, self._sentences.width
        sentences.width = width and max(1, width - self.line.lost_characters)
        sentences.start(prompt)
        sentences.width = width
        return _OFF_TOPIC * sentences.is_off_topic + written(sentences.next)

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
