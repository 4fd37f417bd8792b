"""`boards` and `toolchain`, which build nothing."""

from typing import Annotated

from flashgram.boards import BOARDS, platformio_folder
from flashgram_host.build.toolchain import Choice, choose_toolchain
from flashgram_host.options import AsJson, rarely_needed
from flashgram_host.terminal import say, show, show_json

_TOOLS = (
    "stock: PlatformIO downloads its compiler. system: this system's avr-gcc, with no network. "
    "auto: stock, unless only the system's is installed."
)
Tools = Annotated[Choice, rarely_needed("--toolchain", envvar="FLASHGRAM_TOOLCHAIN", help=_TOOLS)]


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


def toolchain(tools: Tools = Choice.AUTO) -> None:
    """Say which AVR compiler `build` uses.

    Prints the PLATFORMIO_CORE_DIR that makes a plain `pio` use it too.
    """
    chosen = choose_toolchain(BOARDS["uno"], tools)
    say(f"AVR boards build with {chosen.description}.")
    show(chosen.variables.get("PLATFORMIO_CORE_DIR") or str(platformio_folder("core_dir")))
