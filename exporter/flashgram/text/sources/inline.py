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

from flashgram.text.corpus import GAP
from flashgram.text.privacy import labels

PRIVATE_NAMES = "private_names"
"""The key under which the parser's environment holds the vault's `PrivateNames`."""

_MARKUP = re.compile(r"[\[\]<*_`~=#&\\^{]|:[\w+-]")
_BRACKETS = regex.compile(r"!?\[(?:[^\[\]\\]++|\\.|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\])*+\]")  # up to three deep
_ATTACHMENT = re.compile(r"(?i)\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34]|wav|mov|canvas|base|excalidraw)$")
_BREAKING_TAGS = "br hr p div h1 h2 h3 h4 h5 h6 li td th tr dd dt summary details blockquote center caption figcaption"
_STYLING_TAGS = "a b i u s em strong span font mark sub sup small big del ins kbd abbr cite q ruby wbr"
_TAG_TEXTS = dict.fromkeys(_BREAKING_TAGS.split(), "\n") | dict.fromkeys(_STYLING_TAGS.split(), "")
_NOT_A_MARK = "\u2060"  # invisible, and dropped later: it keeps an escaped %% or <!-- from opening a comment

Rule = Callable[[StateInline, bool], bool]
Syntax = tuple[str, str, str | Callable[[regex.Match[str], EnvType], str]]
"""The characters that it may start with, a verbose pattern, and the Markdown that is shown in its place."""


def _wikilink(match: regex.Match[str], env: EnvType) -> str:
    """Its alias, or else the note's name without its folders, or else the heading."""
    target, _, alias = match["inside"].replace("\\|", "|").partition("|")
    path, _, heading = target.partition("#")
    name = path.rpartition("/")[2].strip().removesuffix(".md")
    if match["embed"] or (not alias and _ATTACHMENT.search(name)) or env[PRIVATE_NAMES].include(target):
        return GAP
    return alias.lstrip("|") or name or (GAP if heading.startswith("^") else heading.replace("#", " "))


def _loose_link(match: regex.Match[str], env: EnvType) -> str:
    return GAP if match["embed"] or env[PRIVATE_NAMES].include(match["target"] or "") else match["label"]


# So that time stays linear, no pattern reads past the next place where it could start.
_BEFORE_EMPHASIS_AND_LINKS: list[Syntax] = [
    # [[Note]], ![[Picture]], and Logseq's #[[long tag]]
    ("![#", r"(?P<embed>[!#])? \[\[ (?P<inside> (?: [^\[\]\n]++ | \[[^\[\]\n]*+\] )++ ) \]\] (?!\(http)", _wikilink),
    # [^1], and Wikipedia's [2][citation needed]
    ("[", r"\[\^[^\s\[\]]++\] | (?: \[ (?: \d{1,3} | note[ ]\d | citation[ ]needed | edit ) \] ){1,20}+ (?![(\[])", ""),
    # 3*4, R*I or a*b, unless a second star closes an emphasis, and 2**3
    ("*", r"(?<= [\dA-Z] | \b\w ) \* (?= [\dA-Z] | [^\Ws]\b ) (?! [\w ]{0,30} \w\* (?!\w) )", r" \* "),
    ("*", r"(?<=\w) \*\* (?=\d)", r" \* "),
    # if a<b and b>c
    ("<", r"(?<=\w) < (?= \w++ [ ] [\w ,.]{1,80} > )", r"\<"),
    # ^[an aside], and Logseq's ^^highlighted^^
    ("^", r"\^\[ (?P<label> (?: [^\[\]]++ | \[\[? [^\[\]]*+ \]\]? )++ ) \]", " ({label})"),
    ("^", r"\^\^ (?P<label> (?=[^\s^]) [^^\n]++ ) \^\^", "{label}"),
    # password **swordfish**
    ("*_", rf"(?<= (?i:{labels.PASSWORD}) [ ] \(? ) (?P<mark>[*_]{{1,2}}) [^\s*]{{1,80}}? (?P=mark)", GAP),
    # Anki's {{c1::Paris::city}} and Logseq's {{cloze Paris}}
    ("{", r"\{\{ (?: c\d++:: | cloze[ ] ) (?P<label> [^{}:]*+ ) [^{}]*+ \}\}", "{label}"),
    # {#anchor} and {: .class}, and {width: 300px} or {:height 10} after an image
    ("{", r"\{ (?: :? [ ]? [#.][\w-] | (?<=[)\]]\{) [ ]? (?: [a-z-]++ [:=] | :[a-z] ) ) [^{}\n]*+ \}", ""),
    # #tag, but not C# or #1
    ("#", r"(?<![^\s(\[,;:：*_~=]) \# (?! \d++ (?![\w/-]) ) [\w/\p{So}-]++", GAP),
    # No other rule may cut a URL in two. Its stub is deleted later, with the URLs of plain text.
    (":", r":// [!#-'*-;=?-Z^_a-z~]* (?<=[A-Za-z0-9])", r"\://url"),
    # :smile: and :+1:
    (":", r"(?<![\w:]) : (?: [A-Za-z][\w+-]{1,40} | [+-]1 ) : (?![\w/])", GAP),
    # a==b, and the marks of ==highlighted text==
    ("=", r"(?<=[A-Za-z0-9]) == (?=[A-Za-z0-9])", " "),
    ("=", r"(?<=\S) == | == (?=\S)", ""),
]
# What people write although CommonMark rejects it.
_LAST_RESORTS: list[Syntax] = [
    (
        "![",
        r"""(?P<embed>!)? \[ (?P<label> [^\[\]]*+ ) \]
            (?: \( (?= [^()\n]*? [./#] | \[\[ ) (?P<target> (?: [^()\n]++ | \([^()\n]*+\) )*+ ) \)  # [a](my note.md)
              | (?<! \w\[\w{1,9}\] | \]\[\w{1,9}\] ) \[ [^\[\]\n]*+ \]      # [a][undefined], but not A[i][j]
            )""",
        _loose_link,
    ),
    # <img src=“misquoted”> and Word's <o:p>
    ("<", r"<[A-Za-z][\w:-]*+ \s++ [\w:-]++ [ ]?= [^<>]*+ > | </?[A-Za-z]++ : [\w-]++ >", GAP),
    # Half of a wikilink
    ("![]", r"!?\[\[++ | \]\]++", " "),
]


