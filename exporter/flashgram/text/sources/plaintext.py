"""Read plain text, which may be hard-wrapped prose, a paragraph a line, verse, fortunes, or a message a line."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, groupby, islice, pairwise, takewhile

from flashgram.text.privacy.hidden import without_comments
from flashgram.text.privacy.passwords import plain_outline, without_secret_sections
from flashgram.text.prose import holds_two_sentences, is_finished
from flashgram.text.report import Findings, Guessed, Guesswork, UnreadableError
from flashgram.text.sources.rows.data import without_tables
from flashgram.text.sources.rows.sieve import Sieve
from flashgram.text.tokenizer import letter_runs

_SAMPLE_ROWS = 2000
_BLOCK_ROWS = 100_000  # a longer text is read a block at a time
_FEW_ROWS = 20
_WIDTHS = range(30, 133)
_WIDER_THAN_VERSE = 60
_FULL = 0.85  # typists and old programs leave more room at the margin than they must
_LONGEST_PARAGRAPH = 1000  # rows; text without blank lines still has to stream
_LONGEST_MESSAGE = 320  # characters, in nine rows of ten
_ALL_DATA = (
    "holds next to no prose: its rows look like a log, a table or a list. Save the text in them alone, or name it .md "
    "if it is all prose. Only `flashgram export` takes a word list, which needs a word and a count a row."
)

_GUTENBERG = re.compile(
    r"\*\*\* ?(?:(?P<start>START)|END) OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the )?Project Gutenberg"
)
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s")
_BROKEN_WORD = re.compile(r"\b(\w{1,40})-\n\s*(?!und |oder |and |or )(?=(\w*))")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|#\d{2,6}|#x[\da-fA-F]{2,5});")
_TYPED_MARKUP = re.compile(
    r"""
      \[ (?: Illustration[^\[\]]* | \* | \d{1,3} ) \]      # a picture's place, a footnote's mark
    | (?<!\w) [_*]+ (?![ ]\d) | (?<=\S) [_*] (?!\w)        # _italics_, but not 2 * 3
    | (?<!\S) ~ (?P<struck> \w [^~]{0,200} ) (?<=\S) ~ | ```      # a chat's ~struck out~ and ```typewritten```
    """,
    re.VERBOSE,
)


def is_chat(sample: list[str]) -> bool:
    return Sieve(sample).chat.is_export


def read_text(rows: Iterator[str], findings: Findings, keep_data: bool) -> tuple[Iterable[str], bool]:
    """The text's lines, and whether they are paragraphs, which are still to be split into sentences."""
    sample = list(islice(rows, _SAMPLE_ROWS))
    rows = chain(sample, rows)
    if is_chat(sample):  # in a message, %% starts no comment, and no line is wrapped
        return Sieve(rows, keep_logs=keep_data).prose(findings.guessed, is_export=True), False
    if sum(row.rstrip() == "%" for row in sample) >= max(1, len(sample) // _FEW_ROWS):
        return _fortunes(list(map(str.rstrip, rows)), findings), False
    # Project Gutenberg's licence stands before and after the book.
    if start := next((index + 1 for index, row in enumerate(sample) if (m := _GUTENBERG.match(row)) and m["start"]), 0):
        rows = takewhile(lambda row: not _GUTENBERG.match(row), islice(rows, start, None))
    rows = _without_heads(map(str.rstrip, without_comments(rows, findings.guessed)), findings.guessed, keep_data)
    rows = without_secret_sections(plain_outline(rows), findings)
    if not keep_data:
        rows = chain.from_iterable(without_tables(block, findings.guessed) for block in _blocks(rows))
    block = list(islice(rows, _BLOCK_ROWS))
    left = list(filter(None, block))
    if (
        Guesswork.DATA in findings.guesses
        and len(left) < min(_FEW_ROWS, sum(map(bool, sample)) / 3)
        and not any(map(is_finished, left))
    ):
        raise UnreadableError(_ALL_DATA)
    if width := _wrap_width(block[:_SAMPLE_ROWS]):
        return map(_joiner(block), _paragraphs(chain(block, rows), width)), True
    return chain(block, rows), not _is_line_by_line(block[:_SAMPLE_ROWS])


def _blocks(rows: Iterator[str]) -> Iterator[list[str]]:
    return iter(lambda: list(islice(rows, _BLOCK_ROWS)), [])


def _without_heads(rows: Iterator[str], guessed: Guessed, keep_data: bool) -> Iterator[str]:
    for block in _blocks(rows):
        prose = (sieve := Sieve(block, keep_logs=keep_data)).prose(guessed)
        if sieve.names.members and (rest := list(rows)):  # whoever joins a chat later may be named earlier
            prose = Sieve(block + rest, keep_logs=keep_data).prose(guessed)
        yield from prose


def _fortunes(rows: list[str], findings: Findings) -> Iterator[str]:
    """Rows of one % part the entries, and so does a stray %%. Two %% with no % between them enclose a comment."""
    marks = [index for index, row in enumerate(rows) if row in ("%", "%%")]
    for mark, alike in groupby(marks, rows.__getitem__):
        if mark == "%%" and len(indices := list(alike)) == 1:
            rows[indices[0]] = "%"
    rows = Sieve(without_comments(rows, findings.guessed), keep_logs=True).prose(findings.guessed, only_chats=True)
    prose = without_secret_sections(plain_outline(rows), findings)
    entries = (entry for is_mark, entry in groupby(prose, "%".__eq__) if not is_mark)
    return map(_joiner(rows), ([row.strip() for row in entry if row.strip()] for entry in entries))


def without_entities(line: str) -> str:
    """Sites save a post's & as &amp;."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), line) if "&" in line else line


def without_typed_markup(line: str) -> str:
    """Bullets, list numbers, _italics_ and footnote marks."""
    if item := _ITEM.match(line):
        line = line[item.end() :]
    return _TYPED_MARKUP.sub(r"\g<struck>", line) if any(sign in line for sign in "_*[~`") else line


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


def _paragraphs(rows: Iterable[str], width: int) -> Iterator[list[str]]:
    paragraph: list[str] = []
    for row in rows:
        if paragraph and (len(paragraph) == _LONGEST_PARAGRAPH or not _continues(paragraph[-1], row, width)):
            yield paragraph
            paragraph = []
        if row:
            paragraph.append(row)
    yield paragraph


def _joiner(text: list[str]) -> Callable[[list[str]], str]:
    """A hyphen at the margin goes if the text elsewhere has the word without it, as "careful" for "care-ful"."""
    words = cache(lambda: set(letter_runs(" ".join(text))))

    def mended(broken: re.Match[str]) -> str:
        return broken[1] + "-" * (not broken[2] or (broken[1] + broken[2]).casefold() not in words())

    def joined(rows: list[str]) -> str:
        paragraph = "\n".join(rows)
        return (_BROKEN_WORD.sub(mended, paragraph) if "-\n" in paragraph else paragraph).replace("\n", " ")

    return joined


def _continues(row: str, following: str, width: int) -> bool:
    """Headings, lists and verse keep their lines. In a book, verse is indented."""
    if not following or _ITEM.match(following):
        return False
    if _is_full(row, following, width):
        return True
    return following.lstrip()[0].islower() and not is_finished(row) and not (row[0] == following[0] == " ")
