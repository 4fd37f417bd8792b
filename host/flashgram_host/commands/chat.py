"""`chat` and `verify`: talk to a board."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from flashgram import FlashgramError
from flashgram_host.build.toolchain import Choice
from flashgram_host.commands.board_steps import Directory, Port, Simulated, Tools, Verbose, open_link
from flashgram_host.options import AsJson
from flashgram_host.terminal import progress_bars, show, show_json

app = typer.Typer()


@app.command()
def chat(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="MODEL", help="A folder that `export` wrote, or a file from `train`.", show_default=False
        ),
    ],
    port: Port = None,
    simulated: Simulated = False,
    reference: Annotated[
        bool, typer.Option("--reference", help="Talk to the Python reference; needs no tools.")
    ] = False,
    echo: Annotated[bool, typer.Option("--echo", help="In a pipe, print each line before its reply.")] = False,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
) -> None:
    """Type prompts and read the board's continuations.

    A model that is given as a file answers from this computer.
    """
    from flashgram import load
    from flashgram.runtime.model import ImageModel
    from flashgram_host.build.project import load_export, open_project
    from flashgram_host.link.chat import Chat, piped_lines
    from flashgram_host.link.connection import reference_link
    from flashgram_host.link.trained import TrainedConsole
    from flashgram_host.link.verify import check_model

    def converse(conversation: Chat) -> None:
        if sys.stdin.isatty() and sys.stdout.isatty():
            conversation.on_terminal()
        elif not conversation.in_pipe(piped_lines(), echo=echo):
            raise typer.Exit(1)

    if bool(port) + simulated + reference > 1:
        raise FlashgramError("give only one of --port, --sim and --reference.")
    if path.is_file() and (port or simulated):
        raise FlashgramError(
            f"{path} is a file, and a board needs an export. Leave out --port and --sim, or export it."
        )
    if reference or path.is_file():
        loaded = load(path) if path.is_file() else load_export(path)
        converse(
            Chat(reference_link(loaded.image) if isinstance(loaded, ImageModel) else TrainedConsole(loaded), loaded)
        )
        return
    project = open_project(path)
    with open_link(project, port, simulated, tools, verbose, realtime=sys.stdin.isatty()) as link:
        # A board with an old library runs either that library's kernel, or today's from `flash`.
        model = project.model if link.identity.format == project.model.format else load_export(path)
        check_model(link, model)
        converse(Chat(link, model))


@app.command()
def verify(
    directory: Directory,
    port: Port = None,
    simulated: Simulated = False,
    words: Annotated[int, typer.Option(min=1, metavar="N", help="How many written words to compare.")] = 10_000,
    seed: Annotated[int, typer.Option(metavar="N", help="Picks the prompts and settings.")] = 1,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Compare the firmware with the reference, byte for byte.

    Exits with 1 at a difference.
    """
    from flashgram_host.build.project import open_project
    from flashgram_host.link.verify import require_current
    from flashgram_host.link.verify import verify as compare

    if port and simulated:
        raise FlashgramError("give only one of --port and --sim.")
    project = open_project(directory)
    require_current(project.model)
    with open_link(project, port, simulated, tools, verbose, realtime=False) as link, progress_bars() as progress:
        agreement = compare(link, project.model, words, seed, progress)
    if as_json:
        show_json(vars(agreement))
    else:
        show(f"Firmware and reference agree on {agreement.words:,} words in {agreement.replies:,} replies.")
