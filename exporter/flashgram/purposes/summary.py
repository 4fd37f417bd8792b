"""What there is to say about a fitted model."""

from dataclasses import dataclass, field

from flashgram.fit.fitting import Fitted
from flashgram.fit.material import LeftOut
from flashgram.image.census import take_census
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


def common_summary(model: ImageModel, fitted: Fitted) -> Summary:
    census = take_census(model.image)
    return Summary(
        model_bytes=len(model.image),
        bytes=census.bytes,
        order=model.order,
        words=len(model.words),
        classes=len(model.classes),
        bigrams=census.bigrams,
        trigrams=census.trigrams,
        top_k=census.top_k,
        left_out=fitted.left_out,
    )
