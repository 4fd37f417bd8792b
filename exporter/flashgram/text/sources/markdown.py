"""Reduce a Markdown note to the lines of prose that a reader sees."""

import re
import textwrap
from collections.abc import Iterator
from itertools import accumulate, takewhile
from pathlib import Path

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.utils import EnvType
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote import footnote_plugin

from flashgram.text.corpus import GAP, PARAGRAPH, SectionLine
from flashgram.text.privacy.hidden import COMMENT_START, without_comments, without_hidden
from flashgram.text.privacy.passwords import (
    announces_secrets,
    is_secret,
    report_secret,
    stands_under,
    without_secret_sections,
    without_secrets,
)
from flashgram.text.prose import is_finished
from flashgram.text.report import Findings, Found, Guessed, Guesswork, Skip, UnreadableError
from flashgram.text.sources import dialects
from flashgram.text.sources.apps import Homes
from flashgram.text.sources.dialects import frontmatter_of, values_of
from flashgram.text.sources.inline import PRIVATE_NAMES, displayed, obsidian_inline_plugin
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.rows.sieve import Sieve
from flashgram.text.sources.selection import PrivateNames, reason_to_withhold
from flashgram.text.sources.words import Prose

MAX_NESTING = 64
"""Quotes count as one level, lists as two, admonition blocks as four."""

_NEW_INDENT = re.compile(r"\n[ >]*(?:(?:[-*+] )?#.*)?\n[ >]*?(?:    |\t)")  # after a blank line or a heading
_LINK_LABEL = re.compile(r"\[[^\[\]\n]*\](?=[\](])")
_PROSE_FENCES = ("poetry", "poem", "verse", "col", "col-md", "tabs")
_ADMONITION_OPTIONS = ("title:", "collapse:", "icon:", "color:", "metadata:")
_LINE_START = re.compile(  # markers that the block parser leaves in a paragraph's lines
    r"""
    ^[ \t]* (?: >+[ \t]* | [-*+•◦▪·][ \t]+ | \#{1,6}[ \t]+ ){0,8}
    (?: \[! [^\[\]\n]* \] (?![(\[]) [+-]? (?:[ ]\#{1,6}[ ])?          # a callout's type
      | \[ [^\[\]\n] \] (?=\s|$)                                      # a task's box
      | :{3,} [ \t]* (?: \{[^{}\n]*\} | [\w-]* )                      # a container's fence
      | \[ [^\[\]\n]* \]: [ \t]* (?:\#|<>) [^\n]*                     # a comment dressed as a link definition
      | \[TOC\] | (?:---|===) [ ] (?: (?:start|end)-multi-column | column-break | end-column ) .*
    )?
    """,
    re.MULTILINE | re.VERBOSE,
)
_NUMBERING = re.compile(r"^ *(?:\d{1,2}\.){1,4} ")  # its dot would look like a sentence's end
_KEY = r"[*_]{0,2}(?P<key>[\w-]{1,40}(?: [\w-]{1,40}){0,2})[*_]{0,2}::"
_LINK = r"\[\[[^\[\]\n]*+\]\]|\[[^\[\]\n]*+\]\([^()\n]*+\)"
_FIELDS = (  # Dataview's, of which the value is prose and the key is not
    regex.compile(rf"\[{_KEY} ?(?P<value>(?:[^\[\]\n]++|{_LINK})*+)\]"),
    regex.compile(rf"(?<!\])\({_KEY}(?: |(?=\[))(?P<value>(?:[^()\[\]\n]++|{_LINK})*+)\)"),
    regex.compile(rf"^[ \t\p{{So}}\ufe0f]*+{_KEY}(?=\s|$)(?P<value>.*)", regex.MULTILINE),
)
_ANNOTATIONS = re.compile(
    r"""(?=[(@^⌛-🛫]) (?:
      (?<![\w\[\\^]) \^[A-Za-z0-9-]+ [ \t]*$                          # a block id
    | [📅📆🗓⏰⏳⌛🛫✅➕❌] \ufe0f? [ ]? \d{4}-\d\d-\d\d (?:[ ]\d\d?:\d\d)? | \(@ \d{4}-[\d :-]{5,11} \)
    | 🔁 [ ]? every[\w ,]*                                            # the dates of tasks and reminders,
    | [🆔⛔] [ ]? [a-z\d,]{6,}\b | [⏫🔼🔽⏬]                          # ids and priorities
    | @{1,2} \{ [\d:-]+ \}                                            # a Kanban card's date
    )""",
    re.MULTILINE | re.VERBOSE,
)
_STRAY_MARKERS = regex.compile(  # of emphasis that is not closed, which stay in the parser's text
    r"""
      \*{2,} | ~~+ | `+
    | (?<!\w) _++ | (?<!_) _++ (?!\w)              # but not in snake_case
    | \* (?! (?<=\w.) \w | (?<=[ ].) [ ] )         # nor in a*b or 2 * 3
    """,
    regex.VERBOSE,
)
_PROSE_START = re.compile(rf"\s*(?:(?:[-*+>]|\d{{1,3}}[.)]) |{COMMENT_START})")
_INLINE_MARKUP = re.compile(r"`[^`\n]*`|\$[^$\n]*\$|\[\[[^\[\]\n]*\]\]|\]\([^()\n]*\)|https?://\S*")
_FOUR_WORDS = re.compile(r"(?:\b[^\W\d_]+[, .!?]+){4}")
_CODE_ROW = re.compile(
    r"""
      [{}] | ^\s*(?: \$[ ] | >>> | // | /\* | \#\w+[ ][<"] | \#! | </?\w | \.?/\w | ~/ )    # prompts, comments, tags
    | [\w\])] [ ]? [-+*/|:<>!=]?= | \w_\w | \w\((?!s\)) | \w\[ | [ ]--?[a-z] | && | [ ]\|[ ]
    | (?: [\d)\]"'] | ^\s*\w+ (?:[ ]\w+)? ) ; \s*$
    | ^\s* (?: sudo | apt | apt-get | brew | cd | chmod | cp | curl | docker | echo | git | ls | mkdir | mv | npm | pio
             | pip3? | python3? | rm | ssh | wget | def | import | return | print | int | void | var | const
             | SELECT | FROM | WHERE | INSERT | CREATE | UPDATE ) \b
    | ^\s* [a-z][\w-]*: (?:[ ]\S+)? \s*$                                                   # key: value
    | ^[\W\d]*$                                                                            # no letter at all
    """,
    re.VERBOSE,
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
    .enable("table")
    .use(footnote_plugin, inline=False, move_to_end=False)
    .use(admon_plugin)
    .use(obsidian_inline_plugin)
    .disable(["html_block", "lheading", "footnote_ref", "inline", "text_join"])
)


