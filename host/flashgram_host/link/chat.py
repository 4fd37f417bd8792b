"""`flashgram chat`: send each line to a console, and show the reply.

Replies go to standard output, and all notices and errors to standard error. A console has no room to explain its
commands or a user's mistakes, so that is done here. Without a board, `local_console` answers in its place.
"""

import io
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from flashgram import FlashgramError
from flashgram.model import LanguageModel, Prediction, Sampling
from flashgram.purposes import PURPOSES, purpose_of
from flashgram.reference.console import PREDICTIONS, SUGGESTIONS
from flashgram.runtime.model import ImageModel
from flashgram.text.tokenizer import Splitting, normalize
from flashgram_host.link.connection import OFF_TOPIC, READY, LineError
from flashgram_host.notices import say_if_last_word_is_unknown
from flashgram_host.terminal import END_OF_LINE, printable, say, show

Ask = Callable[[bytes], bytes]
"""Sends a line to a console, on a board or on this computer, and returns the reply."""

FAREWELLS = ("/quit", "/exit")
EXPLANATIONS = {
    "/next": ("TEXT", "The five likeliest words after TEXT"),
    "/suggest": ("TEXT", "Three ways to complete TEXT"),
    "/about": ("WORD", "Put WORD into each line from now on; without a word, stop"),
    "/width": ("N", "Write whole sentences of at most N characters; 0 is any length"),
    "/tries": ("N", "1 is plain sampling, word by word; above 48 it searches longer for a width"),
    "/keypad": ("TEXT KEYS", "The words for these phone keys after TEXT, as in: /keypad see 968"),
    "/learn": ("TEXT", "Remember the words of TEXT, up to 88 bytes of it at once, for later suggestions"),
    "/forget": ("", "Drop all that was learned"),
    "/pack": ("TEXT", "The packet for TEXT, in hex"),
    "/unpack": ("HEX", "The message in a packet"),
    "/seed": ("N", "Restart the random numbers; the same seed gives the same lines"),
    "/temp": ("T", "From 0, always the likeliest, to 10, wild; 1 is the model as it is"),
    "/topk": ("K", "Choose among the K likeliest words or phrases only; 0 is all"),
    "/length": ("N", "Cut a line off after N words and punctuation marks"),
    "/info": ("", "Which model this is"),
    "/sum": ("N", "The checksum of the model's first N bytes, to locate damage"),
    "/help": ("", "This list"),
    "/quit": ("", "End the chat, as Ctrl-D does"),
}
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")

_SEEDS = 1 << 32
_SETTINGS: dict[str, tuple[str, Callable[[str], Any], int, int]] = {
    # The command: its field of Sampling, its type, and its least and greatest value.
    "/seed": ("seed", int, 0, _SEEDS - 1),
    "/temp": ("temperature", float, 0, 10),
    "/topk": ("top_k", int, 0, 1_000_000),
    "/length": ("length", int, 1, 10_000),
    "/tries": ("tries", int, 1, 10_000),
    "/width": ("width", int, 0, 1_000_000),
}


class Chat:
    def __init__(self, ask: Ask, model: LanguageModel) -> None:
        self._ask, self.model = ask, model
        self.gives_answers = model.purpose == "answers"
        self.invitation = "Type the start of a sentence, or just Enter for a new one."
        if self.gives_answers:
            self.invitation = "Ask a question, or just Enter for a card."

    def answer_all(self, lines: Iterable[str], *, echo: bool = False) -> bool:
        """Returns whether every line got its answer."""
        answered = True
        for line in lines:
            if line.strip() in FAREWELLS:
                break
            if echo:
                show(f"> {line}")
            try:
                (self._run if line.startswith("/") else self._continue)(line)
            except LineError as error:
                say(f"error: {error}")
                answered = False
            sys.stdout.flush()  # a program at the other end of a pipe may be waiting for this reply
        return answered

    def send(self, line: str) -> list[str]:
        """Returns the lines of the reply. The text is cleaned as the notes were, which a board cannot do."""
        if line.lower().startswith(("/pack ", "/unpack ")):  # but a message and a packet must arrive as they were typed
            if _CONTROL.search(line):
                raise LineError("a console takes no tab or other control character. `flashgram pack` does.")
        elif self.model.splitting is Splitting.PROSE:
            line = normalize(line)
        reply = self._ask(_CONTROL.sub(" ", line).encode(errors="replace"))
        return reply.decode(errors="replace").split("\r\n")[:-1]

    @cached_property
    def commands(self) -> dict[str, tuple[str, str]]:
        """The argument and the meaning of each command that this console lists, and of the chat's own."""
        listed = [*re.findall(r"(?<!\S)/[a-z]+", " ".join(self.send("/help"))), "/help", "/quit"]
        known = {name: explanation for name, explanation in EXPLANATIONS.items() if name in listed}
        return known | {name: ("", "A command of this board's own") for name in listed if name not in known}

    def _continue(self, prompt: str) -> None:
        say_if_last_word_is_unknown(self.model, prompt)
        try:
            lines = self.send(prompt) or [""]
        except LineError:
            show()  # in a pipe, each prompt gets one line of output
            raise
        if lines[0] == OFF_TOPIC.decode().strip():
            say(lines.pop(0))
        _show_wrapped(lines[0])
        for notice in lines[1:]:
            say(notice)

    def _run(self, command: str) -> None:
        name = command.split()[0].lower()
        lines = self._help() if name == "/help" else self.send(command)
        if lines and lines[0].startswith("error: "):
            raise LineError(self._explained(lines[0].removeprefix("error: "), name))
        for line in lines:
            show(line)

    def _help(self) -> list[str]:
        usages = {f"{name} {argument}": meaning for name, (argument, meaning) in self.commands.items()}
        indent, lines = max(map(len, usages)) + 2, [self.invitation, "Ctrl-C stops a reply."]
        columns = max(shutil.get_terminal_size().columns, 2 * indent) if sys.stdout.isatty() else sys.maxsize
        for usage, meaning in usages.items():
            lines += textwrap.wrap(usage.ljust(indent) + meaning, columns, subsequent_indent=" " * indent)
        return lines

    def _explained(self, refusal: str, name: str) -> str:
        """Of a mistake, a console says only "see /help", or gives a usage such as "use /topk 0-8"."""
        if refusal.startswith("use /") and name in EXPLANATIONS:
            return f"{refusal}. {EXPLANATIONS[name][1]}."
        for purpose in PURPOSES.values():
            if name in purpose.console.help().decode().split() and name not in self.commands:
                return f"this console has no {name}. That of an export with --for {purpose.name.value} has."
        return refusal


