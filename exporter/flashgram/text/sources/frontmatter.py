"""The properties at the top of a note, and what its owner marked there."""

import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache

from flashgram.text.corpus.corpus import GAP
from flashgram.text.report import Guessed, Guesswork

_KEY = r"[\w\"'][^\n:]{0,80}:(?:[ \t][^\n]*)?\n"
_BETWEEN_RULES = re.compile(rf"[\s{GAP}]*---[ \t]*\n(?P<body>(?:[^\n]*\n)*?)(?:---+|\.\.\.)[ \t]*\n")
_TOML = re.compile(r"\+\+\+[ \t]*\n(?:[^\n]*\n)*?\+\+\+[ \t]*\n")
_NEVER_CLOSED = re.compile(rf"\s*---[ \t]*\n{_KEY}(?:{_KEY}|[ \t-][^\n]*\n)*")
_KEY_LINE = re.compile(r"[ \t{]*[\"']?[\w.$-]+(?: [\w.-]+){0,3}[\"']? ?:(?!//)")
_OTHER_YAML_STARTS = f" \t#{{}}]<{GAP}-"
_SENTENCE = re.compile(r"[A-Z][^:]*: \S+ \S.*[.!?]\s*$")  # "Note: it is hot."

_NEXT_ENTRY = re.compile(r"\n(?=[^\s\]}-])")
_TOML_KEY = re.compile(r"^([\w\"-]+)[ \t]*(?:=|:(?=\w))")  # or YAML's, with the space forgotten
_INLINE_FIELD = re.compile(r"(?:^[ \t>*-]*|[\[(])([\w-]{1,20})::[ \t]*([^\n()]{0,200})", re.MULTILINE)
_LONGEST_ENTRY = 2000

_HIDING = ("private", "draft")
_SHOWING = ("publish", "published", "dg-publish", "public")
_NO = ("false", "no", "n", "off", "0")


def frontmatter_of(note: str, guessed: Guessed = lambda guess: None) -> str:
    """The frontmatter with its rules, or "". Blank lines and a template's code may stand before it."""
    if match := _BETWEEN_RULES.match(note):
        return match[0] if _holds_properties(match["body"], guessed) else ""
    if match := _NEVER_CLOSED.match(note):
        guessed(Guesswork.FRONTMATTER)
    match = match or _TOML.match(note)
    return match[0] if match else ""


def _holds_properties(body: str, guessed: Guessed) -> bool:
    """Templates leave frontmatter that is not valid YAML, so its shape decides. Prose may stand between rules too."""
    rows = body.split("\n")
    keys = [row for row in rows if _KEY_LINE.match(row)]
    starts_blank = not rows[0].strip()
    if not keys or (starts_blank and all(map(_SENTENCE.match, keys))):
        return False
    if all(_KEY_LINE.match(row) or row[:1] in _OTHER_YAML_STARTS for row in rows):
        return True
    first_paragraph = body.strip().partition("\n\n")[0].split("\n")
    if any(_KEY_LINE.match(row) and not _SENTENCE.match(row) for row in first_paragraph):
        guessed(Guesswork.FRONTMATTER)
        return True
    return False


def is_marked_private(note: str) -> bool:
    """Any value of `private` or `draft` counts, unless it says no."""
    return any(_hides(key, value.lower()) for key, value in _properties(note, (*_HIDING, *_SHOWING, "visibility")))


def _hides(key: str, value: str) -> bool:
    if key in _HIDING:
        return value not in (*_NO, "", "null", "~")
    return value in _NO if key in _SHOWING else value == "private"


def values_of(note: str, *keys: str) -> list[str]:
    return [value for _, value in _properties(note, keys) if value.strip()]


def _properties(note: str, keys: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """These keys' values, in the frontmatter or as `key:: value`. A list gives one pair for each item."""
    for key, value in _INLINE_FIELD.findall(note) if "::" in note else ():
        if key.lower() in keys:
            yield key.lower(), value.partition("]")[0].strip(" [\"'")
    if note.lstrip().startswith(("<%", "<!--", "%%")):  # a template's code or a comment may stand first
        note = note[note.find("\n---") + 1 :]
    frontmatter = frontmatter_of(note)
    if not any(key in frontmatter.lower() for key in keys):
        return
    lines = frontmatter.strip().split("\n")[1:]
    block = textwrap.dedent("\n".join(line for line in lines if not line.startswith(("---", "...", "+++"))))
    # Each entry is parsed by itself, so that a broken one hides no other.
    for entry in _NEXT_ENTRY.split(block):
        if any(key in entry[:_LONGEST_ENTRY].lower() for key in keys):
            for key, value in _parsed(_TOML_KEY.sub(r"\1: ", entry[:_LONGEST_ENTRY]).replace("\t", " ")).items():
                items = value if isinstance(value, list) else [value]
                yield from ((key.lower(), item) for item in items if key.lower() in keys and isinstance(item, str))


@lru_cache(maxsize=256)
def _parsed(entry: str) -> dict[str, object]:
    import yaml  # slow to load, and most notes have no key that needs it

    try:
        value = yaml.load(entry, yaml.BaseLoader)  # builds strings, lists and dicts only
    except (yaml.YAMLError, RecursionError):
        key, _, rest = entry.partition(":")
        return {key.strip(): rest.strip().partition("\n")[0]}
    return value if isinstance(value, dict) else {}
