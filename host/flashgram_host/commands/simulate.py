"""`sim` and `bench`: the firmware on a simulated chip."""

from contextlib import suppress
from typing import Annotated

import typer

from flashgram.boards import BAUD_RATE
from flashgram_host.build.toolchain import CLOCK_HZ, Choice
from flashgram_host.commands.board_steps import (
    Environment,
    Export,
    Libraries,
    OtherBoard,
    SketchPath,
    Tools,
    Verbose,
    announce_toolchain,
    build_firmware,
    share,
)
from flashgram_host.options import AsJson
from flashgram_host.terminal import progress_bars, say, show, show_json

app = typer.Typer()


@app.command()
def sim(
    path: SketchPath,
    bootloader: Annotated[
        bool, typer.Option("--bootloader", help="Start through the real bootloader, so that `flash` works on the port.")
    ] = False,
    board: OtherBoard = None,
    libraries: Libraries = None,
    environment: Environment = None,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
) -> None:
    """Run an export or your own sketch on a simulated board, for any serial monitor."""
    from flashgram_host.build.sketches import open_sketch
    from flashgram_host.simulator.simavr import require_simulator, simulate

    sketch = open_sketch(path, board, libraries or (), environment)
    require_simulator(sketch.board)
    firmware = build_firmware(sketch, announce_toolchain(sketch, tools), verbose)
    with simulate(sketch.board, firmware.hex, bootloader=bootloader) as simulation, suppress(KeyboardInterrupt):
        print(simulation.port, flush=True)
        say(f"Open this port at {BAUD_RATE} baud, which resets the board. Ctrl-C here ends the simulation.")
        simulation.wait()


@app.command()
def bench(path: Export, board: OtherBoard = None, tools: Tools = Choice.AUTO, as_json: AsJson = False) -> None:
    """Count cycles and RAM in the simulator.

    It measures the model and its kernel under its purpose's console, whatever your sketch holds.
    """
    from flashgram_host.build.project import open_project
    from flashgram_host.simulator.bench import BASELINE, DEFAULT, SUGGESTIONS, benchmark
    from flashgram_host.simulator.simavr import require_simulator

    project = open_project(path, board)
    require_simulator(project.board)
    toolchain = announce_toolchain(project, tools)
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
    ram = share(console.ram_bytes + result.stack_bytes, project.board.ram_bytes)
    show(f"Console's RAM: {ram}, {result.stack_bytes} for the stack")
    show(f"Flash: {share(console.flash_bytes, project.board.flash_bytes)}, {model_bytes:,} for the model")
