"""From a prompt to a whole sentence. Mirrors firmware/src/writing/fg_sentences.c."""

import re

from flashgram.image.layout import END_WORD, LINE_START
from flashgram.image.phrases import read_phrases
from flashgram.runtime.reference.kernel.lines import PUNCTUATION, STOP, Kernel, Stop
from flashgram.runtime.reference.kernel.ranking import is_barred
from flashgram.runtime.reference.writing.draft import Draft, room_after
from flashgram.runtime.reference.writing.open_marks import open_marks
from flashgram.runtime.reference.writing.phrases import PhraseWriter
from flashgram.runtime.reference.writing.topics import find_topic

DEFAULT_TRIES = 48
MOST_TRIES = MOST_WIDTH = 255
_WORK_A_TRY = 12
"""It bounds the time."""
_LAST_POSITION = 8
"""Any later place in a sentence is much like this one."""
_ANY_WIDTH = (1 << 15) - 1


class Sentences:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self._reader = kernel, kernel.reader
        self._phrases = read_phrases(self._reader.contents)
        self.tries, self.width, self._about = DEFAULT_TRIES, 0, END_WORD
        self.is_off_topic = False
        """Whether the prompt was a finished sentence, and none of its words is a topic of the model."""
        self._words: list[int] | None = None
        """The chosen sentence. Without one, the line is sampled plainly, unless a width or a word was wished for."""
        self._has_wishes = False

    def write_about(self, word: bytes) -> bool:
        """Make later sentences hold a word; an empty text ends that. Changes nothing if the model lacks it."""
        word = word.rstrip(b" ")
        found = self._reader.prompts.look_up(word) if word else END_WORD
        if is_barred(self._reader.tables, found, PUNCTUATION):
            return False
        self._about = found
        return True

    def start(self, text: bytes) -> None:
        self.kernel.prompt(text)
        self._words, self.is_off_topic, self._has_wishes = None, False, bool(self.width or self._about)
        if self._has_wishes or (self.tries > 1 and not self.kernel.is_greedy):
            draft = self._read_prompt(text)
            self._words = draft.words if self._write(draft) else None
            draft.restart()

    def next(self) -> bytes | Stop:
        kernel = self.kernel
        if self._words is None:
            return Stop.NO_SENTENCE if self._has_wishes else kernel.next()
        if kernel.written < len(self._words):
            return kernel.write(self._words[kernel.written]) if kernel.written < kernel.length else Stop.LENGTH
        return self._closers.pop() if self._closers else Stop.END

    def _read_prompt(self, text: bytes) -> Draft:
        kernel, self._closers = self.kernel, open_marks(text)
        position = 0 if kernel.role & STOP else max(_position_after(text), not kernel.role & PUNCTUATION)
        room = room_after(self.width - len(self._closers), text) if self.width else _ANY_WIDTH
        work = _WORK_A_TRY * max(self.tries, DEFAULT_TRIES)
        if position:
            return Draft(kernel, kernel.context, kernel.role, position, room, work, self._about)
        draft = Draft(kernel, LINE_START, kernel.role | STOP, position, room, work, self._about)
        if not draft.about and self._phrases.topics and kernel.context.last != END_WORD:
            draft.about = find_topic(draft, self._phrases.topics, text)
            self.is_off_topic = not draft.about
        return draft

    def _write(self, draft: Draft) -> bool:
        """The further the temperature is above 1, the more sentences the word tables write."""
        temperature = self.kernel.temperature
        is_wild = temperature > 100 and self.kernel.generator.byte() + 100 < temperature
        return (not is_wild and PhraseWriter(self._phrases, draft).write()) or draft.write_by_words()


def _position_after(text: bytes) -> int:
    """Counts the words since the text's last stop. A mark that clings to the stop, such as a closing quote, is none."""
    return min(len(re.findall(rb" [^ ]", re.split(rb"[.!?]", b" " + text)[-1])), _LAST_POSITION)
