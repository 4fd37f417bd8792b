"""`export`: from notes to a project or a library."""

import os
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import flashgram
from flashgram.image.layout import PurposeName
from flashgram.reporting import counted, first_few
from flashgram_host.options import AsJson, OptionalSources, describe_reading, rarely_needed, reads_text
from flashgram_host.terminal import progress_bars, say, show, show_json

if TYPE_CHECKING:
    from flashgram.exporting.export import Exported
    from flashgram.fit.material import LeftOut


_ROUNDING_BYTES = 100
"""So many may be left of any budget, since tables come in whole entries."""
_COSTLY_SHARE = 0.5
"""A text of a few thousand words has more private pairs than this, and a whole vault has fewer."""
_CHOSEN = "Chosen by the fit if left out."


@reads_text("nltk")
def export(
    context: typer.Context,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write.")],
    sources: OptionalSources = None,
    board: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="uno (at first), nano, mega, esp32, pico and more: see `flashgram boards`."),
    ] = None,
    purpose: Annotated[
        PurposeName | None,
        typer.Option("--for", help="What the model is fitted for. At first, writing; for a library, typing."),
    ] = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="The textbook n-gram: each context's commonest words, by count alone.")
    ] = False,
    budget: Annotated[
        int | None, typer.Option(metavar="BYTES", help="For the model. All that the board has if left out.")
    ] = None,
    order: Annotated[int | None, typer.Option(help="2 for a bigram, 3 for a trigram (the default).")] = None,
    top_k: Annotated[int | None, typer.Option(metavar="K", help="The most words that a context keeps.")] = None,
    longest_phrase: Annotated[
        int | None,
        rarely_needed(metavar="N", help="For writing: the most words in a stored phrase, 6 down to 1 (none)."),
    ] = None,
    vocab: Annotated[int | None, rarely_needed(metavar="N", help=f"The most words. {_CHOSEN}")] = None,
    classes: Annotated[int | None, rarely_needed(metavar="C", help=f"Word classes. {_CHOSEN}")] = None,
    keep: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Words that the model always holds, or phrases that it suggests, one a line."
        ),
    ] = None,
    weights: Annotated[
        str | None, rarely_needed(metavar="70,30", help="Each source's share, whatever its size.")
    ] = None,
    rare_words: Annotated[
        bool, typer.Option("--rare-words", help="For a text that is no secret: also store what it says only once.")
    ] = False,
    library: Annotated[bool, typer.Option("--library", help="Write an Arduino library for your own sketch.")] = False,
    name: Annotated[
        str | None, rarely_needed(help="With --library: names the model in code, as in NAME_model(). At first, notes.")
    ] = None,
    forget: Annotated[
        bool, rarely_needed("--forget", help="Drop what the last export into this folder remembered.")
    ] = False,
    as_json: AsJson = False,
    **reading: object,
) -> None:
    """Fit a model to a board, and write a project or a library.

    SOURCE may also be a file from `flashgram train`, a list of words with counts, or wordfreq:LANGUAGE.
    A model.bin or a ready-made model, such as ready:en-small-1, is written with its very bytes.
    With --keep, a text, --for typing or a smaller --budget, a ready-made model gives a new model of your own.
    The folder remembers its filters, board and purpose. With no SOURCE, the last export into it is repeated.
    """
    # The options have the names of flashgram.export's parameters. A default would hide what the folder remembers.
    given = {key: value for key, value in context.params.items() if _was_typed(context, key) and key != "as_json"}
    given["sources"] = sources
    with progress_bars() as progress:
        exported = flashgram.export(**given, progress=progress, on_read=describe_reading)

    if as_json:
        place = {"directory": str(output), "board": exported.board.name, "budget": exported.budget}
        figures = asdict(exported.summary) if exported.summary else {"model_bytes": len(exported.model.image)}
        show_json(place | {"purpose": exported.settings.purpose} | figures)
    else:
        _show_summary(exported)
    say()
    for note in exported.notes:
        say(note)
    for warning in exported.warnings:
        say(f"warning: {warning}")
    _say_what_comes_next(exported)


def _was_typed(context: typer.Context, parameter: str) -> bool:
    source = context.get_parameter_source(parameter)
    return source is not None and source.name == "COMMANDLINE"


def _show_summary(exported: "Exported") -> None:
    """What the model holds and writes. The bytes of its parts are in --json."""
    summary, budget, settings = exported.summary, exported.budget, exported.settings
    size = f"{len(exported.model.image):,} of {budget:,} bytes for the {exported.board.title}"
    if not summary:
        show(f"The model is fitted {settings.purpose.phrase}, and takes {size}.")
        return
    for line in ("", *exported.description, "", *_what_was_left_out(summary.left_out)):
        show(line)
    limited = any((settings.top_k, settings.vocab, settings.classes, summary.order < 3))
    unspent = summary.model_bytes < 0.98 * budget - _ROUNDING_BYTES and not limited
    show(f"It takes {size}{'; more would not help on this much text' if unspent else ''}.")


def _what_was_left_out(left_out: "LeftOut") -> Iterator[str]:
    if left_out.too_long:
        yield f"Left out {counted(len(left_out.too_long), 'word')} too long for a board: {first_few(left_out.too_long)}"
    if left_out.seen_once:
        yield (
            f"Left out {counted(left_out.seen_once, 'word')} seen only once, {left_out.seen_once_share:.1%} of the "
            "text, since such a word may be a secret. --rare-words allows them."
        )
    if left_out.private_pairs_share > _COSTLY_SHARE:
        yield (
            f"The model misses much of this text: {left_out.private_pairs_share:.0%} of its pairs of words stand in "
            "only one note or entry, and stay private. If the text is no secret, export it again with --rare-words."
        )


def _say_what_comes_next(exported: "Exported") -> None:
    from flashgram.purposes import PURPOSES
    from flashgram.ready import ready_model_of

    folder = exported.directory
    advice = f" Before you share it, look through {' and '.join(map(str, exported.listings))}."
    say(f"Wrote {folder}.{'' if ready_model_of(exported.model.image) else advice}")
    if not exported.board.has_console:
        say(f"Next: compile the C files in {folder / 'src'} with your program. fg_kernel.h describes each call.")
    elif exported.archive:
        say(f"Next: in the Arduino IDE, Sketch > Include Library > Add .ZIP Library, and choose {exported.archive}")
    else:
        say(f"Next: flashgram flash {_quoted(folder)}\nWithout a board: flashgram chat {_quoted(folder)} --reference")
    say(f"To try it here: {PURPOSES[exported.settings.purpose].trial_command.format(_quoted(folder))}")


def _quoted(path: Path) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))
