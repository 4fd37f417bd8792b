"""Keep a file's names and headings, for a model that stores sentences whole. Other models need only its words."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from flashgram.text.corpus.corpus import GAP, PARAGRAPH, Note, SectionLine
from flashgram.text.corpus.tokenizer import without_invisible
from flashgram.text.privacy.ban import BanList
from flashgram.text.sources.words import Prose


def note_of(prose: Prose, kept: list[str], is_source: bool, bans: BanList) -> Note:
    """`kept` is what the privacy rules left of its lines. The name of a lone plain text, like a book, is no topic."""
    from flashgram.text.sources.cleaning import scrubbed  # its patterns are slow to load

    names = [*bans.applied(map(scrubbed, prose.names))] if prose.is_note or not is_source else []
    return Note(names, list(_with_depths(kept, prose.outline)), is_source, prose.is_deck)


def without_banned(note: Note, bans: BanList) -> Note:
    texts = bans.applied(line.text for line in note.lines)
    lines = [line._replace(text=text) for line, text in zip(note.lines, texts, strict=True)]
    return note._replace(names=list(bans.applied(note.names)), lines=lines)


def _with_depths(kept: list[str], outline: Sequence[SectionLine]) -> Iterator[SectionLine]:
    """No text of the outline is passed on. A line that the privacy rules dropped leaves a gap."""
    outline = [line for line in outline if line.text.strip()]
    before = [without_invisible(line.text) for line in outline]
    for _, start, end, kept_start, kept_end in SequenceMatcher(None, before, kept).get_opcodes():
        old, new = outline[start:end], kept[kept_start:kept_end]
        if len(old) == len(new):
            yield from (line._replace(text=text) for line, text in zip(old, new, strict=True))
        else:
            yield from (*(line._replace(text=GAP) for line in old), *(SectionLine(text, PARAGRAPH) for text in new))
