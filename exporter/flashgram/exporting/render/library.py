"""An Arduino library that holds the kernel and one model, and its zip file for the IDE."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from flashgram.boards import Board
from flashgram.exporting.render.credits import credits_file
from flashgram.exporting.render.destination import Written, write_export
from flashgram.exporting.render.examples import runnable_examples
from flashgram.exporting.render.manifest import NO_ORIGIN, ExportKind, Origin
from flashgram.exporting.render.sources import (
    DEFAULT_NAME,
    check_name,
    host_files,
    inside,
    model_sources,
    public_names,
    render,
)
from flashgram.firmware import firmware_files


def write_library(
    image: bytes,
    vocabulary: Sequence[str],
    board: Board,
    directory: Path,
    name: str = DEFAULT_NAME,
    origin: Origin = NO_ORIGIN,
    credits: Sequence[str] = (),
    listings: Mapping[str, bytes] | None = None,
) -> Written:
    check_name(name)
    values = {"name": name, "board": board, "size": len(image), "version": version("flashgram")}
    sources = {
        "library.properties": render("library.properties", **values),
        "library.json": render("library.json", **values),
        "keywords.txt": render("keywords.txt", name=name, **public_names()),
        **inside("src", firmware_files("src")),
        **credits_file(credits),
        **runnable_examples(image, board, name),
    }
    model = inside("src", model_sources(image, name))
    archive = f"{name}_model.zip"
    model |= {archive: _zip(inside(f"{name}_model", sources | model)), **host_files(image, vocabulary, listings or {})}
    written = write_export(directory, ExportKind.LIBRARY, board, model=model, sources=sources, origin=origin)
    return replace(written, archive=directory / archive)


def _zip(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, contents in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980, so that the same model gives the same bytes
            entry.create_system = 3  # Unix, on Windows too, for the same reason
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
