"""Suggest words and letters, and learn, with the kernel."""

import os
from collections.abc import Iterable, Sequence
from threading import Lock
from typing import Any

from flashgram.errors import FlashgramError
from flashgram.image.layout import CERTAIN
from flashgram.model import LanguageModel, Prediction, Predictions
from flashgram.runtime.wasm.kernel import Kernel
from flashgram.text.corpus.tokenizer import Splitting, normalize

MOST_GUESSES = 255
"""The C kernel lists no more words at once. A longer list comes from the reference."""
MEMORY_BYTES = _LEAST_BYTES, _MOST_BYTES = 128, 65_535
"""The least and the most of a memory, and of the storage that it is saved in."""
_MOST_THREADS = 4
_CONTROLS_AS_SPACES = bytes.maketrans(bytes(range(32)), b" " * 32)


class InputMethod(LanguageModel):
    """The part of an exported model that is an input method."""

    image: bytes
    _kernel: Kernel

    def _encoded(self, text: str) -> bytes:
        as_read = text if self.splitting is Splitting.TOKENIZED else normalize(text)
        return as_read.encode(errors="replace").translate(_CONTROLS_AS_SPACES)

    def _use_memory(self, size: int) -> None:
        self.memory, self._recall_lock = size, Lock()
        self._recalled: list[str] | None = None
        """The history that the kernel has learned into a copy of the memory; None once that copy is out of date."""
        self._kernel.ask("use_memory", size)

    def next_words(self, prompt: str, count: int) -> Predictions:
        found = self._kernel_for(count).ask("next_words", self._encoded(prompt), max(0, count))
        return _predictions((spelling, probability) for spelling, _, probability, _ in found)

    def suggest(self, text: str, count: int) -> Predictions:
        return _predictions(self._kernel_for(count).ask("suggest", self._encoded(text), max(0, count)))

    def keypad(
        self, text: str, digits: str, count: int, *, layout: str | None = None, whole: bool = False
    ) -> Predictions:
        if layout is not None or digits.strip("0123456789"):
            from flashgram.runtime.reference.typing.matching import check_keys

            check_keys(layout, digits)
        own_keys = " ".join((layout or "").split()).encode(errors="replace")
        request = self._encoded(text), digits.encode(errors="replace"), max(0, count), own_keys, bool(whole)
        return _predictions(self._kernel_for(count).ask("keypad", *request))

    def next_letters(self, text: str) -> Predictions:
        return _predictions(self._kernel.ask("next_letters", self._encoded(text)))

    def learn(self, line: str) -> None:
        self._ask_memory("learn", *map(self._encoded, line.splitlines()))

    def forget(self, words: str | None = None) -> None:
        """Take these words out of the memory, or all."""
        if self.memory:
            self._ask_memory(*(("set_entries", b"") if words is None else ("forget", self._encoded(words))))

    def save_memory(self, storage: bytearray) -> None:
        """Write the bytes that a board would write into an EEPROM of this size."""
        storage[:] = bytes.fromhex(self._ask_memory("save_memory", _checked_storage(storage))[0])

    def load_memory(self, storage: bytes | bytearray) -> bool:
        """False if the storage holds no sound save; the memory then stays as it is."""
        return bool(self._ask_memory("load_memory", _checked_storage(storage))[0])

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
                parts.append(threads.submit(self._copy_kernel().ask_all, "type_line", requests[start : start + size]))
                if self.memory:
                    self._ask_memory("learn", *texts[start : start + size])
        return sum(sum(part.result()) for part in parts)

    def _ask_memory(self, name: str, *arguments: bytes) -> list[Any]:
        """One request for each argument."""
        if not self.memory:
            raise FlashgramError("This model has no memory. Load it with one, as in flashgram.load(path, memory=1024).")
        with self._recall_lock:
            self._recalled = None
            return self._kernel.ask_all(name, zip(arguments))

    def _kernel_for(self, guesses: int) -> Kernel:
        return self._copy_kernel(reference=True) if guesses > MOST_GUESSES else self._kernel

    def _copy_kernel(self, *, reference: bool = False) -> Kernel:
        """With all that the model has learned."""
        kernel = Kernel(self.image, reference=reference)
        kernel.ask("use_memory", self.memory)
        kernel.ask("set_entries", bytes.fromhex(self._kernel.ask("entries")))
        return kernel


def check_memory_size(size: int) -> None:
    if size and not _LEAST_BYTES <= size <= _MOST_BYTES:
        raise FlashgramError(f"A memory has {_LEAST_BYTES} to {_MOST_BYTES:,} bytes, or 0 for none; not {size:,}.")


def _checked_storage(storage: bytes | bytearray) -> bytes:
    if not _LEAST_BYTES <= len(storage) <= _MOST_BYTES:
        raise FlashgramError(f"A memory is saved in {_LEAST_BYTES} to {_MOST_BYTES:,} bytes, not in {len(storage):,}.")
    return bytes(storage)


def _predictions(guesses: Iterable[tuple[str, int]]) -> Predictions:
    """From the kernel's spellings and integers. The end of the line is spelled as nothing."""
    return Predictions([Prediction(word or None, probability / CERTAIN) for word, probability in guesses])
