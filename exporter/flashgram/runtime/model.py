"""An exported model, behind the interface of all models."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from flashgram.image.layout import (
    CERTAIN,
    END_WORD,
    FIRST_WORD_CLASS,
    LINE_START,
    UNKNOWN_WORD,
    Context,
    Header,
    stored_checksum,
    unknown_context,
)
from flashgram.image.levels import Level, mixture
from flashgram.model import Generation, LanguageModel, Prediction, Sampling
from flashgram.runtime.generating import write_lines
from flashgram.runtime.recall import Recall
from flashgram.runtime.reference.console.console import Line
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.ranking import Guess
from flashgram.runtime.reference.kernel.tables import Chain
from flashgram.runtime.reference.messages.packing import Packer
from flashgram.runtime.reference.typing import saving
from flashgram.runtime.reference.typing.suggestions import Keyboard, Suggestion
from flashgram.text.corpus.corpus import END, FIRST_WORD, Corpus
from flashgram.text.corpus.tokenizer import fold, normalize

_FINE_UNITS = 1 << 128  # so many that rounding does not show in a float


class ImageModel(LanguageModel):
    def __init__(self, stored: bytes, memory: int = 0) -> None:
        self.reader = Reader(stored)
        self.image, contents, self._tables = self.reader.image, self.reader.contents, self.reader.tables
        """As a board takes it. Only format 1 differs from what was stored."""
        self.stored, self.format, self.checksum = stored, stored[Header.VERSION], stored_checksum(stored)
        """Of the image as its export and its firmware hold it."""
        self.order, self.splitting, self.purpose = contents.order, contents.splitting, contents.purpose
        self.missing_types = contents.missing_types
        self._spellings = self.reader.words.spellings
        self._names = self.reader.names
        self._ids: dict[str | None, int] = {name: word for word, name in self._names.items()} | {None: END_WORD}
        self.words = list(self._names.values())
        self.keyboard, self.memory = Keyboard(self.reader, memory), memory
        self._recall_for = lru_cache(1)(lambda _: Recall(self.keyboard.memory, self._context))

    @property
    def classes(self) -> list[list[str]]:
        """The learned word classes, commonest first, and in each the likeliest words first."""
        return [word_class.spellings for word_class in self.reader.contents.classes[FIRST_WORD_CLASS:]]

    def typed(self, text: str) -> bytes:
        """What a board has of this text once the host has sent it."""
        return bytes(Line(self._encoded(text)).text)

    def probability(self, word: str | None, history: Sequence[str]) -> float:
        of_model = self._probability(self._chain(history), number := self._id(word))
        if not self.memory:
            return of_model
        recall = self._recall(history)
        if word and number == UNKNOWN_WORD and fold(word) in recall.of_learned:
            return recall.of_learned[fold(word)]
        return recall.probability(number, of_model)

    def knows(self, word: str) -> bool:
        return self.reader.prompts.context(self.typed(word)).last >> 8 >= FIRST_WORD_CLASS

    def supplier(self, word: str | None, history: Sequence[str]) -> str:
        holders = (level for level, table in self._chain(history).items() if level.lists.of(self._id(word)) in table.of)
        return next((level.label for level in holders), "uniform")

    def probabilities(self, corpus: Corpus) -> NDArray[np.float64]:
        if self.memory:
            return np.fromiter(self._with_memory(corpus), np.float64, len(corpus.tokens))
        w = np.array([END_WORD, UNKNOWN_WORD, *map(self._id, corpus.words[FIRST_WORD:])], np.int64)[corpus.tokens]
        b = np.r_[END_WORD, np.array([END_WORD, *map(self._context, corpus.words[1:])])[corpus.tokens[:-1]]]
        a = np.where(b == END_WORD, END_WORD, np.r_[END_WORD, b[:-1]])
        trigrams, places = np.unique(a << 32 | b << 16 | w, return_inverse=True)
        chain = self._tables.chain
        scores = [
            self._probability(chain(Context(key >> 32, key >> 16 & 0xFFFF)), key & 0xFFFF) for key in trigrams.tolist()
        ]
        return np.asarray(np.take(scores, places), np.float64)

    def distribution(self, history: Sequence[str]) -> NDArray[np.float64]:
        chain, (words, within_class) = self._chain(history), self._vocabulary

        def at_level(level: Level, lower: NDArray[np.float64]) -> NDArray[np.float64]:
            if table := chain.get(level):
                places = np.searchsorted(words, table.continuations) if level.lists_words else table.continuations
                lower *= table.escape / 256
                lower[places] += np.array(list(table.of.values())) / 256
            return lower

        uniform = np.full(self._tables.classes, 1 / self._tables.classes)
        distribution = mixture(uniform, at_level, lambda of_classes: of_classes[words >> 8] * within_class)
        if self.memory:
            recall = self._recall(history)
            distribution *= recall.scale
            distribution[np.searchsorted(words, list(recall.added))] += list(recall.added.values())
        return distribution[FIRST_WORD:]

    def next_words(self, prompt: str, count: int) -> list[Prediction]:
        context = self.reader.prompts.context(self.typed(prompt))
        return self._predictions(self.reader.predict(context, 0, count))

    def suggest(self, text: str, count: int) -> list[Prediction]:
        return _spelled(self.keyboard.complete(self.typed(text), count))

    def keypad(
        self, text: str, digits: str, count: int, *, layout: str | None = None, whole: bool = False
    ) -> list[Prediction]:
        key_of = self.keyboard.keys.checked_layout(layout, digits)
        return _spelled(self.keyboard.keypad(self.typed(text), digits.encode(), count, key_of, whole))

    def learn(self, line: str) -> None:
        for row in line.splitlines():
            self.keyboard.memory.learn(self._encoded(row))

    def forget(self, words: str | None = None) -> None:
        """Take these words out of the memory, or all."""
        if words is None:
            self.keyboard.memory.entries = ()
        else:
            self.keyboard.memory.forget(self._encoded(words))

    def save_memory(self, storage: bytearray) -> None:
        """Write the bytes that a board would write into an EEPROM of this size."""
        saving.save(self.keyboard.memory, storage)

    def load_memory(self, storage: bytes | bytearray) -> bool:
        """False if the storage holds no sound save; the memory then stays as it is."""
        return saving.load(self.keyboard.memory, storage)

    def pack(self, message: str | bytes, *, bare: bool = False) -> bytes:
        return self._packer.pack(message.encode() if isinstance(message, str) else message, bare)

    def unpack(self, packet: bytes, *, bare: bool = False) -> bytes:
        return self._packer.unpack(packet, bare)

    def generate(self, prompt: str, sampling: Sampling) -> Iterator[Generation]:
        return write_lines(self.reader, self.typed(prompt), sampling)

    @cached_property
    def _packer(self) -> Packer:
        return Packer(self.reader)

    @cached_property
    def _vocabulary(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        bands = self._tables.band_of
        return np.array(list(bands)), np.array([band.weight / 256 / band.words for band in bands.values()])

    def _encoded(self, text: str) -> bytes:
        return (text if self.reader.tokenized else normalize(text)).replace("\0", " ").encode(errors="replace")

    def _recall(self, history: Sequence[str]) -> Recall:
        return self._recall_for(self.keyboard.memory.entries).after(history)

    def _with_memory(self, corpus: Corpus) -> Iterator[float]:
        history: list[str] = []
        for token in corpus.tokens.tolist():
            yield self.probability(None if token == END else corpus.words[token], history)
            history = [] if token == END else [*history, corpus.words[token]]

    def _id(self, word: str | None) -> int:
        return self._ids.get(word, UNKNOWN_WORD)

    def _context(self, word: str) -> int:
        return self._ids.get(word) or unknown_context(word.encode(errors="replace"), self.reader.tokenized)

    def _chain(self, history: Sequence[str]) -> Chain:
        return self._tables.chain(reduce(Context.then, map(self._context, history[-2:]), LINE_START))

    def _probability(self, chain: Chain, word: int) -> float:
        return self._tables.probability(chain, word, _FINE_UNITS) / _FINE_UNITS

    def _predictions(self, guesses: list[Guess]) -> list[Prediction]:
        return [Prediction(self._spellings.get(word), probability / CERTAIN) for word, probability in guesses]


def _spelled(suggestions: list[Suggestion]) -> list[Prediction]:
    return [Prediction(letters.decode(errors="replace"), chance / CERTAIN) for letters, chance in suggestions]
