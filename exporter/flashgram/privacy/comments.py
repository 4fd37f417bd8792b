"""Where comments begin and end, in notes and in plain text."""

import re
from collections.abc import Callable, Iterable, Iterator

COMMENT_ENDS = {"%%": "%%", "<!--": "-->", "{>>": "<<}", "-----BEGIN ": "-----END "}
"""A PEM block, which holds a key or a certificate, is hidden as a comment is."""
COMMENT_START = r"%%|<!--|\{>>|-----BEGIN (?=[A-Z0-9 ]{3,40}-----)"
UNCLOSED = "has a comment that is never closed, so the rest of it was left out."

_COMMENT_START = re.compile(COMMENT_START)
_PEM_LABEL = re.compile(r"[A-Z0-9 ]{0,40}-*")


def comment_end(text: str, end: str, position: int) -> int:
    """Where the text goes on after a comment, or -1."""
    found = text.find(end, position)
    if found < 0:
        return -1
    label = _PEM_LABEL.match(text, found + len(end)) if end == "-----END " else None
    return label.end() if label else found + len(end)


class Slips:
    """The mark in "100%% sure" is a slip of the finger, unless a later one is left over to close it."""

    def __init__(self, marks_after: Callable[[int], int]) -> None:
        self._marks_after = marks_after
        self._all_are_paired = False

    def is_one(self, start: re.Match[str]) -> bool:
        before, after = start.string[start.start() - 1 : start.start()], start.string[start.end() : start.end() + 1]
        if self._all_are_paired or start[0] != "%%" or not before.isdigit() or after.isalnum():
            return False
        self._all_are_paired = True
        return self._marks_after(start.end()) % 2 == 0


def without_comments(lines: Iterable[str], warn: Callable[[str], None]) -> Iterator[str]:
    """Comments may span lines. One that is never closed runs to the end."""
    rest = iter(lines)

    def marks_after(position: int) -> int:
        nonlocal rest
        ahead = list(rest)
        rest = iter(ahead)
        return sum(text.count("%%") for text in (line[position:], *ahead))

    slips, end = Slips(marks_after), None
    while (row := next(rest, None)) is not None:
        line, kept, position = row, [], 0
        while True:
            if end:
                if (position := comment_end(line, end, position)) < 0:
                    break
                end = None
            start = _COMMENT_START.search(line, position)
            kept.append(line[position : start.start() if start else None])
            if not start:
                break
            position = start.end()
            if slips.is_one(start):
                kept.append("%")
            else:
                end = COMMENT_ENDS[start[0]]
        yield "".join(kept)
    if end:
        warn(UNCLOSED)
