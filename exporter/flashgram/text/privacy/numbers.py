"""Telephone, card and account numbers."""

import re
from functools import lru_cache

import regex

from flashgram.text.corpus.corpus import GAP

_DIGITS_OF_NATIONAL = range(9, 13)
_FEWEST_DIGITS = 7
# Most countries start a national number with 0, which is proof enough. These do not.
_REGIONS_WITHOUT_ZERO = ("US", "CN", "IN", "RU", "BR", "MX", "ES", "IT", "PL", "PT", "CZ", "GR")

LONG_NUMBER = re.compile(r"[0-9](?:[ ./()–-]{0,3}[0-9]){6}")
"""Only a line that holds this needs the slower patterns."""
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
_LABEL_BEFORE = regex.compile(
    r"(?r)(?:\b(?:tel|tele(?:fon|phone|fono)|téléphone|teléfono|phone|mobile?|handy|cell|fax|hp|call|тел|телефон)"
    r"(?: (?:me|number|no|at|on|is))*|电话|電話|☎|📞)[.:： ]*$",
    regex.IGNORECASE,
)


def without_numbers(line: str) -> str:
    """Put a GAP in the place of each private number."""
    return _DIGIT_GROUPS.sub(_unless_telephone, _ACCOUNT.sub(GAP, line))


def _unless_telephone(match: regex.Match[str]) -> str:
    text = match[0]
    if sum(map(str.isdigit, text)) < _FEWEST_DIGITS:
        return text
    if date := _DATE_OR_DECIMAL.match(text):
        return date[0] + without_numbers(text[date.end() :])
    is_labelled = _LABEL_BEFORE.search(match.string, max(0, match.start() - 40), match.start())
    # Another number may stand right before or after one.
    return GAP if is_labelled or _is_telephone(text) else _NORTH_AMERICAN.sub(GAP, text)


@lru_cache(maxsize=1 << 12)
def _is_telephone(text: str) -> bool:
    groups = re.findall(r"\d+", text)
    digits = "".join(groups)
    is_long = len(digits) >= _DIGITS_OF_NATIONAL.start
    if is_long and "+" in text:
        return True
    if is_long and digits[0] == "0":  # but not 0 1 2 3, or 0000 1111 0101
        return len(groups[0]) > 1 and not set(digits) <= {"0", "1"}
    is_national = len(digits) in _DIGITS_OF_NATIONAL and len(groups) > 1
    regions = ("ZZ",) if "+" in text else _REGIONS_WITHOUT_ZERO if is_national else ()  # ZZ is the unknown region
    return any(_is_usual(text, groups, region) for region in regions)


def _is_usual(text: str, groups: list[str], region: str) -> bool:
    """Whether the region's numbering plan has this number, and its people would group the digits so."""
    import phonenumbers  # slow to load, and most texts never come here

    if not phonenumbers.is_possible_number_string(text, region):
        return False
    number = phonenumbers.parse(text, region)
    if not phonenumbers.is_valid_number(number) or "+" in text:
        return phonenumbers.is_valid_number(number)
    if all(len(group) == 3 for group in groups[1:]):  # large numbers are written so too: 299 792 458
        return len(groups[0]) == 3 and phonenumbers.number_type(number) == phonenumbers.PhoneNumberType.MOBILE
    usual = re.findall(r"\d+", phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL))
    return groups[1:] == usual[1:] or groups[1:] == usual[2:] or groups[2:] == usual[1:]
