"""`boards`, and the group of all commands that need a compiler, a board or the simulator."""

import typer

from flashgram.boards import BOARDS
from flashgram_host.commands import build, chat, simulate
from flashgram_host.options import AsJson
from flashgram_host.terminal import show, show_json

app = typer.Typer()
for group in (build, chat, simulate):
    app.add_typer(group.app)


@app.command()
def boards(as_json: AsJson = False) -> None:
    """List the names that --board takes, with each board's sizes in bytes."""
    if as_json:
        fields = ("name", "title", "mcu", "flash_bytes", "ram_bytes", "budget", "library_budget")
        show_json([{field: getattr(board, field) for field in fields} for board in BOARDS.values()])
        return
    show(f"{'--board':<13}{'flash':>9}{'model':>11}{'--library':>11}")
    for board in BOARDS.values():
        budget = f"{board.budget:,}" if board.has_console else "-"
        show(f"{board.name:<13}{board.flash_bytes:>9,}{budget:>11}{board.library_budget:>11,}  {board.title}")
