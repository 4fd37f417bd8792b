"""Exact cycles and RAM of the PlatformIO-built firmware, from the simulator."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from flashgram.exporting.render.project import LIBRARY_FOLDER, SKETCH_FILE, write_project
from flashgram.firmware import firmware_files
from flashgram.reporting import Progress
from flashgram_host.build import pio
from flashgram_host.build.project import Project
from flashgram_host.build.toolchain import Toolchain
from flashgram_host.link.connection import connect
from flashgram_host.link.verify import verify
from flashgram_host.simulator.simavr import Trace, simulate, trace

_SERIES, _START, _COUNTED = 1, 2, 3
"""The marks of firmware/bench/marks.h."""
_WORKOUT_WORDS = 3_000
_WORKOUT_COMMANDS = (b"/help", b"/info", b"/sum 100", b"/unknown", b"/next", b"/suggest", b"/suggest a", b"x " * 200)


@dataclass(frozen=True)
class Timing:
    count: int
    mean_cycles: float
    """A call that ends a line gives no word and is not counted, so its cycles are spread over the words."""
    worst_cycles: int


def benchmark(project: Project, tools: Toolchain, progress: Progress) -> tuple[dict[str, Timing], pio.Firmware, int]:
    """The timings by their names, the console's firmware, and the bytes of its deepest stack."""
    with TemporaryDirectory() as folder:
        # The project's kernel and model go under the usual console, since the user may have changed its own sketch.
        directory = write_project(project.model.image, (), project.board, Path(folder)).directory
        shutil.copytree(project.directory / LIBRARY_FOLDER, directory / LIBRARY_FOLDER, dirs_exist_ok=True)
        scratch = replace(project, directory=directory, environment=project.board.name)
        progress("Measuring", 0, 3)
        console = pio.build(scratch, tools)
        with simulate(project.board, console.hex, realtime=False) as board, connect(board.port) as link:
            verify(link, project.model, _WORKOUT_WORDS)
            for line in _WORKOUT_COMMANDS:
                link.ask(line)
            link.interrupt()
            stack_bytes = board.stack_bytes()

        sketch, sources, timings = directory / SKETCH_FILE, firmware_files("bench"), dict[str, Timing]()
        for name in sources.keys() - {"bench.cpp"}:
            sketch.with_name(name).write_bytes(sources[name])
        for step, switch in enumerate((b"", b"#define BASELINE\n"), 1):
            progress("Measuring", step, 3)
            sketch.write_bytes(switch + sources["bench.cpp"])
            timings |= read_timings(trace(project.board, pio.build(scratch, tools).hex))
    return timings, console, stack_bytes


def read_timings(run: Trace) -> dict[str, Timing]:
    """The sketch prints each series' name. Its first series times nothing, which gives the marks' own cost."""
    series: list[list[tuple[int, bool]]] = []
    start = 0
    for cycle, mark in run.marks:
        if mark == _SERIES:
            series.append([])
        elif mark == _START:
            start = cycle
        else:
            series[-1].append((cycle - start, mark == _COUNTED))
    overhead = series[0][0][0]
    timings = {}
    for name, calls in zip(run.output.decode().splitlines()[1:], series[1:], strict=True):
        cycles = [spent - overhead for spent, _ in calls]
        count = sum(counted for _, counted in calls)
        timings[name] = Timing(count, round(sum(cycles) / max(count, 1), 1), max(cycles, default=0))
    return timings
