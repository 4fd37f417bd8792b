"""Read plain text, which may be hard-wrapped prose, a paragraph a line, verse, or a message a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise, takewhile

from flashgram.text.corpus.sentences import holds_two_sentences, is_finished
from flashgram.text.privacy.comments import without_comments
from flashgram.text.privacy.sections import plain_outline, without_secret_sections
from flashgram.text.report import Findings
from flashgram.text.sources.pasted import without_pasted_heads

_SAMPLE_ROWS = 2000
_WIDTHS = range(30, 133)
_WIDER_THAN_VERSE = 60
_FULL = 0.85  # typists and old programs leave more room at the margin than they must
_LONGEST_PARAGRAPH = 1000  # rows; text without blank lines still has to stream
_LONGEST_MESSAGE = 320  # characters, in nine rows of ten

_GUTENBERG = re.compile(
    r"\*\*\* ?(?:(?P<start>START)|END) OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the )?Project Gutenberg"
)
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s")
_BROKEN_WORD = re.compile(r"(?<=\w)-\n\s*(?!und |oder |and |or )")
_TYPED_MARKUP = re.compile(
    r"""
      \[ (?: Illustration[^\[\]]* | \* | \d{1,3} ) \]      # a picture's place, a footnote's mark
    | (?<!\w) [_*]+ (?![ ]\d) | (?<=\S) [_*] (?!\w)        # _italics_, but not 2 * 3
    | (?<!\S) ~ (?P<struck> \w [^~]{0,200} ) (?<=\S) ~ | ```      # a chat's ~struck out~ and ```typewritten```
    """,
    re.VERBOSE,
)


def read_text(rows: Iterable[str], findings: Findings) -> tuple[Iterator[str], bool]:
    """The text's lines, and whether they are paragraphs, which are still to be split into sentences."""
    rows = map(str.rstrip, without_pasted_heads(without_comments(rows, findings.guessed)))
    rows = without_secret_sections(plain_outline(rows), findings)
    sample = list(islice(rows, _SAMPLE_ROWS))
    # Project Gutenberg's licence stands before and after the book.
    if start := next(
        (index + 1 for index, row in enumerate(sample) if (mark := _GUTENBERG.match(row)) and mark["start"]), 0
    ):
        rows = takewhile(lambda row: not _GUTENBERG.match(row), chain(sample[start:], rows))
    else:
        rows = chain(sample, rows)
    if width := _wrap_width(sample[start:]):
        return _paragraphs(rows, width), True
    return rows, not _is_line_by_line(sample[start:])


def without_typed_markup(line: str) -> str:
    """Bullets, list numbers, _italics_ and footnote marks."""
    if item := _ITEM.match(line):
        line = line[item.end() :]
    return (
        _TYPED_MARKUP.sub(r"\g<struck>", line)
        if "_" in line or "*" in line or "[" in line or "~" in line or "`" in line
        else line
    )


def _is_line_by_line(rows: list[str]) -> bool:
    """Verse and messages are short rows. Short paragraphs are too, but blank rows part them."""
    lengths = sorted(len(row) for row in rows if row)
    neighbours = sum(bool(row and following) for row, following in pairwise(rows))
    return 0 < len(lengths) <= 2 * neighbours and lengths[len(lengths) * 9 // 10] <= _LONGEST_MESSAGE


def _wrap_width(rows: list[str]) -> int | None:
    """Text is hard-wrapped if most rows that another follows are full, and stop where no punctuation is."""
    pairs = [(row, following) for row, following in pairwise(rows) if row and following]
    if not pairs or _is_verse([following for _, following in pairs]):
        return None
    width = sorted(len(row) for row, _ in pairs)[len(pairs) * 9 // 10]
    broken = sum(_is_full(row, following, width) and row[-1] not in ".,;:!?。！？" for row, following in pairs)
    # Rows of like length may be a list or a poem too. In those, sentences end at the ends of rows or not at all.
    is_prose = any(map(holds_two_sentences, rows)) or (width >= _WIDER_THAN_VERSE and any(map(is_finished, rows)))
    return width if width in _WIDTHS and is_prose and 2 * broken >= len(pairs) else None


def _is_verse(later_rows: list[str]) -> bool:
    """Whether nearly all rows start with a capital, although another comes before them."""
    capitals = sum("".join(islice(filter(str.isalnum, row.split()[0]), 2)).istitle() for row in later_rows)
    return len(later_rows) >= 3 and capitals > 0.85 * len(later_rows)


def _is_full(row: str, following: str, width: int) -> bool:
    return len(row) + 1 + len(following.split(maxsplit=1)[0]) > _FULL * width


def _paragraphs(rows: Iterable[str], width: int) -> Iterator[str]:
    paragraph: list[str] = []
    for row in rows:
        if paragraph and (len(paragraph) == _LONGEST_PARAGRAPH or not _continues(paragraph[-1], row, width)):
            yield _joined(paragraph)
            paragraph = []
        if row:
            paragraph.append(row)
    yield _joined(paragraph)


def _joined(rows: list[str]) -> str:
    return _BROKEN_WORD.sub("-", "\n".join(rows)).replace("\n", " ")


def _continues(row: str, following: str, width: int) -> bool:
    """Headings, lists and verse keep their lines. In a book, verse is indented."""
    if not following or _ITEM.match(following):
        return False
    if _is_full(row, following, width):
        return True
    return following.lstrip()[0].islower() and not is_finished(row) and not (row[0] == following[0] == " ")