def _show_wrapped(sentence: str) -> None:
    """On a terminal, break the rows between words. Unlike textwrap, rich knows that some letters are twice as wide."""
    if not sys.stdout.isatty():
        show(sentence)
        return
    from rich.console import Console
    from rich.text import Text

    Console().print(Text(printable(sentence)))


def piped_lines() -> Iterator[str]:
    """Standard input as UTF-8, with any line ending and with or without a byte order mark."""
    try:
        for line in io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig"):
            yield line.removesuffix("\n")
    except UnicodeDecodeError:
        raise FlashgramError("the input is not UTF-8. Save it as UTF-8 and try again.") from None


def local_console(model: LanguageModel) -> Ask:
    """An export gets the Python reference of its board's console."""
    if not isinstance(model, ImageModel):
        return _TrainedConsole(model).ask
    console = purpose_of(model.image).console(model.image)

    def ask(line: bytes) -> bytes:
        console.feed(b"\x03")  # Ctrl-C drops the last line, which is still there if its reply was interrupted
        return console.feed(line + b"\n").removesuffix(READY)

    return ask


class _TrainedConsole:
    """For a model from `flashgram train`, which no board holds."""

    def __init__(self, model: LanguageModel) -> None:
        self._model, self._sampling = model, Sampling()

    def ask(self, line: bytes) -> bytes:
        try:
            lines = (self._run if line.startswith(b"/") else self._continue)(line.decode())
        except FlashgramError as error:
            raise LineError(error) from error
        return "".join(f"{line}\r\n" for line in lines).encode()

    def _continue(self, prompt: str) -> list[str]:
        sampling = self._sampling
        self._sampling = replace(sampling, seed=(sampling.seed + 1) % _SEEDS)
        line = next(self._model.generate(prompt, sampling))
        return [line.continuation] if line.ended else [line.continuation, "(cycle)" if line.cycle else "(length)"]

    def _run(self, line: str) -> list[str]:
        name, _, argument = line.partition(" ")
        match name.lower():
            case "/help":
                return ["/next", "/suggest", "/about", "/info", *_SETTINGS]
            case "/info":
                return [f"trained model order={self._model.order} words={len(self._model.words)}"]
            case "/next":
                return _listed(self._model.next_words(argument, PREDICTIONS))
            case "/suggest":
                return _listed(self._model.suggest(argument.lstrip(" "), SUGGESTIONS))
            case "/about":
                if not self._model.knows(argument):
                    return ["error: unknown word"]
                self._sampling = replace(self._sampling, about=argument.strip())
                return ["ok"]
            case setting if setting in _SETTINGS:
                field, parse, least, greatest = _SETTINGS[setting]
                with suppress(ValueError):
                    if least <= (value := parse(argument.replace(",", "."))) <= greatest:
                        self._sampling = replace(self._sampling, **{field: value})
                        return ["ok"]
                return [f"error: use {setting} {least}-{greatest}"]
        return ["error: see /help"]


def _listed(predictions: Sequence[Prediction]) -> list[str]:
    return [f"{guess.word or END_OF_LINE} {guess.probability:.1%}" for guess in predictions]
