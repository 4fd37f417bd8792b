"""`pack` and `unpack`: from standard input to standard output, a message or a packet a line."""

import codecs
import sys
from binascii import hexlify
from collections.abc import Callable, Iterator
from functools import cache
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import Annotated, cast

import typer

from flashgram.disk.replaced_models import earlier_models, is_whole
from flashgram.loading import load_export
from flashgram.reporting import FlashgramError
from flashgram.runtime.model import ImageModel
from flashgram_host.terminal import printable, say

PackingModel = Annotated[
    Path,
    typer.Argument(
        metavar="MODEL",
        help="A ready-made model such as ready:en-small-1, an export for messages, or its model.bin.",
    ),
]
Bare = Annotated[bool, typer.Option("--bare", help="Packets have no check. Give it at both ends, with the same model.")]
Framed = Annotated[
    bool, typer.Option("--framed", help="Packets name their model, hold no zero byte, and may be padded with zeros.")
]
Printable = Annotated[bool, typer.Option("--printable", help="Packets name their model, and are text in place of hex.")]

_LONGEST_LINE = 1 << 18  # room for the longest packet in hex, with spaces
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def pack(model: PackingModel, bare: Bare = False, framed: Framed = False, printable: Printable = False) -> None:
    """Pack each line of standard input, and print its packet in hex."""
    packer = _load(model, framed and printable)
    packer.pack(b"")  # a model for another purpose is refused at once
    method = "pack_framed" if framed else "pack_printable" if printable else "pack"
    _convert_lines(lambda lines: packer.convert(method, lines, bare), bytes if printable else hexlify)


def unpack(model: PackingModel, bare: Bare = False, framed: Framed = False, printable: Printable = False) -> None:
    """Unpack each line of standard input, and print its message. With --framed or --printable, plain text passes."""
    newest = _load(model, framed and printable)
    earlier = earlier_models(newest.stored)
    if bare:  # any model opens any bare packet, so only the one that the user means may try
        _refuse_to_guess(model, earlier)
        earlier = []
    if not earlier:
        newest.pack(b"")
    load_kept = cache(lambda path: load_export(path) if is_whole(path) else None)

    def unpack_by_any(lines: list[bytes]) -> list[bytes]:
        """The replaced models are loaded only as they are needed. If none opens it, the error is the newest one's."""
        is_text = printable or all(map(newest.is_packed, lines))
        received, errors = lines if is_text else list(map(_from_hex, lines)), []
        for each in filter(None, chain([newest], map(load_kept, earlier))):
            try:
                return each.convert("receive" if is_text or framed else "unpack", received, bare)
            except FlashgramError as error:
                errors.append(str(error))
        damaged = [f"The kept model {path} is damaged." for path in earlier if not load_kept(path)]
        raise FlashgramError(" ".join([errors[0], *damaged]))

    _convert_lines(unpack_by_any, _shown)


def _refuse_to_guess(model: Path, earlier: list[Path]) -> None:
    """Another folder may have changed to the same model, so the manifest says what was replaced in this one."""
    if earlier and model.is_dir():
        from flashgram.render.manifest import read_manifest

        manifest = read_manifest(model)
        replaced = manifest.origin.replaced if manifest else None
        if before := [path for path in earlier if replaced in (None, path.parent.name)]:
            raise FlashgramError(
                f"{model} was exported more than once, and a bare packet does not tell by which model it was packed. "
                f"Name the newest, {model / 'model.bin'}, or the one before it, {before[0]}."
            )


def _load(path: Path, has_two_forms: bool) -> ImageModel:
    if has_two_forms:
        raise FlashgramError("A packet has one form. Give --framed or --printable.")
    return load_export(path)


def _from_hex(line: bytes) -> bytes:
    try:
        return bytes.fromhex(line.decode())
    except ValueError:
        raise FlashgramError("A packet is pairs of hex digits. For lines of text, add --printable.") from None


def _shown(message: bytes) -> bytes:
    if sys.stdout.isatty():
        return printable(message.decode(errors="backslashreplace")).replace("\n", "\\n").encode()
    if b"\n" in message:
        raise FlashgramError("The message holds a line break. Unpack it with model.unpack() in Python.")
    return message


def _convert_lines(convert: Callable[[list[bytes]], list[bytes]], shown: Callable[[bytes], bytes]) -> None:
    """Many lines at once are quicker. If they fail, each is tried alone, so that the error can name its line."""

    def output_of(lines: list[bytes], first: int) -> bytes:
        try:
            return b"".join([shown(converted) + b"\n" for converted in convert(lines)])
        except FlashgramError as error:
            if len(lines) > 1:
                return b"".join([output_of([line], number) for number, line in enumerate(lines, first)])
            say(f"error: line {first}: {error}")
            failed.append(first)
            return b"\n"  # so that the other lines keep their places

    failed: list[int] = []
    done = 0
    for lines in filter(None, _batches()):
        sys.stdout.buffer.write(output_of(lines, done + 1))
        sys.stdout.buffer.flush()
        done += len(lines)
    if failed:
        raise typer.Exit(1)


def _batches() -> Iterator[list[bytes]]:
    """The lines that have arrived, without waiting for more.

    The first line shows how the file was saved. Apart from that, every byte belongs to its message.
    """
    if not sys.stdin:
        raise FlashgramError("Standard input is closed. Pipe the lines in.")
    stream = cast(BufferedReader, sys.stdin.buffer)
    first = stream.readline(_LONGEST_LINE + 1)
    if first.startswith(_UTF_16_MARKS) and first.endswith(b"\0\n"):
        raise FlashgramError("Standard input is UTF-16. Save the file as UTF-8.")
    carriage_return, pending = b"\r" if first.endswith(b"\r\n") else b"", b""
    for arrived in chain([first.removeprefix(codecs.BOM_UTF8)], iter(stream.read1, b"")):
        *lines, pending = (pending + arrived).split(b"\n")
        yield [line.removesuffix(carriage_return) for line in lines]
        if len(pending) >= _LONGEST_LINE - len(codecs.BOM_UTF8):
            raise FlashgramError("A line is far too long for a message or a packet. Give one a line.")
    if pending:
        yield [pending]
