"""Tell the dollar signs of TeX from those of prices."""

import re

FORMULA_SIGN = re.compile(r"[\\_^=]")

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
PARAGRAPH_END = re.compile(r"\n[ \t>]*\n|\Z")
_LIST_ITEM = re.compile(r"\n[ \t>]*(?:[-*+]|\d{1,3}[.)]) [_*]*[^\W\d_]{3}")
_LONGEST_INDENT = 80


def starts_line(text: str, position: int) -> bool:
    """Whether only indents, bullets and quote marks stand before this place."""
    before = text[max(0, position - _LONGEST_INDENT) : position].rstrip(" \t>*+-")
    return before.endswith("\n") or (not before and position <= _LONGEST_INDENT)


def inline_formula_end(text: str, start: int) -> int | None:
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
    return None if is_money and not FORMULA_SIGN.search(body) else end


def display_formula_end(text: str, start: int, closed_at: int | None) -> int | None:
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
    is_formula = FORMULA_SIGN.search(text, body, paragraph_end)
    if closed_at and (paragraph_end == closed_at or is_formula or is_first):
        return closed_at
    return paragraph_end if is_formula and text.find("%%", body, paragraph_end) < 0 else None
