"""`export`: from notes to a project or a library."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flashgram import FlashgramError
from flashgram_host.options import AsJson, Ban, Encoding, Exclude, Sources, Split, Tokenized, read_options, read_sources
from flashgram_host.outputs import check_outside_sources
from flashgram_host.terminal import counted, progress_bars, say, show, show_json

if TYPE_CHECKING:
    from flashgram.boards import Board
    from flashgram.corpus.corpus import Corpus
    from flashgram.fit.fitting import FitOptions, Fitted
    from flashgram.measures.summary import Summary
    from flashgram.render.manifest import Manifest
    from flashgram.sources.reader import ReadOptions

app = typer.Typer()

_CHOSEN = "Chosen on held-out text if left out."


@app.command()
def export(
    sources: Sources,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write.", show_default=False)
    ],
    board: Annotated[
        str, typer.Option(help="uno, nano, nano-old, leonardo, mega, esp32, pico, or a PlatformIO id with --budget.")
    ] = "uno",
    budget: Annotated[
        int | None, typer.Option(metavar="BYTES", help="For the model. All that the board has if left out.")
    ] = None,
    order: Annotated[int | None, typer.Option(help="2 for a bigram, 3 for a trigram (the default).")] = None,
    top_k: Annotated[int | None, typer.Option(metavar="K", help="The most words that a context keeps.")] = None,
    vocab: Annotated[int | None, typer.Option(metavar="N", help=f"The most words. {_CHOSEN}")] = None,
    classes: Annotated[int | None, typer.Option(metavar="C", help=f"Word classes. {_CHOSEN}")] = None,
    library: Annotated[bool, typer.Option("--library", help="Write an Arduino library for your own sketch.")] = False,
    name: Annotated[str, typer.Option(help="With --library: names the model in code, as in NAME_model().")] = "notes",
    tokenized: Tokenized = False,
    exclude: Exclude = None,
    ban: Ban = None,
    encoding: Encoding = "utf-8",
    split: Split = "train",
    as_json: AsJson = False,
) -> None:
    """Fit a model to a board, and write a project or a library.

    SOURCE may also be a file from `flashgram train`.
    """
    from dataclasses import asdict

    from flashgram.boards import find_board
    from flashgram.fit.fitting import FitOptions
    from flashgram.measures.summary import summarize
    from flashgram.reference.model import ImageModel
    from flashgram.render.destination import check_destination
    from flashgram.render.library import write_library
    from flashgram.render.manifest import read_manifest
    from flashgram.render.project import write_project
    from flashgram.render.sources import DEFAULT_NAME, VOCABULARY_FILE, check_name

    target = find_board(board, budget)
    if budget is None:
        budget = target.library_budget if library else target.budget
    options = FitOptions(budget, 3 if order is None else order, top_k, vocab, classes)
    if target.flash_bytes and budget > target.flash_bytes:
        raise FlashgramError(
            f"--budget {budget} is more than all the flash of the {target.title}. "
            f"{target.budget} fits beside the console; or choose a larger --board."
        )
    if name != DEFAULT_NAME and not library:
        raise FlashgramError("--name is for a library. Add --library, or leave it out.")
    check_name(name)
    check_outside_sources(output, sources)
    check_destination(output, target, library=library)
    if ban and ban.resolve() == (output / VOCABULARY_FILE).resolve():
        raise FlashgramError(f"the export would replace {ban}. Give the ban list another name.")
    filters = [option for option, given in (("--ban", ban), ("--exclude", exclude)) if given]
    cautions = _changes_since(read_manifest(output), target, filters)
    if budget > target.budget and not library:
        cautions.append(f"beside the console, the {target.title} has room for --budget {target.budget} only.")

    fitted, corpus = _fit(sources, read_options(tokenized, exclude, ban, encoding, split=split), options, order is None)
    model = ImageModel(fitted.image)
    summary = summarize(model, corpus, fitted.held_out_perplexity)
    vocabulary = sorted((word for members in model.classes for word in members), key=str.casefold)
    if library:
        written = write_library(fitted.image, vocabulary, target, output, name, filters)
    else:
        written = write_project(fitted.image, vocabulary, target, output, filters)

    if as_json:
        show_json({"directory": str(output), "board": target.name, "budget": budget, **asdict(summary)})
    else:
        _show_summary(summary, budget, target.title, held_back=any((top_k, vocab, classes, summary.order < 3)))
    for kept in written.kept:
        say(f"Kept your edited {kept}.")
    if classes and summary.classes != classes:
        cautions.append(
            f"this text {'fills only' if summary.classes < classes else 'needs'} {summary.classes} classes."
        )
    for caution in cautions:
        say(f"warning: {caution}")
    say(f"\nWrote {output}. Before you share it, look through its words in {output / VOCABULARY_FILE}.")
    if library:
        say(f"Next: in the Arduino IDE, Sketch > Include Library > Add .ZIP Library, and choose {written.archive}")
    else:
        say(f"Next: flashgram flash {_quoted(output)}\nWithout a board: flashgram chat {_quoted(output)} --reference")


def _changes_since(old: "Manifest | None", board: "Board", filters: list[str]) -> list[str]:
    """An export depends on its command alone, so options that were given last time are easily forgotten."""
    if old is None:
        return []
    changes = [
        f"the last export here was made with {option} and this one without, so it may hold what you left out."
        for option in old.filters
        if option not in filters
    ]
    if old.target().platformio_id != board.platformio_id:
        changes.append(f"the last export here was for --board {old.board}, and this one is for the {board.title}.")
    return changes


def _fit(
    sources: list[str], reading: "ReadOptions", options: "FitOptions", any_order: bool
) -> "tuple[Fitted, Corpus | None]":
    from dataclasses import replace

    from flashgram.fit.fitting import fit_image, fit_trained_model
    from flashgram.lm.storage import is_model_file, load_model

    if not any(is_model_file(Path(source)) for source in sources):
        corpus = read_sources(sources, reading)
        with progress_bars() as progress:
            return fit_image(corpus, options, progress), corpus
    if len(sources) > 1:
        raise FlashgramError("A trained model cannot be mixed with other sources. Give it alone.")
    if reading.ban or reading.exclude:
        raise FlashgramError("--ban and --exclude apply when text is read. Give them to `flashgram train`.")
    trained = load_model(sources[0])
    if any_order and trained.order < options.order:
        options = replace(options, order=2)
    with progress_bars() as progress:
        return fit_trained_model(trained, options, progress), None


def _show_summary(summary: "Summary", budget: int, board: str, held_back: bool) -> None:
    unspent = (
        ", and more would not help on this much text" if summary.model_bytes < 0.98 * budget and not held_back else ""
    )
    show(f"\n{summary.model_bytes:,} of {budget:,} bytes for the {board}{unspent}:")
    for part, size in summary.bytes.items():
        show(f"  {part:<17}{size:>10,}{size / summary.model_bytes:>6.0%}")
    show(
        f"{counted(summary.words, 'word')} in {counted(summary.classes, 'class')}; {counted(summary.bigrams, 'bigram')}"
        f" and {counted(summary.trigrams, 'trigram')}, at most {summary.top_k} to a context."
    )
    from_counts = summary.copy_rate is None
    if summary.held_out_perplexity is None:
        show("Too little text to hold any out, so there is no perplexity.")
    else:
        flattered = ", flattered: a trained model has no whole notes to hold out" if from_counts else ""
        show(f"Held-out perplexity (adjusted): {summary.held_out_perplexity:,.1f}{flattered}")
    if from_counts:
        show("Copy rate: unknown without the text.")
    else:
        what = "8-word spans" if summary.spans else "lines"
        show(f"Copy rate: {summary.copy_rate:.1%} of the {what} that it writes are in your text.")
    if not any(summary.samples):
        show("It writes nothing, for lack of words. Raise --vocab, or give it more text.")
        return
    show("It writes:")
    for line in summary.samples:
        show(f"  {line}")


def _quoted(path: Path) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))
