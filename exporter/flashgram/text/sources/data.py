"""Tell logs, tables and lists from prose, by what most of their rows have in common."""

import csv
import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise

from flashgram.text.sources import refusals
from flashgram.text.sources.chats.heads import Head, head_of
from flashgram.text.sources.chats.names import may_be_name

_FEWEST_ROWS = 3
_FEWEST_LISTED_WORDS = 30
_STAMP_WIDTH = 100

_EXACT_TIME = re.compile(
    r"""
      (?<![\d:.]) \d\d?:\d\d:\d\d (?!\d)
    | \b 1\d{9} \b | ^\W* \d{6}[ ]\d{6}      # seconds since 1970, and 310304 191502
    | ^\[ [ ]* [\d:]+ \.\d\d                 # [  12.345], since a start
    """,
    re.VERBOSE,
)
_DATED_TIME = re.compile(r"(?:\d{4}|\d[./-]\d\d?[./-]\d\d)\b.{0,12}?\b\d\d?:\d\d|^\W?\d\d?:\d\d\b")
_LEVELS = frozenset({"TRACE", "DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "ERROR", "FATAL", "CRITICAL"})
_DATUM = re.compile(r"^[^A-Za-z]*\d[^A-Za-z]*$|\w[=/_\\|:,;]\S|^0x")  # 12.5, a=b, heron/SM
_NO_DIGITS = str.maketrans("", "", "0123456789")


def refusal_of(sample: list[str]) -> str | None:
    """Why these rows, which are no chat, are no prose either."""
    rows = [row.strip() for row in sample if row.strip()]
    if _is_log(rows) or _is_unknown_chat(rows):
        return refusals.LOG
    if len(rows) < _FEWEST_ROWS:
        return None
    if any(_is_table(rows, delimiter) for delimiter in "\t;,|"):
        return refusals.TABLE
    is_data = len(rows) > _FEWEST_ROWS and 3 * sum(map(_is_data, rows)) >= 2 * len(rows)
    return refusals.DATA if is_data or _is_list_of_words(rows) else None


def _is_log(rows: list[str]) -> bool:
    """A program notes the second, or a level such as INFO. A stack trace may take up most of the rows."""
    entries = [row for row in rows if _EXACT_TIME.search(row, 0, _STAMP_WIDTH) or _names_a_level(row[:_STAMP_WIDTH])]
    return len(entries) >= max(2, len(rows) / 5) and 5 * sum(map(len, entries)) >= sum(map(len, rows))


def _is_unknown_chat(rows: list[str]) -> bool:
    """A diary has times too, but no names that recur after them or on the rows around them."""
    moments = [index for index, row in enumerate(rows) if _DATED_TIME.search(row, 0, _STAMP_WIDTH)]
    if len(moments) < max(2, len(rows) / 5):
        return False
    heads = [head_of(rows[index]) for index in moments]
    if heads.count(None) > 0.8 * len(rows):
        return True  # dates and times, in a form that is not known
    first_words = [head.text.split()[0] for head in heads if head and " " in head.text]
    alone = [index for index, head in zip(moments, heads, strict=True) if head and not head.text]
    beside = ([rows[index + step] for index in alone if 0 <= index + step < len(rows)] for step in (-2, -1, 1))
    names_follow = len(moments) >= 2 * _FEWEST_ROWS and _are_senders(first_words, len(moments))
    return names_follow or any(_are_senders(names, len(moments)) for names in beside)


def is_log_entry(row: str) -> bool:
    """For a single row, which has to show both signs."""
    return _EXACT_TIME.search(row, 0, _STAMP_WIDTH) is not None and _names_a_level(row[:_STAMP_WIDTH])


def are_written_by_programs(heads: list[Head]) -> bool:
    """A log may name who speaks, as a chat does. But its senders are levels or processes, or its texts are forms."""
    if not (signed := [head for head in heads if head.sender]):
        return all(head.seconds for head in heads)
    programs = sum(_names_a_level(head.sender.upper()) or head.sender.endswith(("]", ".py", ".exe")) for head in signed)
    is_timed_finely = all(len(head.seconds) > len(":00") for head in signed)
    texts = [head.text for head in signed if head.text and head.text[-1] not in ")>"]  # and no attachments
    forms = [form for text in texts if (form := text.translate(_NO_DIGITS)) != text]
    is_in_forms = len(forms) >= max(_FEWEST_ROWS, 0.8 * len(signed)) and 2 * len(set(forms)) <= len(forms)
    is_measured = sum(map(_is_data, texts)) > max(2, 2 * len(signed) / 3)
    return 2 * programs > len(signed) or is_timed_finely or is_in_forms or is_measured


def _names_a_level(text: str) -> bool:
    return not _LEVELS.isdisjoint(word.strip("[]<>|-") for word in text.replace(":", " ").split()[:6])


def _are_senders(candidates: list[str], among: int) -> bool:
    """Whether most are names that recur. "I" and "We" start the entries of a diary."""
    counts = Counter(name for name in candidates if len(name) > 2 and may_be_name(name))
    recurring = [count for count in counts.values() if count > 1]
    return len(counts) > 1 and sum(recurring) >= 0.6 * among and counts.total() >= 0.8 * among


def _is_table(rows: list[str], delimiter: str) -> bool:
    """Nearly all rows have as many cells. Prose has commas too, but puts a space after them and few numbers between."""
    if sum(delimiter in row for row in rows) < max(_FEWEST_ROWS, 0.6 * len(rows)):
        return False
    with suppress(csv.Error):
        records = [cells for cells in csv.reader(rows, delimiter=delimiter) if len(cells) > 1]
        if delimiter in ",;":
            records = [cells for cells in records if not all(map(_goes_on_as_prose, cells[1:]))]
        widths = Counter(map(len, records))
        return max(widths.values(), default=0) >= max(_FEWEST_ROWS, 0.6 * len(rows), 0.9 * len(records))
    return False


def _goes_on_as_prose(cell: str) -> bool:
    """Whether the comma before this cell is that of a sentence, or of a number in one: "for 1,000 days"."""
    return not cell or (cell[0] == " " and not _is_data(cell)) or (cell[:3].isdigit() and cell[3:4] == " ")


def _is_data(row: str) -> bool:
    """Whether half of the row is numbers and codes, or it stands in columns, or it labels values."""
    chunks = row.split()
    data = sum(chunk.isascii() and "://" not in chunk and _DATUM.search(chunk) is not None for chunk in chunks)
    is_numbered_item = len(chunks) > 1 and chunks[0][:-1].isdigit() and chunks[0][-1] in ".)"
    is_in_columns = sum(map(bool, row.split("   "))) > 2
    readings = sum(label.endswith(":") and value[0].isdigit() for label, value in pairwise(chunks))  # Humidity: 40 %
    is_setting = chunks[1:2] == ["="] or 4 * readings >= len(chunks)
    return bool(chunks) and (2 * (data - is_numbered_item) >= len(chunks) or is_in_columns or is_setting)


def _is_list_of_words(rows: list[str]) -> bool:
    """A dictionary has one word a row, each once. Scripts without spaces, which start with Thai, are left alone."""
    words = {row for row in rows if " " not in row and max(row) < "\u0e00"}
    is_counted = rows[0].isdigit() and any("/" in word for word in words)  # as Hunspell's are
    return len(words) >= max(0.95 * len(rows), 0 if is_counted else _FEWEST_LISTED_WORDS)
