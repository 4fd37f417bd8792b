"""The console of a model for answers. Mirrors firmware/src/answers/fg_answers_console.c."""

from collections.abc import Callable, Iterator
from random import Random

from flashgram.runtime.reference.answers.answering import Answering
from flashgram.runtime.reference.console import ACCEPTED, BAD_COMMAND, SUGGESTIONS, Console, parse_number

_KNOWS_NOTHING = b"(it knows nothing about that)\n"


class AnswersConsole(Console):
    OPENING_NOTICES = (_KNOWS_NOTHING,)
    SKETCH = "AnswersConsole"
    RESET_LINES = ("/seed 1",)

    def __init__(self, image: bytes) -> None:
        super().__init__(image)
        self._answering = Answering(self.kernel.reader)

    @classmethod
    def help(cls) -> bytes:
        return b"/suggest TEXT\n/seed N\n/sum N\n/info\n/help\nEsc stops\n"

    def trial_lines(self, chance: Random, text: Callable[[], str]) -> Iterator[str]:
        names = [name.text.decode() for card in self._answering.cards for name in card.names] or [""]
        for name in chance.choices(names, k=10):
            yield from (
                f"What is {name}?",
                f" {name.upper()}s",
                f" {name} {text()}",
                f"/suggest {name[: chance.randrange(9)]}",
            )

    def reply(self, prompt: bytes) -> bytes:
        if not prompt.strip(b" "):
            return b"".join(self._answering.draw()) + b"\n"
        return (b"".join(self._answering.ask(prompt)) or _KNOWS_NOTHING) + b"\n"

    def run(self, name: bytes, argument: bytes) -> bytes:
        if name == b"suggest":
            return b"".join(topic + b"\n" for topic in self._answering.suggest(argument, SUGGESTIONS))
        reply = super().run(name, argument) if name in (b"seed", b"sum", b"info", b"help") else BAD_COMMAND
        if reply == ACCEPTED:
            self._answering.seed(parse_number(argument))
        return reply
