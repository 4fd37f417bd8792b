"""The console of a model for typing. The twin of fg_typing_console.c."""

from collections.abc import Callable, Iterable
from random import Random

from flashgram.runtime.reference.console import ACCEPTED, BAD_COMMAND, SUGGESTIONS, Console, listed
from flashgram.runtime.reference.typing.suggestions import Keyboard

CONSOLE_MEMORY = 1024


class TypingConsole(Console):
    OWN_COMMANDS = b"/keypad TEXT 43\n/learn TEXT\n/forget\n"
    SKETCH = "TypingConsole"
    RESET_LINES = (*Console.RESET_LINES, "/forget")

    def __init__(self, image: bytes) -> None:
        super().__init__(image)
        self.keyboard = Keyboard(self.kernel.reader, CONSOLE_MEMORY)

    @classmethod
    def trial_lines(cls, chance: Random, text: Callable[[], str]) -> Iterable[str]:
        if chance.random() < 0.1:
            yield "/forget"
        for _ in range(8):
            new_word = "".join(chance.choices("aeklmäÉ", k=chance.randint(1, 6)))
            line = f"{text()} {new_word} {text()}"
            keys = "".join(chance.choices("123456789", k=chance.randrange(5)))
            yield from (f"/learn {line}", f"/keypad {text()} {keys}")
            yield f"/suggest {line[: chance.randrange(len(line))]}"
        word = text().rpartition(" ")[2]
        yield f"/suggest {word[1::-1]}{word[2:]}"  # a typo

    def run(self, name: bytes, argument: bytes) -> bytes:
        match name:
            case b"suggest":
                return listed(self.keyboard.complete(argument, SUGGESTIONS))
            case b"keypad":
                text, keys = self.keyboard.reader.letters.split_unfinished(argument)
                return listed(self.keyboard.keypad(text, keys, SUGGESTIONS))
            case b"learn" if self.line.lost_middle:
                return b"error: too long\n"
            case b"learn":
                self.keyboard.memory.learn(argument)
            case b"forget" if argument:
                return BAD_COMMAND
            case b"forget":
                self.keyboard.memory.entries = ()
            case _:
                return super().run(name, argument)
        return ACCEPTED
