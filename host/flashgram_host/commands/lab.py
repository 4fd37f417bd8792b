"""The laboratory: `train`, `arpa` and `study`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import flashgram
from flashgram import FlashgramError
from flashgram.disk import replacing
from flashgram.lab.options import MAX_ORDER, Smoothing
from flashgram_host.options import AsJson, Sources, describe_reading, rarely_needed, reads_text
from flashgram_host.terminal import progress_bars, say, show, show_json

Output = Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="Where to write it.")]


@reads_text()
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
    **reading: Any,
) -> None:
    """Train a full n-gram model on all of the text."""
    with progress_bars() as progress:  # the options have the names of flashgram.train's parameters
        model = flashgram.train(**context.params, progress=progress, on_read=describe_reading)
    smoother = model.smoother
    added = f", k = {smoother.k:g}" if smoother.k else ""
    show(f"Order {order}, {smoothing.value}{added}, {len(model.words):,} words")
    for n in range(1, order + 1):
        discounts = " ".join(f"{discount:.3g}" for discount in smoother.distinct_discounts(n))
        line = f"{int((model.counts.tables[n].counts > 0).sum()):>13,} {n}-grams"
        show(f"{line}, discounted by {discounts}" if discounts else line)
    say(f"Wrote {output}. Try it with `flashgram generate`, `next`, `score` or `eval`.")


def arpa(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file that `flashgram train` wrote.")], output: Output
) -> None:
    """Write a trained model as an ARPA file, for other tools."""
    from flashgram.api import check_output_file, has_head
    from flashgram.lab.arpa import ARPA_HEAD, write_arpa
    from flashgram.lab.storage import load_model

    if model.is_dir():
        raise FlashgramError(f"{model} is a folder. Only a model file from `flashgram train` has an ARPA form.")
    check_output_file(output, [str(model)], lambda path: has_head(path, ARPA_HEAD), "an ARPA file from flashgram")
    loaded = load_model(model)
    with progress_bars() as progress, replacing(output, private=True) as file:
        write_arpa(loaded, file, progress)
    say(f"Wrote {output}.")


@reads_text()
def study(
    sources: Sources,
    output: Output,
    prompt: Annotated[
        str | None, typer.Option(help="Starts the samples. By default, the word that starts most lines.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For the samples.")] = 1,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Write a report on a text and its models, as one HTML page."""
    with progress_bars() as progress:
        figures = flashgram.study(
            sources, output, prompt=prompt, seed=seed, progress=progress, on_read=describe_reading, **reading
        ).figures
    if figures.sampled:
        say(f"The corpus is large, so the models learn from a sample of {figures.training_tokens:,} tokens.")
    if as_json:
        show_json(figures)
    else:
        best = figures.orders[figures.recommendation.order]
        show(f"Recommended order: {best.order} (held-out perplexity {best.perplexity:,.1f})")
    say(f"Wrote {output}. Open it in a browser.")
