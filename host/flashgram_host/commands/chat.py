"""`chat` and `verify`: talk to a board."""

import sys
from typing import Annotated

import typer

from flashgram import FlashgramError
from flashgram_host.build.toolchain import Choice
from flashgram_host.commands.board_steps import (
    Export,
    OtherBoard,
    Port,
    Simulated,
    Tools,
    Verbose,
    open_link,
)
from flashgram_host.options import AsJson, Model
from flashgram_host.terminal import progress_bars, show, show_json

app = typer.Typer()


@app.command()
def chat(
    path: Model,
    port: Port = None,
    simulated: Simulated = False,
    reference: Annotated[
        bool, typer.Option("--reference", help="Talk to the Python reference; needs no tools.")
    ] = False,
    echo: Annotated[bool, typer.Option("--echo", help="In a pipe, print each line before its reply.")] = False,
    board: OtherBoard = None,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
) -> None:
    """Type prompts and read the board's continuations.

    A model that is no export's folder answers from this computer, unless you give --sim, --port or --board.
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
    if reference or not (path.is_dir() or port or simulated or board):
        loaded = load(path) if path.is_file() else load_export(path)
        partner = reference_link(loaded.image) if isinstance(loaded, ImageModel) else TrainedConsole(loaded)
        converse(Chat(partner, loaded))
        return
    project = open_project(path, board)
    with open_link(project, port, simulated, tools, verbose, realtime=sys.stdin.isatty()) as link:
        check_model(link, project.model)
        converse(Chat(link, project.model))


@app.command()
def verify(
    path: Export,
    port: Port = None,
    simulated: Simulated = False,
    words: Annotated[int, typer.Option(min=1, metavar="N", help="How many written words to compare.")] = 10_000,
    seed: Annotated[int, typer.Option(metavar="N", help="Picks the prompts and settings.")] = 1,
    board: OtherBoard = None,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Compare the firmware with the reference, byte for byte.

    Exits with 1 at a difference.
    """
    from flashgram_host.build.project import open_project
    from flashgram_host.link.verify import verify as compare

    if port and simulated:
        raise FlashgramError("give only one of --port and --sim.")
    project = open_project(path, board)
    with open_link(project, port, simulated, tools, verbose, realtime=False) as link, progress_bars() as progress:
        agreement = compare(link, project.model, words, seed, progress)
    if as_json:
        show_json(vars(agreement))
    else:
        show(f"Firmware and reference agree on {agreement.words:,} words in {agreement.replies:,} replies.")
