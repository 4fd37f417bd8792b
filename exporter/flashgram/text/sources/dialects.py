"""What apps write into a note besides Markdown: its frontmatter, and the marks of Joplin, Dendron and Logseq."""

import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache

import regex

from flashgram.text.corpus import GAP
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

_ID_LENGTH = 32
_NOTE_TYPE = "1"  # the others are notebooks, attachments, tags, old revisions and keys
_JOPLIN_MARKUP = re.compile(r"^\[\[toc\]\]$|(?<![\w+])\+\+(?=\w)(?P<inserted>[^+\n]+)\+\+", re.I | re.M)
_LINK = re.compile(r"(?<!!)\[\[(?:(?P<label>[^\[\]|\n]+?)\\?\|)?(?P<target>[^\[\]|\n]+)\]\]")
_DENDRON_LINK = regex.compile(
    r"""
      [\[|] dendron://
    | \[\[ [^\[\]|.\n]++ \| \p{Ll}[\p{Ll}\d-]{2,}+ (?: \. [\p{Ll}\d-]++ )++      # [[how to prune|garden.roses]],
      (?<! \.(?:\p{L}{1,2}|com|org|net|pdf|png|jpg|txt) ) (?: \]\] | \# )        # but not [[Node|node.js]]
    """,
    regex.VERBOSE,
)
_GENERATED_KEYS = ("\nid:", "\ndesc:", "\nupdated:", "\ncreated:")
_BUILT_IN_PROPERTY = r"""
    id | custom-id | collapsed | heading | background[-_]color | (?:created|updated|last[-_]modified)[-_]at
  | alias(?:es)? | tags | icon | public | filters | template(?:-including-parent)? | exclude-from-graph-view
  | ls-type | (?:hl|query|card)-[\w-]+ | logseq\.[\w./-]+ | todo | doing | done | now | later
"""
_BOOKKEEPING = regex.compile(
    rf"""
      ^[ \t]*+ (?: (?:{_BUILT_IN_PROPERTY}) :: | (?:SCHEDULED|DEADLINE):[ ]< ) .*
    | \#\+ (?i: (?:BEGIN|END)_\w++ | \w++: .* )          # the edges of a tip or a quote, and #+TITLE: lines
    | ^\[: [a-z] [\w.\#-]*+ [ ] [\[{{"] .*               # HTML written as Hiccup
    """,
    regex.MULTILINE | regex.VERBOSE,
)
_TASK = regex.compile(
    r"(?:(?:TODO|DOING|DONE|NOW|LATER|WAIT|WAITING|CANCELL?ED|IN-PROGRESS|STARTED) (?!\p{Lu}{2,} \p{Lu}{2}))?"
    r"(?:\[#[ABC]\] )?"
)
_PAGE_PROPERTIES = regex.compile(r"\s*+(?:(?:- )?[ \t]*+[\w.-]++::.*\n)*+")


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
    lines = frontmatter_of(note).strip().split("\n")[1:]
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


def split_joplin_item(text: str) -> tuple[str, dict[str, str]]:
    """In Joplin's raw exports and sync folders, each item is a title, a body, and a last paragraph of fields.

    Returns the title with the body, and the fields. Any other text is returned as it is, with no fields.
    """
    body, _, last_paragraph = text.rstrip().rpartition("\n\n")
    fields = {key: value.strip() for key, _, value in (row.partition(":") for row in last_paragraph.split("\n"))}
    if "type_" not in fields or len(fields.get("id", "")) != _ID_LENGTH:
        return text, {}
    return _JOPLIN_MARKUP.sub(lambda match: match["inserted"] or "", body) + "\n", fields


def is_live_note(fields: dict[str, str]) -> bool:
    """Not in the trash, not encrypted, and not the losing copy of a conflict."""
    flags = (fields.get(name, "") for name in ("deleted_time", "encryption_applied", "is_conflict"))
    return fields["type_"] == _NOTE_TYPE and all(flag in ("", "0") for flag in flags)


def is_dendron_note(note: str, frontmatter: str) -> bool:
    """For a note that lies in no workspace."""
    return all(key in frontmatter for key in _GENERATED_KEYS) or ("[[" in note and bool(_DENDRON_LINK.search(note)))


def from_dendron(note: str) -> str:
    """Turns the [[label|note]] links round, and deletes the lines that are marked as not to be published."""
    rows = ("" if "<!--LOCAL_ONLY_LINE-->" in row.replace(" ", "") else row for row in note.split("\n"))
    return _LINK.sub(_turned_round, "\n".join(rows))


def _turned_round(link: re.Match[str]) -> str:
    target = link["target"].strip()
    if target.startswith("dendron://"):  # and the name of a vault
        target = target.split("/", 3)[-1]
    last_name = target.partition("#")[0].rpartition(".")[2].replace("-", " ")
    return f"[[{target}|{(link['label'] or last_name).strip()}]]"


def without_page_properties(note: str) -> str:
    """The `key:: value` lines at the top of a Logseq page are its frontmatter."""
    return _PAGE_PROPERTIES.sub("", note, count=1)


def without_bookkeeping(block: str, is_list_item: bool) -> str:
    """A Logseq block's text without its task keyword, priority, dates and built-in properties."""
    if is_list_item and (task := _TASK.match(block)):
        block = block[task.end() :]
    if "::" in block or ": <" in block or "#+" in block or "[:" in block:
        block = _BOOKKEEPING.sub("", block)
    return block
