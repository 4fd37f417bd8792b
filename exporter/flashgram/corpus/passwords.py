"""Secrets that only their label gives away."""

import re

import regex

from flashgram.corpus.gaps import GAP

PASSWORD = r"pass(?:word|wort|wd|code)|kennwort|пароль|contraseña|mot de passe"

_PHRASE = r"pass ?phrase|(?:seed|recovery) phrase"
_NAME = (
    rf"{PASSWORD}|{_PHRASE}|pwd?|psk|pin(?:[ -]?code)?|puk|secret|token"
    r"|(?:api|access|secret|private|licen[cs]e|wi-?fi|wlan)[ _-]?(?:key|schlüssel)"
)
_PURPOSE = r" (?:for|of|to|für|von|vom|zum|zur)(?: [\w'-]{1,30}){1,4}?| \([^()]{1,40}\)"
_LINK = r"[\"']? ?(?:::?|=)\s*+"
_LABELLED = regex.compile(
    rf"(?<![^\W_])(?:(?:{_PHRASE})(?:{_PURPOSE})?{_LINK}(?P<phrase>.+)"
    rf"|(?P<name>{_NAME})(?P<purpose>{_PURPOSE})?(?P<link>{_LINK}|\s(?:is|ist|lautet)\s|(?<={PASSWORD}) \(?)"
    r"(?P<value>[\"“„][^\"“”]{1,80}[\"“”]|\S{1,80}+)(?P<more>(?=\s++\w))?)",
    regex.IGNORECASE,
)
_HINT = re.compile("pass|phrase|kennwort|pw|psk|pin|puk|secret|token|key|schlüssel|пароль|contraseña")
_UNLIKE_A_WORD = re.compile(r"^[\"“„]|[^\W\d].*\d|\d.*[^\W\d]|\d{4}")
_BLANK = re.compile(r"\s|(?<=[\"“”])")
_LONGEST_LABEL = 80


def without_secrets(line: str) -> str:
    """Put a GAP in the place of each labelled secret."""
    if not _HINT.search(line.lower()):
        return line
    kept, copied, position = [], 0, 0
    while match := _LABELLED.search(line, position):
        start, end = match.span("phrase" if match["phrase"] else "value")
        position = start  # what is no secret may be the next label
        if match["phrase"] or _is_secret(match):
            kept += [line[copied:start], GAP]
            copied = position = blank.start() if (blank := _BLANK.search(line, end)) else len(line)
    return "".join([*kept, line[copied:]])


def is_secret(label: str, value: str) -> bool:
    """For a label that stands apart from its value: a field's key, or a table's cell."""
    line = f"{label[-_LONGEST_LABEL:].rstrip(' :')}: {value}"
    return not without_secrets(line).endswith(value)


def _is_secret(match: regex.Match[str]) -> bool:
    """ "Password: swordfish" holds a secret. "Token: a unit of text" and "the pin is 13" do not."""
    name, value, link = match["name"].lower(), match["value"].rstrip(".,;:!?)"), match["link"].strip()
    if name.startswith(("pin", "puk")):
        return value.isdigit() and len(value) >= 4
    if link in ("", "(") or (match["purpose"] and link.isalpha()):
        return _UNLIKE_A_WORD.search(value) is not None
    if value.replace("-", "").isalpha() and value[1:] == value[1:].lower():
        return not link.isalpha() and (match["more"] is None or name not in ("token", "secret"))
    return True
