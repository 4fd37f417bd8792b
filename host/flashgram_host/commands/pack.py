"""`pack` and `unpack`: from standard input to standard output, a message or a packet a line."""

import codecs
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from io import BufferedReader
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

import flashgram
from flashgram.errors import FlashgramError
from flashgram.runtime.reference.messages.failures import bad_packet, too_long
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
Bare = Annotated[bool, typer.Option("--bare", help="Packets have no check. Give it at both ends, with the same model.")]
Framed = Annotated[
    bool, typer.Option("--framed", help="Packets name their model, hold no zero byte, and may be padded with zeros.")
]
Printable = Annotated[bool, typer.Option("--printable", help="Packets name their model, and are text in place of hex.")]

_Answer = bytes | FlashgramError
_LONGEST_LINE = 1 << 18  # room for the longest packet in hex, with spaces
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@app.command()
def pack(model: PackingModel, bare: Bare = False, framed: Framed = False, printable: Printable = False) -> None:
    """Pack each line of standard input, and print its packet in hex."""
    form, packer = _form(framed, printable), _load(model)
    packer.pack(b"")  # a model for another purpose is refused at once

    def packed(messages: list[bytes]) -> list[_Answer]:
        packets = packer.pack_all(messages, bare=bare, form=form)
        return [packet if printable else packet.hex().encode() for packet in packets]

    _convert_lines(lambda lines: _then(packed, [too_long(line) or line for line in lines]))


@app.command()
def unpack(model: PackingModel, bare: Bare = False, framed: Framed = False, printable: Printable = False) -> None:
    """Unpack each line of standard input, and print its message. With --framed or --printable, plain text passes."""
    form, newest = _form(framed, printable), _load(model)
    history = _History(model, newest)
    if not history.earlier:
        newest.pack(b"")
    if bare:
        history.refuse_to_guess()

    def as_packets(each: "ImageModel", packets: list[bytes]) -> list[_Answer]:
        return [bad_packet(bare) if found is None else found for found in each.unpack_all(packets, bare=bare)]

    def as_forms(each: "ImageModel", received: list[bytes]) -> list[_Answer]:
        return each.receive_all(received, bare=bare)

    def unpacked(lines: list[bytes]) -> Iterator[_Answer]:
        for is_text, run in groupby(lines, lambda line: printable or (b"~" in line and newest.is_packed(line))):
            way = as_forms if is_text or form == "framed" else as_packets
            received: list[_Answer] = [line if is_text else _from_hex(line) for line in run]
            yield from map(_shown, _then(partial(history.unpack, way), received))

    _convert_lines(unpacked)


class _History:
    """A model and those that it replaced. Each of those is loaded only once a packet needs it."""

    def __init__(self, path: Path, newest: "ImageModel") -> None:
        from flashgram.disk.replaced_models import earlier_models

        self._path, self._newest, self.earlier = path, newest, earlier_models(newest.stored)
        self._load = cache(_load_kept)

    def unpack(self, way: Callable[["ImageModel", list[bytes]], list[_Answer]], packets: list[bytes]) -> list[_Answer]:
        """Each by the first model that accepts it. If none does, the error is the newest model's."""
        try:
            answers = way(self._newest, packets)
        except FlashgramError as error:  # it was last exported for another purpose
            answers = [error] * len(packets)
        damaged = ""
        for path in self.earlier:
            if not (left := [place for place, answer in enumerate(answers) if not isinstance(answer, bytes)]):
                break
            if not (model := self._load(path)):
                damaged += f" The kept model {path} is damaged, and was not tried."
                continue
            for place, answer in zip(left, way(model, [packets[place] for place in left]), strict=True):
                if isinstance(answer, bytes):
                    answers[place] = answer
        return [answer if isinstance(answer, bytes) else FlashgramError(f"{answer}{damaged}") for answer in answers]

    def refuse_to_guess(self) -> None:
        """Any model opens any bare packet, so those need a folder that has held only one model, or a named file."""
        if self.earlier and self._path.is_dir():
            from flashgram.exporting.render.manifest import read_manifest

            manifest = read_manifest(self._path)
            replaced = manifest.origin.replaced if manifest else None
            if before := [path for path in self.earlier if replaced in (None, path.parent.name)]:
                raise FlashgramError(
                    f"{self._path} was exported more than once, and a bare packet does not tell by which model it was "
                    f"packed. Name the newest, {self._path / 'model.bin'}, or the one before it, {before[0]}."
                )
        self.earlier = []  # the user has chosen


def _form(framed: bool, printable: bool) -> "Form":
    if framed and printable:
        raise FlashgramError("A packet has one form. Give --framed or --printable.")
    return "framed" if framed else "printable" if printable else "packet"


def _load(path: Path) -> "ImageModel":
    from flashgram.runtime.model import ImageModel

    if not isinstance(model := flashgram.load(path), ImageModel):
        raise FlashgramError("A trained model cannot pack. Export the messages with --for messages.")
    return model


def _load_kept(path: Path) -> "ImageModel | None":
    from flashgram.disk.replaced_models import read_kept

    return _load(path) if read_kept(path) else None


def _from_hex(line: bytes) -> _Answer:
    try:
        return bytes.fromhex(line.decode())
    except ValueError:
        return FlashgramError("A packet is pairs of hex digits. For lines of text, add --printable.")


def _shown(message: _Answer) -> _Answer:
    if not isinstance(message, bytes):
        return message
    if sys.stdout.isatty():
        return printable(message.decode(errors="backslashreplace")).replace("\n", "\\n").encode()
    if b"\n" in message:
        return FlashgramError("The message holds a line break. Unpack it with model.unpack() in Python.")
    return message


def _then(convert: Callable[[list[bytes]], list[_Answer]], answers: list[_Answer]) -> list[_Answer]:
    """Converts all that have not failed yet in one call, which is quicker than one by one."""
    converted = iter(convert([answer for answer in answers if isinstance(answer, bytes)]))
    return [next(converted) if isinstance(answer, bytes) else answer for answer in answers]


def _convert_lines(convert: Callable[[list[bytes]], Iterable[_Answer]]) -> None:
    """A bad line gets an empty answer, so that the others keep their places."""
    number, has_failed = 0, False
    for lines in _batches():
        output = []
        for answer in convert(lines):
            number += 1
            output.append(answer + b"\n" if isinstance(answer, bytes) else b"\n")
            if not isinstance(answer, bytes):
                say(f"error: line {number}: {answer}")
                has_failed = True
        sys.stdout.buffer.write(b"".join(output))
        sys.stdout.buffer.flush()
    if has_failed:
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
