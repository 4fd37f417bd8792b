"""Secrets that only their label gives away."""

import re
from collections.abc import Iterable, Iterator

import regex

from flashgram.corpus.corpus import GAP

PASSWORD = (
    r"pass(?:words?|w[oö]rt(?:er)?|wd|code)|kennwort|пароль|contraseña|senha|mot de passe|密码|密碼|パスワード|비밀번호"
)

_PHRASE = r"pass ?phrase|(?:seed|recovery) phrase"
_KEY = r"pwd?|(?:recovery|backup) codes?|(?:api|access|secret|licen[cs]e|wi-?fi|wlan)[ _-]?(?:key|schlüssel)"
_TERM = r"psk|secret|token|private[ _-]?(?:key|schlüssel)"  # notes also define these, as in "Token: a unit of text"
_PIN = r"pin(?:[ -]?code)?|puk"
_LABEL = (
    rf"(?<![^\W_\p{{Lo}}])(?:(?P<phrase>{_PHRASE})|(?P<password>{PASSWORD})|(?P<key>{_KEY})|(?P<term>{_TERM})"
    rf"|(?P<pin>{_PIN})|pass|login)"
    r"(?: (?:for|of|to|für|von|vom|zum|zur)(?: [\w'-]{1,30}){1,4}?| \([^()]{1,40}\))?"
)
_LINK = r"(?:[\"']|\s(?:is|ist|lautet))? ?(?P<colon>::?|[=：])\s*+|\s(?:is|ist|lautet|[-–—→]|->)\s"
_LABELLED = regex.compile(
    rf"{_LABEL}(?:(?P<link>{_LINK})|(?<={PASSWORD}|{_PIN}) \(?)"
    r"(?P<value>(?P<quoted>[\"“„][^\"“”]{1,80}[\"“”])|\S{1,80}+)(?P<last_words>(?: \S{1,80}+){0,3}\s*+$)?",
    regex.IGNORECASE,
)
_ENDS_IN_LABEL = regex.compile(rf"{_LABEL} ?:?\s*$", regex.IGNORECASE)
_HINT = re.compile("pass|phrase|kennwort|pw|psk|pin|puk|secret|token|key|code|login|schlüssel|senha|[ñп密パ비]")
_UNLIKE_A_WORD = re.compile(r"(?!\d{1,4}-?[a-z]+\W*$)(?:.*[^\W\d].*\d|.*\d.*[^\W\d]|\d{4})")
_PLAIN_WORD = regex.compile(r"\p{L}[\p{Ll}\p{Lo}-]*[.,;:!?]*")
_QUANTITY_OR_SHOUT = re.compile(r"(?:\d{1,4}(?:-?[a-z]+)?|[A-Z]{1,5})[.,;:!?]*")
_BLANK = re.compile(r"\s|$")
_LONGEST_LABEL = 80


def without_secrets(line: str) -> str:
    """Put a GAP in the place of each labelled secret."""
    if not _HINT.search(line.lower()):
        return line
    kept, copied, position = [], 0, 0
    while match := _LABELLED.search(line, position):
        position = match.start("value")  # what is no secret may be the next label
        if end := _end_of_secret(match):
            kept += [line[copied:position], GAP]
            copied = position = end
    return "".join([*kept, line[copied:]])


def without_secret_lines(lines: Iterable[str]) -> Iterator[str]:
    """A label may end the line, or fill the table's cell, before its secret."""
    before = ""
    for line in lines:
        if not stands_under(before, line):
            yield line
        before = line if line.strip() else before


def stands_under(label: str, text: str) -> bool:
    """Whether the text is a secret that the label heads. Under "Token", a plain word is more likely an example."""
    if len(text) > _LONGEST_LABEL or len(text.split()) != 1:
        return False
    match = _ENDS_IN_LABEL.search(label[-_LONGEST_LABEL:])
    return bool(match and (match["password"] or _UNLIKE_A_WORD.match(text.strip())) and is_secret(label, text))


def is_secret(label: str, value: str) -> bool:
    return not without_secrets(f"{label[-_LONGEST_LABEL:].rstrip(' :')}: {value}").endswith(value)


def _end_of_secret(match: regex.Match[str]) -> int | None:
    """ "Password: swordfish" holds a secret. "Token: a unit of text" and "the pin is 13" do not."""
    line, value, last_words = match.string, match["value"], match["last_words"]
    if match["pin"]:
        return match.end("value") if re.fullmatch(r"\d{4,}\W*", value) else None
    if match["phrase"] and match["colon"]:
        return len(line)
    if match["quoted"]:
        return match.end("value")
    is_named = match["password"] or match["key"]
    if match["colon"] and last_words is not None:
        is_whole = match["password"] or ((match["key"] or match["term"]) and not last_words.strip())
        if is_whole or any(map(_UNLIKE_A_WORD.match, [value, *last_words.split()])):
            return len(line)
    is_odd = match["link"] and not _PLAIN_WORD.fullmatch(value)
    if (
        _UNLIKE_A_WORD.match(value)
        or (is_named and match["colon"])
        or (is_odd and (is_named or match["phrase"] or (match["term"] and not _QUANTITY_OR_SHOUT.fullmatch(value))))
    ):
        return next(_BLANK.finditer(line, match.end("value"))).start()
    return None