def read_note(
    note: str, path: Path, homes: Homes, options: ReadOptions, private_names: PrivateNames, findings: Findings
) -> Prose:
    """Each line, heading and table cell, with a GAP for each thing that is deleted."""
    if why := reason_to_withhold(note, options):
        return Prose([], skip=why)
    guessed = findings.guessed
    note, joplin_fields = dialects.split_joplin_item(note)
    frontmatter = frontmatter_of(note, guessed)
    if "\nexcalidraw-plugin:" in frontmatter or "\ntldraw-file:" in frontmatter:
        return Prose([], skip=Skip.DRAWING)
    names = [path.stem] * bool(path.suffix)
    own_title = frontmatter.partition("\ntitle:")[2].partition("\n")[0]  # only its words matter, so no YAML is parsed
    title = " ".join([*names, own_title])
    if joplin_fields:
        names = [title := note.partition("\n")[0]]
    elif options.keep_notes:
        aliases = ",".join(values_of(frontmatter, "alias", "aliases")).split(",")
        names = [*values_of(frontmatter, "title"), *names, *aliases]
    _find_secrets(frontmatter, findings.found)

    body = note[len(frontmatter) :]
    if homes.workspace or dialects.is_dendron_note(body, frontmatter):
        body = dialects.from_dendron(body)
    if homes.graph:
        body = dialects.without_page_properties(body)
    if options.keep_notes:
        body = "\n\n".join([*values_of(frontmatter, "description"), body])
    body = without_hidden(body, _find_code, guessed)
    if not frontmatter:
        body = body[len(frontmatter_of(body, guessed)) :]  # a template's code or a comment may stand before it
    outline = list(_lines(body, 0, findings, private_names))
    # Should the parser show as text what the first pass took for code, a comment in it still must not get out.
    lines = without_comments(without_secret_sections(outline, findings, path.stem), guessed)
    prose = Sieve(lines, is_note=True).prose(guessed)
    return Prose(prose, is_note=True, title=title, names=names, outline=outline if options.keep_notes else [])


