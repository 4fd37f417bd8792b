"""`page` and `module`: an export as one file for browsers."""

from pathlib import Path
from typing import Annotated

import typer

import flashgram
from flashgram.ready import ready_model
from flashgram_host.terminal import say

Export = Annotated[Path, typer.Argument(metavar="MODEL", help="An export's folder, or a ready-made model.")]


def page(
    model: Export,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE.html", help="Where to write it.")],
    title: Annotated[str, typer.Option(metavar="TEXT", help="The page's heading.")] = "",
) -> None:
    """Write one web page that runs the model, offline and without a board."""
    flashgram.page(model, output, title)
    say(f"Wrote {output}. Open it in a browser.")
    _say_if_private(model)


def module(
    model: Export,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE.mjs", help="Where to write it.")],
) -> None:
    """Write one JavaScript module that runs the model, for Node and browsers."""
    flashgram.module(model, output)
    say(f"Wrote {output}, and its type declarations beside it.")
    _say_if_private(model)


def _say_if_private(model: Path) -> None:
    if not ready_model(model):
        held = "whole sentences" if flashgram.load(model).purpose == "answers" else "words and phrases"
        say(f"It holds {held} of your notes. Before you share it, look through the export's .txt files.")
