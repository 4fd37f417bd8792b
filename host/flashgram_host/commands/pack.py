"""`pack` and `unpack`: from standard input to standard output, a message or a packet a line."""

import codecs
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import flashgram
from flashgram_host.options import Model
from flashgram_host.terminal import printable, say

if TYPE_CHECKING:
    from flashgram.runtime.reference.messages.packing import Packer

app = typer.Typer()

Bare = Annotated[bool, typer.Option("--bare", help="Packets have no check. Both ends must then hold the same model.")]

_LONGEST_LINE = 1 << 18  # room for the longest packet in hex, with spaces
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@app.command()
def pack(model: Model, bare: Bare = False) -> None:
    """Pack each line of standard input, and print its packet in hex."""
    packer = _packer_of(model)
    _convert_lines(lambda line: packer.pack(line, bare).hex().encode())


@app.command()
def unpack(model: Model, bare: Bare = False) -> None:
    """Unpack each line of hex on standard input, and print its message."""
    packer = _packer_of(model)

    def message_of(line: bytes) -> bytes:
        try:
            packet = bytes.fromhex(line.decode())
        except ValueError:
            raise flashgram.FlashgramError("A packet is pairs of hex digits, as `flashgram pack` prints.") from None
        message = packer.unpack(packet, bare)
        if sys.stdout.isatty():
            return printable(message.decode(errors="backslashreplace")).replace("\n", "\\n").encode()
        if b"\n" in message:
            raise flashgram.FlashgramError("The message holds a line break. Unpack it with model.unpack() in Python.")
        return message

    _convert_lines(message_of)


def _packer_of(path: Path) -> "Packer":
    from flashgram.runtime.model import ImageModel
    from flashgram.runtime.reference.messages.packing import Packer

    if not isinstance(model := flashgram.load(path), ImageModel):
        raise flashgram.FlashgramError("A trained model cannot pack. Export the messages with --for messages.")
    return Packer(model.reader)


def _convert_lines(convert: Callable[[bytes], bytes]) -> None:
    """Each answer is printed at once. A bad line gets an empty one, so that the lines after it keep their places."""
    has_failed = False
    for number, line in enumerate(_lines(), 1):
        try:
            answer = convert(line)
        except flashgram.FlashgramError as error:
            say(f"error: line {number}: {error}")
            answer, has_failed = b"", True
        sys.stdout.buffer.write(answer + b"\n")
        sys.stdout.buffer.flush()
    if has_failed:
        raise typer.Exit(1)


def _lines() -> Iterator[bytes]:
    """The first line shows how the file was saved. Apart from that, every byte belongs to its message."""
    if not sys.stdin:
        raise flashgram.FlashgramError("Standard input is closed. Pipe the lines in.")
    line = sys.stdin.buffer.readline(_LONGEST_LINE)
    if line.startswith(_UTF_16_MARKS) and line.endswith(b"\0\n"):
        raise flashgram.FlashgramError("Standard input is UTF-16. Save the file as UTF-8.")
    line, ending = line.removeprefix(codecs.BOM_UTF8), b"\r\n" if line.endswith(b"\r\n") else b"\n"
    while line:
        if len(line) >= _LONGEST_LINE - len(codecs.BOM_UTF8):
            raise flashgram.FlashgramError("A line is far too long for a message or a packet. Give one a line.")
        yield line.removesuffix(ending).removesuffix(b"\n")
        line = sys.stdin.buffer.readline(_LONGEST_LINE)
