"""An exported model, behind the interface of all models."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from flashgram.corpus.corpus import FIRST_WORD, Corpus
from flashgram.corpus.tokenizer import Splitting, fold, normalize
from flashgram.errors import FlashgramError
from flashgram.image.layout import END_WORD, UNKNOWN_WORD, Header, read_field, stored_checksum, unknown_context
from flashgram.model import Generation, LanguageModel, Prediction, Sampling
from flashgram.reference.console import Line
from flashgram.reference.kernel import MAX_LENGTH, MAX_TEMPERATURE, MAX_TOP_K, Kernel, Reader, Stop
from flashgram.reference.ranking import Guess
from flashgram.reference.tables import ONE, Chain

_SUPPLIERS = ("3-gram", "2-gram", "class after a word", "class 3-gram", "class 2-gram", "class 1-gram")


class ImageModel(LanguageModel):
    def __init__(self, image: bytes) -> None:
        self.image, self.reader = image, Reader(image)
        self._tables = self.reader.tables
        self.checksum = stored_checksum(image)
        self.order = image[Header.ORDER]
        self.missing_types = read_field(image, Header.MISSING_TYPES)
        self.splitting = Splitting.TOKENIZED if self.reader.tokenized else Splitting.PROSE
        self._spellings = {word: text.decode() for word, text in self.reader.words.spellings.items()}
        self._names = {word: text if self.reader.tokenized else fold(text) for word, text in self._spellings.items()}
        self._ids: dict[str | None, int] = {name: word for word, name in self._names.items()} | {None: END_WORD}
        self.words = list(self._names.values())

    @property
    def classes(self) -> list[list[str]]:
        """The learned word classes, commonest first, and in each the likeliest words first."""
        classes: dict[int, list[str]] = {}
        for word, spelling in self._spellings.items():
            classes.setdefault(word >> 8, []).append(spelling)
        return list(classes.values())

    def typed(self, text: str) -> bytes:
        """What a board has of this text once the host has sent it."""
        text = text if self.reader.tokenized else normalize(text)
        return bytes(Line(text.encode(errors="replace")).text)

    def probability(self, word: str | None, history: Sequence[str]) -> float:
        return self._probability(self._chain(history), self._id(word))

    def supplier(self, word: str | None, history: Sequence[str]) -> str:
        entries = [self._id(word)] * 2 + [self._id(word) >> 8] * 4
        levels = zip(_SUPPLIERS, self._chain(history), entries, strict=True)
        return next((name for name, table, entry in levels if entry in self._tables.weights(table)), "uniform")

    def probabilities(self, corpus: Corpus) -> NDArray[np.float64]:
        w = np.array([END_WORD, UNKNOWN_WORD, *map(self._id, corpus.words[FIRST_WORD:])], np.int64)[corpus.tokens]
        b = np.r_[END_WORD, np.array([END_WORD, *map(self._context, corpus.words[1:])])[corpus.tokens[:-1]]]
        a = np.where(b == END_WORD, END_WORD, np.r_[END_WORD, b[:-1]])
        trigrams, places = np.unique(a << 32 | b << 16 | w, return_inverse=True)
        chain = self._tables.chain
        scores = [self._probability(chain(key >> 32, key >> 16 & 0xFFFF), key & 0xFFFF) for key in trigrams.tolist()]
        return np.asarray(np.take(scores, places), np.float64)

    def distribution(self, history: Sequence[str]) -> NDArray[np.float64]:
        chain, (words, within_class) = self._chain(history), self._vocabulary
        p = np.full(self._tables.classes, 1 / self._tables.classes)
        for level, table in reversed(list(enumerate(chain))):
            if level == 1:
                p = p[words >> 8] * within_class
            p *= 1 - self._tables.total(table) / 256
            if weights := self._tables.weights(table):
                entries = list(weights) if level > 1 else np.searchsorted(words, list(weights))
                p[entries] += np.array(list(weights.values())) / 256
        return p[FIRST_WORD:]

    def next_words(self, prompt: str, count: int) -> list[Prediction]:
        a, b = self.reader.context(self.typed(prompt))
        return self._predictions(self.reader.predict(a, b, count))

    def suggest(self, text: str, count: int) -> list[Prediction]:
        return self._predictions(self.reader.suggest(self.typed(text), count))

    def generate(self, prompt: str, sampling: Sampling) -> Iterator[Generation]:
        _check(sampling)
        kernel, text = Kernel(self.reader), self.typed(prompt)
        kernel.temperature, kernel.top_k, kernel.length = (
            round(100 * sampling.temperature),
            sampling.top_k,
            sampling.length,
        )
        kernel.seed(sampling.seed)
        while True:
            kernel.prompt(text)
            reply, contexts = b"", [(kernel.a, kernel.b)]
            while not isinstance(result := kernel.next(), Stop):
                reply += result
                contexts.append((kernel.a, kernel.b))
            words = tuple(self._names[b] for _, b in contexts[1:])
            period = 1 + contexts[-2::-1].index(contexts[-1]) if result is Stop.CYCLE else 0
            yield Generation(reply.decode().removeprefix(" "), words, result is Stop.END, words[len(words) - period :])

    @cached_property
    def _vocabulary(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        words = [END_WORD, UNKNOWN_WORD, *self._names]
        return np.array(words), np.array([band.weight / 256 / band.words for band in map(self._tables.band_of, words)])

    def _id(self, word: str | None) -> int:
        return self._ids.get(word, UNKNOWN_WORD)

    def _context(self, word: str) -> int:
        return self._ids.get(word) or unknown_context(word.encode(errors="replace"), self.reader.tokenized)

    def _chain(self, history: Sequence[str]) -> Chain:
        *_, a, b = END_WORD, END_WORD, *map(self._context, history[-2:])
        return self._tables.chain(a, b)

    def _probability(self, chain: Chain, word: int) -> float:
        """As `Tables.probability`, without its rounding."""
        p = 1 / self._tables.classes
        for level in reversed(range(len(chain))):
            if level == 1:
                band = self._tables.band_of(word)
                p *= band.weight / 256 / band.words
            weight = self._tables.weights(chain[level]).get(word if level < 2 else word >> 8, 0)
            p = (weight + p * (256 - self._tables.total(chain[level]))) / 256
        return p

    def _predictions(self, guesses: list[Guess]) -> list[Prediction]:
        return [Prediction(self._spellings.get(word), probability / ONE) for word, probability in guesses]


def _check(sampling: Sampling) -> None:
    limits = {
        "--temperature": (sampling.temperature, MAX_TEMPERATURE // 100),
        "--top-k": (sampling.top_k, MAX_TOP_K),
        "--length": (sampling.length, MAX_LENGTH),
        "--seed": (sampling.seed, (1 << 32) - 1),
    }
    for name, (value, most) in limits.items():
        if not 0 <= value <= most:
            raise FlashgramError(f"A board takes {name} from 0 to {most}, not {value}.")
