"""What there is to say about a fitted model."""

from dataclasses import dataclass
from itertools import islice

from flashgram.corpus.corpus import Corpus
from flashgram.fit.fitting import Fitted, LeftOut
from flashgram.fit.messages import FittedForMessages
from flashgram.image.census import take_census
from flashgram.measures.copying import SPAN, quoted_share
from flashgram.model import Sampling
from flashgram.reference.model import ImageModel

_LINES, _LINES_SHOWN = 100, 3


@dataclass(frozen=True)
class Summary:
    model_bytes: int
    bytes: dict[str, int]
    order: int
    words: int
    classes: int
    bigrams: int
    trigrams: int
    top_k: int
    held_out_perplexity: float | None
    held_out_bits: float | None
    """Bits a character of bare packets, for a model of messages."""
    copy_rate: float | None
    """None without the text to compare with."""
    spans: int
    """How many spans of its lines the copy rate is of. If none, it is of whole lines."""
    samples: list[str]
    left_out: LeftOut


def summarize(model: ImageModel, corpus: Corpus | None, fitted: Fitted) -> Summary:
    census, lines = take_census(model.image), list(islice(model.generate("", Sampling()), _LINES))
    return Summary(
        model_bytes=len(model.image),
        bytes=census.bytes,
        order=model.order,
        words=len(model.words),
        classes=len(model.classes),
        bigrams=census.bigrams,
        trigrams=census.trigrams,
        top_k=census.top_k,
        held_out_perplexity=fitted.held_out_perplexity,
        held_out_bits=fitted.held_out_bits if isinstance(fitted, FittedForMessages) else None,
        copy_rate=quoted_share(corpus, [line.words for line in lines]) if corpus else None,
        spans=sum(max(0, len(line.words) - SPAN + 1) for line in lines),
        samples=[line.continuation for line in lines[:_LINES_SHOWN]],
        left_out=fitted.left_out,
    )
