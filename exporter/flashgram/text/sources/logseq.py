"""Logseq's graphs: the pages that they hide, and the bookkeeping in their outlines."""

import unicodedata
from os.path import isdir, isfile
from pathlib import Path

import regex

from flashgram.errors import FlashgramError
from flashgram.text.decoding import read_lines
from flashgram.text.report import UnreadableError

_STRING = r'"(?:[^"\\]|\\.)*+"'
_STRING_OR_COMMENT = regex.compile(rf"({_STRING})|;.*")
_HIDDEN_SETTING = regex.compile(
    rf"""
    :hidden (?![\w?-]) \s*+
    (?: nil | (?: [\[(] | \#\{{ ) (?: [\s,]*+ (?P<path>{_STRING}) )*+ [\s,]*+ [\])}}]      # ["/archive" "/test.md"]
      | (?P<damaged>) )
    """,
    regex.VERBOSE,
)

_BUILT_IN_PROPERTY = r"""
    id | custom-id | collapsed | heading | background[-_]color | (?:created|updated|last[-_]modified)[-_]at
  | alias(?:es)? | tags | icon | public | filters | template(?:-including-parent)? | exclude-from-graph-view
  | ls-type | (?:hl|query|card)-[\w-]+ | logseq\.[\w./-]+ | todo | doing | done | now | later
"""
_BOOKKEEPING = regex.compile(
    rf"""
      ^[ \t]*+ (?: (?:{_BUILT_IN_PROPERTY}) :: | (?:SCHEDULED|DEADLINE):[ ]< ) .*
    | \#\+ (?i: (?:BEGIN|END)_\w++ | \w++: .* )          # the edges of a tip or a quote, and #+TITLE: lines
    | \{{ :(?:height|width)[ ]\d [^{{}}]*+ \}}           # an image's size
    | ^\[: [a-z] [\w.\#-]*+ [ ] [\[{{"] .*               # HTML written as Hiccup
    | \^\^ (?P<highlighted> (?=[^\s^]) [^^\n]++ ) \^\^
    """,
    regex.MULTILINE | regex.VERBOSE,
)
_TASK = regex.compile(
    r"(?:(?:TODO|DOING|DONE|NOW|LATER|WAIT|WAITING|CANCELL?ED|IN-PROGRESS|STARTED) (?!\p{Lu}{2,} \p{Lu}{2}))?"
    r"(?:\[#[ABC]\] )?"
)
_PAGE_PROPERTIES = regex.compile(r"\s*+(?:(?:- )?[ \t]*+[\w.-]++::.*\n)*+")


def is_graph(folder: Path) -> bool:
    own = folder / "logseq"
    return isfile(own / "config.edn") or isdir(own / "bak") or isdir(own / "version-files")  # noqa: PTH112, PTH113


def hidden_files(graph: Path) -> list[regex.Pattern[str]]:
    """Logseq's own folder, which holds old versions of the pages, and the starts of paths that `:hidden` lists."""
    settings = graph / "logseq" / "config.edn"
    damaged = FlashgramError(f"{settings} is damaged, so the graph's hidden pages are not known. Repair or remove it.")
    try:
        text = "\n".join(read_lines(settings, "utf-8")) if settings.exists() else ""
    except UnreadableError:
        raise damaged from None
    starts = ["logseq/"]
    for setting in _HIDDEN_SETTING.finditer(_STRING_OR_COMMENT.sub(r"\1", text)):
        if setting["damaged"] is not None:
            raise damaged
        starts += [unicodedata.normalize("NFC", path[1:-1]).removeprefix("/") for path in setting.captures("path")]
    return [regex.compile("^" + regex.escape(start), regex.IGNORECASE) for start in starts if start]


def without_page_properties(note: str) -> str:
    """The `key:: value` lines at the top of a page are its frontmatter."""
    return _PAGE_PROPERTIES.sub("", note, count=1)


def without_bookkeeping(block: str, is_list_item: bool) -> str:
    """A block's text without its task keyword, priority, dates, built-in properties and highlight marks."""
    if is_list_item and (task := _TASK.match(block)):
        block = block[task.end() :]
    if "::" in block or ": <" in block or "#+" in block or "{:" in block or "[:" in block or "^^" in block:
        block = _BOOKKEEPING.sub(lambda match: match["highlighted"] or "", block)
    return block
