"""Whole sentences, each the best of several tries. Mirrors firmware/src/fg_sentences.c."""

from enum import Enum, auto
from functools import lru_cache

from flashgram.image.layout import END_WORD, LINE_START, Context
from flashgram.image.levels import Level
from flashgram.runtime.reference.kernel.lines import LANGUAGES, MUTED, PUNCTUATION, STOP, Kernel, Stop
from flashgram.runtime.reference.kernel.ranking import BAR_END, is_barred
from flashgram.runtime.reference.kernel.sampling import logarithm
from flashgram.runtime.reference.kernel.tables import Chain
from flashgram.text.corpus.tokenizer import Kind

DEFAULT_TRIES = 48
MOST_TRIES = MOST_WIDTH = 255
LONGEST = 22
"""Tokens."""
WORK_A_TRY = 24
"""In words at temperature 1. It bounds the time."""

_RECENT = 8  # a word that is among the last so many again gains nothing
_OPENING = 3  # tokens that gain little, or all sentences would open alike

# Scores are in 16ths of a bit.
_MOST_GAIN, _MOST_OPENING_GAIN = 96, 40
FITTING_GAIN = 48
"""A context that favours the wanted word so much gets it at once."""

_CLOSERS = {opening.encode(): closing.encode() for opening, closing in ("()", "[]", '""', "“”", "„“", "«»")}
_MOST_OPEN = 2
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class _Stage(Enum):
    PLAIN = auto()
    LACKING_WORD = auto()
    WRITING = auto()
    CLOSING = auto()
    NOT_FOUND = auto()


