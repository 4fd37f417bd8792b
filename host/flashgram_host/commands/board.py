"""Commands that need a compiler, a board or the simulator."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flashgram import FlashgramError
from flashgram.boards import BAUD_RATE, BOARDS
from flashgram_host.build.toolchain import CLOCK_HZ, Choice, Toolchain, choose_toolchain
from flashgram_host.options import AsJson
from flashgram_host.terminal import progress_bars, say, show, show_json

if TYPE_CHECKING:
    from flashgram_host.build.pio import Firmware
    from flashgram_host.build.project import Project
    from flashgram_host.link.connection import Link

app = typer.Typer()

Directory = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `export` wrote.", show_default=False)]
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


@app.command()
def build(directory: Directory, tools: Tools = Choice.AUTO, verbose: Verbose = False, as_json: AsJson = False) -> None:
    """Build the firmware with PlatformIO."""
    from flashgram_host.build.project import open_project

    project = open_project(directory)
    firmware = _build(project, tools, verbose)
    if as_json:
        show_json({**vars(firmware), "elf": str(firmware.elf), "hex": str(firmware.hex)})
        return
    show(
        f"Flash: {_share(firmware.flash_bytes, project.board.flash_bytes)}, {len(project.model.image):,} for the model"
    )
    show(f"RAM:   {_share(firmware.ram_bytes, project.board.ram_bytes)}, without the stack")
    show(str(firmware.hex))


@app.command()
def flash(
    directory: Directory,
    port: Port = None,
    check: Annotated[
        bool, typer.Option(help="Ask the console for its model; for a sketch without one, do not.")
    ] = True,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
) -> None:
    """Build, upload, and check the model on the board."""
    from flashgram_host.build import pio
    from flashgram_host.build.project import open_project
    from flashgram_host.link.connection import NoConsoleError, connect
    from flashgram_host.link.ports import open_port, port_after_upload, usb_port_names
    from flashgram_host.link.verify import check_model

    project = open_project(directory)
    port = port or _find_port(project)
    if not Path(port).is_dir():  # a Pico in its bootloader is a drive
        open_port(port).close()  # its messages are clearer than the uploader's
    _build(project, tools, verbose)
    say(f"Uploading to {port}.")
    others = usb_port_names() - {port}
    pio.upload(project, choose_toolchain(project.board, tools), port, say if verbose else None)
    if not check:
        show(f"Uploaded to {port}.")
        return
    try:
        with connect(port_after_upload(port, others)) as link:
            check_model(link, project.model)
    except NoConsoleError as error:
        raise FlashgramError(
            f"the upload is done, but no console answers on {port}. If your sketch has none, add --no-check."
        ) from error
    show(f"The {project.board.title} on {link.name} answers with this model (checksum {project.model.checksum}).")


@app.command()
def chat(
    directory: Directory,
    port: Port = None,
    simulated: Simulated = False,
    reference: Annotated[
        bool, typer.Option("--reference", help="Talk to the Python reference; needs no tools.")
    ] = False,
    echo: Annotated[bool, typer.Option("--echo", help="In a pipe, print each line before its reply.")] = False,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
) -> None:
    """Type prompts and read the board's continuations."""
    from flashgram_host.build.project import load_export, open_project
    from flashgram_host.link.chat import Chat, piped_lines
    from flashgram_host.link.connection import reference_link
    from flashgram_host.link.verify import check_model

    def converse(conversation: Chat) -> None:
        if sys.stdin.isatty() and sys.stdout.isatty():
            conversation.on_terminal()
        elif not conversation.in_pipe(piped_lines(), echo=echo):
            raise typer.Exit(1)

    if bool(port) + simulated + reference > 1:
        raise FlashgramError("give only one of --port, --sim and --reference.")
    if reference:
        model = load_export(directory)
        converse(Chat(reference_link(model.image), model))
        return
    project = open_project(directory)
    with _link(project, port, simulated, tools, verbose, realtime=sys.stdin.isatty()) as link:
        check_model(link, project.model)
        converse(Chat(link, project.model))


@app.command()
def sim(
    directory: Directory,
    bootloader: Annotated[
        bool, typer.Option("--bootloader", help="Start through the real bootloader, so that `flash` works on the port.")
    ] = False,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
) -> None:
    """Run a simulated board for any serial monitor."""
    from flashgram_host.build.project import open_project
    from flashgram_host.simulator.simavr import require_simulator, simulate

    project = open_project(directory)
    require_simulator(project.board)
    firmware = _build(project, tools, verbose)
    with simulate(project.board, firmware.hex, bootloader=bootloader) as board, suppress(KeyboardInterrupt):
        print(board.port, flush=True)
        say(f"Open this port at {BAUD_RATE} baud, which resets the board. Ctrl-C here ends the simulation.")
        board.wait()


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
    from flashgram_host.link.verify import verify as compare

    if port and simulated:
        raise FlashgramError("give only one of --port and --sim.")
    project = open_project(directory)
    with _link(project, port, simulated, tools, verbose, realtime=False) as link, progress_bars() as progress:
        agreement = compare(link, project.model, words, seed, progress)
    if as_json:
        show_json(vars(agreement))
    else:
        show(f"Firmware and reference agree on {agreement.words:,} words in {agreement.replies:,} replies.")


