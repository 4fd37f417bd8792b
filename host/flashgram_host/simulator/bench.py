"""Exact cycles and RAM of the PlatformIO-built firmware, from the simulator."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from flashgram.boards import Board
from flashgram.firmware import firmware_files
from flashgram.render.project import SKETCH_FILE, write_project
from flashgram.runtime.model import ImageModel
from flashgram_host.build.pio import Builder, Firmware
from flashgram_host.build.project import Project
from flashgram_host.build.toolchain import Choice
from flashgram_host.link.connection import connect
from flashgram_host.link.verify import verify
from flashgram_host.simulator.simavr import simulate
from flashgram_host.terminal import progress_bars

_START, _COUNTED, _UNCOUNTED = 1, 2, 3
"""The marks of firmware/bench/marks.h."""
_WORKOUT_WORDS = 3_000
_WORKOUT_COMMANDS = (b"/help", b"/info", b"/sum 100", b"/unknown", b"/next", b"/suggest", b"/suggest a", b"x " * 200)


@dataclass(frozen=True)
class Timing:
    count: int
    mean_cycles: float
    """A call that ends a line gives no word and is not counted, so its cycles are spread over the words."""
    worst_cycles: int


def benchmark(model: ImageModel, board: Board, tools: Choice) -> tuple[dict[str, Timing], Firmware, int]:
    """The timings by their names, the console's firmware, and the bytes of its deepest stack."""
    with TemporaryDirectory() as folder, progress_bars() as progress:
        directory = write_project(model.image, (), board, Path(folder)).directory
        builder = Builder(Project(directory, board.name, board), tools)
        progress("Measuring", 0, 3)
        console = builder.build()
        with simulate(board, console.hex, realtime=False) as simulation, connect(simulation.port) as link:
            verify(link, model, _WORKOUT_WORDS)
            for line in _WORKOUT_COMMANDS:
                link.ask(line)
            stack_bytes = simulation.stack_bytes()

        sketch, sources, timings = directory / SKETCH_FILE, firmware_files("bench"), dict[str, Timing]()
        for name in sources.keys() - {"bench.cpp"}:
            sketch.with_name(name).write_bytes(sources[name])
        for step, switch in enumerate((b"", b"#define BASELINE\n"), 1):
            progress("Measuring", step, 3)
            sketch.write_bytes(switch + sources["bench.cpp"])
            timings |= time_sketch(board, builder.build().hex)
    return timings, console, stack_bytes


def time_sketch(board: Board, firmware: Path) -> dict[str, Timing]:
    """Run a sketch that uses marks.h. Its first series times nothing, which gives the marks' own cost."""
    with simulate(board, firmware, realtime=False) as simulation:
        marks = simulation.trace()
    series: dict[str, list[tuple[int, bool]]] = {}
    name, start = "", 0
    for cycle, mark in marks:
        if mark == _START:
            start = cycle
        elif mark in (_COUNTED, _UNCOUNTED):
            series[next(reversed(series))].append((cycle - start, mark == _COUNTED))
        elif mark == ord("\n"):
            series[name], name = [], ""
        else:
            name += chr(mark)
    [(overhead, _)] = series.pop("nothing")
    timings = {}
    for name, calls in series.items():
        cycles = [spent - overhead for spent, _ in calls]
        count = sum(counted for _, counted in calls)
        timings[name] = Timing(count, round(sum(cycles) / max(count, 1), 1), max(cycles, default=0))
    return timings
