"""All that the rest of flashgram needs to know about a purpose, and the summary that it gives of a model."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar

from flashgram.boards import NO_EXTRA_CODE
from flashgram.fit.material import LeftOut
from flashgram.fit.options import FitOptions
from flashgram.fit.sources import Basis, Source
from flashgram.image.layout import Contents, PurposeName
from flashgram.image.reader import open_image
from flashgram.reference.console import Console
from flashgram.reporting import FlashgramError, Progress, counted, silent
from flashgram.runtime.model import ImageModel


@dataclass(frozen=True)
class Summary:
    """A figure with a default keeps it where it does not bear on the model's purpose, or cannot be known."""

    model_bytes: int
    bytes: dict[str, int]
    order: int
    words: int
    classes: int
    bigrams: int
    trigrams: int
    top_k: int
    left_out: LeftOut
    held_out_perplexity: float | None = None
    held_out_bits: float | None = None
    """Bits a character of bare packets."""
    phrases: int = 0
    longest_phrase: int = 0
    """In words."""
    copy_rate: float | None = None
    spans: int = 0
    """How many spans of its lines the copy rate is of. If none, it is of whole lines."""
    topics: int = 0
    sentences: int = 0
    topics_without_room: int = 0
    topics_without_answer: int = 0
    unknown_topics: list[str] = field(default_factory=list)
    """Entries of --keep that a model for answers has no answer for."""
    samples: list[str] = field(default_factory=list)


def common_summary(model: ImageModel, left_out: LeftOut) -> Summary:
    """The figures that every model has."""
    image = open_image(model.image)
    trigrams, bigrams = image.listed_words()
    return Summary(
        model_bytes=len(model.image),
        bytes=image.sizes(),
        order=model.order,
        words=len(model.words),
        classes=len(model.classes),
        bigrams=sum(bigrams),
        trigrams=sum(trigrams),
        top_k=max([0, *bigrams, *trigrams]),
        left_out=left_out,
    )


@dataclass(frozen=True)
class Fitted:
    model: ImageModel
    summary: Summary
    description: list[str]
    """Lines for the user: the headline, and then the figures that bear on the model's purpose."""
    contents: Contents | None = None
    """What a plain model was packed from. Its C header names each trigram's context, which the image only hashes."""


class Purpose(ABC):
    name: PurposeName
    keeps_notes = False
    """Whether it needs the titles and headings of the notes, besides their words."""
    refusals: ClassVar[Mapping[Basis, str]] = {}
    """The kinds of source that it cannot learn from, each with the message that says why."""
    unused_options: tuple[str, ...] = ()
    """The parameters of `export` that mean nothing to it, and are refused."""
    extra_code = NO_EXTRA_CODE
    console: type[Console]
    """The Python twin of the console that its projects run."""
    trial_command: str
    """What tries a model on the PC, with {} for the export's folder."""

    def fit(self, source: Source, options: FitOptions, progress: Progress = silent) -> Fitted:
        if source.basis in self.refusals:
            raise FlashgramError(self.refusals[source.basis])
        return self._fit(source, replace(options, purpose=self.name), progress)

    @abstractmethod
    def _fit(self, source: Source, options: FitOptions, progress: Progress) -> Fitted: ...

    def headline(self, summary: Summary) -> str:
        """What the model holds, which the user is told first."""
        return (
            f"The model holds {counted(summary.words, 'word')}, {counted(summary.bigrams, 'bigram')} and "
            f"{counted(summary.trigrams, 'trigram')}, fitted {self.name.phrase}."
        )

    def listings(self, model: ImageModel) -> dict[str, bytes]:
        """Files that show the user what else of the text a model holds, besides its words."""
        return {}
