"""What a line of Obsidian's Markdown displays: the inline rules that markdown-it lacks, and its tokens as text."""

import re
from collections.abc import Callable, Iterator

import regex
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, image, link
from markdown_it.token import Token
from markdown_it.utils import EnvType

from flashgram.corpus.corpus import GAP
from flashgram.privacy.passwords import PASSWORD

_MARKUP = re.compile(r"[\[\]<*_`~=#&\\^{]|:[\w+-]")
_STRAY_MARKERS = regex.compile(
    r"\*{2,}|~~+|`+|(?<!\w)_++|(?<!_)_++(?!\w)|(?<![\w ])\*|\*(?![\w ])|(?<!\w)\*(?=\w)|(?<=\w)\*(?!\w)"
)
_BRACKETS = regex.compile(r"!?\[(?:[^\[\]\\]|\\.|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*+\]")
_ATTACHMENT = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34]|wav|mov|canvas|base|excalidraw)$", re.IGNORECASE)
_TAG_NAME = re.compile(r"</?(\w*)")
_BREAKING_TAGS = re.compile(r"br|hr|p|div|h[1-6]|li|t[dhr]|d[dt]|summary|details|blockquote|center|(?:fig)?caption")
_STYLING_TAGS = re.compile(r"a|b|i|u|s|em|strong|span|font|mark|su[bp]|small|big|del|ins|kbd|abbr|cite|q|ruby|wbr")
_NOT_A_MARK = "\u2060"  # invisible, and dropped later: it keeps an escaped %% or <!-- from opening a comment


def _wikilink(match: regex.Match[str]) -> str:
    """Its alias, or else the note's name without its folders, or else the heading."""
    target, _, alias = match["inside"].replace("\\|", "|").partition("|")
    path, _, heading = target.partition("#")
    name = path.rpartition("/")[2].strip().removesuffix(".md")
    if match["embed"] or (not alias and _ATTACHMENT.search(name)):
        return GAP
    return alias.lstrip("|") or name or (GAP if heading.startswith("^") else heading.replace("#", " "))


def _highlight(match: regex.Match[str]) -> str:
    return " " if match["between"] else ""


def _deleted(match: regex.Match[str]) -> str:
    return GAP


def _label(match: regex.Match[str]) -> str:
    return match["label"]


Rule = Callable[[StateInline, bool], bool]
Display = Callable[[regex.Match[str]], str]

