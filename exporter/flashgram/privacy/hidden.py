"""Delete the parts of a note that pay no heed to Markdown's blocks.

A comment, a formula or a template may start in the middle of one block and end in another, and what it holds may look
like a list, a table or half a code fence. No rule of a block parser can express that, so one pass from left to right
takes them out first. It asks the parser where the code is, since in code these marks mean nothing.
"""

import re
from collections.abc import Callable

from flashgram.corpus.corpus import GAP
from flashgram.privacy.comments import COMMENT_ENDS, COMMENT_START, UNCLOSED, Slips, comment_end
from flashgram.sources.report import UnreadableError

CodeFinder = Callable[[str], list[tuple[int, int]]]
"""Where each block of code starts and ends in a text, in order."""

MAX_HALF_FENCES = 20
"""After a comment with half a code fence in it, the rest of the note has to be parsed anew."""

_KEY = r"[\w\"'][^\n:]{0,80}:(?:[ \t][^\n]*)?\n"
_FRONTMATTER = re.compile(
    # At the very start, whatever it holds; after blank lines or a template's code, only if it starts with a key.
    rf"(?:---[ \t]*\n|[\s{GAP}]*---[ \t]*\n(?={_KEY}))(?:[^\n]*\n)*?(?:---+|\.\.\.)[ \t]*\n"
    r"|\+\+\+[ \t]*\n(?:[^\n]*\n)*?\+\+\+[ \t]*\n"
    rf"|\s*---[ \t]*\n{_KEY}(?:{_KEY}|[ \t-][^\n]*\n)*"  # never closed
)
_ELEMENTS = "script|style|pre|code|samp|svg|math|iframe|object|video|audio|head|template|textarea|select|rt"
_ENVIRONMENTS = r"(?:equation|align|aligned|alignat|gather|multline|eqnarray|array|cases|[pbvV]?matrix|tikzpicture)\*?"
_MARK = re.compile(
    r"(?=[-%<\\`$:{])(?:"
    rf"(?P<comment>{COMMENT_START})"
    r"|(?P<template><%(?!%))"
    rf"|<(?P<element>(?i:{_ELEMENTS}))(?=[\s>])"
    r"|<(?P<hidden>span|div|p)(?=\s[^<>]*?(?:display: ?none|(?<=\s)hidden[\s>]))"
    rf"|\\begin\{{(?P<environment>{_ENVIRONMENTS})\}}"
    r"|(?P<tex>\\\((?:[^\\\n]|\\[^(\n])*?\\\)|\\\[(?:[^\\]|\\[^\[])*?\\\])"
    r"|(?P<pasted>\{\\(?:display|text)style(?:[^{}\n]|\{(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*\})*\})*\})*\})"
    r"|(?P<placeholder>\{\{(?!c\d+::)[^{}]*\}\}|\{%[^{}]*%\})"
    r"|(?P<display>\$\$)"
    r"|(?P<dollar>\$)"
    # What follows is stepped over: an escape, a span of code, the rest of a URL.
    r"|\\[^\n]|(?P<ticks>`{1,4})(?!`)[^\n]*?(?<!`)(?P=ticks)(?!`)|`+|://(?:[^\s<>)\]%`|]|%(?!%))*"
    r")"
)
_INLINE_MATH = re.compile(r"(?![)/])(?:[^$\\\n`%<]|\\.|%(?!%)|<(?!!--)|\n(?![ \t>]*\n))+\$", re.DOTALL)
_TEX = re.compile(r"\\[A-Za-z]|[_^]\{")
_FORMULA = re.compile(r"[\\_^=]")
_PADDED_FORMULA = re.compile(r"[\\_^=]|\b[A-Za-z] [-+*/<>] ")
_COMMENT_BEFORE_FORMULA = re.compile(r"(?![ \t]*\n)[^\\_^=]*?(?:%%|<!--)")
_SENTENCE = re.compile(r"(?![^=^\\{]*[=^\\{]).*?[^\W\d_]{2}(?:[,.]? [^\W\d_]{2}|: )", re.DOTALL)
_PRICE = re.compile(r"[\d.,]+[kKmM]?[.,;]?\s+\(?[^\W\d]{2}")
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_LEADS_LINE = re.compile(r"(?:^|\n)[ \t>*+-]*\Z")


def frontmatter_of(note: str) -> str:
    match = _FRONTMATTER.match(note)
    return match[0] if match else ""


def without_hidden(text: str, find_code: CodeFinder, warn: Callable[[str], None]) -> str:
    """Comments vanish. Math, templates and HTML elements that hold no prose leave a GAP."""
    kept: list[str] = []
    for _ in range(MAX_HALF_FENCES + 1):
        text = _Pass(text, find_code, warn).run(kept)
        if not text:
            return "".join(kept)
    raise UnreadableError(f"has over {MAX_HALF_FENCES} comments that hold half a code fence. Close the fences.")


