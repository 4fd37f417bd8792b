"""A sentence in the making. Mirrors firmware/src/writing/fg_draft.c."""

from dataclasses import dataclass, field

from flashgram.image.layout import END_WORD, Context
from flashgram.runtime.reference.sampling import PUNCTUATION, STOP, Kernel
from flashgram.runtime.reference.tables import BAR_END

LONGEST_SENTENCE = 22
"""Tokens."""
_SHORTEST = 3
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


def room_after(room: int, text: bytes) -> int:
    """Below 0 if the text does not fit."""
    return max(-1, room - len(text.translate(None, _CONTINUATION_BYTES)))


@dataclass
class Draft:
    """firmware/src/writing/fg_writing.h says what its fields are."""

    kernel: Kernel
    context: Context
    role: int
    position: int
    room: int
    work: int
    about: int
    modifier: int
    words: list[int] = field(default_factory=list)

    def restart(self) -> None:
        self.kernel.start(self.context)
        self.kernel.role, self.words, self._room_left = self.role, [], self.room
        self.work -= 1

    def add(self, word: int) -> bool:
        """Returns False once the draft is too long or too wide."""
        if word == self.about and self.modifier not in (END_WORD, word, self.kernel.context.last):
            self.add(self.modifier)
        if len(self.words) == LONGEST_SENTENCE:
            return False
        self.words.append(word)
        self.work -= 1
        self._room_left = room_after(self._room_left, self.kernel.write(word))
        return self._room_left >= 0

    def write_by_words(self) -> bool:
        """Tries sentences word by word, from the word tables, until one is whole and as asked."""
        while not self._try_words():
            self.work -= len(self.words)  # a word that is drawn takes twice the time
            if self.work <= 0:
                return False
        return True

    def _try_words(self) -> bool:
        """The wanted word goes to one of the first four places, by chance."""
        kernel, lacking = self.kernel, self.about
        place, needs_stop = kernel.generator.byte() % 4, kernel.reader.contents.needs_stop
        self.restart()
        while not (self.words and needs_stop and kernel.role & STOP):
            barred = kernel.barred() | (0 if self.words else PUNCTUATION) | (BAR_END if needs_stop else 0)
            barred |= STOP if self.position + len(self.words) < _SHORTEST else 0
            word = lacking if lacking and len(self.words) == place else kernel.choose(barred)
            if word == END_WORD:
                break
            if word is None or not self.add(word):
                return False
            if word == lacking:
                lacking = END_WORD
        return not lacking
