"""`module`: an export as one ES module."""

from pathlib import Path
from typing import Annotated

import typer

from flashgram.ready import ready_model
from flashgram_host.terminal import say

app = typer.Typer()

Export = Annotated[
    Path, typer.Argument(metavar="MODEL", help="An export's folder, or a ready-made model.", show_default=False)
]


@app.command()
def module(
    model: Export,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE.mjs", help="Where to write it.", show_default=False)
    ],
) -> None:
    """Write one JavaScript module that packs, suggests and writes, for Node and browsers."""
    from flashgram.exporting.module import render

    render.module(model, output)
    say(f"Wrote {output}, and its types in {render.types_file(output)}.")
    say_if_private(model)


def say_if_private(model: Path) -> None:
    if not ready_model(model):
        say("It holds words and phrases of your notes. Before you share it, look through the export's .txt files.")
