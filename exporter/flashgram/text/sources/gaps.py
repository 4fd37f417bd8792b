"""Give each deletion one GAP, which takes along the endings, brackets and quotes that belonged to the deleted thing."""

import regex

from flashgram.text.corpus.corpus import GAP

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


def tidy_gaps(line: str) -> str:
    if GAP not in line:
        return line
    line = _WITH_ENDING.sub(GAP, " ".join(line.split()))
    for _ in range(_BRACKET_DEPTH):
        line, changes = _WITH_WRAPPING.subn(GAP, line)
        if not changes:
            break
    return _AFTER_LAST_SENTENCE.sub("", line)
