"""Telephone, card and account numbers."""

import re
from functools import lru_cache

import phonenumbers
import regex

from flashgram.corpus.corpus import GAP

# Most countries start a national number with 0, which is proof enough. For these, the numbering plan has to tell.
_REGIONS_WITHOUT_ZERO = ("US", "CN", "IN", "RU", "BR", "MX", "ES", "IT", "PL", "PT", "CZ", "GR")
_DIGITS_OF_NATIONAL = range(9, 13)
_DIGITS_OF_ANY = range(7, 16)

_HINT = re.compile(r"\d\d[ ./)-]{1,3}\d\d|\+ ?\d|\d{7}")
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
_NORTH_AMERICAN = re.compile(r"(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}\b")
_LABEL_BEFORE = regex.compile(
    r"(?r)(?:\b(?:tel|tele(?:fon|phone|fono)|téléphone|teléfono|phone|mobile?|handy|cell|fax|hp|call|тел|телефон)"
    r"(?: (?:me|number|no|at|on|is))*|电话|電話|☎|📞)[.:： ]*$",
    regex.IGNORECASE,
)


def without_numbers(line: str) -> str:
    """Put a GAP in the place of each."""
    return _DIGIT_GROUPS.sub(_unless_telephone, _ACCOUNT.sub(GAP, line)) if _HINT.search(line) else line


def _unless_telephone(match: regex.Match[str]) -> str:
    text = match[0]
    if sum(map(str.isdigit, text)) < _DIGITS_OF_ANY.start:
        return text
    if date := _DATE_OR_DECIMAL.match(text):
        return date[0] + without_numbers(text[date.end() :])
    is_labelled = _LABEL_BEFORE.search(match.string, max(0, match.start() - 40), match.start())
    if is_labelled or _is_telephone(text):
        return GAP
    # Another number may stand right before or after it.
    for found in phonenumbers.PhoneNumberMatcher(text, "US") if "(" in text or "-" in text else ():
        text = text.replace(found.raw_string, GAP) if _NORTH_AMERICAN.search(found.raw_string) else text
    return text


@lru_cache(maxsize=1 << 12)
def _is_telephone(text: str) -> bool:
    groups = re.findall(r"\d+", text)
    digits = "".join(groups)
    if "+" in text:
        return len(digits) >= _DIGITS_OF_NATIONAL.start or _parsed(text, None) is not None
    if len(digits) < _DIGITS_OF_NATIONAL.start:
        return False
    if digits[0] == "0":  # but not 0 1 2 3, or 0000 1111 0101
        return len(groups[0]) > 1 and not set(digits) <= {"0", "1"}
    if _NORTH_AMERICAN.match(text):
        return True
    return len(digits) in _DIGITS_OF_NATIONAL and any(
        _is_usual(text, groups, region) for region in _REGIONS_WITHOUT_ZERO
    )


def _is_usual(text: str, groups: list[str], region: str) -> bool:
    """Whether the region has this number, and its people would group the digits so."""
    number = _parsed(text, region) if len(groups) > 1 else None
    if number is None:
        return False
    if all(len(group) == 3 for group in groups[1:]):  # large numbers are written so too: 299 792 458
        return len(groups[0]) == 3 and phonenumbers.number_type(number) == phonenumbers.PhoneNumberType.MOBILE
    usual = re.findall(r"\d+", phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL))
    return groups[1:] == usual[1:] or groups[1:] == usual[2:] or groups[2:] == usual[1:]


def _parsed(text: str, region: str | None) -> phonenumbers.PhoneNumber | None:
    try:
        number = phonenumbers.parse(text, region)
    except phonenumbers.NumberParseException:
        return None
    return number if phonenumbers.is_valid_number(number) else None
