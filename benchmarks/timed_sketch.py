"""Run a sketch that times itself on a simulated Uno."""

from pathlib import Path
from tempfile import TemporaryDirectory

from flashgram.boards import BOARDS
from flashgram.firmware import firmware_files
from flashgram.render.project import SKETCH_FILE, write_project
from flashgram_host.build.pio import Builder
from flashgram_host.build.project import open_project
from flashgram_host.simulator.bench import time_sketch

UNO = BOARDS["uno"]


def flash_texts(**lists):
    """C++ that puts each list into flash under its name: texts that end in a zero, and then an empty one."""
    literals = {
        name: "".join(f"\\{byte:03o}" for byte in "\0".join([*texts, ""]).encode()) for name, texts in lists.items()
    }
    return "#include <Arduino.h>\n" + "".join(
        f'const char {name}[] PROGMEM = "{text}";\n' for name, text in literals.items()
    )


def print_timings(model, sketch):
    with TemporaryDirectory() as folder:
        project = open_project(write_project(model.image, (), UNO, Path(folder)).directory)
        (project.directory / SKETCH_FILE).write_text(sketch)
        (project.directory / SKETCH_FILE).with_name("marks.h").write_bytes(firmware_files("bench")["marks.h"])
        timings = time_sketch(UNO, Builder(project).build().hex)
    print("| Work | Calls | Mean cycles | Worst |\n| --- | --- | --- | --- |")
    for name, timing in timings.items():
        print(f"| {name} | {timing.count:,} | {timing.mean_cycles:,.0f} | {timing.worst_cycles:,} |")
