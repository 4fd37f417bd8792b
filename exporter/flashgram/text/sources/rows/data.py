"""Find the rows that recur, and among them those that programs write: logs, tables and lists."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import pairwise

from flashgram.text.report import Guessed, Guesswork
from flashgram.text.sources.rows.stamps import Head

MANY = 4
"""So many rows of one form are no chance, if each stands near the next."""
NEAR = 12  # rows
_TABLE_ROWS = 8
_LISTED_WORDS = 30

_LEVEL = re.compile(r"(?:\S+\s+){0,5}?[\[<|-]?(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL)(?![\w,.])")
_EXACT_TIME = re.compile(r"(?<![\d:.])\d\d?:\d\d:\d\d(?!\d)")
_PROGRAM = re.compile(
    r"""
      \W? (?: 1\d{9} \b | \d{6}[ ]\d{6} | [ ]*\d+\.\d{3,}\] )          # seconds since 1970, or since a start
    | [A-Z][a-z]{2} [ ]+ \d\d? [ ] \d\d:\d\d:\d\d [ ] \S+ [ ] \S+:     # syslog: Mar  4 10:00:01 host cron:
    | .{0,100} :\d\d:\d\d (?: [.,]\d{3} | .{0,80} (?: \[\d+\]: | \.py: | \.exe: | HTTP/ ) )     # after the seconds
    | (?: \w+\.\S+ (?:Error|Exception) \b | Traceback[ ]\( | \s* (?: at[ ]\S+\( | File[ ]" ) )       # a stack trace
    """,
    re.VERBOSE,
)
DIGITS = re.compile(r"\d[\da-f]*")
_DATUM = re.compile(r"^[^A-Za-z]*\d[^A-Za-z]*$|\w[=/_\\|:,;]\S|^0x")  # 12.5, a=b, heron/SM
_DELIMITER = re.compile(r'"[^"]*"|(\t|\||[,;](?! |\d{3} |$)|[,;] (?=[\d.]+[,;]))')  # prose puts a space after a comma


def runs(forms: Mapping[int, Hashable], least: int = MANY, near: int = NEAR) -> list[list[int]]:
    """`forms` has a form for some rows, by their index. A run is `least` or more of one form, each near the next."""
    found = defaultdict[Hashable, list[list[int]]](list)
    for index, form in forms.items():
        if not found[form] or index - found[form][-1][-1] > near:
            found[form].append([])
        found[form][-1].append(index)
    return [run for of_form in found.values() for run in of_form if len(run) >= least]


def recurring(forms: Mapping[int, Hashable], least: int = MANY) -> list[int]:
    return [index for run in runs(forms, least) for index in run]


def close_together(heads: Mapping[int, Head]) -> dict[int, Head]:
    """All heads if they fill their part of a text. If they are strewn among other rows, only those of a dialogue."""
    if heads and len(heads) * NEAR > max(heads) - min(heads):
        return dict(heads)
    found = runs(dict.fromkeys(sorted(heads)), least=2, near=3)
    dialogues = (run for run in found if len({heads[index].sender for index in run} - {""}) > 1)
    return {index: heads[index] for run in dialogues for index in run}


def log_entries(rows: Mapping[int, str], is_note: bool) -> list[int]:
    """Rows with a level such as INFO, or another mark of a program. A note may explain levels, so it needs both."""
    levels = {index for index, row in rows.items() if _LEVEL.match(row, 0, 100)}
    marked = {index: "log" for index, row in rows.items() if _PROGRAM.match(row) or (index in levels and not is_note)}
    return [*(index for index in levels if _EXACT_TIME.search(rows[index], 0, 100)), *recurring(marked, least=3)]


def readings(heads: Mapping[int, Head]) -> list[int]:
    """Rows with a time whose texts are alike but for their numbers, or that follow faster than anyone writes."""
    forms = {index: DIGITS.sub("0", head.text) for index, head in heads.items() if DIGITS.search(head.text)}
    minutes = {index: head.minute for index, head in heads.items() if head.is_distinct and not head.sender}
    return [*recurring(forms), *recurring({index: minute for index, minute in minutes.items() if minute}, least=2)]


def without_tables(block: list[str], guessed: Guessed) -> list[str]:
    """Empty the rows that follow one another with the same delimiters, with little but numbers, or with one word."""
    places = [place for place, row in enumerate(block) if row.strip()]
    rows = [block[place] for place in places]
    least = max(3, min(_TABLE_ROWS, len(rows) * 2 // 3))
    for form, length in ((_delimiters, least), (_is_data, max(least, MANY)), (_is_word, _LISTED_WORDS)):
        for run in _unbroken(rows, form, length):
            if form is not _is_word or len(set(rows[run])) > 0.9 * len(rows[run]):  # messages of one word repeat
                guessed(Guesswork.DATA)
                for place in places[run]:
                    block[place] = ""
    return block


def _unbroken(rows: list[str], form: Callable[[str], object], least: int) -> Iterator[slice]:
    """The stretches of `least` rows or more with one form. In prose, only one row in `least` has to be looked at."""
    end = 0
    for probe in range(0, len(rows), least):
        if probe >= end and (shared := form(rows[probe])):
            start = next((index + 1 for index in range(probe, -1, -1) if form(rows[index]) != shared), 0)
            end = next((index for index in range(probe, len(rows)) if form(rows[index]) != shared), len(rows))
            if end - start >= least:
                yield slice(start, end)


def _delimiters(row: str) -> list[str]:
    """If a row has tabs, the commas in its cells do not count."""
    signs = [sign[0] for sign in _DELIMITER.findall(row.strip()[:1000]) if sign]
    return [sign for sign in signs if sign == "\t" or "\t" not in signs]


def _is_data(row: str) -> bool:
    """Whether half of the row is numbers and codes, or it stands in columns, or it labels values."""
    chunks = row[:200].split()
    data = sum(chunk.isascii() and "://" not in chunk and _DATUM.search(chunk) is not None for chunk in chunks)
    values = sum(label.endswith(":") and value[0].isdigit() for label, value in pairwise(chunks))  # Humidity: 40 %
    return max(2 * data, 4 * values) >= len(chunks) or chunks[1:2] == ["="] or sum(map(bool, row.split("   "))) > 2


def _is_word(row: str) -> bool:
    """Scripts without spaces, which start with Thai, are left alone."""
    return " " not in row and max(row) < "\u0e00"
