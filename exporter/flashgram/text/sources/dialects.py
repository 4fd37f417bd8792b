"""What Joplin, Dendron and Logseq write into a note besides the Markdown that Obsidian knows."""

import re

import regex

_ID_LENGTH = 32
_NOTE_TYPE = "1"  # the others are notebooks, attachments, tags, old revisions and keys
_JOPLIN_MARKUP = re.compile(r"^\[\[toc\]\]$|(?<![\w+])\+\+(?=\w)(?P<inserted>[^+\n]+)\+\+", re.I | re.M)
_LINK = re.compile(r"(?<!!)\[\[(?:(?P<label>[^\[\]|\n]+?)\\?\|)?(?P<target>[^\[\]|\n]+)\]\]")
_TELLING_LINK = regex.compile(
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


def split_joplin_item(text: str) -> tuple[str, dict[str, str]]:
    """In Joplin's raw exports and sync folders, each item is a title, a body, and a last paragraph of fields.

    Returns the title with the body, and the fields. Any other text is returned as it is, with no fields.
    """
    body, _, last_paragraph = text.rstrip().rpartition("\n\n")
    if "type_: " not in last_paragraph:
        return text, {}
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
    return all(key in frontmatter for key in _GENERATED_KEYS) or ("[[" in note and bool(_TELLING_LINK.search(note)))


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
