"""Keys and tokens that their shape gives away."""

import re
from itertools import pairwise

import regex

SHORTEST_KEY = 12
LONGEST_WORD = 64

_KNOWN_SHAPE = regex.compile(
    r"""
      \b (?: [spr]k[-_](?:live|test|proj|ant) | gh[pousr] | github_pat | glpat | xox[a-z] | hf | npm | pypi )
         [-_] [\w-]{10}                                                    # the prefixes of well-known services
    | \b (?: sk-[\w-]{16} | A[KS]IA[A-Z0-9]{12} | AIza[\w-]{16} | eyJ[\w-]{10} )
    | ^ (?=.*[a-z]) (?=.*[A-Z]) (?=.*\d) (?=.*\w[!#$%&?]\w) .{10}          # a password of the kind that sites demand
    | (?<![\d.,]) \d{10}                                                   # an account's number
    | \b (?:[A-Z0-9]{4,6}-){3} (?<=\d.{0,20}) | \b (?:[0-9a-fA-F]{4}-){3}  # a product key, a UUID
    """,
    regex.VERBOSE,
)
_KEY_ALPHABET = re.compile(rf"[A-Za-z0-9+/=_-]{{{SHORTEST_KEY},}}")
_HEX = re.compile(r"(?:0x)?[0-9a-f]{16,}", re.IGNORECASE)
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def is_key(run: str) -> bool:
    """Whether text without spaces is or holds a key."""
    return _is_overlong(run) or _KNOWN_SHAPE.search(run) is not None or _holds_key(run)


def _is_overlong(run: str) -> bool:
    """Words chained with hyphens or slashes may go on for longer than one word."""
    return len(run) > 4 * LONGEST_WORD or any(len(word) > LONGEST_WORD for word in run.split("/"))


def _holds_key(run: str) -> bool:
    return any(
        _HEX.search(candidate) or any(map(_is_random, (candidate, *re.split("[/_-]", candidate))))
        for candidate in _KEY_ALPHABET.findall(run)
    )


def _is_random(text: str) -> bool:
    """Random text changes between capitals, small letters and digits far more often than ATmega328P does."""
    pieces = list(_PIECE.finditer(text))
    changes = sum(one.end() == other.start() for one, other in pairwise(pieces))
    size = sum(len(piece[0]) for piece in pieces)
    if size >= 20 and text.isalnum() and not text.isalpha():
        return True
    if size >= 24 and text.isalpha() and 6 * sum(letter in "aeiou" for letter in text.lower()) <= size:
        return True  # even German compounds have more vowels
    if size >= 16:
        return changes >= max(4, size // 6) and size < 3.7 * len(pieces)
    return size >= SHORTEST_KEY and changes >= 7 and not text.isupper()
