"""Write a line, word by word, in integers. Mirrors firmware/src/kernel/fg_lines.c."""

from enum import Enum

from flashgram.image.layout import END_WORD, FIRST_LANGUAGE, LINE_START, SECOND_LANGUAGE, Context
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.random import Generator
from flashgram.runtime.reference.kernel.ranking import BAR_END, Guess
from flashgram.runtime.reference.kernel.sampling import draw_plainly, draw_tempered
from flashgram.text.corpus.prose import Role

MAX_TOP_K = 8
MAX_TEMPERATURE = 1000
MAX_LENGTH = 255
TRAIL = 8

# Plain integers, because flags are slow in the inner loop.
GLUE_LEFT, GLUE_RIGHT, STOP = int(Role.GLUE_LEFT), int(Role.GLUE_RIGHT), int(Role.STOP)
PUNCTUATION, MUTED = int(Role.PUNCTUATION), int(Role.MUTED)
LANGUAGES = FIRST_LANGUAGE | SECOND_LANGUAGE


class Stop(Enum):
    END = "end"
    LENGTH = "length"
    CYCLE = "cycle"
    NO_SENTENCE = "no sentence"


class Kernel:
    def __init__(self, reader: Reader) -> None:
        self.reader, self._tables = reader, reader.tables
        self.temperature, self.top_k, self.length = 100, 0, 60
        self.seed(1)
        self.prompt(b"")

    def seed(self, seed: int) -> None:
        self.generator = Generator(seed)

    def prompt(self, text: bytes) -> None:
        self.start(self.reader.prompts.context(text))

    def start(self, context: Context) -> None:
        self.context = LINE_START
        self.written = self.role = 0
        self._trail: list[Context] = []
        for word in context:
            self.advance(word)

    def advance(self, word: int) -> None:
        self.context = self.context.then(word)
        self.role = self.role & LANGUAGES | self._tables.role(word)  # with the languages of all words of the line

    def predict(self, count: int) -> list[Guess]:
        return self.reader.predict(self.context, 0, count)

    @property
    def is_greedy(self) -> bool:
        return not self.temperature or self.top_k == 1

    def barred(self) -> int:
        """The roles of what would look broken as the next word."""
        barred = MUTED | self.role & PUNCTUATION
        if not self.written:
            barred |= STOP | BAR_END
        if self.role & (PUNCTUATION | STOP) == PUNCTUATION:
            barred |= BAR_END
        if self.role & LANGUAGES in (FIRST_LANGUAGE, SECOND_LANGUAGE):
            barred |= ~self.role & LANGUAGES
        return barred

    def choose(self, barred: int) -> int | None:
        """None if no word was found that is not barred."""
        if self.temperature == 100 and not self.top_k:
            return draw_plainly(self._tables, self._tables.chain(self.context), self.generator, barred)
        top_k = min(self.top_k, MAX_TOP_K)
        return draw_tempered(self.reader, self.context, self.generator, barred, self.temperature, top_k)

    def write(self, word: int) -> bytes:
        """Add a word to the line. Returns it with the space and the capital that prose needs there."""
        before, text = self.role, self.reader.spell(word)
        self.advance(word)
        self.written += 1
        if before & STOP and not self.reader.tokenized:
            text = self.reader.letters.capitalize(text)
        return text if before & GLUE_RIGHT or self.role & GLUE_LEFT else b" " + text

    def next(self) -> bytes | Stop:
        if self.written >= self.length:
            return Stop.LENGTH
        if self.is_greedy and self._has_returned():
            return Stop.CYCLE
        word = self.choose(self.barred())
        return Stop.END if word is None or word == END_WORD else self.write(word)

    def _has_returned(self) -> bool:
        """The trail starts afresh at each power of two, as in Brent's method, so it comes to lie within any cycle."""
        if self.context in self._trail:
            return True
        if self.written >= TRAIL and self.written.bit_count() == 1:
            self._trail.clear()
        if len(self._trail) < TRAIL:
            self._trail.append(self.context)
        return False
