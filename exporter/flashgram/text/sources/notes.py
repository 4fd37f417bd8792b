"""Keep a file's names and headings, for a model that stores sentences whole. Other models need only its words.

What stands under a date is a diary's entry, and is left out.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from flashgram.text.corpus import GAP, PARAGRAPH, Note, SectionLine
from flashgram.text.privacy.addresses import scrubbed
from flashgram.text.privacy.ban import BanList
from flashgram.text.sources.words import Prose
from flashgram.text.tokenizer import without_invisible

_DAY, _YEAR = r"\b[0-3]?\d(?:st|nd|rd|th|\.)?", r"(?<!\d)(?:19|20)\d\d"
_MONTH = (
    r"\b(?:(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])(?:\w{0,3}(?:ary?|ber|ch|il|st)|[eyiz])?"
    r"|(?:янв|фев|мар|апр|ма[йя]|ию[нл]|авг|сен|окт|ноя|дек)\w{0,5})\b"
)
_DATE = re.compile(
    rf"(?i){_YEAR}(?:[-_./ 年]W?[0-5]?\d|W?[0-5]\d(?:[0-3]\d)?)(?!\d)|\b\d\d?[-./]\d\d?[-./]\d\d"
    rf"|^\W*{_DAY} \w+,? {_YEAR}|{_MONTH}\.? (?:{_DAY}|{_YEAR})\b|{_DAY} (?:of )?{_MONTH}"
)
_MOST_WORDS_IN_A_DATE = 4


def note_of(prose: Prose, is_source: bool, bans: BanList, secrets: BanList) -> Note:
    """The name of a lone plain text, such as a book, is no topic. Nor is a name with a comment or a link in it."""
    title = (prose.title or "".join(prose.names)).strip()
    if _DATE.search(title) or re.fullmatch(_DAY, title):  # as in Journal/2031/03/04.md
        return Note([], [], False, False)
    names = [scrubbed(name.strip()) for name in prose.names if name and not re.search(r"%%|<!--|\[\[", name)]
    names = list(secrets.applied(bans.applied(names))) if prose.is_note or not is_source else []
    lines = list(_with_depths(prose.typed, prose.outline))
    texts = secrets.applied(line.text for line in lines)
    return Note(names, [line._replace(text=next(texts)) for line in lines], is_source, prose.is_deck)


def _with_depths(kept: list[str], outline: Sequence[SectionLine]) -> Iterator[SectionLine]:
    """No text of the outline is passed on. A line that is dated, or that the privacy rules dropped, leaves a gap."""
    outline = [line for line in outline if line.text.strip()]
    before, is_dated = [without_invisible(line.text) for line in outline], list(_under_dates(outline))
    for _, start, end, kept_start, kept_end in SequenceMatcher(None, before, kept).get_opcodes():
        old, new = outline[start:end], kept[kept_start:kept_end]
        if len(old) == len(new):
            for line, text, is_hidden in zip(old, new, is_dated[start:end], strict=True):
                yield line._replace(text=GAP if is_hidden else text)
        else:
            yield from (line._replace(text=GAP) for line in old)
            yield from (SectionLine(text, PARAGRAPH) for text in new if not any(is_dated[max(0, start - 1) : end + 1]))


def _under_dates(outline: Sequence[SectionLine]) -> Iterator[bool]:
    """Lines that hold just a date count as headings, if a note has several. A single one says when it was written."""
    short = (line for line in outline if len(line.text.split()) <= _MOST_WORDS_IN_A_DATE and "://" not in line.text)
    dates = [line for line in short if _DATE.search(line.text)]
    dated_depth = 0
    for line in outline:
        is_heading = line.depth < PARAGRAPH
        dated_depth = 0 if is_heading and line.depth <= dated_depth else dated_depth
        if not dated_depth and (_DATE.search(line.text) if is_heading else dates[1:] and line in dates):
            dated_depth = line.depth
        yield bool(dated_depth)
