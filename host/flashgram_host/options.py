"""Arguments and options that several commands share, and what they say of the text that was read."""

import os
from collections.abc import Callable
from functools import partial
from glob import glob
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from flashgram.reporting import counted, first_few
from flashgram_host.terminal import say

if TYPE_CHECKING:
    from flashgram.text.corpus import Corpus
    from flashgram.text.report import ReadReport


def _with_wildcards_expanded(sources: list[str] | None) -> list[str]:  # on Python 3.10, typer fails on a bare list
    """Windows' shells leave that to the program."""
    return [
        name
        for source in sources or ()
        for name in ([] if os.path.lexists(source) else sorted(glob(source))) or [source]  # noqa: PTH207
    ]


rarely_needed = partial(typer.Option, rich_help_panel="Rarely needed")
"""Like `typer.Option`, for an option that stands apart in the help."""

_SOURCES = typer.Argument(
    metavar="SOURCE",
    callback=_with_wildcards_expanded,
    help="A vault, folder, note, text, chat export or subtitle file, a WikiText name, or - for standard input.",
)
Sources = Annotated[list[str], _SOURCES]
OptionalSources = Annotated[list[str] | None, _SOURCES]
Split = Annotated[str, rarely_needed(metavar="NAME", help="WikiText's train, validation or test.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Model = Annotated[
    Path,
    typer.Argument(
        metavar="MODEL",
        help="An export's folder or model.bin, a ready-made model such as ready:en-small-1, or a trained model's file.",
    ),
]
Prompt = Annotated[str, typer.Argument(metavar="PROMPT", help="The start of a line, in quotes.")]
Text = Annotated[str, typer.Argument(metavar="TEXT", help="In quotes.")]
Count = Annotated[int, typer.Option(min=1, help="How many.")]

_GUESSES_SHOWN = 10


def _reading_options(
    *,
    tokenized: Annotated[
        bool,
        rarely_needed("--tokenized", help="Take each line as it is, split on white space. Nothing private is removed."),
    ] = False,
    nltk: Annotated[
        bool, rarely_needed("--nltk", help="Split words with NLTK's tokenizer (full models only).")
    ] = False,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Skip what matches, as in .gitignore. May be repeated.")
    ] = None,
    ban: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Keep this file's words and phrases out of the model. May be repeated."),
    ] = None,
    include_private: Annotated[
        bool,
        rarely_needed("--include-private", help="Also read notes marked private: true, publish: false or draft: true."),
    ] = False,
    encoding: Annotated[str, rarely_needed(metavar="NAME", help="Of texts without a byte order mark.")] = "utf-8",
    split: Split = "train",
) -> None:
    """The keywords of `flashgram.api.read_options`, as typer is to show them."""


def reads_text(*without: str) -> Callable[[Any], Any]:
    """Give a command the options for reading text, which it gets in its last parameter, `**reading`.

    Those that are named in `without` are left out.
    """

    def decorate(command: Any) -> Any:
        own = signature(command)
        shared = signature(_reading_options).parameters
        added = [option for name, option in shared.items() if name not in without]
        command.__signature__ = own.replace(parameters=[*list(own.parameters.values())[:-1], *added])
        return command

    return decorate


def describe_reading(corpus: "Corpus", report: "ReadReport", name_all: bool = False) -> None:
    from flashgram.text.corpus import END, FIRST_WORD

    lines = int((corpus.tokens == END).sum())
    banned = f", {report.banned:,} banned" if report.banned else ""
    say(
        f"Read {counted(report.files, 'file')}: {counted(lines, 'line')}, "
        f"{counted(len(corpus.tokens) - lines, 'token')} ({len(corpus.words) - FIRST_WORD:,} distinct{banned})."
    )
    for why, names in report.skipped.items():
        shown = "\n  ".join(["", *names]) if name_all else f" {first_few([Path(name).name for name in names])}"
        say(f"Skipped {len(names):,}, {why.value}:{shown}")
    for what, names in report.guesses.items():
        shown = ", ".join(names) if name_all else first_few([Path(name).name for name in names], _GUESSES_SHOWN)
        say(f"warning: Left out of {counted(len(names), 'file')}, {what.value}: {shown}")
    for warning in report.warnings:
        say(f"warning: {warning}")
