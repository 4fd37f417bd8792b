"""Delete the parts of a note that pay no heed to Markdown's blocks.

A comment, a formula or a template may start in the middle of one block and end in another, and what it holds may look
like a list, a table or half a code fence. No rule of a block parser can express that, so one pass from left to right
takes them out first. It asks the parser where the code is, since in code these marks mean nothing.
"""

import re
from collections.abc import Callable, Iterator

from flashgram.text.corpus.corpus import GAP
from flashgram.text.formulas import FORMULA_SIGN, display_formula_end, inline_formula_end
from flashgram.text.privacy.comments import COMMENT_START, comment_end, settled
from flashgram.text.report import Findings, Guessed, Guesswork, UnreadableError

CodeFinder = Callable[[str], list[tuple[int, int]]]
"""Where each block of code starts and ends in a text, in order."""

MAX_HALF_FENCES = 20
"""After a comment with half a code fence in it, the rest of the note has to be parsed anew."""

_ELEMENTS = "script|style|pre|code|samp|svg|math|iframe|object|video|audio|head|template|textarea|select|rt"
_ENVIRONMENTS = r"(?:equation|align|aligned|alignat|gather|multline|eqnarray|array|cases|[pbvV]?matrix|tikzpicture)\*?"
_IN_BRACES = r"(?:[^{}\n]|\{(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*\})*\})*\}){0,9999}"  # nested up to three deep
_DRAWER_LINES = r"(?:[ \t]*\n[ \t]*(?:CLOCK:|\*[ ]State[ ]|:(?!LOGBOOK:|PROPERTIES:)[\w-]+:)[^\n]*)*"
_MARK = re.compile(
    rf"""
    (?=[-%<\\`$:{{\#]) (?:
        (?P<comment> {COMMENT_START} )
      | (?P<template> <%(?!%) )                                               # Templater
      | < (?P<element> (?i:{_ELEMENTS}) ) (?=[\s>])
      | < (?P<hidden> span|div|p ) (?= \s[^<>]*? (?: display:[ ]?none | (?<=\s)hidden[\s>] ) )
      | \#\+ (?i: BEGIN_ (?P<block> SRC|QUERY|EXAMPLE|EXPORT|LATEX ) ) \b       # Logseq
      | \\begin\{{ (?P<environment> {_ENVIRONMENTS} ) \}}
      | (?P<tex> \\\( (?:[^\\\n]|\\[^(\n]){{0,9999}}? \\\) | \\\[ (?:[^\\]|\\[^\[]){{0,9999}}? \\\] )
      | (?P<whole> \{{\\ (?:display|text)style {_IN_BRACES} \}}                # a formula copied from Wikipedia
          | \{{\{{ (?!c\d+::|cloze[ ]) [^{{}}]* \}}\}} | \{{% [^{{}}]* %\}}        # a template's placeholder
          | (?<!\S) :(?:LOGBOOK|PROPERTIES): (?=[ \t]*\n) {_DRAWER_LINES} )    # Logseq
      | (?P<display> \$\$ )
      | (?P<dollar> \$ )
      # The rest is stepped over: an escape, a span of code, the end of a URL.
      | \\[^\n]
      | (?P<ticks> `{{1,4}} ) (?!`) [^\n]*? (?<!`) (?P=ticks) (?!`) | `+
      | :// (?: [^\s<>)\]%`|] | %(?!%) )*
    )""",
    re.VERBOSE,
)
_CLOSERS = {
    "template": "%>",
    "hidden": r"(?i)</{}\s*>",
    "block": r"(?i)#\+END_{}",
    "environment": r"\\end\{{{}\}}",
    "display": r"\$\$",
}
"""The pattern that ends each kind of mark. The braces stand for the name in the mark."""


