"""Simulated cycles on an Uno for three words and for the next letters: typing_cycles.py MODEL MESSAGES

MODEL is an export of up to about 16,000 bytes. MESSAGES has one message a line. The first of them fill a memory of
1,024 bytes, and the next are typed.
"""

import sys
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import flashgram
from flashgram.boards import BOARDS
from flashgram.exporting.render.project import SKETCH_FILE, write_project
from flashgram.firmware import firmware_files
from flashgram_host.build import pio
from flashgram_host.build.project import open_project
from flashgram_host.build.toolchain import Choice, choose_toolchain
from flashgram_host.simulator.bench import read_timings
from flashgram_host.simulator.simavr import trace

UNO = BOARDS["uno"]
UNTIMED_BYTES, TIMED_BYTES, LONGEST_MESSAGE = 3500, 600, 160


def sketch_for(path):
    messages = [line for line in Path(path).read_bytes().splitlines() if 0 < len(line) <= LONGEST_MESSAGE]
    ends = accumulate(len(message) + 1 for message in messages)
    data = b"".join(line + b"\0" for line, end in zip(messages, ends, strict=True) if end < UNTIMED_BYTES + TIMED_BYTES)
    literal = "".join(f"\\{byte:03o}" for byte in data)
    return (
        f'#include <Arduino.h>\nconst char MESSAGES[] PROGMEM = "{literal}";\n'
        f"const uint16_t UNTIMED_BYTES = {UNTIMED_BYTES};\n{Path(__file__).with_suffix('.cpp').read_text()}"
    )


def run(model, messages, folder):
    project = open_project(write_project(flashgram.load(model).image, (), UNO, folder).directory)
    (project.directory / SKETCH_FILE).write_text(sketch_for(messages))
    (project.directory / SKETCH_FILE).with_name("marks.h").write_bytes(firmware_files("bench")["marks.h"])
    return trace(UNO, pio.build(project, choose_toolchain(UNO, Choice.AUTO)).hex)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        timings = read_timings(run(sys.argv[1], sys.argv[2], Path(folder)))
    print("| Work | Calls | Mean cycles | Worst |\n| --- | --- | --- | --- |")
    for name, timing in timings.items():
        print(f"| {name} | {timing.count:,} | {timing.mean_cycles:,.0f} | {timing.worst_cycles:,} |")
