"""The two things that an export can be: a PlatformIO project with the console, or an Arduino library."""

import io
import re
import zipfile
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from flashgram.boards import BAUD_RATE, Board
from flashgram.firmware import firmware_files, kernel_notice
from flashgram.image.layout import IMAGE_FILE
from flashgram.loading import CREDITS_FILE
from flashgram.render.configuration import CONFIGURATION_FILE
from flashgram.render.destination import Files, Written, write_export
from flashgram.render.examples import choose_examples, console_sketch
from flashgram.render.manifest import NO_ORIGIN, VOCABULARY_FILE, ExportKind, Origin
from flashgram.render.sources import DEFAULT_NAME, model_sources, render

SKETCH_FILE = "src/main.cpp"


def write_project(
    image: bytes,
    vocabulary: Sequence[str],
    board: Board,
    directory: Path,
    library: str | None = None,
    origin: Origin = NO_ORIGIN,
    credits: Sequence[str] = (),
    listings: Files | None = None,
    rows: Sequence[str] = (),
) -> Written:
    """Write a project with the console or, given a `library` name, a library with examples."""
    kernel, licence = firmware_files("src"), {"LICENSE.txt": kernel_notice().encode()}
    code = kernel | model_sources(image, library or DEFAULT_NAME, rows)
    files = {IMAGE_FILE: image, VOCABULARY_FILE: "".join(f"{word}\n" for word in vocabulary).encode()}
    files |= listings or {}
    if not library:
        files[CONFIGURATION_FILE] = render("platformio.ini", board=board, baud_rate=BAUD_RATE)
        files |= {".gitignore": b".pio/\n", **_inside("lib/flashgram", code | licence), **credits_file(credits)}
        sketch = directory / SKETCH_FILE  # unless the user's own sketch has taken its place
        if sketch.exists() or not any(path.suffix in (".ino", ".cpp", ".c") for path in sketch.parent.glob("*")):
            # Not an .ino file: PlatformIO cannot convert one whose path holds an apostrophe.
            files[SKETCH_FILE] = b"#include <Arduino.h>\n\n" + console_sketch(image)
        return write_export(directory, ExportKind.PROJECT, board, origin, files)

    examples, notes = choose_examples(image, vocabulary, board, library)
    if board.mcu in ("esp32s3", "esp32c3"):
        notes.append("If the cable is in the chip's own USB port, enable 'USB CDC On Boot' in the IDE's Tools.")
    sources = _inside("src", code) | licence | examples | credits_file(credits)
    values = {"name": library, "board": board, "size": len(image), "version": version("flashgram")}
    values |= _public_names(kernel)
    for file in ("library.properties", "library.json", "keywords.txt"):
        sources[file] = render(file, **values)
    archive = f"{library}_model.zip"
    files[archive] = _zip(_inside(f"{library}_model", sources))
    written = write_export(directory, ExportKind.LIBRARY, board, origin, files | sources)
    return Written(directory, directory / archive, written.notes + notes, written.warnings)


def credits_file(credits: Sequence[str]) -> dict[str, bytes]:
    return {CREDITS_FILE: "".join(f"{credit}\n" for credit in credits).encode()} if credits else {}


def _inside(folder: str, files: Files) -> dict[str, bytes]:
    return {f"{folder}/{name}": contents for name, contents in files.items()}


def _public_names(kernel: Files) -> dict[str, list[str]]:
    """The classes and methods of the C++ headers, for the IDE to colour."""
    headers = "".join(text.decode() for file, text in kernel.items() if file.startswith("Flashgram"))
    classes = re.findall(r"^class (\w+)", headers, re.MULTILINE)
    public = "".join(re.findall(r"^public:.*?^(?:private:|protected:|};)", headers, re.MULTILINE | re.DOTALL))
    methods = re.findall(r"^    (?:\w+ )+\*?(\w+)\(", public, re.MULTILINE)
    return {"classes": sorted(set(classes)), "methods": sorted(set(methods))}


def _zip(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, contents in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980, so that the same model gives the same bytes
            entry.create_system = 3  # Unix, on Windows too, for the same reason
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
