"""Rows of a word and its count, as programs write them and as spreadsheets save them."""

import csv
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from flashgram.text.report import UnreadableError

WordCounts = dict[str, float]

_MOST_ROWS = 5_000_000
_ROWS_TO_TELL = 100
_MOST_HEAD_ROWS = 4
_LONGEST_ROW = 10_000
_SPACERS = "'’ \u00a0\u202f"
_COUNT = rf"""
    "? (?P<count>
        \d{{1,3}} (?: [.,{_SPACERS}] \d{{3}} | ,\d\d(?=,) ){{1,6}} (?: [.,]\d{{1,20}} )?     # 12,345 or 12 345,6
      | (?: \d{{0,20}}\. | \d{{1,20}}, )? \d{{1,30}} (?: [eE] [-+]? \d{{1,2}} )?             # 12345, 0.25, 1e-5
    ) (?:[ ]?%)? "?"""
_WORD = r""" "? (?P<word> (?: (?! [;,]\w ) [^\t] ){1,200}? ) "? """
_BETWEEN = r" (?: \s* [,;:=|] \s* | \s+ ) "
_WORD_FIRST = re.compile(_WORD + _BETWEEN + _COUNT, re.VERBOSE)  # thanks,120
_COUNT_FIRST = re.compile(_COUNT + _BETWEEN + _WORD, re.VERBOSE)  # 120 thanks
_RANKED = re.compile(rf'"? (?P<rank>\d+) \.? "? {_BETWEEN} {_WORD_FIRST.pattern}', re.VERBOSE)  # 1,thanks,120
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,]\d\d)*(?:[.,]\d{3})+")
_WORD_COLUMNS = ("word", "token", "term", "lemma", "wort", "mot", "palabra")
_COUNT_COLUMNS = ("count", "freq", "occurrences", "anzahl", "häufigkeit", "fréq", "frecuencia")
_SUMS = ("total", "sum", "gesamt", "insgesamt", "somme", "suma", "totaal", "итог", "всего", "合计", "合計", "all")


class _Entry(NamedTuple):
    line: int
    word: str
    count_as_typed: str


def form_of(rows: Iterable[str]) -> re.Pattern[str] | None:
    """How the rows are written, if nearly all of the first are one word and a number that is more than their place."""
    sample = [row for _, row in islice(_filled(rows), _ROWS_TO_TELL)]
    for form in (_RANKED, _WORD_FIRST, _COUNT_FIRST):
        matches = [form.fullmatch(row) for row in sample]
        head = next((index for index, match in enumerate(matches[:_MOST_HEAD_ROWS]) if match), _MOST_HEAD_ROWS)
        entries, size = [match for match in matches if match], len(sample) - head
        single = [entry for entry in entries if " " not in entry["word"] and any(map(str.isalpha, entry["word"]))]
        if size > max(0, head - 1) and len(entries) >= 0.75 * size and len(single) > 0.5 * size:
            is_ranked = form is not _RANKED or _are_ranks([entry["rank"] for entry in entries])
            return form if is_ranked and not (size > 2 and _are_ranks([entry["count"] for entry in entries])) else None
    return None


def read_counts(rows: Iterator[str]) -> WordCounts:
    first_rows = list(islice(rows, 10 * _ROWS_TO_TELL))
    entries = list(_entries(chain(first_rows, rows), form_of(first_rows) or _WORD_FIRST))
    decimal_mark = _decimal_mark(entries)
    listed = [(entry.word, _value(entry, decimal_mark)) for entry in entries]
    counts = defaultdict[str, float](float)
    for word, count in _without_sums(listed):
        counts[word] += count
    return counts


def _filled(rows: Iterable[str]) -> Iterator[tuple[int, str]]:
    """With their line numbers, and without empty cells at their ends, blank rows and remarks."""
    numbered = enumerate((row.strip().strip(",;").strip() for row in _named_columns(rows)), 1)
    return ((number, row) for number, row in numbered if row and not row.startswith("# "))


