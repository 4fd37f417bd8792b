"""A PlatformIO project that builds the console, on a machine without flashgram too."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from flashgram.boards import BAUD_RATE, Board
from flashgram.exporting.render.configuration import CONFIGURATION_FILE
from flashgram.exporting.render.credits import LICENSE_FILE, credits_file, kernel_notice
from flashgram.exporting.render.destination import Written, write_export
from flashgram.exporting.render.examples import console_sketch
from flashgram.exporting.render.manifest import NO_ORIGIN, ExportKind, Origin
from flashgram.exporting.render.sources import DEFAULT_NAME, Row, host_files, inside, model_sources, render
from flashgram.firmware import firmware_files

SKETCH_FILE = "src/main.cpp"
LIBRARY_FOLDER = "lib/flashgram"


def write_project(
    image: bytes,
    vocabulary: Sequence[str],
    board: Board,
    directory: Path,
    origin: Origin = NO_ORIGIN,
    credits: Sequence[str] = (),
    listings: Mapping[str, bytes] | None = None,
    rows: Sequence[Row] = (),
) -> Written:
    model = host_files(image, vocabulary, listings or {})
    model |= inside(LIBRARY_FOLDER, model_sources(image, DEFAULT_NAME, rows))
    sources = {
        CONFIGURATION_FILE: render("platformio.ini", board=board, baud_rate=BAUD_RATE),
        # Not an .ino file: PlatformIO cannot convert one whose path holds an apostrophe.
        SKETCH_FILE: b"#include <Arduino.h>\n\n" + console_sketch(image),
        ".gitignore": b".pio/\n",
        **inside(LIBRARY_FOLDER, firmware_files("src") | {LICENSE_FILE: kernel_notice().encode()}),
        **credits_file(credits),
    }
    sketch = directory / SKETCH_FILE
    if not sketch.exists() and any(path.suffix in (".ino", ".cpp", ".c") for path in sketch.parent.glob("*")):
        del sources[SKETCH_FILE]  # the user's own sketch has taken its place
    return write_export(directory, ExportKind.PROJECT, board, model=model, sources=sources, origin=origin)
