"""Where comments begin and end, in notes and in plain text."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import NamedTuple

from flashgram.text.report import Guessed, Guesswork

COMMENT_START = r"%%|<!--|\{>>|\#\+(?i:BEGIN_COMMENT)|-----BEGIN[ ](?=[A-Z0-9 ]{3,40}-----)"
"""Obsidian's, HTML's, CriticMarkup's and Logseq's. A PEM block, which holds a key, is hidden as a comment is."""
PARAGRAPH_END = re.compile(r"\n[ \t>]*\n|\Z")

_LONGEST_INDENT = 80
_START = re.compile(COMMENT_START)
_ENDS = {"%%": "%%", "<!": "-->", "{>": "<<}", "#+": r"(?i)#\+END_COMMENT", "--": "-----END [A-Z0-9 ]{0,40}-*"}
"""The pattern that ends a comment, by the first two characters of its start."""


def starts_line(text: str, position: int) -> bool:
    """Whether only indents, bullets and quote marks stand before this place."""
    before = text[max(0, position - _LONGEST_INDENT) : position].rstrip(" \t>*+-")
    return before.endswith("\n") or (not before and position <= _LONGEST_INDENT)


def comment_end(text: str, start: re.Match[str], guessed: Guessed) -> int:
    """Where the text goes on after the comment that opens at `start`. One that is never closed runs to the end."""
    if not (closer := re.compile(_ENDS[start[0][:2]]).search(text, start.end())):
        guessed(Guesswork.OPEN_COMMENT)
        return len(text)
    end = closer.end()
    # HTML's comments do not nest, but whoever wrote <!-- a <!-- b --> c --> meant to hide c.
    for _ in range(text.count("<!--", start.end(), end) if start[0] == "<!--" else 0):
        if (outer := text.find("-->", end)) < 0 or "<!--" in text[end : outer + 2]:
            break
        guessed(Guesswork.AMBIGUOUS_COMMENT)
        end = outer + len("-->")
    return end


class _Mark(NamedTuple):
    """One %%, which may open a comment, close one, or be a typo."""

    position: int
    line: int
    starts_line: bool
    ends_line: bool
    may_be_typo: bool
    """As in "100%% sure"."""


def without_ambiguous(text: str, positions: list[int]) -> str | None:
    """The text without all that some pairing of its %% marks would hide, or None if they pair in one way only.

    The same mark opens and closes, so after a stray one every comment would be read as text.
    """
    marks = _unpaired_in_their_line(text, positions)
    pairs = list(zip(marks[::2], marks[1::2], strict=False))
    is_odd = len(marks) % 2 == 1
    if not is_odd and all(_is_clear_pair(text, *pair, is_only=len(pairs) == 1) for pair in pairs):
        return None
    first, last = marks[0], marks[-1]
    if len(marks) == 1:
        return text[: first.position] + text[first.position + 1 :] if first.may_be_typo else None
    if is_odd and not any(mark.may_be_typo for mark in marks):
        return text[: first.position]
    end = last.position + 2
    if not last.ends_line and (last.starts_line or (is_odd and not last.may_be_typo)):  # it may open a comment
        end = next(PARAGRAPH_END.finditer(text, end)).start()
    return text[: first.position] + text[end:]


def _unpaired_in_their_line(text: str, positions: list[int]) -> list[_Mark]:
    marks, line, counted = [], 0, 0
    for position in positions:
        line, counted = line + text.count("\n", counted, position), position
        ends_line = text[position + 2 : position + 82].lstrip(" \t")[:1] in ("\n", "")
        may_be_typo = text[position - 1 : position].isdigit() and not text[position + 2 : position + 3].isalnum()
        marks.append(_Mark(position, line, starts_line(text, position), ends_line, may_be_typo))
    unpaired: list[_Mark] = []
    for _, group in groupby(marks, lambda mark: mark.line):
        in_line = list(group)
        if len(in_line) % 2 or len(unpaired) % 2 or any(opener.may_be_typo for opener in in_line[::2]):
            unpaired += in_line
    return unpaired


def _is_clear_pair(text: str, opener: _Mark, closer: _Mark, is_only: bool) -> bool:
    if opener.may_be_typo or (closer.starts_line and not closer.ends_line):
        return False
    if is_only or (opener.starts_line and closer.ends_line):
        return True
    paragraph_end = next(PARAGRAPH_END.finditer(text, opener.position, closer.position)).start()
    if paragraph_end < closer.position:
        return False
    # Within a paragraph, a comment runs from the middle of a line to the middle of another, or over whole lines.
    return closer.ends_line and closer.line > opener.line + 1 if opener.ends_line else not closer.starts_line


def without_comments(lines: Iterable[str], guessed: Guessed) -> Iterator[str]:
    """Lines are passed on one by one up to the first comment, and the rest is read as a whole."""
    rest = iter(lines)
    for line in rest:
        if not _START.search(line):
            yield line
            continue
        text = "\n".join(chain([line], rest))
        if (safe := without_ambiguous(text, [mark.start() for mark in re.finditer("%%", text)])) is not None:
            guessed(Guesswork.AMBIGUOUS_COMMENT)
            text = safe
        kept, position = [], 0
        while start := _START.search(text, position):
            end = comment_end(text, start, guessed)
            kept += [text[position : start.start()], "\n" * text.count("\n", start.start(), end)]
            position = end
        yield from "".join([*kept, text[position:]]).split("\n")
