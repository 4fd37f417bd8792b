"""The text that a paragraph of Markdown displays, with a GAP for each thing in it that is no prose.

markdown-it's inline parser is not used. It knows none of Obsidian's syntax, and it rejects much that people write.
"""

import html
from collections.abc import Callable
from typing import NamedTuple

import regex
from markdown_it.common.utils import normalizeReference

from flashgram.text.corpus.corpus import GAP
from flashgram.text.privacy import labels
from flashgram.text.sources.selection import PrivateNames

_ATTACHMENT = regex.compile(r"(?i)\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34]|wav|mov|canvas|base|excalidraw)$")
_BREAKING_TAGS = "br hr p div h1 h2 h3 h4 h5 h6 li td th tr dd dt summary details blockquote center caption figcaption"
_STYLING_TAGS = "a b i u s em strong span font mark sub sup small big del ins kbd abbr cite q ruby wbr"
_TAG_TEXTS = dict.fromkeys(_BREAKING_TAGS.split(), "\n") | dict.fromkeys(_STYLING_TAGS.split(), "")
_NOT_A_MARK = "\u2060"  # invisible, and dropped later: it keeps an escaped %% or <!-- from opening a comment
_STARRED = regex.compile(r"\*([^\s*][^*]*+)(?<=\S)\*(?!\*)")  # even inside a word
_OTHER_MARKS = regex.compile(
    r"""
      \*{2,} | ~~+ | `+
    | (?<!\w) _++ | (?<!_) _++ (?!\w)              # but not in snake_case
    | (?<![\w ]) \* | \* (?![\w ])                 # a lone star beside punctuation or the line's edge,
    | (?<!\w) \* (?=\w) | (?<=\w) \* (?!\w)        # or on one side of a word
    """,
    regex.VERBOSE,
)


class Links(NamedTuple):
    references: dict[str, dict[str, str]]
    """The note's `[name]: target` lines, as markdown-it collects them."""
    private_names: PrivateNames


def displayed(source: str, links: Links) -> str:
    """The marks of emphasis are deleted whether they are closed or not. "2 * 3" is no emphasis."""
    text = _replaced(source, links)
    return _OTHER_MARKS.sub("", _STARRED.sub(r"\1", text)) if any(mark in text for mark in "*_~`") else text


def _replaced(source: str, links: Links) -> str:
    def replacement(match: regex.Match[str]) -> str:
        shown = _SYNTAX[int(str(match.lastgroup).lstrip("_"))][1]
        return _replaced(match.expand(shown), links) if isinstance(shown, str) else shown(match, links)

    return _ANY_SYNTAX.sub(replacement, source)


def _escaped(match: regex.Match[str], links: Links) -> str:
    character = html.unescape(match[0].removeprefix("\\"))
    return character + _NOT_A_MARK if character in "%<" else character


def _wikilink(match: regex.Match[str], links: Links) -> str:
    """Its alias, or else the note's name without its folders, or else the heading."""
    target, _, alias = match["inside"].replace("\\|", "|").partition("|")
    path, _, heading = target.partition("#")
    name = path.rpartition("/")[2].strip().removesuffix(".md")
    label = alias.lstrip("|") or name or (GAP if heading.startswith("^") else heading.replace("#", " "))
    is_attachment = not match[0].startswith("[") or (not alias and _ATTACHMENT.search(name))
    return GAP if is_attachment or links.private_names.include(target) else _replaced(label, links)


def _link(match: regex.Match[str], links: Links) -> str:
    label = _replaced(match["label"], links)
    defined = links.references.get(normalizeReference(match["reference"] or match["label"]), {})
    if match["target"] is None and match["reference"] is None and not defined:
        return f"{match['embed'] or ''}[{label}]"  # these are plain brackets
    target = (match["target"] or defined.get("href", "")).partition(' "')[0].strip("<[]> ")
    return GAP if match["embed"] or links.private_names.include(target) else label


