"""The reference kernel: what firmware/src/fg_kernel.h declares, in integers, from the bytes that the board reads."""

from enum import Enum
from functools import lru_cache

from flashgram.corpus.prose import Role
from flashgram.image import layout
from flashgram.image.layout import END_WORD, Header
from flashgram.reference import prompt
from flashgram.reference.generator import Generator
from flashgram.reference.letters import Letters
from flashgram.reference.ranking import Guess, rank
from flashgram.reference.sampling import CANDIDATES, choose_tempered, sample
from flashgram.reference.tables import Tables
from flashgram.reference.words import Words

MAX_TOP_K = 8
MAX_TEMPERATURE = 1000
MAX_LENGTH = 255
SHORTEST_LINE = 3
TRAIL = 8

# Plain integers, because flags are slow in the inner loop.
_GLUE_LEFT, _GLUE_RIGHT, _STOP = int(Role.GLUE_LEFT), int(Role.GLUE_RIGHT), int(Role.STOP)
_PUNCTUATION, _MUTED = int(Role.PUNCTUATION), int(Role.MUTED)


class Stop(Enum):
    END = "end"
    LENGTH = "length"
    CYCLE = "cycle"


class Reader:
    """What never changes in an image, read once and shared by its kernels."""

    def __init__(self, image: bytes) -> None:
        layout.check(image)
        self.tables, self.letters = Tables(image), Letters(image)
        self.words = Words(self.tables, self.letters)
        self.tokenized = bool(image[Header.TOKENIZED])
        self.predict = lru_cache(1 << 12)(self._predict)

    def context(self, text: bytes) -> tuple[int, int]:
        last = list(prompt.tokens(self.letters, text))[-2:]
        *_, a, b = END_WORD, END_WORD, *(self._look_up(text[token.start : token.end]) for token in last)
        return a, b

    def suggest(self, text: bytes, count: int) -> list[Guess]:
        start = prompt.unfinished(self.letters, text)
        matching = self.words.search(prompt.make_key(self.letters, text[start:], whole=False), self.tokenized)
        words = (word for word in matching if not self.tables.role(word) & _PUNCTUATION)
        return rank(self.tables, self.tables.chain(*self.context(text[:start])), words, count)

    def spell(self, word: int) -> bytes:
        return self.words.spellings.get(word, b"")

    def _predict(self, a: int, b: int, count: int) -> list[Guess]:
        return rank(self.tables, self.tables.chain(a, b), [END_WORD, *self.words.keys], count)

    def _look_up(self, token: bytes) -> int:
        """In tokenized text "The" and "the" are two words, so there the same case is tried first."""
        key = prompt.make_key(self.letters, token, whole=True)
        word = next(self.words.search(key, self.tokenized), None) or next(self.words.search(key, False), None)
        return word or layout.unknown_context(token, self.tokenized)


class Kernel:
    def __init__(self, reader: Reader) -> None:
        self.reader, self._tables = reader, reader.tables
        self.temperature, self.top_k, self.length = 100, 0, 60
        self.seed(1)
        self.prompt(b"")

    def seed(self, seed: int) -> None:
        self._generator = Generator(seed)

    def prompt(self, text: bytes) -> None:
        self.a, self.b = self.reader.context(text)
        self.written = 0
        self._trail: list[tuple[int, int]] = []

    def predict(self, count: int) -> list[Guess]:
        return self.reader.predict(self.a, self.b, count)

    def next(self) -> bytes | Stop:
        """The next word, with the space and the capital that prose needs there."""
        before = self._tables.role(self.b)
        if self.written >= self.length:
            return Stop.LENGTH
        if not self.temperature or self.top_k == 1:
            if self._has_returned():
                return Stop.CYCLE
            word = self.predict(1)[0].word
        elif before & _STOP and self.written > self.length // 4:
            return Stop.END  # better than to be cut off in a later sentence
        else:
            word = self._sample() if self.temperature == 100 and not self.top_k else self._choose_tempered()
        if word == END_WORD:
            return Stop.END

        self.a, self.b, self.written = self.b, word, self.written + 1
        text = self.reader.spell(word)
        if before & _STOP and not self.reader.tokenized:
            text = self.reader.letters.capitalize(text)
        return text if before & _GLUE_RIGHT or self._tables.role(word) & _GLUE_LEFT else b" " + text

    def may_follow(self, word: int) -> bool:
        """Rule out what would look broken."""
        before, role = self._tables.role(self.b), self._tables.role(word)
        if word == END_WORD:
            return self.written >= SHORTEST_LINE and before & (_PUNCTUATION | _STOP) != _PUNCTUATION
        return not role & _MUTED and not role & before & _PUNCTUATION and word != self.b

    def _sample(self) -> int:
        return sample(self._tables, self._tables.chain(self.a, self.b), self._generator, self.may_follow)

    def _choose_tempered(self) -> int:
        """Among the top k with weights P^(1/T); among draws with P^(1/T - 1), as drawing has weighed them already."""
        if self.top_k:
            guesses, slope = self.predict(min(self.top_k, MAX_TOP_K)), 100
        else:
            chain, words = self._tables.chain(self.a, self.b), [self._sample() for _ in range(CANDIDATES)]
            guesses, slope = (
                [Guess(word, self._tables.probability(chain, word)) for word in words],
                100 - self.temperature,
            )
        allowed = [guess for guess in guesses if self.may_follow(guess.word)]
        return choose_tempered(allowed, slope, self.temperature, self._generator) if allowed else guesses[0].word

    def _has_returned(self) -> bool:
        """The trail starts afresh at each power of two, as in Brent's method, so it comes to lie within any cycle."""
        if (self.a, self.b) in self._trail:
            return True
        if self.written >= TRAIL and self.written.bit_count() == 1:
            self._trail.clear()
        if len(self._trail) < TRAIL:
            self._trail.append((self.a, self.b))
        return False
