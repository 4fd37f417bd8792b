"""Read plain text as sentences, whether or not its lines are hard-wrapped."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise, takewhile

import regex

from flashgram.privacy.comments import without_comments

_SAMPLE_ROWS = 2000
_WIDTHS = range(30, 133)
_FULL = 0.85  # typists and old programs leave more room at the margin than they must
_LONGEST_PARAGRAPH = 1000  # rows; text without blank lines still has to stream

_GUTENBERG_START = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG")
_GUTENBERG_END = re.compile(r"\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the )?Project Gutenberg")
_BULLET = re.compile(r"\s*[-*+•]\s")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s")
_BROKEN_WORD = re.compile(r"(?<=\w)-\n\s*(?!und |oder |and |or )")
_FINISHED = re.compile(r"[.!?。！？][\"'’”»«)]?$")
_TYPED_MARKUP = re.compile(r"\[(?:Illustration[^\[\]]*|\*|\d{1,3})\]|(?<!\w)[_*]+|[_*](?!\w)")
_ABBREVIATION = (
    r"\b(?:\p{L}|Mrs?|Ms|Messrs|Dr|Prof|St|Mt|Jr|Sr|Rev|Capt|Col|Gen|Lt|No|Nr|Fig|Abb|Vol|Hr|Fr|Mme|Mlle"
    r"|vs|cf|ca|bzw|vgl|ggf|evtl|inkl|sog|pp|\d{1,2})"
)
_SENTENCE_END = regex.compile(
    rf"(?:[!?।؟]|\.(?<!{_ABBREVIATION}\.))[\"'’”“»«)\]]{{0,3}}(?=\s++[\"'‘“„»«(\[¿¡]{{0,3}}[\p{{Lu}}\p{{Lo}}])"
    r"|[。！？][」』”）]{0,3}(?![。！？])"
)


def sentences(rows: Iterable[str], warn: Callable[[str], None], keep_lines: bool) -> Iterator[str]:
    rows = without_comments((row.rstrip() for row in rows), warn)
    sample = list(islice(rows, _SAMPLE_ROWS))
    # Project Gutenberg's licence stands before and after the book.
    if start := next((index + 1 for index, row in enumerate(sample) if _GUTENBERG_START.match(row)), 0):
        rows = takewhile(lambda row: not _GUTENBERG_END.match(row), chain(sample[start:], rows))
    else:
        rows = chain(sample, rows)
    width = _wrap_width(sample[start:])
    for paragraph in _paragraphs(rows, width) if width else rows:
        yield from [paragraph] if keep_lines else _split_sentences(_without_typed_markup(paragraph))


def _wrap_width(rows: list[str]) -> int | None:
    """Text is hard-wrapped if most rows that another follows are full, and stop in the middle of a sentence."""
    pairs = [(row, following) for row, following in pairwise(rows) if row.strip() and following.strip()]
    if not pairs:
        return None
    width = sorted(len(row) for row, _ in pairs)[len(pairs) * 9 // 10]
    broken = sum(_is_full(row, following, width) and not _FINISHED.search(row) for row, following in pairs)
    # A list of unpunctuated lines of like length is not a paragraph.
    is_punctuated = any(_FINISHED.search(row) for row in rows)
    return width if width in _WIDTHS and is_punctuated and 2 * broken >= len(pairs) else None


def _is_full(row: str, following: str, width: int) -> bool:
    return len(row) + 1 + len(following.split(maxsplit=1)[0]) > _FULL * width


def _paragraphs(rows: Iterable[str], width: int) -> Iterator[str]:
    paragraph: list[str] = []
    for row in rows:
        if paragraph and (len(paragraph) == _LONGEST_PARAGRAPH or not _continues(paragraph[-1], row, width)):
            yield _joined(paragraph)
            paragraph = []
        if row.strip():
            paragraph.append(row)
    yield _joined(paragraph)


def _joined(rows: list[str]) -> str:
    return _BROKEN_WORD.sub("-", "\n".join(rows)).replace("\n", " ")


def _continues(row: str, following: str, width: int) -> bool:
    """Headings, verse and lists keep their lines."""
    if not following.strip() or _ITEM.match(following):
        return False
    return _is_full(row, following, width) or (following.lstrip()[0].islower() and not _FINISHED.search(row))


def _without_typed_markup(paragraph: str) -> str:
    """Bullets, _italics_ and footnote marks."""
    if bullet := _BULLET.match(paragraph):
        paragraph = paragraph[bullet.end() :]
    return _TYPED_MARKUP.sub("", paragraph)


def _split_sentences(paragraph: str) -> Iterator[str]:
    start = 0
    for end in _SENTENCE_END.finditer(paragraph):
        yield paragraph[start : end.end()]
        start = end.end()
    yield paragraph[start:]
