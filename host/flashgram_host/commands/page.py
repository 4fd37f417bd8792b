"""`page`: an export as one web page."""

from pathlib import Path
from typing import Annotated

import typer

from flashgram_host.terminal import say

app = typer.Typer()


@app.command()
def page(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="An export's folder.", show_default=False)],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE.html", help="Where to write it.", show_default=False)
    ],
    title: Annotated[str, typer.Option(metavar="TEXT", help="The page's heading.", show_default=False)] = "",
) -> None:
    """Write one web page that runs the model, offline and without a board."""
    from flashgram.exporting.page.render import write_page

    size = write_page(directory, output, title)
    say(f"Wrote {output}, {size:,} bytes. Open it in a browser.")
    say("It holds words and phrases of your notes. Before you share it, look through the export's vocabulary.txt.")
