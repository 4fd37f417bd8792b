"""Delete the parts of a note that pay no heed to Markdown's blocks.

A comment, a formula or a template may start in the middle of one block and end in another, and what it holds may look
like a list, a table or half a code fence. No rule of a block parser can express that, so one pass from left to right
takes them out first. It asks the parser where the code is, since in code these marks mean nothing.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from typing import NamedTuple

from flashgram.text.corpus import GAP
from flashgram.text.report import Guessed, Guesswork, UnreadableError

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

# These tell the dollar signs of TeX from those of prices.
_FORMULA_SIGN = re.compile(r"[\\_^=]")

_NEXT_BLOCK = r"\n[ \t>]*(?:\n|(?:[-*+]|\d{1,3}[.)]|\#{1,6})[ ][^\n]*?[^\W\d_]{3}|\|)"
_INLINE_BODY = re.compile(
    rf"""
    (?![)/])                      # not "($)" or "$/kg"
    (?: [^$\\\n`%<] | \\.
      | (?<=\{{) ``? (?=\}})      # TeX's opening quote
      | %(?!%) | <(?!!--)         # it reaches into no comment,
      | (?!{_NEXT_BLOCK}) \n      # and into no other paragraph, list item, heading or table row
    ){{1,9999}} \$
    """,
    re.DOTALL | re.VERBOSE,
)
_TEX_COMMAND = re.compile(r"\\[A-Za-z]|[_^]\{")
_OPERATION = re.compile(r"[\\_^=]|\b[A-Za-z] [-+*/<>] ")
_THREE_WORDS = re.compile(r"\b[^\W\d_]{2,} [^\W\d_]{2,} [_*]*[^\W\d_]{2}")
_PRICE = re.compile(r"[\d.,]+[kKmM]?[.,;]?\s+\(?[^\W\d]{2}")  # "5 and", after its dollar sign
_COMMENT_BEFORE_FORMULA = re.compile(r"(?![ \t]*\n)[^\\_^=]*?(?:%%|<!--)")
_SENTENCE = re.compile(
    r"""
    (?! [^=^\\{]* [=^\\{] )                            # no sign of a formula,
    .*? [^\W\d_]{2} (?: [,.]?[ ][^\W\d_]{2} | :[ ] )   # and two words in a row, or a word and a colon
    """,
    re.DOTALL | re.VERBOSE,
)
_LIST_ITEM = re.compile(r"\n[ \t>]*(?:[-*+]|\d{1,3}[.)]) [_*]*[^\W\d_]{3}")


def without_hidden(text: str, find_code: CodeFinder, guessed: Guessed) -> str:
    """Comments vanish. Math, templates and HTML elements that hold no prose leave a GAP."""
    guesses: list[Guesswork] = []
    spans = list(_hidden_spans(text, find_code, guesses.append))
    percent_marks = []
    for mark, end in spans:
        if mark[0] == "%%":
            percent_marks += [mark.start(), end - 2] if text.endswith("%%", mark.end(), end) else [mark.start()]
    if without_ambiguous(text, percent_marks) is not None:
        # The closing mark that a comment found may lie in code, so doubts are settled among the marks outside it.
        edges = [0, *(edge for block in find_code(text) for edge in block), len(text)]
        marks = (mark for part in zip(edges[::2], edges[1::2], strict=True) for mark in _MARK.finditer(text, *part))
        safe = without_ambiguous(text, [mark.start() for mark in marks if mark[0] == "%%"])
        text, guesses = text[: percent_marks[0]] if safe is None else safe, [Guesswork.AMBIGUOUS_COMMENT]
        spans = list(_hidden_spans(text, find_code, guesses.append))
    for guess in guesses:
        guessed(guess)
    kept, copied = [], 0
    for mark, end in spans:
        kept += [text[copied : mark.start()], "" if mark["comment"] else GAP]
        copied = end
    return "".join([*kept, text[copied:]])


def _hidden_spans(text: str, find_code: CodeFinder, guessed: Guessed) -> Iterator[tuple[re.Match[str], int]]:
    """Each mark outside code that opens something hidden, and where that ends."""
    position, half_fences, missing = 0, 0, set[str]()
    code = None  # the blocks of code that lie ahead, the last first
    while mark := _MARK.search(text, position):
        if code is None:
            code = [(position + start, position + stop) for start, stop in reversed(find_code(text[position:]))]
        while code and code[-1][1] <= mark.start():
            code.pop()
        if code and code[-1][0] <= mark.start():
            position = code.pop()[1]
        elif end := _end_of(mark, missing, guessed):
            yield mark, end
            position = end
            while code and code[-1][0] < end:
                start, stop = code.pop()
                if stop > end + 1 and text[start:end].lstrip(" \t>").startswith(("```", "~~~")):
                    code, half_fences = None, half_fences + 1
        else:
            position = mark.end()
        if half_fences > MAX_HALF_FENCES:
            raise UnreadableError(f"has over {MAX_HALF_FENCES} comments that hold half a code fence. Close the fences.")


def _end_of(mark: re.Match[str], missing: set[str], guessed: Guessed) -> int | None:
    """Where the thing that starts at this mark ends, or None if it is to stay."""
    text, kind, closed_at = mark.string, mark.lastgroup or "", None
    # A closer that is `missing` is not sought again, or many openers would take quadratic time.
    if kind in _CLOSERS and (closer := _CLOSERS[kind].format(re.escape(mark[kind]))) not in missing:
        if found := re.compile(closer).search(text, mark.end()):
            closed_at = found.end()
        else:
            missing.add(closer)
    match kind:
        case "comment":
            return comment_end(text, mark, guessed)
        case "template":
            return closed_at or text.find("\n", mark.end()) + 1 or len(text)
        case "block" if not closed_at:
            guessed(Guesswork.OPEN_FENCE)
            return len(text)
        case "element":  # a tag that is merely mentioned has no end: the next opens another, or stands in code
            tag = re.compile(rf"(?i)<{mark[kind]}[\s>]|(</{mark[kind]}\s*>)").search(text, mark.end())
            return tag.end() if tag and tag[1] and text.count("`", mark.end(), tag.start()) % 2 == 0 else None
        case "tex":  # or brackets that are merely escaped
            body = mark[0][2:-2]
            return mark.end() if (_FORMULA_SIGN.search(body) or len(body.strip()) < 3) and "%%" not in body else None
        case "whole":
            return mark.end()
        case "display":
            formula_end = _display_formula_end(text, mark.start(), closed_at)
            if formula_end and formula_end != closed_at:
                guessed(Guesswork.OPEN_FORMULA)
            return formula_end
        case "dollar":
            return _inline_formula_end(text, mark.start())
    return closed_at


def _inline_formula_end(text: str, start: int) -> int | None:
    """Where the formula that the $ at `start` opens ends, if it opens one.

    Obsidian's rule is no space inside the dollars and no digit after them. Plain TeX needs no such proof.
    """
    match = _INLINE_BODY.match(text, start + 1)
    if not match:
        return None
    body, end = match[0][:-1], match.end()
    opens_price, closes_price = _PRICE.match(body), text[end : end + 1].isdigit()
    if _TEX_COMMAND.search(body) and not (opens_price and closes_price):
        return end
    if closes_price:
        return None
    if body[0].isspace() or body[-1].isspace():
        is_formula = body[0] == body[-1] == " " and (_OPERATION.search(body) or len(body) == 3)
        return end if is_formula and not _THREE_WORDS.search(body) else None
    is_money = (opens_price and body.count(" ") > 1) or text[start - 1 : start].isdigit()
    return None if is_money and not _FORMULA_SIGN.search(body) else end


def _display_formula_end(text: str, start: int, closed_at: int | None) -> int | None:
    """Where the formula that the $$ at `start` opens ends, if it opens one. `closed_at` is the end of the next $$.

    A "$$" in a sentence, about money or a shell, is no formula, and none reaches into a comment.
    """
    body = start + 2
    if closed_at and _COMMENT_BEFORE_FORMULA.match(text, body, closed_at):
        return None
    paragraph_end = next(PARAGRAPH_END.finditer(text, body, closed_at or len(text))).start()
    is_first = starts_line(text, start)
    if not is_first and _SENTENCE.match(text, body, paragraph_end):
        return None
    if _LIST_ITEM.search(text, body, paragraph_end) and not _TEX_COMMAND.search(text, body, paragraph_end):
        return None
    is_formula = _FORMULA_SIGN.search(text, body, paragraph_end)
    if closed_at and (paragraph_end == closed_at or is_formula or is_first):
        return closed_at
    return paragraph_end if is_formula and text.find("%%", body, paragraph_end) < 0 else None
