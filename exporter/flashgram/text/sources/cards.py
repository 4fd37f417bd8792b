"""Read a table of topics and their answers, as a spreadsheet or Anki saves it."""

import csv
import html
import re
from contextlib import suppress
from itertools import dropwhile, takewhile

from flashgram.text.corpus import GAP
from flashgram.text.report import UnreadableError

_SETTING = re.compile(
    r"#(separator|html|tags|columns|deck|notetype|if matches|\w+ column):(.*)|(sep)=(.)", re.IGNORECASE
)
_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "colon": ":", "space": " "}
_GUESSED_SEPARATORS = "\t;,|"
"""Tried where the file names none. Colons and spaces are too common in sentences."""
_COLUMN_NAMES = re.compile(
    r"(?i)(?:front|question|term|topic|word|name|q|frage|begriff|vorderseite|вопрос|термин)s?\t"
    r"(?:back|answer|definition|meaning|description|a|antwort|bedeutung|erklärung|rückseite|ответ|определение|значение)s?"
)
_LINE_BREAK = re.compile(r"(?i)<(?:br|/?div|/?p|/?li)\b[^<>]*>")
_TAG_OR_SOUND = re.compile(r"</?[a-zA-Z][^<>]*>|\[sound:[^\]]*\]")
_COMMENT = re.compile(r"%%.*?%%|<!--.*?-->", re.DOTALL)


def is_table(rows: list[str], suffix: str) -> bool:
    """Anki saves its tables as .txt. Sentences that are numbered with a tab are no table."""
    filled = [row for row in rows if row.strip() and not _SETTING.fullmatch(row)]
    has_columns = all("\t" in row.strip() for row in filled) and any(re.match(r"[^\t]*[^\W\d]", row) for row in filled)
    return suffix in (".csv", ".tsv") or has_columns or any(map(_SETTING.fullmatch, rows[:1]))


def cards(rows: list[str]) -> list[str]:
    """Each as its topic, a tab and its answer."""
    heads = list(takewhile(bool, map(_SETTING.fullmatch, rows)))
    settings = {(head[1] or "separator").lower(): (head[2] or head[4] or "").strip(" ") for head in heads if head}
    named = settings.get("separator", "")
    separator = _SEPARATORS.get(named.lower(), named)
    tables = [_table(rows, len(heads), mark) for mark in (separator if len(separator) == 1 else _GUESSED_SEPARATORS)]
    table = max(tables, key=lambda table: sum(len(cells) > 1 for _, cells in table))
    if all(len(cells) < 2 for _, cells in table):  # one column holds fortunes, which have no topic
        return [f"\t{_text(cells[0], is_html=False)}" for _, cells in table]
    has_tags = any("<br>" in row or "&nbsp;" in row for row in rows)
    is_html = settings["html"] == "true" if "html" in settings else has_tags
    other_columns = {number for key, number in settings.items() if key.endswith(" column")}
    pairs = []
    for number, cells in dropwhile(lambda row: len(row[1]) < 2, table):  # a title may stand first
        cells = [cell for column, cell in enumerate(cells, 1) if str(column) not in other_columns]
        if len(cells) > 2 and "html" not in settings:  # Anki's further fields hold hints and the like
            raise UnreadableError(
                f"has {len(cells)} columns in row {number}. Give it two, the topic and the answer, "
                "and put quotes around a cell that holds the separator."
            )
        pairs.append([_text(cell, is_html) for cell in [*cells, "", ""][:2]])
    if _COLUMN_NAMES.fullmatch("\t".join(reversed(pairs[0]))):  # the answers stand on the left
        pairs = [pair[::-1] for pair in pairs]
    lines = list(map("\t".join, pairs))
    return lines[1:] if _COLUMN_NAMES.fullmatch(lines[0]) else lines


def _table(rows: list[str], first: int, separator: str) -> list[tuple[int, list[str]]]:
    """Each row's number and cells. Empty rows, empty columns and the empty cells at a row's end are left out."""
    table = []
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE):  # in a table that was typed, quotes may be part of the text
        lines = (f"{row}\n" for row in rows[first:])
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, quoting=quoting, strict=True)
        with suppress(csv.Error):
            table = [(first + reader.line_num, cells) for cells in reader if "".join(cells).strip()]
            break
    used = {column for _, cells in table for column, cell in enumerate(cells) if cell.strip()}
    for _, cells in table:
        if not first:  # settings name columns by their numbers
            cells[:] = [cell for column, cell in enumerate(cells) if column in used]
        while not cells[-1].strip():
            cells.pop()
    return table


def _text(cell: str, is_html: bool) -> str:
    if is_html:
        cell = html.unescape(_TAG_OR_SOUND.sub("", _LINE_BREAK.sub(" ", cell.replace("<sup>", "^"))))
    return " ".join(_COMMENT.sub(" ", cell).split()) or GAP