# Each pattern has the Markdown that is shown in its place, or a function that gives the text. The first match wins.
# So that time stays linear, no pattern reads past the next place where it could start.
_SYNTAX: list[tuple[str, str | Callable[[regex.Match[str], Links], str]]] = [
    # \* and &amp;
    (r"\\ [!-/:-@\[-`{-~\n] | &\#?\w{1,32};", _escaped),
    # `code`
    (r"(?<!`) (?P<ticks>`++) (?: [^`]++ | (?! (?P=ticks) (?!`) ) `++ )*+ (?P=ticks)", GAP),
    # [[Note]], ![[Picture]], and Logseq's #[[long tag]]
    (r"[!#]? \[\[ (?P<inside> (?: [^\[\]\n]++ | \[[^\[\]\n]*+\] )++ ) \]\] (?!\(http)", _wikilink),
    # [^1], and Wikipedia's [2][citation needed]
    (r"\[\^ [^\s\[\]]++ \] | (?: \[ (?: \d{1,3} | note[ ]\d | citation[ ]needed | edit ) \] ){1,20}+ (?![(\[])", ""),
    (
        r"""(?P<embed>!)? \[ (?P<label> (?: [^\[\]\\]++ | \\. | \[ (?: [^\[\]]++ | \[[^\[\]]*+\] )*+ \] )*+ ) \]
            (?: \( \s*+ (?= [^()\n]*? [./#"<] | \[\[ | [^\s()]*+ \s*+ [()] )      # [a](my note.md), not [0,1](see it)
                (?P<target> (?: [^()\n]++ | \([^()\n]*+\) )*+ ) \s*+ \)
              | (?<! [\w\]] \[\w{1,9}\] ) \[ (?P<reference> [^\[\]\n]*+ ) \] (?!\()       # [a][name], not A[i][j]
            )?""",
        _link,
    ),
    # Half of a wikilink, and the signs in a==b
    (r"!?\[\[++ | \]\]++ | (?<=[A-Za-z0-9]) == (?=[A-Za-z0-9])", " "),
    # ^[an aside]
    (r"\^\[ (?P<aside> (?: [^\[\]]++ | \[\[? [^\[\]]*+ \]\]? )++ ) \]", r" (\g<aside>)"),
    (
        r"""(?! (?<=\w) < \w++ [ ] [\w ,.]{1,80} > )      # a tag of HTML, but not "if a<b and b>c"
            </? (?P<tag> [A-Za-z][\w-]*+ ) (?: \s++ [A-Za-z][\w:-]*+ ){0,20}+
            (?: [ ]?= (?: "[^"]*+" | [^<>][^<>"]*+ )*+ )? \s*+ /?>""",
        lambda match, links: _TAG_TEXTS.get(match["tag"].lower(), GAP),
    ),
    # <https://example.org>
    (r"< (?P<url> (?: \w++:// | www\. ) [^\s<>]*+ ) >", r"\g<url>"),
    # <!DOCTYPE html> and Word's <o:p>
    (r"< (?: [!?][A-Za-z] | /?[A-Za-z]++ : \w ) [^<>]*+ >", GAP),
    # No other rule may cut a URL in two. It is deleted later, as in plain text.
    (r":// [!#-'*-;=?-Z^_a-z~]* (?<![.,;:!?*_~='])", lambda match, links: match[0]),
    # #tag, but not C# or #1
    (r"(?<![^\s(\[,;:：*_~=]) \# (?! \d++ (?![\w/-]) ) [\w/\p{So}-]++", GAP),
    # :smile: and :+1:
    (r"(?<![\w:]) : (?: [A-Za-z][\w+-]{1,40} | [+-]1 ) : (?![\w/])", GAP),
    # password **swordfish**
    (rf"(?P<mark>[*_]{{1,2}}) (?<= (?i:{labels.PASSWORD}) [ ] \(? (?P=mark) ) [^\s*]{{1,80}}? (?P=mark)", GAP),
    # 3*4, R*I and 2**3, unless a second star closes an emphasis
    (r"(?<= [\dA-Z] | \b\w ) \* (?= [\dA-Z] | [^\Ws]\b ) (?! [\w ]{0,30} \w\* (?!\w) ) | (?<=\w) \*\* (?=\d)", " * "),
    # ==highlighted==, and Logseq's ^^highlighted^^
    (r"(?<=\S) == | == (?=\S) | \^\^ (?P<marked> (?=[^\s^]) [^^\n]++ ) \^\^", r"\g<marked>"),
    # Anki's {{c1::Paris::city}} and Logseq's {{cloze Paris}}
    (r"\{\{ (?: c\d++:: | cloze[ ] ) (?P<cloze> [^{}:]*+ ) [^{}]*+ \}\}", r"\g<cloze>"),
    # {#anchor} and {: .class}, and {width: 300px} or {:height 10} after an image
    (r"(?: \{ :? [ ]? [#.][\w-] | (?<=[)\]]) \{ [ ]? (?: [a-z-]++ [:=] | :[a-z] ) ) [^{}\n]*+ \}", ""),
    # A block's ^id
    (r"(?<![\w\[^]) \^[A-Za-z0-9-]++ [ \t]*+ $", ""),
    # A task's date, repetition, id and priority
    (r"[📅📆🗓⏰⏳⌛🛫✅➕❌] \ufe0f? [ ]? \d{4}-\d\d-\d\d (?:[ ]\d\d?:\d\d)?", ""),
    (r"🔁 [ ]? every[\w ,]* | [🆔⛔] [ ]? [a-z\d,]{6,}\b | [⏫🔼🔽⏬]", ""),
    # The date of a reminder or of a Kanban card
    (r"\(@ \d{4}-[\d :-]{5,11} \) | @{1,2} \{ [\d:-]++ \}", ""),
]
# The name of the outermost group tells which pattern matched, as long as no two groups share a name.
_ALTERNATIVES = "|".join(f"(?P<_{number}> {pattern} )" for number, (pattern, _) in enumerate(_SYNTAX))
# Text in which none can start is skipped at once.
_ANY_SYNTAX = regex.compile(rf"(?mx) [^\\`&<\[\]!#*_^{{:=@(\p{{So}}]++ (*SKIP)(*FAIL) | {_ALTERNATIVES}")
