"""An exported model, behind the interface of all models. The kernel writes, suggests, learns, scores and packs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flashgram.errors import FlashgramError
from flashgram.image.layout import CHECKSUM_BYTES, OLDEST_ON_A_BOARD, Header, read_field, sealed, stored_checksum
from flashgram.image.purpose import PurposeName
from flashgram.model import Generation, Prediction, Predictions, Sampling
from flashgram.runtime.answering import answers
from flashgram.runtime.generating import write_lines
from flashgram.runtime.input_method import check_memory_size as check_memory_size
from flashgram.runtime.packets import Packing
from flashgram.runtime.scoring import Scoring
from flashgram.runtime.wasm.kernel import Kernel
from flashgram.text.corpus.tokenizer import Splitting, fold

if TYPE_CHECKING:
    from flashgram.runtime.reference.reader import Reader


class ImageModel(Packing, Scoring):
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
        is_tokenized = self.splitting is Splitting.TOKENIZED
        self._name_of = str if is_tokenized else _fold_each_letter if self.format == 1 else fold
        self.purpose = PurposeName.stored_as(self.image[Header.PURPOSE])
        self.default_tries = 0 if self.purpose is PurposeName.WRITING else 1
        """Only a model for writing looks for whole sentences unasked. 0 leaves their number to the kernel."""
        self._use_memory(memory)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle opens the image anew, and takes over what was learned."""
        return type(self), (self.stored, self.memory), (self.file, bytes.fromhex(self._kernel.ask("entries")))

    def __setstate__(self, state: tuple[Path | None, bytes]) -> None:
        self.file, entries = state
        self._kernel.ask("set_entries", entries)

    @cached_property
    def reader(self) -> Reader:  # type: ignore[override]
        """The image, taken apart by the reference. That is slow to import and to start."""
        from flashgram.runtime.reference.reader import Reader

        return Reader(self.image)

    def knows(self, word: str) -> bool:
        return all(origin for _, *origin in self._kernel.ask("read", self._encoded(word)))

    def generate(self, prompt: str, sampling: Sampling) -> Iterator[Generation]:
        sampling = replace(sampling, tries=sampling.tries or self.default_tries)
        about = self._encoded(sampling.about).strip()
        if self.purpose is PurposeName.ANSWERS:
            return answers(Kernel(self.image), self._encoded(prompt).strip() or about, sampling.seed)
        return write_lines(Kernel(self.image), self._encoded(prompt), about, sampling, self._name_of)

    def suggest(self, text: str, count: int) -> Predictions:
        """A model for answers completes topics, which are all as likely."""
        if self.purpose is not PurposeName.ANSWERS:
            return super().suggest(text, count)
        topics = self._kernel_for(count).ask("suggest_topics", self._encoded(text), max(0, count))
        return Predictions(Prediction(topic, 1 / len(topics)) for topic in topics)


def _open(stored: bytes) -> tuple[bytes, Kernel]:
    """What the kernel refuses is converted from an older format, or else the converter says what is wrong with it."""
    if stored == sealed(stored[:-CHECKSUM_BYTES]) and read_field(stored, Header.VERSION) >= OLDEST_ON_A_BOARD:
        with suppress(FlashgramError):
            return stored, Kernel(stored)

    from flashgram.image.migration import open_image

    image = open_image(stored).data
    return image, Kernel(image)


def _fold_each_letter(word: str) -> str:
    """Format 1 knew no Turkish, so there "Işık" and "ışık" may be two words."""
    return "".join(map(fold, word))