# Name, first characters, pattern, and the Markdown to show. No pattern reads past the next place where it could start.
_BEFORE_EMPHASIS_AND_LINKS: list[tuple[str, str, str, Display]] = [
    ("wikilink", "![", r"(?P<embed>!)?\[\[(?P<inside>(?:[^\[\]\n]|\[[^\[\]\n]*+\])++)\]\](?!\(http)", _wikilink),
    (
        "footnote_mark",
        "[",
        r"\[\^[^\s\[\]]++\]|(?:\[(?:\d{1,3}|note \d|citation needed|edit)\]){1,20}+(?![(\[])",
        lambda match: "",
    ),
    (
        "product",
        "*",
        r"(?<=[\dA-Z]|\b\w)\*(?=[\dA-Z]|[^\Ws]\b)(?![\w ]{0,30}\w\*(?!\w))|(?<=\w)\*\*(?=\d)",
        lambda match: r" \* ",
    ),
    ("less_than", "<", r"(?<=\w)<(?=\w++ [\w ,.]{1,80}>)", lambda match: r"\<"),
    (
        "inline_footnote",
        "^",
        r"\^\[(?P<label>(?:[^\[\]]|\[\[?[^\[\]]*+\]\]?)++)\]",
        lambda match: f" ({match['label']})",
    ),
    ("password", "*_", rf"(?i)(?<=(?:{PASSWORD}) \(?)(?P<mark>[*_]{{1,2}})[^\s*]{{1,80}}?(?P=mark)", _deleted),
    ("cloze", "{", r"\{\{c\d++::(?P<label>[^{}:]*+)[^{}]*+\}\}", _label),
    ("attributes", "{", r"\{:? ?[#.][\w-][^{}\n]*+\}", lambda match: ""),
    ("tag", "#", r"(?<![^\s(\[,;:：*_~=])#(?!\d++(?![\w/-]))[\w/\p{So}-]++", _deleted),
    # No other rule may cut a URL in two. Its stub is deleted later, with those of plain text.
    ("url", ":", r"://[!#-'*-;=?-Z^_a-z~]*(?<![.,;:!?*_~='])", lambda match: r"\://url"),
    ("icon", ":", r"(?<![\w:]):(?:[A-Za-z][\w+-]{1,40}|[+-]1):(?![\w/])", _deleted),
    ("highlight", "=", r"(?P<between>(?<=[A-Za-z0-9])==(?=[A-Za-z0-9]))|(?<=\S)==|==(?=\S)", _highlight),
]
# What people write although CommonMark rejects it: spaces in a target, an undefined reference, a misquoted attribute.
_LAST_RESORTS: list[tuple[str, str, str, Display]] = [
    (
        "loose_link",
        "![",
        r"(?P<embed>!)?\[(?P<label>[^\[\]]*+)\](?:\((?=[^()\n]*?[./#])(?:[^()\n]|\([^()\n]*+\))*+\)|(?<!\w\[\w{1,9}\]|\]\[\w{1,9}\])\[[^\[\]\n]*+\])",
        lambda match: GAP if match["embed"] else match["label"],
    ),
    ("loose_tag", "<", r"<[A-Za-z][\w:-]*+\s++[\w:-]++ ?=[^<>]*+>|</?[A-Za-z]++:[\w-]++>", _deleted),
    ("unpaired_wikilink", "![]", r"!?\[\[++|\]\]++", lambda match: " "),
]


def obsidian_inline_plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.at("link", _if_brackets_close(link))
    parser.inline.ruler.at("image", _if_brackets_close(image))
    for name, starts, pattern, display in _BEFORE_EMPHASIS_AND_LINKS:
        parser.inline.ruler.before("emphasis", name, _rule(starts, regex.compile(pattern), display))
    for name, starts, pattern, display in _LAST_RESORTS:
        parser.inline.ruler.push(name, _rule(starts, regex.compile(pattern), display))


def _if_brackets_close(rule: Rule) -> Rule:
    """markdown-it tries every rule at every depth before it gives up on an open bracket, which is slow."""
    return lambda state, silent: (
        state.src[state.pos] in "![" and _BRACKETS.match(state.src, state.pos) is not None and rule(state, silent)
    )


def _rule(starts: str, pattern: regex.Pattern[str], display: Display) -> Rule:
    def rule(state: StateInline, silent: bool) -> bool:
        # When it looks ahead for its closing bracket, the link rule would take a match for a link within a link.
        if silent or state.src[state.pos] not in starts:
            return False
        match = pattern.match(state.src, state.pos, state.posMax)
        if not match:
            return False
        state.push("display", "", 0).content = displayed(display(match), state.md, state.env)
        state.pos = match.end()
        return True

    return rule


def displayed(source: str, parser: MarkdownIt, env: EnvType) -> str:
    """The text that inline Markdown shows, with a GAP for each thing that is deleted."""
    if not _MARKUP.search(source):
        return source
    return "".join(_texts(parser.inline.parse(source, parser, env, [])))


def without_stray_markers(text: str) -> str:
    """Emphasis that is not closed, or is closed after a space, stays in the parser's text. "2 * 3" is no emphasis."""
    return _STRAY_MARKERS.sub("", text) if any(marker in text for marker in "*_~`") else text


def _texts(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        match token.type:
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
    match = _TAG_NAME.match(tag)
    name = match[1].lower() if match else ""
    return "\n" if _BREAKING_TAGS.fullmatch(name) else "" if _STYLING_TAGS.fullmatch(name) else GAP