def _lines(text: str, depth: int, findings: Findings, private_names: PrivateNames) -> Iterator[SectionLine]:
    env: EnvType = {PRIVATE_NAMES: private_names}
    # A table would end its cell at an alias or an image's size.
    text = _LINK_LABEL.sub(lambda link: link[0].replace("\\|", "|").replace("|", "\\|"), text)
    tokens = _blocks(text, env, depth)
    heads, cells = list[str](), list[str]()  # of a table's first row, and of the row that is being read
    for index, token in enumerate(tokens):
        if token.type == "inline" and not _is_made_up_title(token, tokens[index - 2]):
            opener = tokens[index - 1]
            _find_secrets(token.content, findings.found)
            shown = _shown(token.content, tokens[index - 2].type == "list_item_open", env)
            if opener.tag in ("th", "td"):
                head = heads[len(cells)] if opener.tag == "td" else ""
                cells.append(shown)
                if announces_secrets(head) or stands_under(head, shown):  # a column of passwords
                    report_secret(token.content.strip("`*"), findings.found)
                    shown = ""
            nesting = opener.level - 2 * bool(cells)  # a table counts as one level, not three
            level = int(opener.tag[1]) if opener.type == "heading_open" else PARAGRAPH + depth + nesting
            for number, line in enumerate(shown.split("\n")):
                # A row that lost its table still has cells.
                parts = line.split("|") if line.lstrip().startswith("|") else [_NUMBERING.sub("", line)]
                yield from (SectionLine(part.rstrip(), level, number > 0 or len(cells) > 1) for part in parts)
        elif token.type == "tr_close":
            heads, cells = cells if tokens[index - 1].tag == "th" else heads, []
            yield SectionLine(GAP, PARAGRAPH)  # so that a row's last cell labels nothing in the next
        elif token.type in ("fence", "code_block") and (prose := _prose_within(token, findings.guessed)):
            prose = without_hidden(prose, _find_code, findings.guessed)
            yield from _lines(prose, depth + token.level + 4, findings, private_names)


def _find_secrets(source: str, found: Found) -> None:
    """Note the passwords in code, properties and fields before these are deleted: they may stand elsewhere too."""
    for row in source.split("\n"):
        if "`" in row or "::" in row or "**" in row or source.startswith("---"):
            without_secrets(row.replace("`", "").replace("**", ""), found)


def _shown(source: str, is_list_item: bool, env: EnvType) -> str:
    source = _LINE_START.sub("", dialects.without_bookkeeping(source, is_list_item))
    if "@" in source or "^" in source or not source.isascii():
        source = _ANNOTATIONS.sub("", source)
    for field in _FIELDS if "::" in source else ():
        source = field.sub(lambda match: GAP if is_secret(match["key"], match["value"]) else match["value"], source)
    text = displayed(source, _PARSER, env)
    return _STRAY_MARKERS.sub("", text) if "*" in text or "_" in text or "~" in text or "`" in text else text


def _is_made_up_title(inline: Token, block: Token) -> bool:
    """The plugin gives an untitled admonition its type for a title."""
    return block.type == "admonition_open" and inline.content.lower() in str(block.attrGet("class")).split()


def _blocks(text: str, env: EnvType, depth: int = 0) -> list[Token]:
    tokens = _PARSER.parse(text, env)
    if any(depth + token.level > MAX_NESTING for token in tokens):
        raise UnreadableError(f"nests quotes, lists or blocks more than {MAX_NESTING} levels deep. Flatten it.")
    return tokens


def _prose_within(block: Token, guessed: Guessed) -> str:
    """The Markdown in what the parser takes for code, but is an admonition or indented prose."""
    if block.type == "code_block":
        if _looks_like_code(block.content):
            guessed(Guesswork.INDENTED_CODE)
            return ""
        return _unindented(block.content)
    kind = block.info.strip().lower().partition(" ")[0]
    if kind.startswith("ad-") or kind in _PROSE_FENCES:
        rows = block.content.split("\n")
        options = list(takewhile(lambda row: row.lstrip().lower().startswith(_ADMONITION_OPTIONS), rows))
        titles = [row.partition(":")[2] for row in options if row.lstrip().lower().startswith("title:")]
        return "\n\n".join([*titles, "\n".join(rows[len(options) :])])
    if block.map and block.content.strip() and block.content.count("\n") == block.map[1] - block.map[0] - 1:
        guessed(Guesswork.OPEN_FENCE)  # no row is left for the closing fence
    return ""


def _looks_like_code(block: str) -> bool:
    """People indent their thoughts too. A block is code if over a third of its rows look like code, not sentences."""
    rows = [_INLINE_MARKUP.sub("x", row).rstrip() for row in block.split("\n") if row.strip()]
    others = (row for row in rows if not (row.lstrip()[0].isalpha() and is_finished(row) and _FOUR_WORDS.search(row)))
    return not _PROSE_START.match(block) and 3 * sum(map(bool, map(_CODE_ROW.search, others))) > len(rows)


def _unindented(text: str) -> str:
    """A list keeps its shape. Other rows lose all their indent, or the deeper ones would be taken for code again."""
    text = textwrap.dedent(text).lstrip()
    return text if text.startswith(("- ", "* ", "+ ", "1. ")) else "\n".join(map(str.lstrip, text.split("\n")))


def _find_code(text: str) -> list[tuple[int, int]]:
    if not ("```" in text or "~~~" in text or _NEW_INDENT.search("\n\n" + text)):
        return []
    offsets = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    return [
        (offsets[token.map[0]], offsets[token.map[1]])
        for token in _blocks(text, {})
        if token.map and (token.type == "fence" or (token.type == "code_block" and _looks_like_code(token.content)))
    ]
