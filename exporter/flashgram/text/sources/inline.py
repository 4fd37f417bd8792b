"""What a line of Obsidian's Markdown displays: the inline rules that markdown-it lacks, and its tokens as text."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

import regex
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, image, link
from markdown_it.token import Token
from markdown_it.utils import EnvType

from flashgram.text.corpus.corpus import GAP
from flashgram.text.privacy import labels

PRIVATE_NAMES = "private_names"
"""The key under which the parser's environment holds the vault's `PrivateNames`."""

_MARKUP = re.compile(r"[\[\]<*_`~=#&\\^{]|:[\w+-]")
_STRAY_MARKERS = regex.compile(
    r"""
      \*{2,} | ~~+ | `+
    | (?<!\w) _++ | (?<!_) _++ (?!\w)              # not in snake_case
    | (?<![\w ]) \* | \* (?![\w ])                 # beside punctuation or the line's edge
    | (?<!\w) \* (?=\w) | (?<=\w) \* (?!\w)        # on one side of a word
    """,
    regex.VERBOSE,
)
_BRACKETS = regex.compile(r"!?\[(?:[^\[\]\\]|\\.|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*+\]")  # up to three deep
_ATTACHMENTS = tuple(".png .jpg .jpeg .gif .svg .webp .pdf .mp3 .mp4 .wav .mov .canvas .base .excalidraw".split())  # noqa: SIM905
_BREAKING_TAGS = "br hr p div h1 h2 h3 h4 h5 h6 li td th tr dd dt summary details blockquote center caption figcaption"
_STYLING_TAGS = "a b i u s em strong span font mark sub sup small big del ins kbd abbr cite q ruby wbr"
_TAG_TEXTS = dict.fromkeys(_BREAKING_TAGS.split(), "\n") | dict.fromkeys(_STYLING_TAGS.split(), "")
_ENDS_IN_PASSWORD = rf"(?:{labels.PASSWORD}) [ ] \(? $"
_LONGEST_SYNTAX = 500_000
"""Characters; an embedded picture is long. A pattern takes memory for each one that it passes."""
_NOT_A_MARK = "\u2060"  # invisible, and dropped later: it keeps an escaped %% or <!-- from opening a comment

Rule = Callable[[StateInline, bool], bool]
Display = Callable[[regex.Match[str], EnvType], str | None]
"""The Markdown to show for a match, or None to leave it to the other rules."""
Syntax = tuple[str, str, str, Display]
"""A name, the characters that it may start with, a verbose pattern, and what to show."""


def _label_unless_private(target: str, label: str, env: EnvType) -> str:
    return GAP if env[PRIVATE_NAMES].are_revealed(target, label) else label


def _wikilink(match: regex.Match[str], env: EnvType) -> str:
    """Its alias, or else the note's name without its folders, or else the heading."""
    target, _, alias = match["inside"].replace("\\|", "|").partition("|")
    path, _, heading = target.partition("#")
    name = path.rpartition("/")[2].strip().removesuffix(".md")
    if match["embed"] or (not alias and name.lower().endswith(_ATTACHMENTS)):
        return GAP
    label = alias.lstrip("|") or name or (GAP if heading.startswith("^") else heading.replace("#", " "))
    return _label_unless_private(target, label, env)


def _loose_link(match: regex.Match[str], env: EnvType) -> str:
    return GAP if match["embed"] else _label_unless_private((match["target"] or "").strip("[]"), match["label"], env)


def _password(match: regex.Match[str], env: EnvType) -> str | None:
    before = match.string[max(0, match.start() - 30) : match.start()]
    return GAP if labels.may_hold_one(before) and labels.compiled(_ENDS_IN_PASSWORD).search(before) else None


def _as(template: str) -> Display:
    """Show this text, with the match's groups in its {fields}."""
    return lambda match, env: template.format_map(match.groupdict(""))


# No pattern reads past the next place where it could start.
_BEFORE_EMPHASIS_AND_LINKS: list[Syntax] = [
    # [[Note]], ![[Picture]], and Logseq's #[[long tag]]
    (
        "wikilink",
        "![#",
        r"(?P<embed>[!#])? \[\[ (?P<inside> (?: [^\[\]\n] | \[[^\[\]\n]*+\] )++ ) \]\] (?!\(http)",
        _wikilink,
    ),
    # [^1], and Wikipedia's [2][citation needed]
    (
        "footnote_mark",
        "[",
        r"\[\^ [^\s\[\]]++ \] | (?: \[ (?: \d{1,3} | note[ ]\d | citation[ ]needed | edit ) \] ){1,20}+ (?![(\[])",
        _as(""),
    ),
    (
        "product",
        "*",
        r"""(?<= [\dA-Z] | \b\w ) \* (?= [\dA-Z] | [^\Ws]\b )    # 3*4, R*I or a*b,
            (?! [\w ]{0,30} \w\* (?!\w) )                        # unless a second star closes an emphasis
          | (?<=\w) \*\* (?=\d)                                  # 2**3""",
        _as(r" \* "),
    ),
    # if a<b and b>c
    ("less_than", "<", r"(?<=\w) < (?= \w++ [ ] [\w ,.]{1,80} > )", _as(r"\<")),
    # ^[an aside]
    ("inline_footnote", "^", r"\^\[ (?P<label> (?: [^\[\]] | \[\[? [^\[\]]*+ \]\]? )++ ) \]", _as(" ({label})")),
    # password **swordfish**
    ("password", "*_", r"(?<=\w[ ]|\w[ ]\() (?P<mark>[*_]{1,2}) [^\s*]{1,80}? (?P=mark)", _password),
    # Anki's {{c1::Paris::city}} and Logseq's {{cloze Paris}}
    ("cloze", "{", r"\{\{ (?: c\d++:: | cloze[ ] ) (?P<label> [^{}:]*+ ) [^{}]*+ \}\}", _as("{label}")),
    # {#anchor}, {: .class}, and {width: 300px} after an image
    ("attributes", "{", r"(?: \{ :? [ ]? [#.][\w-] | (?<=[)\]]) \{ [ ]? [a-z-]++ [:=] ) [^{}\n]*+ \}", _as("")),
    # #tag, but not C# or #1
    ("tag", "#", r"(?<![^\s(\[,;:：*_~=]) \# (?! \d++ (?![\w/-]) ) [\w/\p{So}-]++", _as(GAP)),
    # No other rule may cut a URL in two. Its stub is deleted later, with those of plain text.
    ("url", ":", r":// [!#-'*-;=?-Z^_a-z~]* (?<![.,;:!?*_~='])", _as(r"\://url")),
    # :smile: and :+1:
    ("icon", ":", r"(?<![\w:]) : (?: [A-Za-z][\w+-]{1,40} | [+-]1 ) : (?![\w/])", _as(GAP)),
    # a==b, and the marks of ==highlighted text==
    ("equality", "=", r"(?<=[A-Za-z0-9]) == (?=[A-Za-z0-9])", _as(" ")),
    ("highlight", "=", r"(?<=\S) == | == (?=\S)", _as("")),
]
# What people write although CommonMark rejects it.
_LAST_RESORTS: list[Syntax] = [
    (
        "loose_link",
        "![",
        r"""(?P<embed>!)? \[ (?P<label> [^\[\]]*+ ) \]
            (?: \( (?= [^()\n]*? [./#] | \[\[ ) (?P<target> (?: [^()\n] | \([^()\n]*+\) )*+ ) \)    # [a](my note.md)
              | (?<! \w\[\w{1,9}\] | \]\[\w{1,9}\] ) \[ [^\[\]\n]*+ \]      # [a][undefined], but not A[i][j]
            )""",
        _loose_link,
    ),
    # <img src=“misquoted”> and Word's <o:p>
    ("loose_tag", "<", r"<[A-Za-z][\w:-]*+ \s++ [\w:-]++ [ ]?= [^<>]*+ > | </?[A-Za-z]++ : [\w-]++ >", _as(GAP)),
    ("unpaired_wikilink", "![]", r"!?\[\[++ | \]\]++", _as(" ")),
]


def obsidian_inline_plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.at("link", _if_brackets_close(link))
    parser.inline.ruler.at("image", _if_brackets_close(image))
    parser.inline.ruler.before("emphasis", "obsidian", _rule(_BEFORE_EMPHASIS_AND_LINKS))
    parser.inline.ruler.push("last_resorts", _rule(_LAST_RESORTS))


def _if_brackets_close(rule: Rule) -> Rule:
    """markdown-it tries every rule at every depth before it gives up on an open bracket, which is slow."""
    return lambda state, silent: (
        state.src[state.pos] in "!["
        and _BRACKETS.match(state.src, state.pos, state.pos + _LONGEST_SYNTAX) is not None
        and rule(state, silent)
    )


def _rule(syntaxes: list[Syntax]) -> Rule:
    by_start = defaultdict[str, list[tuple[regex.Pattern[str], Display]]](list)
    for _, starts, source, display in syntaxes:
        for start in starts:
            by_start[start].append((regex.compile(source, regex.VERBOSE), display))

    def rule(state: StateInline, silent: bool) -> bool:
        # When it looks ahead for its closing bracket, the link rule would take a match for a link within a link.
        for pattern, display in () if silent else by_start.get(state.src[state.pos], ()):
            match = pattern.match(state.src, state.pos, min(state.posMax, state.pos + _LONGEST_SYNTAX))
            if match and (shown := display(match, state.env)) is not None:
                state.push("display", "", 0).content = displayed(shown, state.md, state.env)
                state.pos = match.end()
                return True
        return False

    return rule


def displayed(source: str, parser: MarkdownIt, env: EnvType) -> str:
    """The text that inline Markdown shows, with a GAP for each thing that is deleted."""
    if not _MARKUP.search(source):
        return source
    return "".join(_texts(parser.inline.parse(source, parser, env, []), env))


def without_stray_markers(text: str) -> str:
    """Emphasis that is not closed, or is closed after a space, stays in the parser's text. "2 * 3" is no emphasis."""
    return _STRAY_MARKERS.sub("", text) if "*" in text or "_" in text or "~" in text or "`" in text else text


def _texts(tokens: Iterable[Token], env: EnvType) -> Iterator[str]:
    rest = iter(tokens)
    for token in rest:
        match token.type:
            case "link_open":
                label = "".join(_texts(takewhile(lambda inner: inner.type != "link_close", rest), env))
                yield _label_unless_private(str(token.attrs["href"]).strip("[]"), label, env)
            case "text" | "display":
                yield token.content
            case "text_special":
                yield token.content + _NOT_A_MARK if token.content in "%<" else token.content
            case "softbreak" | "hardbreak":
                yield "\n"
            case "code_inline" | "image":
                yield GAP
            case "html_inline":
                yield _tag_text(token.content)


def _tag_text(tag: str) -> str:
    return _TAG_TEXTS.get("".join(takewhile(str.isalnum, tag.lstrip("</"))).lower(), GAP)
