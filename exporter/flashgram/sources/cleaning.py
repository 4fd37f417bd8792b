"""The first and last steps for every line of prose."""

import re

from flashgram.corpus.tokenizer import without_invisible
from flashgram.privacy.addresses import scrub
from flashgram.sources.gaps import tidy_gaps

# As one token each, or a model would learn that a full stop follows a full stop.
_TYPED_SIGNS = {
    "…": r"\.(?: ?\.)+",
    "↔": r"<[-=]{1,3}>",
    "→": r"(?<![-=])(?:-{1,3}|={1,2})>+",
    "←": r"<-{1,3}(?!\d)",
    "—": r"-{2,}",
    ":": r":{2,}",
}
_TYPED_SIGN = re.compile("(?=[-.=<:])(?:" + "|".join(f"({pattern})" for pattern in _TYPED_SIGNS.values()) + ")")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_NO_BREAK_SPACE = re.compile(r"(?<=\S)\xa0")  # at a line's start, plain spaces would make code of it


def without_paste_marks(row: str) -> str:
    """Undo what pasting brings along and would hide a marker such as "# " from the parser."""
    if "\x1b" in row or "\xa0" in row:
        return _NO_BREAK_SPACE.sub(" ", _COLOUR_CODE.sub("", row))
    return row


def scrubbed(line: str) -> str:
    """The line with a GAP for each private thing. No invisible character can disguise one."""
    return scrub(without_invisible(line))


def tidied(line: str) -> str:
    """A scrubbed line, ready to be split into words."""
    if any(hint in line for hint in ("..", ". .", "--", ">", "<-", "::")):
        line = _TYPED_SIGN.sub(lambda sign: list(_TYPED_SIGNS)[(sign.lastindex or 1) - 1], line)
    return tidy_gaps(line)
