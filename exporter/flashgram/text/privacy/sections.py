"""Lists of secrets, which have one label above them all."""

from collections.abc import Iterable, Iterator

import regex

from flashgram.text.corpus.corpus import GAP, PARAGRAPH, SectionLine
from flashgram.text.corpus.sentences import is_finished
from flashgram.text.privacy import labels
from flashgram.text.privacy.passwords import report_secret
from flashgram.text.report import Findings, Found, Guesswork

_ANNOUNCES = rf"""
    \W*+ (?: [\w'’&/,-]{{1,20}}+ [ ] ){{0,4}}? [\w-]{{0,20}}?                      # My old wifi
    (?: {labels.PASSWORD} | \b (?: {labels.KEY} | {labels.CODE} | {labels.COLLECTION} ) )
    (?: [ ] (?: {labels.OWNER} | and | und | & ) (?: [ ][\w'’-]{{1,30}}+ ){{1,3}}    # for the shop
      | [ ]? \( [^()]*+ \) | [ ] \d++ | [ -]?liste? )?
    [^\w?.!]*+
"""
_MARKER = regex.compile(r"(?P<heading>#{1,6}) |(?P<indent>[ \t]*+)(?P<bullet>(?:[-*+•]|\d{1,3}[.)]) )?")
_LONGEST_LABEL = 60
_SHORTEST_SENTENCE = 4


def announces_secrets(text: str) -> bool:
    """Such as "Passwords", "My bank logins:" and "Zugangsdaten"."""
    if len(text) > _LONGEST_LABEL or not labels.may_hold_one(text):
        return False
    return labels.compiled(_ANNOUNCES).fullmatch(text) is not None


def without_secret_sections(lines: Iterable[SectionLine], findings: Findings, title: str = "") -> Iterator[str]:
    """Drop all but whole sentences under a heading that announces secrets, and the list or block after such a line."""
    label = SectionLine(title, 0) if announces_secrets(title) else None
    is_first = False  # the block right after a label belongs to it, even if it lies no deeper
    for line in lines:
        if not any(map(str.isalnum, line.text)):
            yield line.text
            continue
        if label:
            is_below = line.depth > label.depth or (line.depth == label.depth and (line.continues or is_first))
            is_prose = line.depth <= PARAGRAPH and _is_sentence(line.text)
            if is_below and not is_prose:
                findings.guessed(Guesswork.SECRETS)
                _report_secrets(line, findings.found)
                is_first = False
                yield GAP
                continue
            if not is_below or label.depth >= PARAGRAPH:
                label = None
        if not label and _may_be_label(line) and announces_secrets(line.text):
            label, is_first = line, line.depth == PARAGRAPH
        yield line.text


def plain_outline(rows: Iterable[str]) -> Iterator[SectionLine]:
    """The depths that bullets, indents and # marks give to the rows of plain text."""
    before = ""
    for row in rows:
        if row[:1].isalpha():
            yield SectionLine(row, PARAGRAPH, bool(before))
        else:
            marker = next(_MARKER.finditer(row))
            depth = len(marker["heading"] or "") or PARAGRAPH + len(marker["indent"]) + bool(marker["bullet"])
            yield SectionLine(row, depth, bool(before) and not marker["bullet"])
        before = row


def _report_secrets(entry: SectionLine, found: Found) -> None:
    """In "Bank: swordfish" and in "Bank Tiger42", the name of what the secret opens is no secret."""
    _, colon, value = entry.text.replace(" = ", ": ").replace(" - ", ": ").rpartition(": ")
    words = value.split()
    is_all_secret = colon or (len(words) == 1 and entry.depth == PARAGRAPH)
    for secret in [value] if is_all_secret else (word for word in words if any(map(str.isdigit, word))):
        report_secret(secret, found)


def _may_be_label(line: SectionLine) -> bool:
    """A message or a wrapped sentence may end in "password" by chance."""
    if line.depth < PARAGRAPH or line.text.rstrip(" *_").endswith((":", "：")):
        return True
    return not line.continues and len(line.text.split(maxsplit=_SHORTEST_SENTENCE)) <= _SHORTEST_SENTENCE


def _is_sentence(text: str) -> bool:
    words = text.split()
    is_plain = not any(sign in text for sign in ":=") and not any(map(str.isdigit, text))
    return len(words) >= _SHORTEST_SENTENCE and is_finished(text.rstrip()) and is_plain
