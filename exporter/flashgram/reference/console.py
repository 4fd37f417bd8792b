"""The board's console, byte for byte, less what depends on time. The twin of fg_console.c and fg_commands.c."""

import re
from collections.abc import Callable, Iterable
from random import Random

from flashgram.image.layout import CERTAIN, FORMAT_VERSION, Header, checksum, read_field, stored_checksum
from flashgram.reference.reader import Reader
from flashgram.reference.sampling import Kernel, Stop

LINE_SIZE, KEPT_HEAD, MOST_BLANKS = 96, 10, 4
PREDICTIONS, SUGGESTIONS = 5, 3

_KEY = re.compile(rb"\x1b\[[ -?]*[@-\xff]?|\r\n|.", re.DOTALL)
"""One press of a key. For an arrow key or the like, a terminal sends Esc, a bracket and some more."""
_CTRL_C, _ESCAPE, _BACKSPACES, _BLANK = b"\x03", b"\x1b", b"\x08\x7f", ord(" ")
BANNER = b"flashgram: type some words, or /help\n"
OFF_TOPIC = b"(it knows nothing about that)\n"
_INFO = b"flashgram format=%d checksum=%d bytes=%d words=%d\n"
ACCEPTED, BAD_COMMAND = b"ok\n", b"error: see /help\n"
_ENDINGS = {
    Stop.END: b"\n",
    Stop.LENGTH: b"\n(length)\n",
    Stop.CYCLE: b"\n(cycle)\n",
    Stop.NO_SENTENCE: b"\n(no sentence fits)\n",
}


class Line:
    """What a board keeps of a typed line: its start, for a command, and its end, for the context."""

    def __init__(self) -> None:
        self.text, self._blanks = bytearray(), 0
        self.altered = False
        """Whether it was too long, or held blanks or controls that were not kept."""
        self.lost_middle = False
        """Whether it was too long, even if Backspace has shortened it since."""
        self.lost_characters = 0
        """How many of its characters `text` lacks, up to 255."""

    def add(self, byte: int) -> None:
        self.altered |= byte < _BLANK
        byte = max(byte, _BLANK)
        self._blanks = self._blanks + 1 if byte == _BLANK else 0
        if self._blanks > MOST_BLANKS:
            self._lose(byte)
            return
        if len(self.text) == LINE_SIZE:
            self.lost_middle = True
            self._lose(self.text.pop(KEPT_HEAD))
        self.text.append(byte)

    def _lose(self, byte: int) -> None:
        self.altered = True
        if not _is_continuation(byte):
            self.lost_characters = min(self.lost_characters + 1, 255)

    def erase(self) -> None:
        self._blanks = 0
        while self.text and _is_continuation(self.text.pop()):
            pass


class Console:
    """It has the common commands only, and samples plainly. A purpose's console adds to `run` and `reply`."""

    COMMANDS = b"/next TEXT\n/suggest TEXT\n/seed N\n/temp 0-10\n/topk 0-8\n/length 1-255\n/sum N\n/info\n/help\n"
    """Their lines in the help. `run` is given only these, and only a value within the range that stands here."""
    SKETCH = "Console"
    """The example that runs this console on a board."""
    RESET_LINES: tuple[str, ...] = ("/temp 1", "/topk 0", "/length 60", "/seed 1")
    """They bring the console back to how it starts."""

    def __init__(self, image: bytes) -> None:
        self.kernel = Kernel(Reader(image))
        self.line = Line()
        """The line that is being typed and, once it is complete, answered."""

    @classmethod
    def help(cls) -> bytes:
        return cls.COMMANDS + b"Esc stops\n"

    def trial_lines(self, chance: Random, text: Callable[[], str]) -> Iterable[str]:
        """One round of its own commands, for `flashgram verify`. `text` gives a few random words."""
        return ()

    def start(self) -> bytes:
        return _on_the_wire(BANNER)

    def feed(self, data: bytes) -> bytes:
        """What a board answers, if it has finished each reply before the next key comes. No key may be cut in two."""
        output = b""
        for key in _KEY.findall(data):
            if key in b"\r\n" or key == _CTRL_C:
                output += _on_the_wire(b"\n" if key == _CTRL_C else self._answer(bytes(self.line.text)))
                self.line = Line()
            elif key in _BACKSPACES:
                self.line.erase()
            elif not key.startswith(_ESCAPE):
                self.line.add(key[0])
        return output

    def _answer(self, line: bytes) -> bytes:
        if not line.startswith(b"/"):
            return self.reply(line)
        name, _, argument = line[1:].partition(b" ")
        name, argument = name.lower(), argument.lstrip(b" ")
        if not (usage := re.search(rb"(?m)^/%s( (\d+)-(\d+)| .*)?\n" % re.escape(name), self.COMMANDS)):
            return BAD_COMMAND
        decimals = 2 if name == b"temp" else 0
        value = _parse_number(argument, decimals)
        fits = not usage[2] or int(usage[2]) <= value / 10**decimals <= int(usage[3])
        reply = self.run(name, argument, value) if fits else BAD_COMMAND
        return b"error: use " + usage[0] if reply == BAD_COMMAND else reply

    def reply(self, prompt: bytes) -> bytes:
        self.kernel.prompt(prompt)
        return written(self.kernel.next)

    def run(self, name: bytes, argument: bytes, value: int) -> bytes:
        kernel, reader, image = self.kernel, self.kernel.reader, self.kernel.reader.image
        match name:
            case b"help":
                return self.help()
            case b"info":
                return _INFO % (FORMAT_VERSION, stored_checksum(image), len(image), read_field(image, Header.WORDS))
            case b"next":
                guesses = reader.tables.predict(reader.context(argument), 0, PREDICTIONS)
                return listed((reader.spell(word) or b"(end)", probability) for word, probability in guesses)
            case b"suggest":
                return listed(reader.suggest(argument, SUGGESTIONS))
            case b"sum" if 0 <= value <= len(image):
                return b"%d\n" % checksum(image[:value])
            case b"seed" if 0 <= value < 1 << 32:
                kernel.seed(value)
            case b"temp":
                kernel.temperature = value
            case b"topk":
                kernel.top_k = value
            case b"length":
                kernel.length = value
            case _:
                return BAD_COMMAND
        return ACCEPTED


def written(next_word: Callable[[], bytes | Stop]) -> bytes:
    """A reply's words, its line end, and the notice that may follow."""
    reply = b""
    while not isinstance(word := next_word(), Stop):
        reply += word
    return reply.removeprefix(b" ") + _ENDINGS[word]


def listed(guesses: Iterable[tuple[bytes, int]]) -> bytes:
    return b"".join(b"%s %d.%d%%\n" % (word, *divmod(1000 * chance // CERTAIN, 10)) for word, chance in guesses)


def _parse_number(text: bytes, decimals: int) -> int:
    """In units of 10 ** -decimals; -1 if it is no such number."""
    match = re.fullmatch(rb"(\d*)(?:[.,](\d{0,%d}))? *" % decimals if decimals else rb"(\d*)() *", text)
    if not match or not any(match.groups()):
        return -1
    return int(match[1] + (match[2] or b"").ljust(decimals, b"0"))


def _is_continuation(byte: int) -> bool:
    return byte & 0xC0 == 0x80


def _on_the_wire(reply: bytes) -> bytes:
    return reply.replace(b"\n", b"\r\n") + b"> "
