"""The options and steps that the commands for boards have in common."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flashgram import FlashgramError
from flashgram_host.build.toolchain import Choice, Toolchain, choose_toolchain
from flashgram_host.terminal import say

if TYPE_CHECKING:
    from flashgram_host.build.pio import Firmware
    from flashgram_host.build.project import Sketch
    from flashgram_host.link.connection import Link
    from flashgram_host.link.ports import Chooser

Export = Annotated[
    Path,
    typer.Argument(
        metavar="DIR",
        help="A folder that `export` wrote, a model.bin, or a ready-made model such as ready:en-small-1.",
        show_default=False,
    ),
]
SketchPath = Annotated[
    Path,
    typer.Argument(
        metavar="DIR",
        help="A folder that `export` wrote, a model.bin, a ready-made model such as ready:en-small-1, "
        "a PlatformIO project, or a sketch's folder or file.",
        show_default=False,
    ),
]
OtherBoard = Annotated[
    str | None,
    typer.Option(
        "--board",
        help="If left out, the board of the export; for a bare model an Uno, or a Mega if it needs more room.",
    ),
]
Libraries = Annotated[
    list[Path] | None,
    typer.Option("--library", metavar="DIR", help="For a sketch: a library that is not found by itself. Repeatable."),
]
Environment = Annotated[
    str | None,
    typer.Option("--environment", "-e", metavar="NAME", help="For a PlatformIO project with several environments."),
]
Port = Annotated[str | None, typer.Option(metavar="P", help="The board's serial port. Found by USB id if left out.")]
Simulated = Annotated[bool, typer.Option("--sim", help="Build the firmware and run it on a simulated board.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Show PlatformIO's output.")]
Tools = Annotated[
    Choice,
    typer.Option(
        "--toolchain",
        envvar="FLASHGRAM_TOOLCHAIN",
        help="stock: PlatformIO downloads its compiler. system: this system's avr-gcc, with no network. "
        "auto: stock, unless only the system's is installed.",
    ),
]


def share(used: int, available: int) -> str:
    return f"{used:,} of {available:,} bytes" if available else f"{used:,} bytes"


def announce_toolchain(sketch: "Sketch", tools: Choice) -> Toolchain:
    chosen = choose_toolchain(sketch.board, tools, uses_arduino=sketch.uses_arduino)
    say(f"Building for the {sketch.board.title} with {chosen.description}.")
    for library in sketch.libraries:
        say(f"Using the library {library}.")
    return chosen


def build_firmware(sketch: "Sketch", toolchain: Toolchain, verbose: bool, flags: Sequence[str] = ()) -> "Firmware":
    from flashgram_host.build import pio
    from flashgram_host.build.memory import lack_of_ram

    firmware = pio.build(sketch, toolchain, say if verbose else None, flags)
    if lack := lack_of_ram(sketch.board, firmware):
        say(f"warning: {lack}")
    return firmware


def port_chooser() -> "Chooser | None":
    """In a script there is nobody to ask."""

    def ask(labels: Sequence[str]) -> int:
        from rich.console import Console
        from rich.prompt import IntPrompt

        for number, label in enumerate(labels, 1):
            say(f"  {number}  {label}")
        numbers = [str(number + 1) for number in range(len(labels))]
        return IntPrompt.ask("Which is your board?", choices=numbers, console=Console(stderr=True)) - 1

    return ask if sys.stdin.isatty() else None


@contextmanager
def open_link(
    sketch: "Sketch", port: str | None, simulated: bool, tools: Choice, verbose: bool, *, realtime: bool
) -> "Iterator[Link]":
    from flashgram_host.link.connection import NoConsoleError, connect
    from flashgram_host.link.drives import find_drives
    from flashgram_host.link.ports import NoBoardError, find_port
    from flashgram_host.simulator.simavr import require_simulator, simulate

    if not simulated:
        try:
            port = port or find_port(sketch.board, port_chooser(), sketch.upload_port)
        except NoBoardError:
            if find_drives(sketch.board):
                raise FlashgramError(
                    f"the {sketch.board.title} waits for firmware. Run `flashgram flash DIR`."
                ) from None
            raise
        with connect(port) as link:
            yield link
        return
    require_simulator(sketch.board)
    firmware = build_firmware(sketch, announce_toolchain(sketch, tools), verbose)
    try:
        with simulate(sketch.board, firmware.hex, realtime=realtime) as board, connect(board.port) as link:
            yield link
    except NoConsoleError as error:
        raise FlashgramError(
            "this sketch has no console. Run `flashgram sim DIR`, and open its port in a serial monitor."
        ) from error
