"""Exact cycles and RAM of the PlatformIO-built firmware, from the simulator."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from tempfile import TemporaryDirectory

from flashgram import FlashgramError
from flashgram.exporting.render.project import LIBRARY_FOLDER, SKETCH_FILE, write_project
from flashgram.firmware import firmware_files
from flashgram.progress import Progress, silent
from flashgram_host.build import pio
from flashgram_host.build.project import Project
from flashgram_host.build.toolchain import Toolchain
from flashgram_host.link.connection import connect
from flashgram_host.link.verify import require_current, verify
from flashgram_host.simulator.simavr import Trace, simulate, trace

DEFAULT, BASELINE, SUGGESTIONS = "default", "baseline", "three suggestions"
"""Names of series in firmware/bench/bench.cpp."""

_WORKOUT_WORDS = 3_000
_WORKOUT_COMMANDS = (b"/help", b"/info", b"/sum 100", b"/unknown", b"/next", b"/suggest", b"/suggest a", b"x " * 200)


class Mark(IntEnum):
    """What firmware/bench/marks.h writes to GPIOR0."""

    SERIES = 1
    START = 2
    COUNTED = 3
    UNCOUNTED = 4


@dataclass(frozen=True)
class Timing:
    count: int
    mean_cycles: float
    """Calls that end a line give no word, so their cycles are spread over the words."""
    worst_cycles: int


@dataclass(frozen=True)
class Benchmark:
    timings: dict[str, Timing]
    console: pio.Firmware
    stack_bytes: int


def benchmark(project: Project, toolchain: Toolchain, progress: Progress = silent) -> Benchmark:
    require_current(_kernel_format(project))
    with _scratch_copy(project) as scratch:
        progress("Measuring", 0, 3)
        console = pio.build(scratch, toolchain)
        stack_bytes = _console_stack(scratch, console.hex)
        timings: dict[str, Timing] = {}
        for step, baseline in enumerate((False, True), 1):
            progress("Measuring", step, 3)
            timings |= read_timings(trace(project.board, build_bench_sketch(scratch, toolchain, baseline).hex))
    return Benchmark(timings, console, stack_bytes)


def _kernel_format(project: Project) -> int:
    """As its firmware would report it. The sketches that measure it compile with today's kernel only."""
    headers = b"".join(path.read_bytes() for path in project.directory.glob(f"{LIBRARY_FOLDER}/fg_*.h"))
    if not (found := re.search(rb"#define FG_FORMAT_VERSION (\d+)", headers)):
        raise FlashgramError(f"{project.directory / LIBRARY_FOLDER} holds no kernel. Export again to get it back.")
    return int(found[1])


@contextmanager
def _scratch_copy(project: Project) -> Iterator[Project]:
    """The project's kernel and model under its purpose's console, whatever has become of its own sketch."""
    with TemporaryDirectory() as folder:
        directory = write_project(project.model.image, (), project.board, Path(folder)).directory
        shutil.copytree(project.directory / LIBRARY_FOLDER, directory / LIBRARY_FOLDER, dirs_exist_ok=True)
        yield replace(project, directory=directory, environment=project.board.name)


def build_bench_sketch(scratch: Project, toolchain: Toolchain, baseline: bool = False) -> pio.Firmware:
    sketch, sources = scratch.directory / SKETCH_FILE, firmware_files("bench")
    sketch.write_bytes((b"#define BASELINE\n" if baseline else b"") + sources.pop("bench.cpp"))
    for name, contents in sources.items():
        sketch.with_name(name).write_bytes(contents)
    return pio.build(scratch, toolchain)


def _console_stack(project: Project, firmware: Path) -> int:
    with simulate(project.board, firmware, realtime=False) as board, connect(board.port) as link:
        verify(link, project.model, _WORKOUT_WORDS)
        for line in _WORKOUT_COMMANDS:
            link.ask(line)
        link.interrupt()
        return board.stack_bytes()


def read_timings(run: Trace) -> dict[str, Timing]:
    """The sketch prints each series' name. Its first series times nothing, which gives the marks' own cost."""
    series: list[list[tuple[int, bool]]] = []
    start = 0
    for cycle, mark in run.marks:
        if mark == Mark.SERIES:
            series.append([])
        elif mark == Mark.START:
            start = cycle
        else:
            series[-1].append((cycle - start, mark == Mark.COUNTED))
    overhead = series[0][0][0]
    timings = {}
    for name, calls in zip(run.output.decode().splitlines()[1:], series[1:], strict=True):
        cycles = [spent - overhead for spent, _ in calls]
        count = sum(counted for _, counted in calls)
        timings[name] = Timing(count, round(sum(cycles) / max(count, 1), 1), max(cycles, default=0))
    return timings
