"""`flashgram chat`: read a line, send it to the board, and show the reply as it arrives.

On a terminal, prompt_toolkit edits the line and shows the board's suggestions. In a pipe, each line of input gets
one line of output. The replies go to standard output, and all notices and errors to standard error.
"""

import io
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Protocol

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.utils import get_cwidth

from flashgram import FlashgramError
from flashgram.model import LanguageModel
from flashgram.runtime.unfinished import word_start
from flashgram.text.corpus.tokenizer import Splitting, normalize
from flashgram_host.link.connection import LINE_END, BoardResetError, split_opening
from flashgram_host.link.help import EXPLANATIONS, explain_commands, explain_refusal, listed_commands
from flashgram_host.notices import say_if_last_word_is_unknown
from flashgram_host.terminal import printable, say, show

_FAREWELLS = ("/quit", "/exit")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


class Partner(Protocol):
    """The link to a board, or something that answers like one."""

    def ask(self, line: bytes, watch: Callable[[bytes], None] | None = None) -> bytes: ...
    def interrupt(self) -> None: ...


class Chat(Completer):
    """It is also the line editor's `Completer`, which is asked for suggestions after each key."""

    def __init__(self, link: Partner, model: LanguageModel) -> None:
        self._link, self._model = link, model
        self._gives_answers = getattr(model, "purpose", None) == "answers"
        self._invitation = "Type the start of a sentence, or just Enter for a new one."
        if self._gives_answers:
            self._invitation = "Ask a question, or just Enter for a card."
        self._trouble: FlashgramError | None = None
        """An error that came while the user was typing. It waits until the line editor has left the screen."""

    def on_terminal(self) -> None:
        say(f"{self._invitation}\nTab takes a suggestion, /help explains the commands, and Ctrl-D ends.")
        session: PromptSession[str] = PromptSession("> ", completer=self, reserve_space_for_menu=4)
        with suppress(EOFError, KeyboardInterrupt):
            while (line := session.prompt()).strip() not in _FAREWELLS:
                try:
                    self._answer(line)
                except KeyboardInterrupt:
                    self._link.interrupt()
                    say("(interrupted)")

    def in_pipe(self, lines: Iterable[str], *, echo: bool) -> bool:
        """Returns whether every line got its answer."""
        answered = True
        for line in lines:
            if line.strip() in _FAREWELLS:
                break
            if echo:
                show(f"> {line}")
            answered &= self._answer(line)
        return answered

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        """The board's own suggestions for the word being typed."""
        text = document.text_before_cursor
        try:
            if text.startswith("/"):
                for name in (name for name in self._commands if name.startswith(text)):
                    yield Completion(name, -len(text), display_meta=EXPLANATIONS.get(name, ("", ""))[1])
                return
            reply = self._link.ask(self._on_the_wire(f"/suggest {text}"))
        except FlashgramError as error:
            self._trouble = error
            return
        if reply.startswith(b"error: "):
            return
        begun = len(text) - word_start(text, self._model.splitting)  # the letters that a suggestion replaces
        space = " " if not begun and text.endswith(tuple(",.;:!?)")) else ""
        for guess in map(printable, reply.decode(errors="replace").splitlines()):
            word, _, probability = guess.rpartition(" ")
            if self._gives_answers:  # it suggests topics, and one replaces the whole line
                yield Completion(guess, -len(text))
            else:
                yield Completion(space + word, -begun, display=word, display_meta=probability)

    @cached_property
    def _commands(self) -> list[str]:
        return listed_commands(self._link.ask(b"/help").decode(errors="replace"))

    def _on_the_wire(self, text: str) -> bytes:
        """Clean a line as the notes were cleaned, which a board cannot do. Control characters become spaces."""
        if self._model.splitting is Splitting.PROSE and not _is_verbatim(text):
            text = normalize(text)
        return _CONTROL.sub(" ", text).encode(errors="replace")

    def _answer(self, line: str) -> bool:
        """Send one line and show the reply. Returns whether that went without an error."""
        is_command = line.startswith("/")
        if _is_verbatim(line) and _CONTROL.search(line):
            say("error: a console takes no tab or other control character. `flashgram pack` does.")
            return False
        try:
            trouble, self._trouble = self._trouble, None
            if trouble:
                raise trouble
            reply = self._link.ask(self._on_the_wire(line)) if is_command else self._continue(line)
        except BoardResetError as error:
            say(f"error: {error}")
            return False
        lines = reply.decode(errors="replace").split("\r\n")[:-1]
        failed = bool(lines) and lines[0].startswith("error: ")
        if line.strip().lower() == "/help" and is_command and not failed:
            lines = [f"{self._invitation} Ctrl-C stops a reply.", *explain_commands("\n".join(lines), _columns())]
        elif failed and lines[0].startswith(("error: see /help", "error: use /")):
            lines = [explain_refusal(lines[0], line.split()[0].lower(), self._commands)]
        for text in lines:
            if is_command and not failed:
                show(text if get_cwidth(text) <= _columns() else wrapped(text, _columns()))
            else:
                say(text)
        return not failed

    def _continue(self, prompt: str) -> bytes:
        """Show the board's sentence word by word. Returns the lines after it, such as "(length)"."""
        say_if_last_word_is_unknown(self._model, prompt)
        shown: str | None = None

        def show_new_words(reply: bytes) -> None:
            nonlocal shown
            notice, rest = split_opening(reply)
            if notice and rest and shown is None:
                say(notice.decode().strip())
            sentence, has_ended, _ = rest.partition(LINE_END)
            whole_words = sentence if has_ended else sentence.rpartition(b" ")[0]  # the last one may not fit its row
            if rest:
                text = wrapped(printable(whole_words.decode(errors="replace")), _columns())
                print(text.removeprefix(shown or ""), end="", flush=True)
                shown = text

        try:
            return split_opening(self._link.ask(self._on_the_wire(prompt), show_new_words))[1].partition(LINE_END)[2]
        finally:
            print(flush=True)


def _is_verbatim(line: str) -> bool:
    """A message and a packet must reach the console exactly as they were typed."""
    return line.lower().startswith(("/pack ", "/unpack "))


def _columns() -> int:
    """A pipe has no edge to wrap at."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize


def wrapped(text: str, columns: int) -> str:
    """Break a text into rows between its words. Unlike textwrap, this knows that some characters are twice as wide."""
    result, used = "", 0
    for word in filter(None, text.split(" ")):
        fits = used and used + 1 + get_cwidth(word) <= columns
        result += (" " if fits else "\n" if used else "") + word
        # The terminal itself breaks a word that is wider than a row.
        used = used + 1 + get_cwidth(word) if fits else (get_cwidth(word) - 1) % columns + 1
    return result


def piped_lines() -> Iterator[str]:
    """Standard input as UTF-8, with any line ending and with or without a byte order mark."""
    try:
        for line in io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig"):
            yield line.removesuffix("\n")
    except UnicodeDecodeError:
        raise FlashgramError("the input is not UTF-8. Save it as UTF-8 and try again.") from None
