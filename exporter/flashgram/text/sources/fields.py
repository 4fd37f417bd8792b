"""Dataview's fields, of which the value is prose and the key is not."""

import regex

from flashgram.text.corpus.corpus import GAP
from flashgram.text.privacy.passwords import is_secret

_KEY = r"[*_]{0,2}(?P<key>[\w-]{1,40}(?: [\w-]{1,40}){0,2})[*_]{0,2}::"
_LINK = r"\[\[[^\[\]\n]*+\]\]|\[[^\[\]\n]*+\]\([^()\n]*+\)"
_FIELDS = (
    regex.compile(rf"\[{_KEY} ?(?P<value>(?:[^\[\]\n]|{_LINK})*+)\]"),
    regex.compile(rf"(?<!\])\({_KEY}(?: |(?=\[))(?P<value>(?:[^()\[\]\n]|{_LINK})*+)\)"),
    regex.compile(rf"^[ \t\p{{So}}\ufe0f]*+{_KEY}(?=\s|$)(?P<value>.*)", regex.MULTILINE),
)


def without_keys(source: str) -> str:
    for field in _FIELDS if "::" in source else ():
        source = field.sub(lambda match: GAP if is_secret(match["key"], match["value"]) else match["value"], source)
    return source
