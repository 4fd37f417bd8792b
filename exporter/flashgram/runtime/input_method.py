"""Suggest words and letters, and learn, with the kernel."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from flashgram.errors import FlashgramError
from flashgram.image.layout import CERTAIN
from flashgram.model import Prediction, Predictions
from flashgram.runtime.recall import Recall
from flashgram.runtime.wasm.kernel import Kernel

if TYPE_CHECKING:
    from flashgram.runtime.reference.kernel.open import Reader
    from flashgram.runtime.reference.typing.suggestions import Keyboard, Suggestion

MOST_GUESSES = 255
"""The kernel lists no more words at once. A longer list comes from the reference."""
_MOST_THREADS = 4
MEMORY_BYTES = _LEAST_BYTES, _MOST_BYTES = 128, 65_535
"""The least and the most of a memory, and of the storage that it is saved in."""


class InputMethod(ABC):
    """The part of an exported model that is an input method."""

    memory: int
    _kernel: Kernel

    @property
    @abstractmethod
    def reader(self) -> Reader: ...

    @abstractmethod
    def _encoded(self, text: str) -> bytes: ...

    def _use_memory(self, size: int) -> None:
        self.memory, self._recall = size, Recall(self._kernel)
        self._kernel.ask("use_memory", size)

    def suggest(self, text: str, count: int) -> Predictions:
        if count > MOST_GUESSES:
            return _decoded(self._reference_keyboard().complete(self._encoded(text), count))
        return predictions_of(self._kernel.ask("suggest", self._encoded(text), max(0, count)))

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
        return predictions_of(self._kernel.ask("keypad", before, keys, max(0, count), own_keys, bool(whole)))

    def next_letters(self, text: str) -> Predictions:
        return predictions_of(self._kernel.ask("next_letters", self._encoded(text)))

    def learn(self, line: str) -> None:
        self._learn(map(self._encoded, line.splitlines()))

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

    def _learn(self, lines: Iterable[bytes]) -> None:
        self._kernel.ask_all("learn", [[line] for line in lines])
        self._recall.start_afresh()

    def _reference_keyboard(self) -> Keyboard:
        """With what the kernel has learned."""
        from flashgram.runtime.reference.typing.memory import Entry
        from flashgram.runtime.reference.typing.suggestions import Keyboard

        keyboard, entries = Keyboard(self.reader, self.memory), self._kernel.ask("entries")
        keyboard.memory.entries = tuple(Entry(word, bytes.fromhex(letters), *rest) for word, letters, *rest in entries)
        return keyboard


def check_memory_size(size: int) -> None:
    if size and not _LEAST_BYTES <= size <= _MOST_BYTES:
        raise FlashgramError(f"A memory has {_LEAST_BYTES} to {_MOST_BYTES:,} bytes, or 0 for none; not {size:,}.")


def _checked_storage(storage: bytes | bytearray) -> bytes:
    if not _LEAST_BYTES <= len(storage) <= _MOST_BYTES:
        raise FlashgramError(f"A memory is saved in {_LEAST_BYTES} to {_MOST_BYTES:,} bytes, not in {len(storage):,}.")
    return bytes(storage)


def predictions_of(guesses: Iterable[tuple[str, int]]) -> Predictions:
    """From the kernel's spellings and integers. The end of the line is spelled as nothing."""
    return Predictions([Prediction(word or None, probability / CERTAIN) for word, probability in guesses])


def _decoded(suggestions: list[Suggestion]) -> Predictions:
    return predictions_of((letters.decode(errors="replace"), probability) for letters, probability in suggestions)
