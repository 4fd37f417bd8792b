"""What a caller hands over: the sources, as names or as text, and how they are to be read."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from flashgram.reporting import FlashgramError
from flashgram.text.tokenizer import Splitting

STANDARD_INPUT = "-"
_FEWEST_WORDS = 5
_LONGEST_USUAL_NAME = 2  # words, as in "My Notes"


@dataclass(frozen=True)
class ReadOptions:
    splitting: Splitting = Splitting.PROSE
    exclude: Sequence[str] = ()
    """Patterns as in .gitignore. One that matches nothing is an error."""
    ban: Sequence[Path] = ()
    """Files of words and phrases that become UNKNOWN."""
    encoding: str = "utf-8"
    """Of all files that have no byte order mark."""
    split: str = "train"
    """Which part of a WikiText set: train, validation or test."""
    include_private: bool = False
    """Also read the notes that are marked `private: true`, `publish: false` or `draft: true`."""
    remembered_excludes: Sequence[str] = ()
    """Patterns of an earlier export, which may match nothing."""
    remembered_bans: Sequence[str] = ()
    """Entries of an earlier export, as in `ReadReport.ban_entries`."""
    remembered_fingerprints: Sequence[str] | None = None
    """`ReadReport.fingerprints` of an earlier export, or none yet. With None, no fingerprints are taken."""
    keep_lines: bool = False
    """Fill `Corpus.lines`. Lines are then not split into sentences, and one without a word, such as ":)", stays."""
    keep_notes: bool = False
    """Fill `Corpus.notes`, and read a table of two columns as cards."""


class Text:
    """A string or lines to learn from. It is read as a file of that content would be, with the same privacy rules.

    The suffix of `name` tells the kind, as in "notes.md". Without one, the content does.
    """

    def __init__(self, content: str | bytes | Iterable[str], name: str = "the given text") -> None:
        if not isinstance(content, str | bytes):
            lines = list(content)
            if not all(isinstance(line, str) for line in lines):
                raise FlashgramError("Text takes a string, or a list with a string for each line.")
            content = "\n".join(line.rstrip("\r\n") for line in lines)
        self.content = content
        self.name = name

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Text {self.name!r}>"


Source = str | Text
"""A string is a path, the name of a WikiText set or of a word list, or - for standard input."""

_Given = str | os.PathLike[str] | Text
GivenSources = _Given | Iterable[_Given] | None


def as_sources(given: GivenSources) -> list[Source]:
    """The sources that a Python call means. Plain strings are one `Text` if they cannot be the names of files."""
    items = [given] if isinstance(given, str | os.PathLike | Text) else [] if given is None else list(given)
    if not all(isinstance(item, str | os.PathLike | Text) for item in items):
        raise FlashgramError("A source is a path, a string of text, a list of lines, or a flashgram.Text.")
    strings = [item for item in items if isinstance(item, str)]
    if len(strings) == len(items) and _are_lines(strings):
        return [Text(strings)]
    return [item if isinstance(item, Text) else os.fspath(item) for item in items]


def _are_lines(strings: list[str]) -> bool:
    """A mistyped name must stay an error, so a few words are not enough."""
    if any("\n" in string for string in strings):
        return True
    if any(os.path.exists(string) for string in strings if string.strip(". ")):  # noqa: PTH110 (Path's fails on long ones)
        return False
    lengths = [len(string.split()) for string in strings if not _looks_like_path(string)]
    return sum(lengths) >= _FEWEST_WORDS and max(lengths) > _LONGEST_USUAL_NAME


def _looks_like_path(string: str) -> bool:
    return "/" in string or "\\" in string or PurePath(string).suffix[1:].isalpha()