class _Pass:
    def __init__(self, text: str, find_code: CodeFinder, warn: Callable[[str], None]) -> None:
        self._text = text
        self._code = find_code(text)[::-1] if _MARK.search(text) else []
        self._slips = Slips(self._comment_marks_after)
        self._warn = warn
        self._missing: set[str] = set()

    def run(self, kept: list[str]) -> str:
        """Add what stays to `kept`. Return the rest of the text, if its blocks turn out to have been misread."""
        text, code = self._text, self._code
        copied = position = 0
        while mark := _MARK.search(text, position):
            while code and code[-1][1] <= mark.start():
                code.pop()
            if code and code[-1][0] <= mark.start():
                position = code.pop()[1]
                continue
            if self._slips.is_one(mark):
                kept.append(text[copied : mark.start() + 1])
                copied = position = mark.end()
                continue
            end = self._end_of(mark)
            position = end or mark.end()
            if not end:
                continue
            kept += [text[copied : mark.start()], "" if mark["comment"] else GAP]
            copied = end
            while code and code[-1][0] < end:
                start, stop = code.pop()
                if stop > end + 1 and text[start:end].lstrip(" \t>").startswith(("```", "~~~")):
                    return text[end:]
        kept.append(text[copied:])
        return ""

    def _end_of(self, mark: re.Match[str]) -> int | None:
        """Where the thing that starts at this mark ends, or None if it is to stay."""
        match mark.lastgroup:
            case "comment":
                return self._comment_end(mark)
            case "template":
                return self._after("%>", mark) or self._after("\n", mark)
            case "element":
                return self._element_end(mark)
            case "hidden":
                return self._after(rf"(?i)</{mark['hidden']}\s*>", mark)
            case "environment":
                return self._after(re.escape(rf"\end{{{mark['environment']}}}"), mark)
            case "tex":  # or brackets that are merely escaped
                body = mark[0][2:-2]
                return mark.end() if (_FORMULA.search(body) or len(body.strip()) < 3) and "%%" not in body else None
            case "placeholder" | "pasted":
                return mark.end()
            case "display":
                return self._display_math_end(mark)
            case "dollar":
                return self._inline_math_end(mark)
        return None

    def _after(self, closer: str, mark: re.Match[str]) -> int | None:
        """A closer that was not found is not sought again, or many openers would take quadratic time."""
        if closer not in self._missing and (found := re.compile(closer).search(self._text, mark.end())):
            return found.end()
        self._missing.add(closer)
        return None

    def _comment_end(self, mark: re.Match[str]) -> int | None:
        end = comment_end(self._text, COMMENT_ENDS[mark[0]], mark.end())
        if end < 0:
            self._warn(UNCLOSED)
        return end if end >= 0 else len(self._text)

    def _comment_marks_after(self, position: int) -> int:
        edges = [position, *(edge for block in reversed(self._code) for edge in block), len(self._text)]
        stretches = zip(edges[::2], edges[1::2], strict=True)
        return sum(mark[0] == "%%" for start, end in stretches for mark in _MARK.finditer(self._text, start, end))

    def _element_end(self, mark: re.Match[str]) -> int | None:
        """A tag that is merely mentioned has no end: the next of its name opens another, or stands in code."""
        tag = re.compile(rf"(?i)<{mark['element']}[\s>]|(?P<end></{mark['element']}\s*>)").search(
            self._text, mark.end()
        )
        return tag.end() if tag and tag["end"] and self._text.count("`", mark.end(), tag.start()) % 2 == 0 else None

    def _display_math_end(self, mark: re.Match[str]) -> int | None:
        """A "$$" in a sentence, about money or a shell, is no formula, and none reaches into a comment."""
        text = self._text
        end = self._after(r"\$\$", mark)
        if end and _COMMENT_BEFORE_FORMULA.match(text, mark.end(), end):
            return None
        blank = _BLANK_LINE.search(text, mark.end(), end or len(text))
        paragraph_end = blank.start() if blank else end or len(text)
        leads_line = _LEADS_LINE.search(text, max(0, mark.start() - 80), mark.start())
        if not leads_line and _SENTENCE.match(text, mark.end(), paragraph_end):
            return None
        is_formula = _FORMULA.search(text, mark.end(), paragraph_end)
        if end and (not blank or is_formula or leads_line):
            return end
        return paragraph_end if is_formula and text.find("%%", mark.end(), paragraph_end) < 0 else None

    def _inline_math_end(self, mark: re.Match[str]) -> int | None:
        """Obsidian's rule is no space inside the dollars and no digit after them. Plain TeX needs no such proof."""
        match = _INLINE_MATH.match(self._text, mark.end())
        if not match:
            return None
        body, end = match[0][:-1], match.end()
        opens_price, closes_price = _PRICE.match(body), self._text[end : end + 1].isdigit()
        if _TEX.search(body) and not (opens_price and closes_price):
            return end
        if closes_price:
            return None
        if body[0].isspace() or body[-1].isspace():
            is_padded_formula = body[0] == body[-1] == " " and (_PADDED_FORMULA.search(body) or len(body) == 3)
            return end if is_padded_formula else None
        is_money = (opens_price and body.count(" ") > 1) or self._text[mark.start() - 1 : mark.start()].isdigit()
        return None if is_money and not _FORMULA.search(body) else end
