"""`score` and `eval`: how well any model predicts a text."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import flashgram
from flashgram.image.purpose import PurposeName
from flashgram_host.options import (
    AsJson,
    Encoding,
    Exclude,
    IncludePrivate,
    Model,
    Sources,
    Split,
    Text,
    Tokenized,
    read_sources,
)
from flashgram_host.terminal import END_OF_LINE, progress_bars, say, show, show_json

if TYPE_CHECKING:
    from flashgram.measures.perplexity import UnknownShare
    from flashgram.model import LanguageModel
    from flashgram.text.corpus.corpus import Corpus

app = typer.Typer()

_MANY_UNKNOWN = 0.25
_MUCH_LEARNED = 0.1
"""Less is no sign of the same text: short lines, such as headings and greetings, recur by chance."""


@app.command()
def score(model: Model, text: Text, as_json: AsJson = False) -> None:
    """A line's probability, word by word.

    Beside each word stands the order that supplied it.
    """
    from flashgram.measures.perplexity import score_line, unknown_share_of_line

    loaded = flashgram.load(model)
    steps, unknown = score_line(loaded, text), unknown_share_of_line(loaded, text)
    total = sum(math.log10(step.probability) if step.probability else -math.inf for step in steps)
    _warn_of_unknown_words(unknown)
    perplexity = math.nan if unknown.spoils_perplexity else 10 ** (-total / len(steps))
    if as_json:
        show_json(
            {"words": list(map(asdict, steps)), "log10_probability": _finite(total), "perplexity": _finite(perplexity)}
        )
        return
    width = max(len(step.word or END_OF_LINE) for step in steps)
    for step in steps:
        note = "" if step.known else ", as an unknown word"
        show(f"{step.word or END_OF_LINE:<{width}}  {step.probability:<9.3g}  {step.supplier}{note}")
    show(f"log10 probability {total:.2f}, perplexity {_figure(perplexity, 1)}")


@app.command("eval")
def evaluate_model(
    model: Model,
    sources: Sources,
    keystrokes: Annotated[
        bool, typer.Option("--keystrokes", help="Also measure the keys that suggestions save.")
    ] = False,
    memory: Annotated[
        int, typer.Option(metavar="BYTES", help="Score with a memory of this size, as a board would have.")
    ] = 0,
    tokenized: Tokenized = False,
    exclude: Exclude = None,
    include_private: IncludePrivate = False,
    encoding: Encoding = "utf-8",
    split: Split = "test",
    as_json: AsJson = False,
) -> None:
    """Perplexity and keystroke savings on a text.

    The text is split into words as the model's own was.
    """
    from dataclasses import replace

    from flashgram.api.arguments import read_options
    from flashgram.measures.keystrokes import keystroke_savings
    from flashgram.measures.perplexity import evaluate, unknown_share
    from flashgram.purposes import PURPOSES
    from flashgram.runtime.model import ImageModel
    from flashgram.text.corpus.tokenizer import Splitting

    loaded = flashgram.load(model, memory)
    options = read_options(
        tokenized=tokenized, exclude=exclude, encoding=encoding, split=split, include_private=include_private
    )
    if loaded.splitting is Splitting.TOKENIZED and not tokenized:
        say("The model was made with --tokenized, so the text is read that way too.")
    elif tokenized and loaded.splitting is not Splitting.TOKENIZED:
        say("warning: the model was made without --tokenized, so it knows no word with a capital or punctuation on it.")
    options = replace(options, keep_lines=isinstance(loaded, ImageModel) and PURPOSES[loaded.purpose].keeps_lines)
    corpus = read_sources(sources, options if tokenized else replace(options, splitting=loaded.splitting))
    result, unknown = evaluate(loaded, corpus), unknown_share(loaded, corpus)
    _warn_of_unknown_words(unknown)
    if unknown.spoils_perplexity:
        result = replace(result, perplexity=math.nan, adjusted_perplexity=math.nan)
    if isinstance(loaded, ImageModel) and loaded.purpose is PurposeName.PLAIN:
        say("A plain model leaves next to nothing to the words that a table lacks, so its perplexity is very high.")
    learned = _check_for_learned_text(model, loaded, corpus)
    with progress_bars() as progress:  # last, because typing fills the memory
        savings = keystroke_savings(loaded, corpus, progress) if keystrokes else None
    if as_json:
        figures = {name: _finite(value) for name, value in asdict(result).items()} | {"learned_share": learned}
        if savings:
            figures |= {
                "keystroke_savings": savings.with_context,
                "keystroke_savings_by_frequency": savings.by_frequency,
            }
        show_json(figures)
        return
    show(f"Perplexity           {_figure(result.perplexity, 2)}")
    show(f"Adjusted perplexity  {_figure(result.adjusted_perplexity, 2)}")
    show(f"Unknown words        {result.unknown_tokens:,} of {result.tokens:,} tokens")
    if result.zero_tokens:
        show(f"Probability zero     {result.zero_tokens:,} of {result.tokens:,} tokens")
    if savings:
        show(f"Keystroke savings    {savings.with_context:.1%} ({savings.by_frequency:.1%} by word frequency alone)")


def _check_for_learned_text(path: Path, model: "LanguageModel", corpus: "Corpus") -> float | None:
    from flashgram.lab.storage import read_hashes
    from flashgram.measures.learned import learned_share, load_learned_lines
    from flashgram.runtime.model import ImageModel

    lines = load_learned_lines(model.image) if isinstance(model, ImageModel) else read_hashes(path, "learned_lines")
    share = None if lines is None else learned_share(lines, corpus)
    if share is None:
        say("There is no record here of this model's own text. The figures are fair only if this text is new to it.")
    elif share >= _MUCH_LEARNED:
        say(
            f"warning: the model learned from {share:.0%} of this text, which flatters the figures. "
            "Give it text that it has not seen."
        )
    return share


def _warn_of_unknown_words(unknown: "UnknownShare") -> None:
    if unknown.spoils_perplexity:
        say("warning: most of the text is unknown to the model. That flatters the perplexity, so none is given.")
    elif unknown.of_tokens > _MANY_UNKNOWN:
        say(
            f"warning: {unknown.of_tokens:.0%} of the tokens are unknown. "
            "All count as one word, which flatters the perplexity."
        )


def _figure(value: float, decimals: int) -> str:
    return "none" if math.isnan(value) else f"{value:,.{decimals}f}"


def _finite(value: float) -> float | None:
    """JSON has neither infinity nor NaN."""
    return value if math.isfinite(value) else None
