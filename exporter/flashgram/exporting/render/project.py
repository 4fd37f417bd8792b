"""The two things that an export can be: a PlatformIO project with the console, or an Arduino library."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from flashgram.boards import BAUD_RATE, Board
from flashgram.exporting.render.configuration import CONFIGURATION_FILE
from flashgram.exporting.render.credits import LICENSE_FILE, credits_file, kernel_notice
from flashgram.exporting.render.destination import Written, write_export
from flashgram.exporting.render.examples import choose_examples, console_sketch
from flashgram.exporting.render.manifest import NO_ORIGIN, ExportKind, Origin
from flashgram.exporting.render.sources import DEFAULT_NAME, Row, check_name, host_files, inside, model_sources, render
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


def write_library(
    image: bytes,
    vocabulary: Sequence[str],
    board: Board,
    directory: Path,
    name: str = DEFAULT_NAME,
    origin: Origin = NO_ORIGIN,
    credits: Sequence[str] = (),
    listings: Mapping[str, bytes] | None = None,
    rows: Sequence[Row] = (),
) -> Written:
    check_name(name)
    examples, notes = choose_examples(image, vocabulary, board, name)
    if board.mcu in ("esp32s3", "esp32c3"):
        notes.append("If the cable is in the chip's own USB port, enable 'USB CDC On Boot' in the IDE's Tools.")
    values = {"name": name, "board": board, "size": len(image), "version": version("flashgram")}
    sources = {
        "library.properties": render("library.properties", **values),
        "library.json": render("library.json", **values),
        "keywords.txt": render("keywords.txt", name=name, **_public_names()),
        LICENSE_FILE: kernel_notice().encode(),
        **inside("src", firmware_files("src")),
        **credits_file(credits),
        **examples,
    }
    model = inside("src", model_sources(image, name, rows))
    archive = f"{name}_model.zip"
    model |= {archive: _zip(inside(f"{name}_model", sources | model)), **host_files(image, vocabulary, listings or {})}
    written = write_export(directory, ExportKind.LIBRARY, board, model=model, sources=sources, origin=origin)
    return replace(written, archive=directory / archive, notes=notes)


def _public_names() -> dict[str, list[str]]:
    """The classes and methods of the C++ headers, for the IDE to colour."""
    headers = "".join(text.decode() for file, text in firmware_files("src").items() if file.startswith("Flashgram"))
    classes = re.findall(r"^class (\w+)", headers, re.MULTILINE)
    public = "".join(re.findall(r"^public:.*?^(?:private:|protected:|};)", headers, re.MULTILINE | re.DOTALL))
    methods = re.findall(r"^    (?:\w+ )+\*?(\w+)\(", public, re.MULTILINE)
    return {"classes": sorted(set(classes)), "methods": sorted(set(methods))}


def _zip(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, contents in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980, so that the same model gives the same bytes
            entry.create_system = 3  # Unix, on Windows too, for the same reason
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
