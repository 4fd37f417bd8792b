"""The chat on a terminal, where prompt_toolkit edits the line and shows the console's suggestions after each key."""

from collections.abc import Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from flashgram import FlashgramError
from flashgram.image.letters import word_start
from flashgram_host.link.chat import FAREWELLS, Chat
from flashgram_host.terminal import printable, say


class TerminalChat(Chat, Completer):
    _trouble: FlashgramError | None = None
    """An error that came while the user was typing. It waits until the line editor has left the screen."""

    def converse(self) -> None:
        say(f"{self.invitation}\nTab takes a suggestion, /help explains the commands, and Ctrl-D ends.")
        session: PromptSession[str] = PromptSession("> ", completer=self, reserve_space_for_menu=4)
        with suppress(EOFError, KeyboardInterrupt):
            while (line := session.prompt()).strip() not in FAREWELLS:
                try:
                    self.answer_all([line])
                except KeyboardInterrupt:
                    say("(interrupted)")

    def send(self, line: str) -> list[str]:
        trouble, self._trouble = self._trouble, None
        if trouble:
            raise trouble
        return super().send(line)

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        try:
            yield from self._completions(document.text_before_cursor)
        except FlashgramError as error:
            self._trouble = error

    def _completions(self, text: str) -> Iterator[Completion]:
        if text.startswith("/"):
            for name, (_, meaning) in self.commands.items():
                if name.startswith(text):
                    yield Completion(name, -len(text), display_meta=meaning)
            return
        begun = len(text) - word_start(text, self.model.splitting)  # the letters that a suggestion replaces
        space = " " if not begun and text.endswith(tuple(",.;:!?)")) else ""
        for guess in map(printable, self.send(f"/suggest {text}")):
            word, _, probability = guess.rpartition(" ")
            if guess.startswith("error: "):
                return
            if self.gives_answers:  # it suggests topics, and one replaces the whole line
                yield Completion(guess, -len(text))
            else:
                yield Completion(space + word, -begun, display=word, display_meta=probability)
