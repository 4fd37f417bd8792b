"""`pack` and `unpack`: from standard input to standard output, a message or a packet a line."""

import codecs
import sys
from collections.abc import Callable, Iterator
from functools import partial
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

import flashgram
from flashgram.errors import FlashgramError
from flashgram_host.terminal import printable, say

if TYPE_CHECKING:
    from flashgram.runtime.model import ImageModel
    from flashgram.runtime.packets import Form

app = typer.Typer()

PackingModel = Annotated[
    Path,
    typer.Argument(
        metavar="MODEL",
        help="A ready-made model such as ready:en-small-1, an export for messages, or its model.bin.",
        show_default=False,
    ),
]
Bare = Annotated[bool, typer.Option("--bare", help="Packets have no check. Both ends must then hold the same model.")]
Framed = Annotated[
    bool, typer.Option("--framed", help="Packets name their model, hold no zero byte, and may be padded with zeros.")
]
Printable = Annotated[bool, typer.Option("--printable", help="Packets name their model, and are text in place of hex.")]

_LONGEST_LINE = 1 << 18  # room for the longest packet in hex, with spaces
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@app.command()
def pack(model: PackingModel, bare: Bare = False, framed: Framed = False, printable: Printable = False) -> None:
    """Pack each line of standard input, and print its packet in hex."""
    form, packer = _form(framed, printable), _load(model)
    _check_that_it_packs(packer)

    def packed(messages: list[bytes]) -> list[bytes]:
        packets = packer.pack_all(messages, bare=bare, form=form)
        return packets if printable else [packet.hex().encode() for packet in packets]

    _convert_lines(packed)


@app.command()
def unpack(model: PackingModel, bare: Bare = False, framed: Framed = False, printable: Printable = False) -> None:
    """Unpack each line of standard input, and print its message. With --framed or --printable, plain text passes."""
    from flashgram.replaced_models import earlier_models
    from flashgram.runtime.reference.messages.forms import unwrap

    form, newest = _form(framed, printable), _load(model)
    earlier = earlier_models(newest.stored)
    models = [newest, *map(_load, earlier)]
    if not earlier:
        _check_that_it_packs(newest)

    def refuse_to_guess() -> None:
        if earlier and model.is_dir():
            raise FlashgramError(
                f"{model} was exported more than once, and a bare packet does not tell by which model it was packed. "
                f"Name the newest, {model / 'model.bin'}, or the one before it, {earlier[0]}."
            )

    def unpacked(lines: list[bytes]) -> list[bytes]:
        is_text = form == "printable" or all(line.startswith(b"~") and newest.is_packed(line) for line in lines)
        received = lines if is_text else list(map(_from_hex, lines))
        if form == "packet" and not is_text:
            return _by_any(models, lambda each: _unpack_all(each, received, bare))
        if earlier and any(wrapped and wrapped.bare for wrapped in map(unwrap, received)):
            refuse_to_guess()
        return _by_any(models, lambda each: _receive_all(each, received))

    if bare:
        refuse_to_guess()
    _convert_lines(lambda lines: list(map(_shown, unpacked(lines))))


def _form(framed: bool, printable: bool) -> "Form":
    if framed and printable:
        raise FlashgramError("A packet has one form. Give --framed or --printable.")
    return "framed" if framed else "printable" if printable else "packet"


def _check_that_it_packs(model: "ImageModel") -> None:
    """So that a model for another purpose is refused once, and not at every line."""
    model.pack(b"")


def _load(path: Path) -> "ImageModel":
    from flashgram.runtime.model import ImageModel

    if not isinstance(model := flashgram.load(path), ImageModel):
        raise FlashgramError("A trained model cannot pack. Export the messages with --for messages.")
    return model


def _unpack_all(model: "ImageModel", packets: list[bytes], bare: bool) -> list[bytes]:
    messages = zip(model.unpack_all(packets, bare=bare), packets, strict=True)
    return [model.unpack(packet, bare=bare) if found is None else found for found, packet in messages]  # it says why


def _receive_all(model: "ImageModel", received: list[bytes]) -> list[bytes]:
    messages = zip(model.receive_all(received), received, strict=True)
    return [found if isinstance(found, bytes) else model.receive(data) for found, data in messages]


def _by_any(models: list["ImageModel"], unpack_with: Callable[["ImageModel"], list[bytes]]) -> list[bytes]:
    """By the first model that accepts the packets. If none does, the error is the newest model's."""
    errors = []
    for model in models:
        try:
            return unpack_with(model)
        except FlashgramError as error:
            errors.append(error)
    raise errors[0]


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


def _convert_lines(convert: Callable[[list[bytes]], list[bytes]]) -> None:
    """Many lines at a time, which is quicker. A bad line gets an empty answer, so that the others keep their places."""
    failed: list[int] = []

    def answers(lines: list[bytes], first: int) -> list[bytes]:
        try:
            return convert(lines)
        except FlashgramError as error:
            if len(lines) == 1:
                say(f"error: line {first}: {error}")
                failed.append(first)
                return [b""]
        return [answer for number, line in enumerate(lines, first) for answer in answers([line], number)]

    done = 0
    for lines in _batches():
        sys.stdout.buffer.write(b"".join(answer + b"\n" for answer in answers(lines, done + 1)))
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
    for arrived in chain([first.removeprefix(codecs.BOM_UTF8)], iter(partial(stream.read1, _LONGEST_LINE), b"")):
        *lines, pending = (pending + arrived).split(b"\n")
        yield [line.removesuffix(carriage_return) for line in lines]
        if len(pending) >= _LONGEST_LINE - len(codecs.BOM_UTF8):
            raise FlashgramError("A line is far too long for a message or a packet. Give one a line.")
    if pending:
        yield [pending]
