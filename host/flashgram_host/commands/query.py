"""Questions to any model, full or exported: `generate`, `next`, `suggest`, `score` and `eval`."""

import math
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import flashgram
from flashgram import FlashgramError
from flashgram_host.options import AsJson, Encoding, Exclude, Sources, Split, Tokenized, read_options, read_sources
from flashgram_host.terminal import progress_bars, say, show, show_json

if TYPE_CHECKING:
    from flashgram.model import Prediction

app = typer.Typer()

Model = Annotated[
    Path, typer.Argument(metavar="MODEL", help="An export's folder, or a trained model's file.", show_default=False)
]
Prompt = Annotated[str, typer.Argument(metavar="PROMPT", help="The start of a line, in quotes.", show_default=False)]
Text = Annotated[str, typer.Argument(metavar="TEXT", help="In quotes.", show_default=False)]
Count = Annotated[int, typer.Option(min=1, help="How many.")]

_END = "(end)"
_MANY_UNKNOWN = 0.25


@app.command()
def generate(
    model: Model,
    prompt: Prompt = "",
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same lines.")] = 1,
    temperature: Annotated[float, typer.Option(min=0, help="0 is greedy; above 1 is wilder.")] = 1.0,
    top_k: Annotated[int, typer.Option(min=0, help="Choose among so many of the likeliest words; 0 is all.")] = 0,
    length: Annotated[int, typer.Option(min=1, help="The most tokens in a line.")] = 60,
    count: Count = 1,
    as_json: AsJson = False,
) -> None:
    """Continue a prompt. An export gives what its board would."""
    from flashgram.model import Sampling

    if not math.isfinite(temperature):
        raise FlashgramError(f"--temperature takes a number, not {temperature}.")
    lines = islice(flashgram.load(model).generate(prompt, Sampling(seed, temperature, top_k, length)), count)
    if as_json:
        show_json(
            [
                {"prompt": prompt, "continuation": line.continuation, "ended": line.ended, "cycle": line.cycle}
                for line in lines
            ]
        )
        return
    for line in lines:
        show(line.continuation)
        if line.cycle:
            say(f"Stopped at a cycle of period {len(line.cycle)}: {' '.join(line.cycle)}")


@app.command("next")
def next_words(model: Model, prompt: Prompt = "", count: Count = 10, as_json: AsJson = False) -> None:
    """The likeliest next words."""
    _show_predictions(flashgram.load(model).next_words(prompt, count), as_json)


@app.command()
def suggest(model: Model, text: Text, count: Count = 3, as_json: AsJson = False) -> None:
    """The best completions of the last, unfinished word. After a space, the best next words."""
    _show_predictions(flashgram.load(model).suggest(text, count), as_json)


@app.command()
def score(model: Model, text: Text, as_json: AsJson = False) -> None:
    """A line's probability, word by word.

    Beside each word stands the order that supplied it.
    """
    from flashgram.evaluation import score_line

    steps = score_line(flashgram.load(model), text)
    total = sum(math.log10(step.probability) if step.probability else -math.inf for step in steps)
    _warn_of_unknown_words(sum(not step.known for step in steps) / len(steps))
    perplexity = 10 ** (-total / len(steps))
    if as_json:
        show_json(
            {"words": list(map(asdict, steps)), "log10_probability": _finite(total), "perplexity": _finite(perplexity)}
        )
        return
    width = max(len(step.word or _END) for step in steps)
    for step in steps:
        note = "" if step.known else ", as an unknown word"
        show(f"{step.word or _END:<{width}}  {step.probability:<9.3g}  {step.supplier}{note}")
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
    from flashgram.evaluation import evaluate
    from flashgram.keystrokes import keystroke_savings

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


def _show_predictions(predictions: "list[Prediction]", as_json: bool) -> None:
    if as_json:
        show_json(list(map(asdict, predictions)))
        return
    if not predictions:
        say("The model has no word that begins so and can follow here.")
    width = max((len(prediction.word or _END) for prediction in predictions), default=0)
    for prediction in predictions:
        show(f"{prediction.word or _END:<{width}}  {prediction.probability:8.3%}")


def _finite(value: float) -> float | None:
    """JSON has no infinity."""
    return value if math.isfinite(value) else None