def obsidian_inline_plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.at("link", _if_brackets_close(link))
    parser.inline.ruler.at("image", _if_brackets_close(image))
    parser.inline.ruler.before("emphasis", "obsidian", _rule(_BEFORE_EMPHASIS_AND_LINKS))
    parser.inline.ruler.push("last_resorts", _rule(_LAST_RESORTS))


def _if_brackets_close(rule: Rule) -> Rule:
    """markdown-it tries every rule at every depth before it gives up on an open bracket, which is slow."""
    return lambda state, silent: bool(_BRACKETS.match(state.src, state.pos)) and rule(state, silent)


def _rule(syntaxes: list[Syntax]) -> Rule:
    by_start = defaultdict(list)
    for starts, pattern, shown in syntaxes:
        for start in starts:
            by_start[start].append((regex.compile(pattern, regex.VERBOSE), shown))

    def rule(state: StateInline, silent: bool) -> bool:
        # When it looks ahead for its closing bracket, the link rule would take a match for a link within a link.
        for pattern, shown in () if silent else by_start[state.src[state.pos]]:
            if match := pattern.match(state.src, state.pos, state.posMax):
                source = shown.format_map(match.groupdict()) if isinstance(shown, str) else shown(match, state.env)
                state.push("text", "", 0).content = displayed(source, state.md, state.env)
                state.pos = match.end()
                return True
        return False

    return rule


def displayed(source: str, parser: MarkdownIt, env: EnvType) -> str:
    """The text that inline Markdown shows, with a GAP for each thing that is deleted."""
    if not _MARKUP.search(source):
        return source
    return "".join(_texts(parser.inline.parse(source, parser, env, []), env))


def _texts(tokens: Iterable[Token], env: EnvType) -> Iterator[str]:
    rest = iter(tokens)
    for token in rest:
        match token.type:
            case "link_open":
                label = "".join(_texts(takewhile(lambda inner: inner.type != "link_close", rest), env))
                yield GAP if env[PRIVATE_NAMES].include(token.attrs["href"]) else label
            case "text":
                yield token.content
            case "text_special":
                yield token.content + _NOT_A_MARK if token.content in "%<" else token.content
            case "softbreak" | "hardbreak":
                yield "\n"
            case "code_inline" | "image":
                yield GAP
            case "html_inline":
                yield _TAG_TEXTS.get("".join(takewhile(str.isalnum, token.content.lstrip("</"))).lower(), GAP)
