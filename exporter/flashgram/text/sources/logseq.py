"""The bookkeeping in Logseq's outlines, which is no prose."""

import regex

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
