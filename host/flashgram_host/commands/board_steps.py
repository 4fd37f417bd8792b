"""The options and steps that the commands for boards have in common."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flashgram import FlashgramError
from flashgram_host.build import pio
from flashgram_host.build.project import Project
from flashgram_host.build.toolchain import Choice, Toolchain, choose_toolchain
from flashgram_host.options import rarely_needed
from flashgram_host.terminal import say

if TYPE_CHECKING:
    from flashgram_host.link.connection import Link

_EXPORT = "A folder that `export` wrote, a model.bin, or a ready-made model such as ready:en-small-1."
_SKETCH = f"{_EXPORT} It may also be a PlatformIO project, or a sketch's folder or file."
_BOARD = "If left out, the board of the export; for a bare model an Uno, or a Mega if it needs more room."
_TOOLS = (
    "stock: PlatformIO downloads its compiler. system: this system's avr-gcc, with no network. "
    "auto: stock, unless only the system's is installed."
)
Export = Annotated[Path, typer.Argument(metavar="DIR", help=_EXPORT, show_default=False)]
Sketch = Annotated[Path, typer.Argument(metavar="DIR", help=_SKETCH, show_default=False)]
OtherBoard = Annotated[str | None, typer.Option("--board", help=_BOARD)]
Port = Annotated[str | None, typer.Option(metavar="P", help="The board's serial port. Found by USB id if left out.")]
Simulated = Annotated[bool, typer.Option("--sim", help="Build the firmware and run it on a simulated board.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Show PlatformIO's output.")]
Tools = Annotated[Choice, rarely_needed("--toolchain", envvar="FLASHGRAM_TOOLCHAIN", help=_TOOLS)]
Libraries = Annotated[
    list[Path] | None,
    rarely_needed("--library", metavar="DIR", help="For a sketch: a library that is not found by itself. Repeatable."),
]
Environment = Annotated[
    str | None, rarely_needed("--environment", "-e", metavar="NAME", help="Which one of a PlatformIO project's.")
]


def share(used: int, available: int) -> str:
    return f"{used:,} of {available:,} bytes" if available else f"{used:,} bytes"


def announce_toolchain(project: Project, tools: Choice) -> Toolchain:
    chosen = choose_toolchain(project.board, tools, uses_arduino=project.uses_arduino)
    say(f"Building for the {project.board.title} with {chosen.description}.")
    for library in project.libraries:
        say(f"Using the library {library}.")
    return chosen


def build_firmware(project: Project, toolchain: Toolchain, verbose: bool, flags: Sequence[str] = ()) -> pio.Firmware:
    firmware = pio.build(project, toolchain, say if verbose else None, flags)
    if lack := pio.lack_of_ram(project.board, firmware):
        say(f"warning: {lack}")
    return firmware


def ask_for_port(labels: Sequence[str]) -> int | None:
    """Returns the place of the user's choice, or None in a script, where there is nobody to ask."""
    from rich.console import Console
    from rich.prompt import IntPrompt

    if not sys.stdin.isatty():
        return None
    for number, label in enumerate(labels, 1):
        say(f"  {number}  {label}")
    numbers = [str(number + 1) for number in range(len(labels))]
    return IntPrompt.ask("Which is your board?", choices=numbers, console=Console(stderr=True)) - 1


@contextmanager
def open_link(
    project: Project, port: str | None, simulated: bool, tools: Choice, verbose: bool, *, realtime: bool
) -> "Iterator[Link]":
    from flashgram_host.link.connection import NoConsoleError, connect
    from flashgram_host.link.flashing import find_drives
    from flashgram_host.link.ports import find_port, usb_ports
    from flashgram_host.simulator.simavr import require_simulator, simulate

    if not simulated:
        if not port and not usb_ports() and find_drives(project.board):
            raise FlashgramError(f"the {project.board.title} waits for firmware. Run `flashgram flash DIR`.")
        with connect(port or find_port(project.board, ask_for_port, project.upload_port)) as link:
            yield link
        return
    require_simulator(project.board)
    firmware = build_firmware(project, announce_toolchain(project, tools), verbose)
    try:
        with simulate(project.board, firmware.hex, realtime=realtime) as board, connect(board.port) as link:
            yield link
    except NoConsoleError as error:
        cure = "Run `flashgram sim DIR`, and open its port in a serial monitor."
        raise FlashgramError(f"this sketch has no console. {cure}") from error
