"""What each purpose adds to the common console. The twins of the files fg_*_console.c."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from random import Random

from flashgram.reference.answers import Answering
from flashgram.reference.console import ACCEPTED, BAD_COMMAND, OFF_TOPIC, SUGGESTIONS, Console, listed, written
from flashgram.reference.messages.packing import Packer
from flashgram.reference.typing.suggestions import Keyboard
from flashgram.reference.writing import DEFAULT_TRIES, Sentences
from flashgram.reporting import FlashgramError

CONSOLE_MEMORY = 1024
NOT_KEPT, REFUSED = b"error: too long, or odd blanks\n", b"error: wrong model or packet\n"
_ROOM = 128  # for an unpacked message


class WritingConsole(Console):
    COMMANDS = Console.COMMANDS + b"/tries 1-255\n/width 0-255\n/about WORD\n"
    SKETCH = "WritingConsole"
    RESET_LINES = (*Console.RESET_LINES, f"/tries {DEFAULT_TRIES}", "/width 0", "/about")

    def __init__(self, image: bytes) -> None:
        super().__init__(image)
        self._sentences = Sentences(self.kernel)

    def trial_lines(self, chance: Random, text: Callable[[], str]) -> Iterable[str]:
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
        return OFF_TOPIC * sentences.is_off_topic + written(sentences.next)

    def run(self, name: bytes, argument: bytes, value: int) -> bytes:
        match name:
            case b"tries":
                self._sentences.tries = value
            case b"width":
                self._sentences.width = value
            case b"about":
                return ACCEPTED if self._sentences.write_about(argument) else b"error: unknown word\n"
            case _:
                return super().run(name, argument, value)
        return ACCEPTED


class TypingConsole(Console):
    COMMANDS = Console.COMMANDS + b"/keypad TEXT 43\n/learn TEXT\n/forget\n"
    SKETCH = "TypingConsole"
    RESET_LINES = (*Console.RESET_LINES, "/forget")

    def __init__(self, image: bytes) -> None:
        super().__init__(image)
        self.keyboard = Keyboard(self.kernel.reader, CONSOLE_MEMORY)

    def trial_lines(self, chance: Random, text: Callable[[], str]) -> Iterable[str]:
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

    def run(self, name: bytes, argument: bytes, value: int) -> bytes:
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
                return super().run(name, argument, value)
        return ACCEPTED


class AnswersConsole(Console):
    COMMANDS = b"/suggest TEXT\n/seed N\n/sum N\n/info\n/help\n"
    SKETCH = "AnswersConsole"
    RESET_LINES = ("/seed 1",)

    def __init__(self, image: bytes) -> None:
        super().__init__(image)
        self._answering = Answering(self.kernel.reader)

    def trial_lines(self, chance: Random, text: Callable[[], str]) -> Iterable[str]:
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
        return (b"".join(self._answering.ask(prompt)) or OFF_TOPIC) + b"\n"

    def run(self, name: bytes, argument: bytes, value: int) -> bytes:
        if name == b"suggest":
            return b"".join(topic + b"\n" for topic in self._answering.suggest(argument, SUGGESTIONS))
        if (reply := super().run(name, argument, value)) == ACCEPTED:  # only /seed is answered so
            self._answering.seed(value)
        return reply


class MessagesConsole(Console):
    COMMANDS = Console.COMMANDS + b"/pack TEXT\n/unpack HEX\n"
    SKETCH = "MessagesConsole"

    def trial_lines(self, chance: Random, text: Callable[[], str]) -> Iterable[str]:
        for message in [text() for _ in range(5)]:
            yield f"/pack {message}"
            with suppress(FlashgramError):  # a model without letter tables
                yield f"/unpack {self._packer.pack(message.encode()).hex()}"
        yield f"/unpack {chance.randbytes(chance.randrange(20)).hex()}"

    def run(self, name: bytes, argument: bytes, value: int) -> bytes:
        if name not in (b"pack", b"unpack"):
            return super().run(name, argument, value)
        if self.line.altered:
            return NOT_KEPT
        try:
            if name == b"pack":
                _, _, message = bytes(self.line.text).partition(b" ")
                return self._packer.pack(message).hex().encode() + b"\n"
            message = self._packer.unpack(_from_hex(argument), room=_ROOM)
        except FlashgramError:
            return REFUSED
        return re.sub(rb"[\0-\x1f]", lambda control: b"\\" + control[0].hex().encode(), message) + b"\n"

    @cached_property
    def _packer(self) -> Packer:
        return Packer(self.kernel.reader)


def _from_hex(text: bytes) -> bytes:
    """What is no hex digit counts as one, and the packet's check then fails."""
    digits = [(byte + 9 if byte > ord("9") else byte) & 15 for byte in text.replace(b" ", b"")]
    return bytes(high << 4 | low for high, low in zip(digits[::2], digits[1::2], strict=False))
