"""Tidy the signs, quotes and gaps of a line of prose."""

import re
from itertools import pairwise, zip_longest

import regex

from flashgram.text.corpus import GAP

# Each becomes one token, or a model would learn that a full stop follows a full stop.
_TYPED_SIGNS = {
    "…": r"\.(?: ?\.)+",
    "↔": r"<[-=]{1,3}>",
    "→": r"(?<![-=])(?:-{1,3}|={1,2})>+",
    "←": r"<-{1,3}(?!\d)",
    "—": r"-{2,}",
    ":": r":{2,}",
}
_TYPED_SIGN = re.compile("(?=[-.=<:])(?:" + "|".join(f"({pattern})" for pattern in _TYPED_SIGNS.values()) + ")")
_SINGLE_QUOTE = re.compile(
    r"""
    (?=['‘’]) (?:
        (?P<opening> (?<!\w) ['‘] (?=\w) )
      | (?P<elision> (?: (?<=[sxzSoa]) | (?<=in) ) ['’] (?!\w) )      # students', po', goin'
      | ['’] (?!\w)
    )""",
    re.VERBOSE,
)
_STRAY_SELECTOR = re.compile(r"(?<![^\s\w\ufffc])\ufe0f(?!\u20e3)")  # it asks for an emoji's colours, but follows none
_QUOTES = "\"'“”„‘’‚«»"
_BRACKET_DEPTH = 3
_WITH_ENDING = regex.compile(
    rf"""
      {GAP} (?: ['’]s | s | th | -th | -t?e[mnrs]? ) \b   # $x$'s, the $n$th, das $n$-te
    | {GAP} [-/] (?=\w)                                   # the $x$-axis
    | (?<=\w) [-/] {GAP}                                  # non-$x$
    """,
    regex.VERBOSE,
)
_WITH_WRAPPING = regex.compile(
    rf"""
      {GAP} (?: [ /|&*^\-\p{{Sm}}]*+ {GAP} )++                                # $a$ + $b$
    | [(\[{{（【「] [ ]? {GAP} [ ,;:.…{GAP}]*+ [)\]}}）】」]                   # ($a$, $b$)
    | [{_QUOTES}<] {GAP} [{_QUOTES}>]                                         # "`code`"
    """,
    regex.VERBOSE,
)
_AFTER_LAST_SENTENCE = regex.compile(rf"(?<=\w[.!?。！？]) ?{GAP}\.? ?$")


def tidied(line: str) -> str:
    """A scrubbed line, ready to be split into words."""
    if ".." in line or ". ." in line or "--" in line or ">" in line or "<-" in line or "::" in line:
        line = _TYPED_SIGN.sub(lambda sign: list(_TYPED_SIGNS)[(sign.lastindex or 1) - 1], line)
    if "'" in line or "’" in line:
        line = _with_closing_quotes_apart(line)
    if "\ufe0f" in line:
        line = _STRAY_SELECTOR.sub("", line)
    return _with_tidy_gaps(line) if GAP in line else line


def _with_tidy_gaps(line: str) -> str:
    """Each deletion gets one GAP, which takes along the endings, brackets and quotes of the deleted thing."""
    line = _WITH_ENDING.sub(GAP, " ".join(line.split()))
    for _ in range(_BRACKET_DEPTH):
        line, changes = _WITH_WRAPPING.subn(GAP, line)
        if not changes:
            break
    return _AFTER_LAST_SENTENCE.sub("", line)


def _with_closing_quotes_apart(line: str) -> str:
    """An apostrophe belongs to the word before it, as in "students'". The same sign as a quotation mark does not."""
    marks = list(_SINGLE_QUOTE.finditer(line))
    cuts, is_open = [0], False
    for mark, following in zip_longest(marks, marks[1:]):
        goes_on = line[mark.end() + 1 : mark.end() + 2].isalpha()
        closes_later = goes_on and following is not None and not following["opening"]
        if mark["opening"]:
            is_open = True
        elif not mark["elision"] or (is_open and not closes_later):
            cuts.append(mark.start())
            is_open = False
    return " ".join(line[start:end] for start, end in pairwise([*cuts, len(line)]))
