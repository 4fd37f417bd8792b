"""`flashgram.hold_out()` and `flashgram.perplexity()`: how well any model predicts text that it has not seen."""

from dataclasses import replace

from flashgram.errors import FlashgramError
from flashgram.jobs.arguments import Names, read_options
from flashgram.measures.perplexity import evaluate, unknown_share
from flashgram.model import LanguageModel
from flashgram.text.corpus.split import split_corpus
from flashgram.text.sources.given import GivenSources, Text, as_sources
from flashgram.text.sources.reader import read_corpus


def hold_out(
    sources: GivenSources,
    share: float = 0.1,
    *,
    exclude: Names = None,
    ban: Names = None,
    include_private: bool = False,
    encoding: str = "utf-8",
) -> tuple[Text, Text]:
    """Split prose into a text to train on and about a `share` to test on, by whole notes or blocks of lines."""
    if not 0 < share < 1:
        raise FlashgramError(f"A share of {share} cannot be held out. Give a number between 0 and 1, such as 0.1.")
    reading = read_options(exclude=exclude, ban=ban, include_private=include_private, encoding=encoding)
    corpus, _ = read_corpus(as_sources(sources), replace(reading, keep_lines=True))
    training, held_out = (part.lines for part in split_corpus(corpus, share))
    if not training or not held_out:
        raise FlashgramError("A single line leaves nothing to hold out. Give more text.")
    return Text("\n\n".join(training), "training.txt"), Text("\n\n".join(held_out), "held-out.txt")


def perplexity(
    model: LanguageModel,
    sources: GivenSources,
    *,
    adjusted: bool = False,
    exclude: Names = None,
    include_private: bool = False,
    encoding: str = "utf-8",
    split: str = "test",
) -> float:
    """The figure that `flashgram eval` prints. It is infinite if a token has probability zero.

    Models with different vocabularies compare only by their `adjusted` perplexity.
    """
    if not isinstance(model, LanguageModel):
        raise FlashgramError("perplexity takes a model first, as flashgram.train and flashgram.load return one.")
    reading = read_options(exclude=exclude, include_private=include_private, encoding=encoding, split=split)
    corpus, _ = read_corpus(as_sources(sources), replace(reading, splitting=model.splitting))
    if unknown_share(model, corpus).spoils_perplexity:
        raise FlashgramError(
            "Most of the text is unknown to the model, which would flatter the perplexity. Train it on more such text."
        )
    result = evaluate(model, corpus)
    return result.adjusted_perplexity if adjusted else result.perplexity