class Sentences:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self._reader = kernel, kernel.reader
        self.tries, self.width, self._about = DEFAULT_TRIES, 0, END_WORD
        self._needs_stop = kernel.reader.contents.needs_stop
        self._stage = _Stage.PLAIN
        self._gain = lru_cache(1 << 18)(self._mutual_information)
        self._log_anywhere = lru_cache(None)(self._log_from_root)

    def write_about(self, word: bytes) -> bool:
        """Make later sentences hold a word; an empty text ends that. Changes nothing if the model lacks it."""
        word = word.rstrip(b" ")
        found = self._reader.prompts.look_up(word) if word else END_WORD
        if is_barred(self._reader.tables, found, PUNCTUATION):
            return False
        self._about = found
        return True

    def start(self, text: bytes) -> None:
        kernel, has_wishes = self.kernel, self.width or self._about
        kernel.prompt(text)
        self._stage = _Stage.PLAIN
        if not has_wishes and (self.tries == 1 or kernel.is_greedy):
            return
        self._closers = open_marks(text)
        if self._ends_in_a_mark(text) and self._reader.tables.role(kernel.context.before_last) & STOP:
            kernel.advance(kernel.context.before_last)
        self._role = kernel.role | self._reader.tables.role(self._about) & LANGUAGES
        self._context = LINE_START if self._has_stopped() else kernel.context
        seed = self._best_seed(self.width - _characters(text) - len(self._closers) if self.width else 1 << 15)
        kernel.generator.state = seed or kernel.generator.state
        self._begin_try()
        if not seed:
            self._stage = _Stage.NOT_FOUND if has_wishes else _Stage.PLAIN

    def next(self) -> bytes | Stop:
        if self._stage is _Stage.PLAIN:
            return self.kernel.next()
        if self._stage is _Stage.NOT_FOUND:
            return Stop.NO_SENTENCE
        if self._stage is not _Stage.CLOSING:
            if self.kernel.written >= self.kernel.length:
                return Stop.LENGTH
            text = self.kernel.write(word) if (word := self._choose()) else b""
            if not text or self._has_stopped():
                self._stage = _Stage.CLOSING
            if text:
                return text
        return self._closers.pop() if self._closers else Stop.END

    def _ends_in_a_mark(self, text: bytes) -> bool:
        """A bracket or a quote, which may stand between a stop and the next sentence."""
        last = max(0, len(text.rstrip(b" " + _CONTINUATION_BYTES)) - 1)
        return self._reader.letters.kind_at(text, last) > Kind.DIGIT and bool(self.kernel.role & MUTED)

    def _best_seed(self, room: int) -> tuple[int, ...] | None:
        kernel, generator = self.kernel, self.kernel.generator
        work = WORK_A_TRY * max(self.tries, DEFAULT_TRIES)
        work //= (16 if kernel.top_k else 8 if kernel.temperature != 100 else 1) * (2 if self._about else 1)
        scored: list[tuple[int, tuple[int, ...]]] = []
        generator.branch()  # or the tries after the last sentence's best would come again
        self._try(room)  # settles the language; the rarer one would always score higher
        self._role |= kernel.role & LANGUAGES
        while work > 0 and len(scored) < self.tries:
            seed = generator.state
            if (score := self._try(room)) is not None:
                scored.append((score, seed))
            work -= kernel.written + 1
        return max(scored, key=lambda pair: pair[0])[1] if scored else None

    def _try(self, room: int) -> int | None:
        """Write one sentence unseen, in the room that the width leaves. Returns its score."""
        kernel, score, words = self.kernel, 0, list[int]()
        self._begin_try()
        while not (kernel.written and self._has_stopped()):
            stage, word = self._stage, self._choose()
            if word == END_WORD:
                break
            if word is None or word == kernel.context.last or kernel.written == LONGEST:
                return None
            score += word_score(self._gain(kernel.context, word), word, words, is_wanted=stage is not self._stage)
            words.append(word)
            if (room := room - _characters(kernel.write(word))) < 0:
                return None
        return int(score / kernel.written) if self._stage is _Stage.WRITING else None

    def _begin_try(self) -> None:
        self.kernel.start(self._context)
        self.kernel.role = self._role
        self._stage = _Stage.LACKING_WORD if self._about else _Stage.WRITING
        self._about_at = self.kernel.generator.byte() & 7

    def _choose(self) -> int | None:
        kernel = self.kernel
        is_due = self._stage is _Stage.LACKING_WORD and (
            kernel.written == self._about_at or self._gain(kernel.context, self._about) >= FITTING_GAIN
        )
        barred = kernel.barred() | (0 if kernel.written else PUNCTUATION) | (BAR_END if self._needs_stop else 0)
        word = self._about if is_due else kernel.choose(barred)
        if word == self._about:
            self._stage = _Stage.WRITING
        return word

    def _has_stopped(self) -> bool:
        return self._needs_stop and bool(self.kernel.role & STOP)

    def _mutual_information(self, context: Context, word: int) -> int:
        """How much likelier the context makes a word than it is anywhere."""
        return logarithm(self._reader.probability(context, word)) - self._log_anywhere(word) >> 4

    def _log_from_root(self, word: int) -> int:
        tables = self._reader.tables
        root: Chain = {level: table for level, table in tables.chain(LINE_START).items() if level is Level.ROOT}
        return logarithm(tables.probability(root, word))


def word_score(gain: int, word: int, earlier: list[int], is_wanted: bool) -> int:
    gain = min(gain, _MOST_OPENING_GAIN if len(earlier) < _OPENING else _MOST_GAIN)
    if gain < 0 or is_wanted:  # one bad join spoils a sentence, and the wanted word must fit above all
        gain *= 3
    return min(gain, 0) if word in earlier[-_RECENT:] else gain


def open_marks(text: bytes) -> list[bytes]:
    """What closes the brackets and quotes that a text leaves open, the innermost last."""
    closers: list[bytes] = []
    for at in range(len(text)):
        if closers and text.startswith(closers[-1], at):
            closers.pop()
        elif len(closers) < _MOST_OPEN:
            closers += [closing for opening, closing in _CLOSERS.items() if text.startswith(opening, at)]
    return closers


def _characters(text: bytes) -> int:
    return len(text.translate(None, _CONTINUATION_BYTES))
