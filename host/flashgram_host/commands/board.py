"""The commands that need a compiler, a board or the simulator."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flashgram import FlashgramError, load
from flashgram.boards import BAUD_RATE
from flashgram_host.build.pio import Builder
from flashgram_host.build.project import Project, open_project, open_sketch
from flashgram_host.build.toolchain import CLOCK_HZ, Choice
from flashgram_host.commands.board_facts import Tools
from flashgram_host.options import AsJson, Model, rarely_needed
from flashgram_host.simulator.simavr import require_simulator, simulate
from flashgram_host.terminal import progress_bars, say, show, show_json

if TYPE_CHECKING:
    from flashgram_host.link.connection import Link


_EXPORT = "A folder that `export` wrote, a model.bin, or a ready-made model such as ready:en-small-1."
_SKETCH = f"{_EXPORT} It may also be a PlatformIO project, or a sketch's folder or file."
_BOARD = "If left out, the board of the export; for a bare model an Uno, or a Mega if it needs more room."
Export = Annotated[Path, typer.Argument(metavar="DIR", help=_EXPORT)]
Sketch = Annotated[Path, typer.Argument(metavar="DIR", help=_SKETCH)]
OtherBoard = Annotated[str | None, typer.Option(help=_BOARD)]
Port = Annotated[str | None, typer.Option(metavar="P", help="The board's serial port. Found by USB id if left out.")]
Simulated = Annotated[bool, typer.Option("--sim", help="Build the firmware and run it on a simulated board.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Show PlatformIO's output.")]
Libraries = Annotated[
    list[Path] | None,
    rarely_needed("--library", metavar="DIR", help="For a sketch: a library that is not found by itself. Repeatable."),
]
Environment = Annotated[
    str | None, rarely_needed("--environment", "-e", metavar="NAME", help="Which one of a PlatformIO project's.")
]


def build(
    path: Sketch,
    board: OtherBoard = None,
    libraries: Libraries = None,
    environment: Environment = None,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Build an export or your own sketch with PlatformIO."""
    project = open_sketch(path, board, libraries or (), environment)
    firmware = Builder(project, tools, verbose).build()
    if as_json:
        show_json(firmware._asdict() | {"elf": str(firmware.elf), "hex": str(firmware.hex)})
        return
    model = f", {project.model_bytes:,} for the model" if 0 < project.model_bytes < firmware.flash_bytes else ""
    show(f"Flash: {_share(firmware.flash_bytes, project.board.flash_bytes)}{model}")
    show(f"RAM:   {_share(firmware.ram_bytes, project.board.ram_bytes)}, without the stack")
    show(str(firmware.hex))


def flash(
    path: Sketch,
    port: Port = None,
    check: Annotated[bool, typer.Option(help="Ask an export's console for its model, after the upload.")] = True,
    board: OtherBoard = None,
    libraries: Libraries = None,
    environment: Environment = None,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
) -> None:
    """Build, upload, and check the model on the board."""
    from flashgram_host.link import flashing

    project = open_sketch(path, board, libraries or (), environment)
    flashing.flash(project, port, tools, verbose, check)


def chat(
    path: Model,
    port: Port = None,
    simulated: Simulated = False,
    reference: Annotated[bool, typer.Option("--reference", help="Talk to the Python reference, not a board.")] = False,
    echo: Annotated[bool, rarely_needed("--echo", help="In a pipe, print each line before its reply.")] = False,
    board: OtherBoard = None,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
) -> None:
    """Type prompts and read the board's continuations.

    A model that is no export's folder answers from this computer, unless you give --sim, --port or --board.
    """
    from flashgram_host.link.chat import Chat, local_console, piped_lines

    if bool(port) + simulated + reference > 1:
        raise FlashgramError("give only one of --port, --sim and --reference.")
    with ExitStack() as opened:
        if reference or not (path.is_dir() or port or simulated or board):
            model = load(path)
            ask = local_console(model)
        else:
            project = open_project(path, board)
            model = project.model
            ask = opened.enter_context(_link(project, port, simulated, tools, verbose, sys.stdin.isatty())).ask
        if sys.stdin.isatty() and sys.stdout.isatty():
            from flashgram_host.link.editor import TerminalChat

            TerminalChat(ask, model).converse()
        elif not Chat(ask, model).answer_all(piped_lines(), echo=echo):
            raise typer.Exit(1)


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
    from flashgram_host.link.verify import verify as compare

    if port and simulated:
        raise FlashgramError("give only one of --port and --sim.")
    project = open_project(path, board)
    with _link(project, port, simulated, tools, verbose, realtime=False) as link, progress_bars() as progress:
        agreement = compare(link, project.model, words, seed, progress)
    if as_json:
        show_json(agreement._asdict())
    else:
        show(f"Firmware and reference agree on {agreement.words:,} words in {agreement.replies:,} replies.")


