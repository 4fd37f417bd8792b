"""An exported model, behind the interface of all models.

The real kernel writes, suggests, learns and packs. Only what a board never does, such as listing the vocabulary or
scoring a text, takes the image apart in Python. That is slow to import and to start, so it waits until it is asked for.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from flashgram.image.layout import CHECKSUM_BYTES, FIRST_WORD_CLASS, Header, read_field, sealed, stored_checksum
from flashgram.image.purpose import PurposeName
from flashgram.model import Generation, LanguageModel, Predictions, Sampling
from flashgram.runtime.generating import write_lines
from flashgram.runtime.input_method import MOST_GUESSES, InputMethod, predictions_of
from flashgram.runtime.input_method import check_memory_size as check_memory_size
from flashgram.runtime.packets import Packing
from flashgram.runtime.wasm.kernel import Kernel, RefusedImageError
from flashgram.text.corpus.tokenizer import Splitting, fold, normalize

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from flashgram.runtime.reference.kernel.open import Reader
    from flashgram.runtime.scoring import Scorer
    from flashgram.text.corpus.corpus import Corpus


class ImageModel(InputMethod, Packing, LanguageModel):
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
        self._use_memory(memory)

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
            return predictions_of((self.reader.spell(word).decode(), probability) for word, probability in guesses)
        found = self._kernel.ask("next_words", text, max(0, count))
        return predictions_of((spelling, probability) for spelling, _, probability, _ in found)

    def generate(self, prompt: str, sampling: Sampling) -> Iterator[Generation]:
        sampling = replace(sampling, tries=sampling.tries or self.default_tries)
        name_of = str if self.splitting is Splitting.TOKENIZED else fold
        about = self._encoded(sampling.about).strip()
        return write_lines(Kernel(self.image), self._encoded(prompt), about, sampling, name_of)

    @cached_property
    def _scorer(self) -> Scorer:
        from flashgram.runtime.scoring import Scorer

        return Scorer(self.reader, self._recall if self.memory else None)

    def _encoded(self, text: str) -> bytes:
        as_read = text if self.splitting is Splitting.TOKENIZED else normalize(text)
        return as_read.replace("\0", " ").encode(errors="replace")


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
