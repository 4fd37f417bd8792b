"""From a prompt to a whole sentence. Mirrors firmware/src/writing/fg_sentences.c."""

import re

from flashgram.image.asking_words import Asking
from flashgram.image.layout import END_WORD, LINE_START
from flashgram.image.phrases import read_phrases
from flashgram.runtime.reference.sampling import PUNCTUATION, STOP, Kernel, Stop
from flashgram.runtime.reference.writing.draft import Draft, room_after
from flashgram.runtime.reference.writing.phrases import PhraseWriter
from flashgram.runtime.reference.writing.topics import find_topic

DEFAULT_TRIES = 48
MOST_TRIES = MOST_WIDTH = 255
_WORK_A_TRY, _LAST_POSITION = 12, 8
"""The C file says what these are."""
_CLOSERS = {opening.encode(): closing.encode() for opening, closing in ("¿?", "¡!", "()", "[]", '""', "“”", "„“", "«»")}
_MOST_OPEN = 2
_ANY_WIDTH = (1 << 15) - 1


class Sentences:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self._reader = kernel, kernel.reader
        self._phrases = read_phrases(self._reader.contents)
        self.tries, self.width, self._about, self._modifier = DEFAULT_TRIES, 0, END_WORD, END_WORD
        self.is_off_topic = False
        """Whether the prompt was a question or a finished sentence, and none of its words is a topic of the model."""
        self._words: list[int] | None = None
        """The chosen sentence. Without one, the line is sampled plainly, unless a width or a word was wished for."""
        self._has_wishes = False

    def write_about(self, text: bytes) -> bool:
        """Make later sentences hold a word, or two in a row. An empty text ends that. Unknown words are refused."""
        words = [self._reader.look_up(token) for token in self._reader.letters.tokens(text)]
        if len(words) > 2 or any(self._reader.tables.is_barred(word, PUNCTUATION) for word in words):
            return False
        *_, self._modifier, self._about = END_WORD, END_WORD, *words
        return True

    def start(self, text: bytes) -> None:
        self.kernel.prompt(text)
        self._words, self.is_off_topic, self._has_wishes = None, False, bool(self.width or self._about)
        if self._has_wishes or (self.tries > 1 and not self.kernel.is_greedy):
            draft = self._read_prompt(text)
            self._words = draft.words if self._write(draft) else None
            if self._words and self.kernel.role & STOP and self._closers[-1:] in ([b"?"], [b"!"]):
                self._words.pop()  # the partner of "¿" or "¡" takes the place of the stop
            draft.restart()

    def next(self) -> bytes | Stop:
        kernel = self.kernel
        if self._words is None:
            return Stop.NO_SENTENCE if self._has_wishes else kernel.next()
        if kernel.written < len(self._words):
            return kernel.write(self._words[kernel.written]) if kernel.written < kernel.length else Stop.LENGTH
        return self._closers.pop() if self._closers else Stop.END

    def _read_prompt(self, text: bytes) -> Draft:
        kernel, self._closers = self.kernel, _closers_of(text)
        position = self._position_after(text)
        room = room_after(self.width - len(self._closers), text) if self.width else _ANY_WIDTH
        work = _WORK_A_TRY * max(self.tries, DEFAULT_TRIES)
        if position:
            return Draft(kernel, kernel.context, kernel.role, position, room, work, self._about, self._modifier)
        draft = Draft(kernel, LINE_START, kernel.role | STOP, position, room, work, self._about, self._modifier)
        if not draft.about and self._phrases.topics and kernel.context.last != END_WORD:
            find_topic(draft, self._phrases.topics, text)
            self.is_off_topic = not draft.about
        return draft

    def _write(self, draft: Draft) -> bool:
        """The further the temperature is above 1, the more sentences the word tables write."""
        temperature = self.kernel.temperature
        is_by_words = temperature > 100 and self.kernel.generator.byte() + 100 < temperature
        return (not is_by_words and PhraseWriter(self._phrases, draft).write()) or draft.write_by_words()

    def _position_after(self, text: bytes) -> int:
        """How many words the text's last sentence has. A mark that clings to the stop before it, such as a closing
        quote, is none. A sentence that begins as a question does counts as finished, and so has none."""
        words = list(filter(None, re.split(rb"[.!?]", b" " + text)[-1].split(b" ")[1:]))
        if self.kernel.role & STOP:  # other scripts have other stops
            return 0
        if not words:  # and some have no spaces between their words
            return not self.kernel.role & PUNCTUATION
        first = self._reader.letters.first_token(words[0])
        return 0 if self._reader.asking_roles(first) & Asking.OPENER else min(len(words), _LAST_POSITION)


def _closers_of(text: bytes) -> list[bytes]:
    """What closes the brackets and quotes that the text leaves open, the innermost last."""
    closers: list[bytes] = []
    for at in range(len(text)):
        if closers and text.startswith(closers[-1], at):
            closers.pop()
        elif len(closers) < _MOST_OPEN:
            closers += [closing for opening, closing in _CLOSERS.items() if text.startswith(opening, at)]
    return closers
