"""An exported model, behind the interface of all models.

The real kernel writes, suggests, learns and packs. Only what a board never does, such as listing the vocabulary or
scoring a text, takes the image apart in Python. That is slow to import and to start, so it waits until it is asked for.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from flashgram.errors import FlashgramError
from flashgram.image.layout import (
    CERTAIN,
    CHECKSUM_BYTES,
    FIRST_WORD_CLASS,
    Header,
    read_field,
    sealed,
    stored_checksum,
)
from flashgram.image.purpose import PurposeName
from flashgram.model import Generation, LanguageModel, Prediction, Predictions, Sampling
from flashgram.runtime.generating import write_lines
from flashgram.runtime.packets import Packing
from flashgram.runtime.recall import Recall
from flashgram.runtime.wasm.kernel import Kernel, RefusedImageError
from flashgram.text.corpus.tokenizer import Splitting, fold, normalize

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from flashgram.runtime.reference.kernel.open import Reader
    from flashgram.runtime.reference.typing.suggestions import Keyboard, Suggestion
    from flashgram.runtime.scoring import Scorer
    from flashgram.text.corpus.corpus import Corpus

MOST_GUESSES = 255
"""The kernel lists no more words at once. A longer list comes from the reference."""
_MOST_THREADS = 4
MEMORY_BYTES = _LEAST_BYTES, _MOST_BYTES = 128, 65_535
"""The least and the most of a memory, and of the storage that it is saved in."""


class ImageModel(Packing, LanguageModel):
    """Threads may share one."""

    file: Path | None = None
    """Where it was loaded from."""

    def __init__(self, stored: bytes, memory: int = 0) -> None:
        check_memory_size(memory)
        self.image, self._kernel = _open(stored)
        """As a board takes it. Only format 1 differs from what was stored."""
        self.stored, self.format, self.checksum = stored, stored[Header.VERSION], stored_checksum(stored)
        """Of the image as its export and its firmware hold it."""
        self.order, self.missing_types = self.image[Header.ORDER], read_field(self.image, Header.MISSING_TYPES)
        self.splitting = Splitting.TOKENIZED if self.image[Header.TOKENIZED] else Splitting.PROSE
        self.purpose = _purpose_of(self.image)
        self.default_tries = 0 if self.purpose is PurposeName.WRITING else 1
        """Only a model for writing looks for whole sentences unasked. 0 leaves their number to the kernel."""
        self.memory = memory
        self._kernel.ask("use_memory", memory)
        self._recall = Recall(self._kernel)

    @cached_property
    def reader(self) -> Reader:
        """The image, taken apart by the reference."""
        from flashgram.runtime.reference.kernel.open import Reader

        return Reader(self.stored)

    @cached_property
    def words(self) -> list[str]:  # type: ignore[override]
        return list(self.reader.names.values())

    @property
    def classes(self) -> list[list[str]]:
        """The learned word classes, commonest first, and in each the likeliest words first."""
        return [word_class.spellings for word_class in self.reader.contents.classes[FIRST_WORD_CLASS:]]

    def typed(self, text: str) -> bytes:
        """What a board's console has of this text once the host has sent it."""
        from flashgram.runtime.reference.console.console import Line

        return bytes(Line(self._encoded(text)).text)

    def knows(self, word: str) -> bool:
        return all(origin for _, *origin in self._kernel.ask("read", self._encoded(word)))

    def probability(self, word: str | None, history: Sequence[str]) -> float:
        return self._scorer.probability(self.as_word(word), self.as_history(history))

    def supplier(self, word: str | None, history: Sequence[str]) -> str:
        return self._scorer.supplier(self.as_word(word), self.as_history(history))

    def probabilities(self, corpus: Corpus) -> NDArray[np.float64]:
        return self._scorer.probabilities(corpus)

    def distribution(self, history: Sequence[str]) -> NDArray[np.float64]:
        return self._scorer.distribution(self.as_history(history))

    def summed_distribution(self, histories: Sequence[Sequence[str]], times: Sequence[int]) -> NDArray[np.float64]:
        """The sum of `distribution` over histories of a corpus, each taken so many times, without the memory."""
        return self._scorer.summed_distribution(histories, times)

    def next_words(self, prompt: str, count: int) -> Predictions:
        text = self._encoded(prompt)
        if count > MOST_GUESSES:
            guesses = self.reader.predict(self.reader.prompts.context(text), 0, count)
            return _predictions((self.reader.spell(word).decode(), probability) for word, probability in guesses)
        found = self._kernel.ask("next_words", text, max(0, count))
        return _predictions((spelling, probability) for spelling, _, probability, _ in found)

    def suggest(self, text: str, count: int) -> Predictions:
        if count > MOST_GUESSES:
            return _decoded(self._reference_keyboard().complete(self._encoded(text), count))
        return _predictions(self._kernel.ask("suggest", self._encoded(text), max(0, count)))

    def keys_saved(self, lines: Sequence[Sequence[tuple[str, bool]]], count: int) -> int:
        """By a typist who takes a word once it is among `count` suggestions, and learns each line once it is typed.

        A line is its tokens, each with whether it counts. Each core types a part, on a copy of the kernel.
        """
        from concurrent.futures import ThreadPoolExecutor

        texts = [self._encoded(" ".join([token for token, _ in line])) for line in lines]
        requests = [
            (text, bytes([counts for _, counts in line]), count) for text, line in zip(texts, lines, strict=True)
        ]
        size, parts = len(lines) // min(os.cpu_count() or 1, _MOST_THREADS) + 1, []
        with ThreadPoolExecutor() as threads:
            for start in range(0, len(lines), size):
                parts.append(threads.submit(self._kernel.copy().ask_all, "type_line", requests[start : start + size]))
                self._learn(texts[start : start + size])
        return sum(sum(part.result()) for part in parts)

    def keypad(
        self, text: str, digits: str, count: int, *, layout: str | None = None, whole: bool = False
    ) -> Predictions:
        before, keys = self._encoded(text), digits.encode(errors="replace")
        if count > MOST_GUESSES:
            keyboard = self._reference_keyboard()
            return _decoded(keyboard.keypad(before, keys, count, keyboard.keys.checked_layout(layout, digits), whole))
        if layout is not None or digits.strip("0123456789"):
            from flashgram.runtime.reference.typing.keys import Keys

            Keys(b"").checked_layout(layout, digits)
        own_keys = " ".join((layout or "").split()).encode(errors="replace")
        return _predictions(self._kernel.ask("keypad", before, keys, max(0, count), own_keys, whole))

    def next_letters(self, text: str) -> Predictions:
        return _predictions(self._kernel.ask("next_letters", self._encoded(text)))

    def learn(self, line: str) -> None:
        self._learn(map(self._encoded, line.splitlines()))

    def _learn(self, lines: Iterable[bytes]) -> None:
        self._kernel.ask_all("learn", [[line] for line in lines])
        self._recall.start_afresh()

    def forget(self, words: str | None = None) -> None:
        """Take these words out of the memory, or all."""
        if words is None:
            self._kernel.ask("forget_all")
        else:
            self._kernel.ask("forget", self._encoded(words))
        self._recall.start_afresh()

    def save_memory(self, storage: bytearray) -> None:
        """Write the bytes that a board would write into an EEPROM of this size."""
        storage[:] = bytes.fromhex(self._kernel.ask("save_memory", _checked_storage(storage)))

    def load_memory(self, storage: bytes | bytearray) -> bool:
        """False if the storage holds no sound save; the memory then stays as it is."""
        is_loaded = bool(self._kernel.ask("load_memory", _checked_storage(storage)))
        self._recall.start_afresh()
        return is_loaded

    def generate(self, prompt: str, sampling: Sampling) -> Iterator[Generation]:
        sampling = replace(sampling, tries=sampling.tries or self.default_tries)
        name_of = str if self.splitting is Splitting.TOKENIZED else fold
        about = self._encoded(sampling.about).strip()
        return write_lines(Kernel(self.image), self._encoded(prompt), about, sampling, name_of)

    @cached_property
    def _scorer(self) -> Scorer:
        from flashgram.runtime.scoring import Scorer

        return Scorer(self.reader, self._recall if self.memory else None)

    def _reference_keyboard(self) -> Keyboard:
        """With what the kernel has learned."""
        from flashgram.runtime.reference.typing.memory import Entry
        from flashgram.runtime.reference.typing.suggestions import Keyboard

        keyboard, entries = Keyboard(self.reader, self.memory), self._kernel.ask("entries")
        keyboard.memory.entries = tuple(Entry(word, bytes.fromhex(letters), *rest) for word, letters, *rest in entries)
        return keyboard

    def _encoded(self, text: str) -> bytes:
        as_read = text if self.splitting is Splitting.TOKENIZED else normalize(text)
        return as_read.replace("\0", " ").encode(errors="replace")