def sim(
    path: Sketch,
    bootloader: Annotated[bool, rarely_needed("--bootloader", help="Run the bootloader too, for `flash`.")] = False,
    board: OtherBoard = None,
    libraries: Libraries = None,
    environment: Environment = None,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
) -> None:
    """Run an export or your own sketch on a simulated board, for any serial monitor."""
    project = open_sketch(path, board, libraries or (), environment)
    require_simulator(project.board)
    firmware = Builder(project, tools, verbose).build()
    with simulate(project.board, firmware.hex, bootloader=bootloader) as simulation, suppress(KeyboardInterrupt):
        print(simulation.port, flush=True)
        say(f"Open this port at {BAUD_RATE} baud, which resets the board. Ctrl-C here ends the simulation.")
        simulation.answer()  # none comes, so this runs until the firmware crashes


def bench(path: Export, board: OtherBoard = None, tools: Tools = Choice.AUTO, as_json: AsJson = False) -> None:
    """Count cycles and RAM in the simulator.

    It measures the model under this release's kernel and console, whatever your sketch holds.
    """
    from flashgram_host.simulator.bench import benchmark

    project = open_project(path, board)
    if project.model.purpose == "answers":
        raise FlashgramError("bench times the sampling of words, and a model for answers samples none.")
    require_simulator(project.board)
    timings, console, stack_bytes = benchmark(project.model, project.board, tools)
    if as_json:  # firmware/bench/bench.cpp names the series
        show_json(
            {
                "cycles_per_word": timings["default"].mean_cycles,
                "worst_cycles_per_word": timings["default"].worst_cycles,
                "baseline_cycles_per_word": timings["baseline"].mean_cycles,
                "worst_suggestion_cycles": timings["three suggestions"].worst_cycles,
                "stack_bytes": stack_bytes,
                "ram_bytes": console.ram_bytes,
                "flash_bytes": console.flash_bytes,
                "model_bytes": project.model_bytes,
                "series": {name: vars(timing) for name, timing in timings.items()},
            }
        )
        return
    show(f"{'Cycles a word, without the UART':<32}{'count':>8}{'mean':>11}{'worst':>11}{'a second':>10}")
    for name, timing in timings.items():
        rate = CLOCK_HZ / timing.mean_cycles
        show(f"  {name:<30}{timing.count:>8,}{timing.mean_cycles:>11,.0f}{timing.worst_cycles:>11,}{rate:>10,.0f}")
    ram = _share(console.ram_bytes + stack_bytes, project.board.ram_bytes)
    show(f"Console's RAM: {ram}, {stack_bytes} for the stack")
    show(f"Flash: {_share(console.flash_bytes, project.board.flash_bytes)}, {project.model_bytes:,} for the model")


def _share(used: int, available: int) -> str:
    return f"{used:,} of {available:,} bytes" if available else f"{used:,} bytes"


@contextmanager
def _link(
    project: Project, port: str | None, simulated: bool, tools: Choice, verbose: bool, realtime: bool
) -> "Iterator[Link]":
    """The link to a real or a simulated board, once that has shown that it holds the project's model."""
    from flashgram_host.link.connection import NoConsoleError, connect
    from flashgram_host.link.flashing import find_drives
    from flashgram_host.link.ports import find_port, usb_ports
    from flashgram_host.link.verify import check_model

    model = project.model  # a project without one is refused before any build
    with ExitStack() as opened:
        if simulated:
            require_simulator(project.board)
            firmware = Builder(project, tools, verbose).build()
            port = opened.enter_context(simulate(project.board, firmware.hex, realtime=realtime)).port
        elif not port and not usb_ports() and find_drives(project.board):
            raise FlashgramError(f"the {project.board.title} waits for firmware. Run `flashgram flash DIR`.")
        try:
            link = opened.enter_context(connect(port or find_port(project.board, project.upload_port)))
        except NoConsoleError:
            if not simulated:
                raise
            cure = "Run `flashgram sim DIR`, and open its port in a serial monitor."
            raise FlashgramError(f"this sketch has no console. {cure}") from None
        check_model(link, model)
        yield link