@app.command()
def bench(directory: Directory, tools: Tools = Choice.AUTO, as_json: AsJson = False) -> None:
    """Count cycles and RAM in the simulator.

    It measures the model and its kernel under the plain console, whatever your sketch holds.
    """
    from flashgram_host.build.project import open_project
    from flashgram_host.simulator.bench import BASELINE, DEFAULT, SUGGESTIONS, benchmark
    from flashgram_host.simulator.simavr import require_simulator

    project = open_project(directory)
    require_simulator(project.board)
    toolchain = _toolchain(project, tools)
    with progress_bars() as progress:
        result = benchmark(project, toolchain, progress)
    timings, console, model_bytes = result.timings, result.console, len(project.model.image)
    if as_json:
        show_json(
            {
                "cycles_per_word": timings[DEFAULT].mean_cycles,
                "worst_cycles_per_word": timings[DEFAULT].worst_cycles,
                "baseline_cycles_per_word": timings[BASELINE].mean_cycles,
                "worst_suggestion_cycles": timings[SUGGESTIONS].worst_cycles,
                "stack_bytes": result.stack_bytes,
                "ram_bytes": console.ram_bytes,
                "flash_bytes": console.flash_bytes,
                "model_bytes": model_bytes,
                "series": {name: vars(timing) for name, timing in timings.items()},
            }
        )
        return
    show(f"{'Cycles a word, without the UART':<32}{'count':>8}{'mean':>11}{'worst':>11}{'a second':>10}")
    for name, timing in timings.items():
        rate = CLOCK_HZ / timing.mean_cycles
        show(f"  {name:<30}{timing.count:>8,}{timing.mean_cycles:>11,.0f}{timing.worst_cycles:>11,}{rate:>10,.0f}")
    ram = _share(console.ram_bytes + result.stack_bytes, project.board.ram_bytes)
    show(f"Console's RAM: {ram}, {result.stack_bytes} for the stack")
    show(f"Flash: {_share(console.flash_bytes, project.board.flash_bytes)}, {model_bytes:,} for the model")


@app.command()
def toolchain(tools: Tools = Choice.AUTO) -> None:
    """Say which AVR compiler `build` uses.

    Prints the PLATFORMIO_CORE_DIR that makes a plain `pio` use it too.
    """
    chosen = choose_toolchain(BOARDS["uno"], tools)
    say(f"AVR boards build with {chosen.description}.")
    show(str(chosen.core_folder))


def _share(used: int, available: int) -> str:
    return f"{used:,} of {available:,} bytes" if available else f"{used:,} bytes"


def _toolchain(project: "Project", tools: Choice) -> Toolchain:
    chosen = choose_toolchain(project.board, tools)
    say(f"Building for the {project.board.title} with {chosen.description}.")
    return chosen


def _build(project: "Project", tools: Choice, verbose: bool) -> "Firmware":
    from flashgram_host.build import pio

    return pio.build(project, _toolchain(project, tools), say if verbose else None)


def _find_port(project: "Project") -> str:
    from flashgram_host.link.ports import find_port

    def ask(labels: Sequence[str]) -> int:
        from rich.console import Console
        from rich.prompt import IntPrompt

        for number, label in enumerate(labels, 1):
            say(f"  {number}  {label}")
        numbers = [str(number + 1) for number in range(len(labels))]
        return IntPrompt.ask("Which port is your board?", choices=numbers, console=Console(stderr=True)) - 1

    return find_port(project.board, ask if sys.stdin.isatty() else None, project.upload_port)


@contextmanager
def _link(
    project: "Project", port: str | None, simulated: bool, tools: Choice, verbose: bool, *, realtime: bool
) -> "Iterator[Link]":
    from flashgram_host.link.connection import NoConsoleError, connect
    from flashgram_host.simulator.simavr import require_simulator, simulate

    if not simulated:
        with connect(port or _find_port(project)) as link:
            yield link
        return
    require_simulator(project.board)
    firmware = _build(project, tools, verbose)
    try:
        with simulate(project.board, firmware.hex, realtime=realtime) as board, connect(board.port) as link:
            yield link
    except NoConsoleError as error:
        raise FlashgramError(
            "this sketch has no console. Run `flashgram sim DIR`, and open its port in a serial monitor."
        ) from error
