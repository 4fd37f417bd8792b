"""Telephone, card and account numbers."""

import re

import regex

from flashgram.text.corpus.corpus import GAP

_DIGITS_OF_NATIONAL = range(9, 13)
_FEWEST_DIGITS = 7

_HINT = re.compile(r"[0-9](?:[ ./()–-]{0,3}[0-9]){6}")
_ACCOUNT = regex.compile(
    r"""
    (?<![\w,+/-]|\d\.)
    (?: (?! (?: (?:1\d|20)\d\d [ -]? ){4} ) \d{4} (?:[ -]\d{4}){3}       # a card, but not four years
      | 3\d{3} [ ] \d{6} [ ] \d{5}                                       # American Express
      | \d{3}-\d\d-\d{4}                                                 # social security
      | [A-Z]{2}\d\d (?=[ A-Z]{1,6}\d{4}) (?:[ ][A-Z0-9]{4}){2,7} (?:[ ]\d{1,3})?     # IBAN
    ) (?!\w)
    """,
    regex.VERBOSE,
)
_DIGIT_GROUPS = regex.compile(
    r"""
    (?<![a-zA-Z\d+]|\d[.,:]) (?: \(?\+[ ]? | \( )? [0-9]{1,15}+
    (?: (?: \)?[ ]?[-/–][ ]? | [ .] | \)[ ]? ) \(? [0-9]{1,12}+ (?![:,]\d) | \([0-9]{1,5}+ ){0,7} (?![a-zA-Z\d])
    """,
    regex.VERBOSE,
)
_DATE_OR_DECIMAL = re.compile(r"\d\d?[./-]\d\d?[./-]\d{4}\b|\d{4}[./-]\d\d?[./-]\d\d?\b|\+?0\.|\+?\d+\.\d+(?: |$)")
_NORTH_AMERICAN = re.compile(r"(?<![\d.])(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}\b")  # even a made-up one
_QUANTITIES = re.compile(
    r"""
      \(? (?: \d\d? | 1\d\d | 2[^1]\d ) (?: \D+ \d{3} )+     # thousands, unless a mobile number may start so
    | \(? [12]\d{3} (?: \D+ \d{4} )+                         # years, and sizes such as 1024 2048 4096
    | .* [ ] (?: 0\. | \d\d\.\d\d\.\d{4} ) .*                # a row with a fraction or a date in it
    """,
    re.VERBOSE,
)
_LABEL_BEFORE = regex.compile(
    r"(?r)(?:\b(?:tel|tele(?:fon|phone|fono)|téléphone|teléfono|phone|mobile?|handy|cell|fax|hp|call|тел|телефон)"
    r"(?: (?:me|number|no|at|on|is))*|电话|電話|☎|📞)[.:： ]*$",
    regex.IGNORECASE,
)


def has_long_number(text: str) -> bool:
    return _HINT.search(text) is not None


def without_numbers(line: str) -> str:
    """Put a GAP in the place of each."""
    return _DIGIT_GROUPS.sub(_unless_telephone, _ACCOUNT.sub(GAP, line)) if has_long_number(line) else line


def _unless_telephone(match: regex.Match[str]) -> str:
    text = match[0]
    if sum(map(str.isdigit, text)) < _FEWEST_DIGITS:
        return text
    if date := _DATE_OR_DECIMAL.match(text):
        return date[0] + without_numbers(text[date.end() :])
    is_labelled = _LABEL_BEFORE.search(match.string, max(0, match.start() - 40), match.start())
    # Another number may stand right before or after one.
    return GAP if is_labelled or _is_telephone(text) else _NORTH_AMERICAN.sub(GAP, text)


def _is_telephone(text: str) -> bool:
    groups = re.findall(r"\d+", text)
    digits = "".join(groups)
    is_long = len(digits) >= _DIGITS_OF_NATIONAL.start
    if "+" in text:
        return is_long or not digits.endswith("00000")  # but not +10 000 000
    if is_long and digits[0] == "0":  # most national numbers start so, but so do 0 1 2 3 and 0000 1111 0101
        return len(groups[0]) > 1 and not set(digits) <= {"0", "1"}
    is_national = len(digits) in _DIGITS_OF_NATIONAL and len(groups) > 1
    return is_national and not _QUANTITIES.fullmatch(text) and not _NORTH_AMERICAN.search(text)
