"""A file with its names and headings, for a model that stores sentences whole. Other models need only its words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from flashgram.text.corpus.corpus import GAP
from flashgram.text.corpus.tokenizer import without_invisible
from flashgram.text.privacy.ban import BanList
from flashgram.text.privacy.sections import PARAGRAPH, SectionLine


@dataclass(frozen=True)
class Note:
    """All of its text has passed the privacy rules, and has a GAP for each thing that they deleted."""

    names: list[str]
    """Its title, its file's name and its aliases."""
    lines: list[SectionLine]
    is_source: bool
    """Whether the user named the file, and not just a folder above it."""
    is_deck: bool
    """Whether its lines are cards from a table: a topic, a tab and the answer."""

    def without(self, bans: BanList) -> "Note":
        texts = bans.applied(line.text for line in self.lines)
        lines = [line._replace(text=text) for line, text in zip(self.lines, texts, strict=True)]
        return replace(self, names=list(bans.applied(self.names)), lines=lines)


def with_depths(kept: list[str], outline: Sequence[SectionLine]) -> Iterator[SectionLine]:
    """Gives the lines that the privacy rules kept their depths again. One that they dropped leaves a gap."""
    outline = [line for line in outline if line.text.strip()]
    before = [without_invisible(line.text) for line in outline]
    for _, start, end, kept_start, kept_end in SequenceMatcher(None, before, kept).get_opcodes():
        old, new = outline[start:end], kept[kept_start:kept_end]
        yield from _paired(old, new)


def _paired(old: Sequence[SectionLine], new: list[str]) -> Iterable[SectionLine]:
    if len(old) == len(new):
        return (line._replace(text=text) for line, text in zip(old, new, strict=True))
    return [*(line._replace(text=GAP) for line in old), *(SectionLine(text, PARAGRAPH) for text in new)]
