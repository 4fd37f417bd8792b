"""The laboratory: `train`, `arpa` and `study`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import flashgram
from flashgram import FlashgramError
from flashgram.disk.files import replacing
from flashgram.lab.options import MAX_ORDER, Smoothing
from flashgram_host.options import (
    AsJson,
    Bans,
    Encoding,
    Exclude,
    IncludePrivate,
    Nltk,
    Sources,
    Split,
    Tokenized,
    describe_reading,
    rarely_needed,
)
from flashgram_host.terminal import progress_bars, say, show, show_json

if TYPE_CHECKING:
    from flashgram.lab.full_model import FullModel

app = typer.Typer()

Output = Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="Where to write it.", show_default=False)]


@app.command()
def train(
    context: typer.Context,
    sources: Sources,
    output: Output,
    order: Annotated[int, typer.Option(help=f"Words in an n-gram, from 0 (uniform) to {MAX_ORDER}.")] = 3,
    smoothing: Annotated[
        Smoothing, typer.Option(help="How unseen n-grams get their share.")
    ] = Smoothing.MODIFIED_KNESER_NEY,
    discount: Annotated[
        float | None, rarely_needed(help="For absolute and kneser-ney. Estimated for each order if left out.")
    ] = None,
    k: Annotated[float | None, rarely_needed(help="For add-k. Tuned on held-out text if left out.")] = None,
    tokenized: Tokenized = False,
    nltk: Nltk = False,
    exclude: Exclude = None,
    ban: Bans = None,
    include_private: IncludePrivate = False,
    encoding: Encoding = "utf-8",
    split: Split = "train",
) -> None:
    """Train a full n-gram model on all of the text."""
    with progress_bars() as progress:  # the options have the names of flashgram.train's parameters
        model = flashgram.train(**context.params, progress=progress, on_read=describe_reading)
    _describe(model)
    say(f"Wrote {output}. Try it with `flashgram generate`, `next`, `score` or `eval`.")


@app.command()
def arpa(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file that `flashgram train` wrote.")], output: Output
) -> None:
    """Write a trained model as an ARPA file, for other tools."""
    from flashgram.api.outputs import check_output_file
    from flashgram.lab.arpa import is_own_arpa, write_arpa
    from flashgram.lab.storage import load_model

    if model.is_dir():
        raise FlashgramError(f"{model} is a folder. Only a model file from `flashgram train` has an ARPA form.")
    check_output_file(output, [str(model)], is_own_arpa, "an ARPA file from flashgram")
    loaded = load_model(model)
    with progress_bars() as progress, replacing(output, private=True) as file:
        write_arpa(loaded, file, progress)
    say(f"Wrote {output}.")


@app.command()
def study(
    context: typer.Context,
    sources: Sources,
    output: Output,
    prompt: Annotated[
        str | None, typer.Option(help="Starts the samples. By default, the word that starts most lines.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For the samples.")] = 1,
    as_json: AsJson = False,
    tokenized: Tokenized = False,
    nltk: Nltk = False,
    exclude: Exclude = None,
    ban: Bans = None,
    include_private: IncludePrivate = False,
    encoding: Encoding = "utf-8",
    split: Split = "train",
) -> None:
    """Write a report on a text and its models, as one HTML page."""
    options = {name: value for name, value in context.params.items() if name != "as_json"}
    with progress_bars() as progress:
        figures = flashgram.study(**options, progress=progress, on_read=describe_reading).figures
    if figures.sampled:
        say(f"The corpus is large, so the models learn from a sample of {figures.training_tokens:,} tokens.")
    if as_json:
        show_json(asdict(figures))
    else:
        best = figures.orders[figures.recommendation.order]
        show(f"Recommended order: {best.order} (held-out perplexity {best.perplexity:,.1f})")
    say(f"Wrote {output}. Open it in a browser.")


def _describe(model: "FullModel") -> None:
    smoother = model.smoother
    added = f", k = {smoother.k:g}" if smoother.k else ""
    show(f"Order {model.order}, {smoother.smoothing.value}{added}, {len(model.words):,} words")
    for order, table in enumerate(model.counts.tables[: model.order], 1):
        discounts = " ".join(f"{discount:.3g}" for discount in smoother.distinct_discounts(order))
        line = f"{int((table.counts > 0).sum()):>13,} {order}-grams"
        show(f"{line}, discounted by {discounts}" if discounts else line)
