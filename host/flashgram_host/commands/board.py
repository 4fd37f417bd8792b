"""The commands that need a compiler, a board or the simulator."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from flashgram import FlashgramError, load
from flashgram.boards import BAUD_RATE, BOARDS
from flashgram_host.build.project import load_export, open_project
from flashgram_host.build.sketches import is_export, open_sketch
from flashgram_host.build.toolchain import CLOCK_HZ, Choice, choose_toolchain
from flashgram_host.commands import board_steps as steps
from flashgram_host.commands.board_steps import announce_toolchain, build_firmware, open_link, share
from flashgram_host.options import AsJson, Model, rarely_needed
from flashgram_host.terminal import progress_bars, say, show, show_json

app = typer.Typer()


@app.command()
def build(
    path: steps.Sketch,
    board: steps.OtherBoard = None,
    libraries: steps.Libraries = None,
    environment: steps.Environment = None,
    tools: steps.Tools = Choice.AUTO,
    verbose: steps.Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Build an export or your own sketch with PlatformIO."""
    project = open_sketch(path, board, libraries or (), environment)
    firmware = build_firmware(project, announce_toolchain(project, tools), verbose)
    if as_json:
        show_json({**vars(firmware), "elf": str(firmware.elf), "hex": str(firmware.hex)})
        return
    model = f", {project.model_bytes:,} for the model" if 0 < project.model_bytes < firmware.flash_bytes else ""
    show(f"Flash: {share(firmware.flash_bytes, project.board.flash_bytes)}{model}")
    show(f"RAM:   {share(firmware.ram_bytes, project.board.ram_bytes)}, without the stack")
    show(str(firmware.hex))


@app.command()
def flash(
    path: steps.Sketch,
    port: steps.Port = None,
    check: Annotated[bool, typer.Option(help="Ask an export's console for its model, after the upload.")] = True,
    board: steps.OtherBoard = None,
    libraries: steps.Libraries = None,
    environment: steps.Environment = None,
    tools: steps.Tools = Choice.AUTO,
    verbose: steps.Verbose = False,
) -> None:
    """Build, upload, and check the model on the board."""
    from flashgram_host.link.flashing import check_upload, find_target, upload

    project = open_sketch(path, board, libraries or (), environment)
    target = find_target(project, port, steps.ask_for_port)
    chosen, echo = announce_toolchain(project, tools), say if verbose else None
    firmware = build_firmware(project, chosen, verbose, target.build_flags())
    say(f"Uploading to {target}.")
    others = upload(project, chosen, firmware, target, echo)
    if check and is_export(project.directory):
        port = check_upload(target, others, project.model)
        show(f"The {project.board.title} on {port} answers with this model (checksum {project.model.checksum}).")
    else:
        show(f"Uploaded to {target}.")


@app.command()
def toolchain(tools: steps.Tools = Choice.AUTO) -> None:
    """Say which AVR compiler `build` uses.

    Prints the PLATFORMIO_CORE_DIR that makes a plain `pio` use it too.
    """
    chosen = choose_toolchain(BOARDS["uno"], tools)
    say(f"AVR boards build with {chosen.description}.")
    show(str(chosen.core_folder))


@app.command()
def chat(
    path: Model,
    port: steps.Port = None,
    simulated: steps.Simulated = False,
    reference: Annotated[bool, typer.Option("--reference", help="Talk to the Python reference, not a board.")] = False,
    echo: Annotated[bool, rarely_needed("--echo", help="In a pipe, print each line before its reply.")] = False,
    board: steps.OtherBoard = None,
    tools: steps.Tools = Choice.AUTO,
    verbose: steps.Verbose = False,
) -> None:
    """Type prompts and read the board's continuations.

    A model that is no export's folder answers from this computer, unless you give --sim, --port or --board.
    """
    from flashgram.runtime.model import ImageModel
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
    path: steps.Export,
    port: steps.Port = None,
    simulated: steps.Simulated = False,
    words: Annotated[int, typer.Option(min=1, metavar="N", help="How many written words to compare.")] = 10_000,
    seed: Annotated[int, typer.Option(metavar="N", help="Picks the prompts and settings.")] = 1,
    board: steps.OtherBoard = None,
    tools: steps.Tools = Choice.AUTO,
    verbose: steps.Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Compare the firmware with the reference, byte for byte.

    Exits with 1 at a difference.
    """
    from flashgram_host.link.verify import verify as compare

    if port and simulated:
        raise FlashgramError("give only one of --port and --sim.")
    project = open_project(path, board)
    with open_link(project, port, simulated, tools, verbose, realtime=False) as link, progress_bars() as progress:
        agreement = compare(link, project.model, words, seed, progress)
    if as_json:
        show_json(agreement._asdict())
    else:
        show(f"Firmware and reference agree on {agreement.words:,} words in {agreement.replies:,} replies.")


@app.command()
def sim(
    path: steps.Sketch,
    bootloader: Annotated[bool, rarely_needed("--bootloader", help="Run the bootloader too, for `flash`.")] = False,
    board: steps.OtherBoard = None,
    libraries: steps.Libraries = None,
    environment: steps.Environment = None,
    tools: steps.Tools = Choice.AUTO,
    verbose: steps.Verbose = False,
) -> None:
    """Run an export or your own sketch on a simulated board, for any serial monitor."""
    from flashgram_host.simulator.simavr import require_simulator, simulate

    project = open_sketch(path, board, libraries or (), environment)
    require_simulator(project.board)
    firmware = build_firmware(project, announce_toolchain(project, tools), verbose)
    with simulate(project.board, firmware.hex, bootloader=bootloader) as simulation, suppress(KeyboardInterrupt):
        print(simulation.port, flush=True)
        say(f"Open this port at {BAUD_RATE} baud, which resets the board. Ctrl-C here ends the simulation.")
        simulation.wait()


@app.command()
def bench(
    path: steps.Export, board: steps.OtherBoard = None, tools: steps.Tools = Choice.AUTO, as_json: AsJson = False
) -> None:
    """Count cycles and RAM in the simulator.

    It measures the model and its kernel under its purpose's console, whatever your sketch holds.
    """
    from flashgram_host.simulator.bench import benchmark
    from flashgram_host.simulator.simavr import require_simulator

    project = open_project(path, board)
    if project.model.purpose == "answers":
        raise FlashgramError("bench times the sampling of words, and a model for answers samples none.")
    require_simulator(project.board)
    toolchain = announce_toolchain(project, tools)
    with progress_bars() as progress:
        timings, console, stack_bytes = benchmark(project, toolchain, progress)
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
    ram = share(console.ram_bytes + stack_bytes, project.board.ram_bytes)
    show(f"Console's RAM: {ram}, {stack_bytes} for the stack")
    show(f"Flash: {share(console.flash_bytes, project.board.flash_bytes)}, {project.model_bytes:,} for the model")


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
