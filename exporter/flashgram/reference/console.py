"""The board's console, byte for byte, less what depends on time. Mirrors fg_console.c and fg_commands.c."""

import re

from flashgram.image import layout
from flashgram.image.layout import END_WORD, Header, read_field
from flashgram.reference.kernel import MAX_LENGTH, MAX_TEMPERATURE, MAX_TOP_K, Kernel, Reader, Stop
from flashgram.reference.ranking import Guess
from flashgram.reference.tables import ONE

LINE_SIZE, KEPT_HEAD, MOST_BLANKS = 96, 10, 4
PREDICTIONS, SUGGESTIONS = 5, 3

_READY = b"> "
BANNER = b"flashgram: type some words, or /help\n"
_HELP = (
    b"/next TEXT\n/suggest TEXT\n/seed N\n/temp 0-10\n/topk 0-8\n/length 1-255\n/sum N\n/info\n/help\n"
    b"Other text is continued. Esc stops.\n"
)
_INFO = b"flashgram format=%d checksum=%d bytes=%d words=%d\n"
_BAD_COMMAND = b"error: see /help\n"
_ENDINGS = {Stop.END: b"\n", Stop.LENGTH: b"\n(length)\n", Stop.CYCLE: b"\n(cycle)\n"}


class Line:
    """What a board keeps of a typed line: its start, for a command, and its end, for the context."""

    def __init__(self, text: bytes = b"") -> None:
        self.text, self._blanks = bytearray(), 0
        for byte in text:
            self.add(byte)

    def add(self, byte: int) -> None:
        self._blanks = self._blanks + 1 if byte <= 0x20 else 0
        if self._blanks <= MOST_BLANKS:
            if len(self.text) == LINE_SIZE:
                del self.text[KEPT_HEAD]
            self.text.append(max(byte, 0x20))

    def skip(self) -> None:
        self._blanks = 0

    def erase(self) -> None:
        self.skip()
        while self.text and self.text.pop() & 0xC0 == 0x80:
            pass


class Console:
    def __init__(self, image: bytes) -> None:
        self._image, self._kernel = image, Kernel(Reader(image))
        self._line, self._previous, self._in_sequence = Line(), 0, False

    def start(self) -> bytes:
        return _on_the_wire(BANNER)

    def feed(self, data: bytes) -> bytes:
        """What a board answers, if it has finished each reply before the next byte comes."""
        return b"".join(map(self._take, data))

    def _take(self, byte: int) -> bytes:
        previous, self._previous = self._previous, byte
        in_sequence, self._in_sequence = self._in_sequence, False
        if byte >= 0x20 and (in_sequence or bytes([previous, byte]) == b"\x1b["):  # an arrow key, say
            self._in_sequence = not in_sequence or byte < ord("@")
            self._line.skip()
        elif byte == 0x1B:
            self._line.skip()
        elif byte in b"\r\n\x03":
            text, self._line = bytes(self._line.text), Line()
            if byte == 0x03:
                return _on_the_wire(b"\n")
            if bytes([previous, byte]) != b"\r\n":
                return _on_the_wire(self._run(text[1:]) if text.startswith(b"/") else self._continue(text))
        elif byte in b"\x08\x7f":
            self._line.erase()
        else:
            self._line.add(byte)
        return b""

    def _continue(self, prompt: bytes) -> bytes:
        self._kernel.prompt(prompt)
        reply = b""
        while not isinstance(word := self._kernel.next(), Stop):
            reply += word
        return reply.removeprefix(b" ") + _ENDINGS[word]

    def _run(self, line: bytes) -> bytes:
        name, _, argument = line.partition(b" ")
        name, argument, kernel = name.lower(), argument.lstrip(b" "), self._kernel
        value = _number(argument, decimals=2 if name == b"temp" else 0)
        match name:
            case b"help":
                return _HELP
            case b"info":
                image = self._image
                return _INFO % (
                    layout.FORMAT_VERSION,
                    layout.stored_checksum(image),
                    len(image),
                    read_field(image, Header.WORDS),
                )
            case b"next":
                kernel.prompt(argument)
                return self._list(kernel.predict(PREDICTIONS))
            case b"suggest":
                return self._list(kernel.reader.suggest(argument, SUGGESTIONS))
            case b"sum" if 0 <= value <= len(self._image):
                return b"%d\n" % layout.checksum(self._image[:value])
            case b"seed" if 0 <= value < 1 << 32:
                kernel.seed(value)
            case b"temp" if 0 <= value <= MAX_TEMPERATURE:
                kernel.temperature = value
            case b"topk" if 0 <= value <= MAX_TOP_K:
                kernel.top_k = value
            case b"length" if 1 <= value <= MAX_LENGTH:
                kernel.length = value
            case _:
                return _BAD_COMMAND
        return b"ok\n"

    def _list(self, guesses: list[Guess]) -> bytes:
        lines = b""
        for word, probability in guesses:
            text = b"(end)" if word == END_WORD else self._kernel.reader.spell(word)
            lines += b"%s %d.%d%%\n" % (text, *divmod(probability // (ONE // 1000), 10))
        return lines


def _number(text: bytes, decimals: int) -> int:
    """In units of 10 ** -decimals; -1 if it is no such number."""
    match = re.fullmatch(rb"(\d*)(?:[.,](\d{0,%d}))? *" % decimals if decimals else rb"(\d*)() *", text)
    if not match or not any(match.groups()):
        return -1
    return int(match[1] + (match[2] or b"").ljust(decimals, b"0"))


def _on_the_wire(reply: bytes) -> bytes:
    return reply.replace(b"\n", b"\r\n") + _READY
