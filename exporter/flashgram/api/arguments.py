"""The forms in which a Python program may give a job its arguments."""

import os
import re
from collections.abc import Callable, Iterable
from enum import Enum
from pathlib import Path
from typing import TypeVar

from flashgram.errors import FlashgramError
from flashgram.text.corpus.corpus import Corpus
from flashgram.text.corpus.tokenizer import Splitting
from flashgram.text.report import ReadReport
from flashgram.text.sources.options import ReadOptions

Name = str | os.PathLike[str]
Names = Name | Iterable[Name] | None
"""No name, one name, or several."""
OnRead = Callable[[Corpus, ReadReport], None]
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
