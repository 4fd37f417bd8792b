"""Check where a job will write before the work starts, so that a mistyped name costs neither a file nor a wait."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from flashgram.disk.files import check_writable
from flashgram.errors import FlashgramError
from flashgram.text.sources.apps import homes_of

if TYPE_CHECKING:
    from jinja2 import Environment


def check_outside_sources(output: Path, sources: Sequence[str]) -> None:
    places = [place for place in (output.resolve(), *output.resolve().parents) if place.exists()]
    for source in filter(Path.exists, map(Path, filter(None, sources))):
        vault = homes_of(source.resolve()).vault
        if any(place.samefile(source) for place in places):
            what = f"inside {source}, which is read" if source.is_dir() else "also a source"
        elif vault and any(place.samefile(vault) for place in places):
            what = f"inside the vault {vault}"
        else:
            continue
        raise FlashgramError(f"{output} is {what}. Give -o a place outside the sources.")


def check_output_file(output: Path, sources: Sequence[str], is_own: Callable[[Path], bool], kind: str) -> None:
    """Only an empty file may be replaced, or one of the `kind` that the job writes, as `is_own` tells."""
    check_outside_sources(output, sources)
    if output.is_dir():
        raise FlashgramError(f"{output} is a folder. Give -o the name of a file.")
    if output.is_file() and output.stat().st_size and not is_own(output):
        raise FlashgramError(f"{output} exists and is not {kind}. Give -o another name, or delete it first.")
    if output.is_file() or not output.exists():  # a pipe or a device is written in place
        check_writable(output.resolve().parent)


def html_templates(package: str, *, keep_trailing_newline: bool = False) -> "Environment":
    """Those in the package's folder `templates`. They escape all that they are given."""
    from jinja2 import Environment, PackageLoader, StrictUndefined  # slow to import, and `train` needs none of it

    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=keep_trailing_newline,
    )


def has_head(path: Path, head: str) -> bool:
    """Whether the file starts so, whatever its line ends have become."""
    with path.open("rb") as file:
        return file.read(2 * len(head)).replace(b"\r", b"").startswith(head.encode())
