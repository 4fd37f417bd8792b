"""What `export`, `train`, `study`, `page` and `module` have in common: their arguments, and the files that they write.

An output is checked before the work starts, so that a mistyped name costs neither a file nor a wait.
"""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from flashgram.disk import check_writable
from flashgram.reporting import FlashgramError
from flashgram.text.report import ReadReport
from flashgram.text.sources.apps import homes_of
from flashgram.text.sources.options import ReadOptions
from flashgram.text.tokenizer import Splitting

if TYPE_CHECKING:  # both are slow to import
    from jinja2 import Environment

    from flashgram.text.corpus import Corpus

Name = str | os.PathLike[str]
Names = Name | Iterable[Name] | None
"""No name, one name, or several."""
OnRead = Callable[["Corpus", ReadReport], None]
"""Called once the sources are read, before the long part of the job."""

_Choice = TypeVar("_Choice", bound=Enum)


def listed(names: Names) -> list[str]:
    if isinstance(names, str | os.PathLike):
        names = [names]
    return [os.fspath(name) for name in names or ()]


def read_options(
    *,
    tokenized: bool = False,
    nltk: bool = False,
    exclude: Names = None,
    ban: Names = None,
    include_private: bool = False,
    encoding: str = "utf-8",
    split: str = "train",
) -> ReadOptions:
    """The keywords are those of every call and command that reads text."""
    if tokenized and nltk:
        raise FlashgramError("--tokenized and --nltk are two ways to split words. Choose one.")
    return ReadOptions(
        splitting=Splitting.TOKENIZED if tokenized else Splitting.NLTK if nltk else Splitting.PROSE,
        exclude=listed(exclude),
        ban=list(map(Path, listed(ban))),
        encoding=encoding,
        split=split,
        include_private=include_private,
    )


def shares(weights: str | Iterable[float] | None) -> list[float]:
    """From numbers, or from text such as "70,30" or "70%:30%"."""
    parts = re.findall(r"[^\s,;:/%]+", weights) if isinstance(weights, str) else weights
    try:
        return [float(part) for part in parts or ()]
    except ValueError:
        raise FlashgramError(f"--weights takes numbers, as in 70,30, and not {weights}.") from None


def chosen(choices: type[_Choice], value: object, option: str) -> _Choice:
    try:
        return choices(value)
    except ValueError:
        names = ", ".join(choice.value for choice in choices)
        raise FlashgramError(f"{option} {value} is not known. Choose from {names}.") from None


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


@cache
def templates_of(package: str) -> "Environment":
    """Those in the package's folder `templates`. The ones for HTML escape all that they are given."""
    import jinja2  # slow to import, and `train` needs none of it

    return jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=jinja2.select_autoescape(["html.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def has_head(path: Path, head: str) -> bool:
    """Whether the file starts so, whatever its line ends have become."""
    with path.open("rb") as file:
        return file.read(2 * len(head)).replace(b"\r", b"").startswith(head.encode())