def check_memory_size(size: int) -> None:
    if size and not _LEAST_BYTES <= size <= _MOST_BYTES:
        raise FlashgramError(f"A memory has {_LEAST_BYTES} to {_MOST_BYTES:,} bytes, or 0 for none; not {size:,}.")


def _checked_storage(storage: bytes | bytearray) -> bytes:
    if not _LEAST_BYTES <= len(storage) <= _MOST_BYTES:
        raise FlashgramError(f"A memory is saved in {_LEAST_BYTES} to {_MOST_BYTES:,} bytes, not in {len(storage):,}.")
    return bytes(storage)


def _open(stored: bytes) -> tuple[bytes, Kernel]:
    """What the kernel refuses is converted from an older format, or else the converter says what is wrong with it."""
    if stored == sealed(stored[:-CHECKSUM_BYTES]):
        with suppress(RefusedImageError):
            return stored, Kernel(stored)

    from flashgram.image.migration import open_image

    image = open_image(stored).data
    return image, Kernel(image)


def _purpose_of(image: bytes) -> PurposeName:
    if image[Header.PURPOSE] >= len(PurposeName):
        raise RefusedImageError
    return list(PurposeName)[image[Header.PURPOSE]]


def _predictions(guesses: Iterable[tuple[str, int]]) -> Predictions:
    return Predictions([Prediction(word or None, probability / CERTAIN) for word, probability in guesses])


def _decoded(suggestions: list[Suggestion]) -> Predictions:
    return _predictions((letters.decode(errors="replace"), probability) for letters, probability in suggestions)