def _named_columns(rows: Iterable[str]) -> Iterator[str]:
    """Of a wider table whose head names a column of words and one of counts, only those two."""
    rest = iter(rows)
    for row in islice(rest, _MOST_HEAD_ROWS):
        yield row
        delimiter = max("\t;,", key=row.count)
        heads = [head.strip(' "').lower() for head in row.split(delimiter)]
        words = [place for place, head in enumerate(heads) if head.removesuffix("s") in _WORD_COLUMNS]
        counts = [place for place, head in enumerate(heads) if head.startswith(_COUNT_COLUMNS)]
        if words and counts and len(heads) > 2:
            for line in rest:
                # Between tabs, a quotation mark may be a listed word.
                cells = (
                    line.split("\t")
                    if delimiter == "\t"
                    else next(csv.reader([line[:_LONGEST_ROW]], delimiter=delimiter))
                )
                cells += [""] * len(heads)
                yield f"{cells[words[0]]}\t{cells[counts[0]]}"
    yield from rest


def _are_ranks(numbers: list[str]) -> bool:
    steps = [int(after) - int(before) for before, after in pairwise(filter(str.isdecimal, numbers))]
    return steps.count(1) >= max(1, 0.8 * (len(numbers) - 1))


def _entries(rows: Iterable[str], form: re.Pattern[str]) -> Iterator[_Entry]:
    """A title and the names of the columns may stand above them."""
    has_begun = has_columns = False
    for index, (number, row) in enumerate(_filled(rows)):
        if index == _MOST_ROWS:
            raise UnreadableError(f"lists more than {_MOST_ROWS:,} words. Keep the commonest.")
        if match := form.fullmatch(row) or (form is _RANKED and _WORD_FIRST.fullmatch(row)):  # a sum has no rank
            has_begun = True
            yield _Entry(number, match["word"], match["count"])
        elif not (has_begun or has_columns):
            has_columns = any(cell[:1].strip() for sign in ",;\t" for cell in row.split(sign)[1:])
        elif any(map(str.isalpha, row)):  # a lone count was that of a comma
            raise UnreadableError(f'is a word list, but line {number} is not a word and its count, as in "ok 120".')


def _decimal_mark(entries: list[_Entry]) -> str:
    """The whole list decides what 987.654 means: a fraction only if another number can be nothing else, as 0.5."""
    for entry in entries:
        number = entry.count_as_typed
        if not number.isdecimal() and not _THOUSANDS.fullmatch(number) and (marks := [c for c in number if c in ".,"]):
            return marks[-1]
    return ""


def _value(entry: _Entry, decimal_mark: str) -> float:
    number = entry.count_as_typed
    if number.isdecimal():
        return float(number)
    whole, mark, fraction = number.partition(decimal_mark) if decimal_mark else (number, "", "")
    if (("." in whole or "," in whole) and not _THOUSANDS.fullmatch(whole)) or "." in fraction or "," in fraction:
        raise UnreadableError(f"mixes two ways to write numbers (line {entry.line}: {number}). Write them all alike.")
    return float("".join(sign for sign in whole if sign not in ".," + _SPACERS) + "." * len(mark) + fraction)


def _without_sums(listed: list[tuple[str, float]]) -> list[tuple[str, float]]:
    """A spreadsheet's sum stands first, or last but for rows such as "Average". It is as large as all the words."""

    def is_sum(row: tuple[str, float], others: list[tuple[str, float]], may_be_unnamed: bool) -> bool:
        total = sum(count for _, count in others)
        is_named = any(word.startswith(_SUMS) for word in row[0].lower().split())
        is_equal = may_be_unnamed and len(others) > 2 and math.isclose(row[1], total, rel_tol=0.001)
        return len(others) > 1 and (is_equal or (is_named and row[1] >= 0.99 * total))

    for end in range(max(0, len(listed) - _MOST_HEAD_ROWS), len(listed)):
        if is_sum(listed[end], listed[:end], may_be_unnamed=end == len(listed) - 1):
            return listed[:end]
    return listed[1:] if listed and is_sum(listed[0], listed[1:], may_be_unnamed=False) else listed
