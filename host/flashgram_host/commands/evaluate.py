"""`score` and `eval`: how well any model predicts a text."""

import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

import flashgram
from flashgram_host.options import (
    AsJson,
    Encoding,
    Exclude,
    Model,
    Sources,
    Split,
    Text,
    Tokenized,
    read_options,
    read_sources,
)
from flashgram_host.terminal import END_OF_LINE, progress_bars, say, show, show_json

if TYPE_CHECKING:
    pass

app = typer.Typer()

_MANY_UNKNOWN = 0.25


@app.command()
def score(model: Model, text: Text, as_json: AsJson = False) -> None:
    """A line's probability, word by word.

    Beside each word stands the order that supplied it.
    """
    from flashgram.measures.perplexity import score_line

    steps = score_line(flashgram.load(model), text)
    total = sum(math.log10(step.probability) if step.probability else -math.inf for step in steps)
    _warn_of_unknown_words(sum(not step.known for step in steps) / len(steps))
    perplexity = 10 ** (-total / len(steps))
    if as_json:
        show_json(
            {"words": list(map(asdict, steps)), "log10_probability": _finite(total), "perplexity": _finite(perplexity)}
        )
        return
    width = max(len(step.word or END_OF_LINE) for step in steps)
    for step in steps:
        note = "" if step.known else ", as an unknown word"
        show(f"{step.word or END_OF_LINE:<{width}}  {step.probability:<9.3g}  {step.supplier}{note}")
    show(f"log10 probability {total:.2f}, perplexity {perplexity:,.1f}")


@app.command("eval")
def evaluate_model(
    model: Model,
    sources: Sources,
    keystrokes: Annotated[
        bool, typer.Option("--keystrokes", help="Also measure the keys that suggestions save.")
    ] = False,
    tokenized: Tokenized = False,
    exclude: Exclude = None,
    encoding: Encoding = "utf-8",
    split: Split = "test",
    as_json: AsJson = False,
) -> None:
    """Perplexity and keystroke savings on a text.

    The text is split into words as the model's own was.
    """
    from dataclasses import replace

    from flashgram.corpus.tokenizer import Splitting
    from flashgram.measures.keystrokes import keystroke_savings
    from flashgram.measures.perplexity import evaluate

    loaded = flashgram.load(model)
    options = read_options(tokenized, exclude, encoding=encoding, split=split)
    if loaded.splitting is Splitting.TOKENIZED and not tokenized:
        say("The model was made with --tokenized, so the text is read that way too.")
    elif tokenized and loaded.splitting is not Splitting.TOKENIZED:
        say("warning: the model was made without --tokenized, so it knows no word with a capital or punctuation on it.")
    corpus = read_sources(sources, options if tokenized else replace(options, splitting=loaded.splitting))
    result = evaluate(loaded, corpus)
    _warn_of_unknown_words(result.unknown_tokens / result.tokens)
    with progress_bars() as progress:
        savings = keystroke_savings(loaded, corpus, progress) if keystrokes else None
    if as_json:
        figures = {name: _finite(value) for name, value in asdict(result).items()}
        if savings:
            figures |= {
                "keystroke_savings": savings.with_context,
                "keystroke_savings_by_frequency": savings.by_frequency,
            }
        show_json(figures)
        return
    show(f"Perplexity           {result.perplexity:,.2f}")
    show(f"Adjusted perplexity  {result.adjusted_perplexity:,.2f}")
    show(f"Unknown words        {result.unknown_tokens:,} of {result.tokens:,} tokens")
    if result.zero_tokens:
        show(f"Probability zero     {result.zero_tokens:,} of {result.tokens:,} tokens")
    if savings:
        show(f"Keystroke savings    {savings.with_context:.1%} ({savings.by_frequency:.1%} by word frequency alone)")


def _warn_of_unknown_words(share: float) -> None:
    if share > _MANY_UNKNOWN:
        say(f"warning: {share:.0%} of the tokens are unknown. All count as one word, which flatters the perplexity.")


def _finite(value: float) -> float | None:
    """JSON has no infinity."""
    return value if math.isfinite(value) else None
