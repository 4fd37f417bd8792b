"""`page`: an export as one web page."""

from pathlib import Path
from typing import Annotated

import typer

from flashgram_host.commands.module import Export, say_if_private
from flashgram_host.terminal import say

app = typer.Typer()


@app.command()
def page(
    model: Export,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE.html", help="Where to write it.", show_default=False)
    ],
    title: Annotated[str, typer.Option(metavar="TEXT", help="The page's heading.", show_default=False)] = "",
) -> None:
    """Write one web page that runs the model, offline and without a board."""
    from flashgram.exporting.page import render

    render.page(model, output, title)
    say(f"Wrote {output}. Open it in a browser.")
    say_if_private(model)
