"""What only a country's numbering plan can tell about a number."""

import re

import phonenumbers

# Most countries start a national number with 0, which is proof enough. These do not.
_REGIONS_WITHOUT_ZERO = ("US", "CN", "IN", "RU", "BR", "MX", "ES", "IT", "PL", "PT", "CZ", "GR")


def is_international(text: str) -> bool:
    return _parsed(text, None) is not None


def is_national(text: str) -> bool:
    groups = re.findall(r"\d+", text)
    return any(_is_usual(text, groups, region) for region in _REGIONS_WITHOUT_ZERO)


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
