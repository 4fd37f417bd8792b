"""Reduce a Markdown note to the lines of prose that a reader sees."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.utils import EnvType
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote import footnote_plugin

from flashgram.corpus.corpus import GAP
from flashgram.privacy.comments import COMMENT_START, without_comments
from flashgram.privacy.hidden import frontmatter_of, without_hidden
from flashgram.privacy.passwords import stands_under
from flashgram.sources.fields import without_keys
from flashgram.sources.inline import displayed, obsidian_inline_plugin, without_stray_markers
from flashgram.sources.report import UnreadableError

MAX_NOTE = 8_000_000
"""Characters."""
MAX_NESTING = 64
"""Quotes count as one level, lists as two, admonition blocks as four."""

_DRAWING = re.compile(r"^(?:excalidraw-plugin|tldraw-file):", re.MULTILINE)
_MAY_HOLD_CODE = re.compile(r"```|~~~|(?:\A|\n[ >]*\n|#[^\n#]*\n)[ >]*?(?:    |\t)")
_LINK_LABEL = re.compile(r"\[[^\[\]\n]*\](?=[\](])")
_PROSE_FENCE = re.compile(r"\s*(?:ad-\S|(?:poetry|poem|verse|col|tabs)\b)", re.IGNORECASE)
_ADMONITION_OPTIONS = re.compile(r"(?:[ \t]*(?:title|collapse|icon|color|metadata):[^\n]*\n)*", re.IGNORECASE)
_ADMONITION_TITLE = re.compile(r"^[ \t]*title:(.*)", re.IGNORECASE | re.MULTILINE)
_LIST_ITEM = re.compile(r"\s*(?:[-*+>]|\d{1,3}[.)]) ")
_INDENTED_PROSE = re.compile(rf"{_LIST_ITEM.pattern}|\s*(?:{COMMENT_START})")
# Markers that the block parser leaves in a paragraph's lines.
_LINE_START = re.compile(
    r"^[ \t]*(?:(?:>+[ \t]*|[-*+•◦▪·][ \t]+|#{1,6}[ \t]+)){0,8}(?:"
    r"\[![^\[\]\n]*\](?![(\[])[+-]?(?: #{1,6} )?"  # a callout's type
    r"|\[[^\[\]\n]\](?=\s|$)"  # a task's box
    r"|:{3,}[ \t]*(?:\{[^{}\n]*\}|[\w-]*)"  # a container's fence
    r"|\[[^\[\]\n]*\]:[ \t]*(?:#|<>)[^\n]*"  # a comment dressed as a link definition
    r"|\[TOC\]|(?:---|===) (?:(?:start|end)-multi-column|column-break|end-column).*"
    r")?",
    re.MULTILINE,
)
_ANNOTATIONS = re.compile(
    r"(?<![\w\[\\])\^[A-Za-z0-9-]+[ \t]*$"  # a block id
    r"|[📅⏳🛫✅➕❌] ?\d{4}-\d\d-\d\d|🔁 ?every[\w ,]*|(?:🆔|⛔) ?[a-z\d,]{6,}\b|[⏫🔼🔽⏬]"  # the Tasks plugin's
    r"|@{1,2}\{[\d:-]+\}",  # a Kanban card's date
    re.MULTILINE,
)


class _Parser(MarkdownIt):
    """No link is ever followed, so every target is taken as it is."""

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return True

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url


# Without HTML blocks, the text between two tags is read as Markdown. An underlined heading needs no rule, since
# its underline holds no word. Inline parsing is left to `displayed`.
_PARSER = (
    _Parser("commonmark", {"maxNesting": MAX_NESTING + 2})
    .enable(["table", "strikethrough"])
    .use(footnote_plugin, inline=False, move_to_end=False)
    .use(admon_plugin)
    .use(obsidian_inline_plugin)
    .disable(["html_block", "lheading", "footnote_ref", "inline", "text_join"])
)


class _Table:
    """Follows the columns, whose head may label a secret."""

    def __init__(self) -> None:
        self._heads: list[str] = []
        self._row: list[str] = []

    def follow(self, token: Token) -> None:
        if token.type == "thead_close":
            self._heads = self._row
        elif token.type == "table_close":
            self._heads = []
        elif token.type == "tr_open":
            self._row = []

    def without_secret(self, cell: str) -> str:
        column = len(self._row)
        self._row.append(cell)
        return "" if column < len(self._heads) and stands_under(self._heads[column], cell) else cell


def gather_note(rows: Iterable[str]) -> str:
    kept, size = [], 0
    for row in rows:
        kept.append(row + "\n")
        size += len(row) + 1
        if size > MAX_NOTE:
            raise UnreadableError(
                f"has more than {MAX_NOTE:,} characters. Split it, or name it .txt to read it as text."
            )
    return "".join(kept)


def is_drawing(note: str) -> bool:
    return _DRAWING.search(frontmatter_of(note)) is not None


def note_lines(note: str, warn: Callable[[str], None]) -> Iterator[str]:
    """Each line, heading and table cell, with a GAP for each thing that is deleted."""
    frontmatter = frontmatter_of(note)
    body = without_hidden(note[len(frontmatter) :], _find_code, warn)
    if not frontmatter:
        body = body[len(frontmatter_of(body)) :]  # a template's code or a comment may stand before it
    # Should the parser show as text what the first pass took for code, a comment in it still must not get out.
    return without_comments(_lines(body, 0, warn), warn)


def _lines(text: str, depth: int, warn: Callable[[str], None]) -> Iterator[str]:
    env: EnvType = {}
    # A table would end its cell at an alias or an image's size.
    text = _LINK_LABEL.sub(lambda link: link[0].replace("\\|", "|").replace("|", "\\|"), text)
    untitled, table = False, _Table()
    for token in _blocks(text, env, depth):
        table.follow(token)
        if token.type == "admonition_open":
            untitled = token.content.lower() == token.meta["tag"]  # the plugin makes up a title from the type
        elif token.type == "inline" and untitled:
            untitled = False
        elif token.type == "inline":
            source = without_keys(_ANNOTATIONS.sub("", _LINE_START.sub("", token.content)))
            for line in table.without_secret(without_stray_markers(displayed(source, _PARSER, env))).split("\n"):
                yield from line.split("|") if line.lstrip().startswith("|") else [line]  # a row that lost its table
        elif token.type == "tr_close":
            yield GAP  # so that a row's last cell labels nothing in the next
        elif (prose := _prose_within(token)) is not None:
            yield from _lines(without_hidden(prose, _find_code, warn), depth + token.level + 4, warn)


def _blocks(text: str, env: EnvType, depth: int = 0) -> list[Token]:
    tokens = _PARSER.parse(text, env)
    if any(depth + token.level > MAX_NESTING for token in tokens):
        raise UnreadableError(f"nests quotes, lists or blocks more than {MAX_NESTING} levels deep. Flatten it.")
    return tokens


def _prose_within(token: Token) -> str | None:
    """The Markdown in what only looks like code: an admonition, or a list that is indented too far."""
    if token.type == "fence" and _PROSE_FENCE.match(token.info):
        options = _ADMONITION_OPTIONS.match(token.content)
        end = options.end() if options else 0
        return "\n\n".join([*_ADMONITION_TITLE.findall(token.content, 0, end), token.content[end:]])
    if token.type == "code_block" and _LIST_ITEM.match(token.content):
        return textwrap.dedent(token.content).lstrip()
    return None


def _find_code(text: str) -> list[tuple[int, int]]:
    if not _MAY_HOLD_CODE.search(text):
        return []
    offsets = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    return [
        (offsets[token.map[0]], offsets[token.map[1]])
        for token in _blocks(text, {})
        if token.map
        and (token.type == "fence" or (token.type == "code_block" and not _INDENTED_PROSE.match(token.content)))
    ]