def without_hidden(text: str, find_code: CodeFinder, guessed: Guessed) -> str:
    """Comments vanish. Math, templates and HTML elements that hold no prose leave a GAP."""
    reading = _Reading(text, find_code)
    # The closing mark that a comment found may lie in code, so doubts are settled among the marks outside it.
    if settled(text, reading.percent_marks) is not None:
        guessed(Guesswork.AMBIGUOUS_COMMENT)
        outside_code = [mark.start() for mark in _marks_outside(text, find_code(text)) if mark[0] == "%%"]
        safe = settled(text, outside_code)
        reading = _Reading(text[: reading.percent_marks[0]] if safe is None else safe, find_code)
    for guess in reading.findings.guesses:
        guessed(guess)
    return "".join(reading.kept)


def _marks_outside(text: str, code: list[tuple[int, int]]) -> Iterator[re.Match[str]]:
    edges = [0, *(edge for block in code for edge in block), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        yield from _MARK.finditer(text, start, end)


class _Reading:
    """One pass over a text, which pairs each opening mark with the next closing one."""

    def __init__(self, text: str, find_code: CodeFinder) -> None:
        self.kept: list[str] = []
        self.findings = Findings()
        self.percent_marks: list[int] = []
        self._text = text
        self._missing: set[str] = set()
        start = 0
        for _ in range(MAX_HALF_FENCES + 1):
            code = find_code(text[start:]) if _MARK.search(text, start) else []
            start = self._read_from(start, [(start + first, start + end) for first, end in reversed(code)])
            if start == len(text):
                return
        raise UnreadableError(f"has over {MAX_HALF_FENCES} comments that hold half a code fence. Close the fences.")

    def _read_from(self, position: int, code: list[tuple[int, int]]) -> int:
        """Read to the end, or to where the blocks of code turn out to have been misread. `code` is last block first."""
        text, copied = self._text, position
        while mark := _MARK.search(text, position):
            while code and code[-1][1] <= mark.start():
                code.pop()
            if code and code[-1][0] <= mark.start():
                position = code.pop()[1]
                continue
            end = self._end_of(mark)
            position = end or mark.end()
            if not end:
                continue
            self.kept += [text[copied : mark.start()], "" if mark["comment"] else GAP]
            copied = end
            while code and code[-1][0] < end:
                start, stop = code.pop()
                if stop > end + 1 and text[start:end].lstrip(" \t>").startswith(("```", "~~~")):
                    return end
        self.kept.append(text[copied:])
        return len(text)

    def _end_of(self, mark: re.Match[str]) -> int | None:
        """Where the thing that starts at this mark ends, or None if it is to stay."""
        text, kind = self._text, mark.lastgroup or ""
        closed_at = self._after(_CLOSERS[kind].format(re.escape(mark[kind])), mark) if kind in _CLOSERS else None
        match kind:
            case "comment":
                end = comment_end(text, mark, self.findings.guessed)
                if mark[0] == "%%":
                    self.percent_marks += [mark.start(), *[end - 2] * text.endswith("%%", mark.end(), end)]
                return end
            case "template":
                return closed_at or self._after("\n", mark)
            case "block" if not closed_at:
                self.findings.guessed(Guesswork.OPEN_FENCE)
                return len(text)
            case "element":  # a tag that is merely mentioned has no end: the next opens another, or stands in code
                tag = re.compile(rf"(?i)<{mark[kind]}[\s>]|(</{mark[kind]}\s*>)").search(text, mark.end())
                return tag.end() if tag and tag[1] and text.count("`", mark.end(), tag.start()) % 2 == 0 else None
            case "tex":  # or brackets that are merely escaped
                body = mark[0][2:-2]
                return mark.end() if (FORMULA_SIGN.search(body) or len(body.strip()) < 3) and "%%" not in body else None
            case "whole":
                return mark.end()
            case "display":
                formula_end = display_formula_end(text, mark.start(), closed_at)
                if formula_end and formula_end != closed_at:
                    self.findings.guessed(Guesswork.OPEN_FORMULA)
                return formula_end
            case "dollar":
                return inline_formula_end(text, mark.start())
        return closed_at

    def _after(self, closer: str, mark: re.Match[str]) -> int | None:
        """A closer that was not found is not sought again, or many openers would take quadratic time."""
        if closer not in self._missing and (found := re.compile(closer).search(self._text, mark.end())):
            return found.end()
        self._missing.add(closer)
        return None
