"""Word lists: files of words and their counts, as programs and spreadsheets save them, or a language of wordfreq."""

import csv
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from flashgram.reporting import FlashgramError, Progress, silent
from flashgram.text.corpus import GAP, Corpus
from flashgram.text.decoding import read_lines
from flashgram.text.privacy.ban import BanList
from flashgram.text.report import Findings, ReadReport, UnreadableError
from flashgram.text.sources.options import ReadOptions, Source
from flashgram.text.sources.reader import ban_entries, read_corpus
from flashgram.text.sources.words import Prose, words_of

WORDFREQ = "wordfreq:"
WORDFREQ_CREDIT = (
    "The words of {source} are from Robyn Speer's wordfreq. Its data is licensed CC BY-SA 4.0 "
    "(https://creativecommons.org/licenses/by-sa/4.0/): if you share this model, credit it and keep that licence."
)
MOST_WORDS = 100_000
"""Of a longer list, the commonest are taken."""

_SUFFIXES = ("", ".txt", ".csv", ".tsv", ".dic", ".freq", ".list", ".lst")

WordCounts = dict[str, float]

_MOST_ROWS = 5_000_000
_SAMPLE_ROWS = 100
_MOST_HEAD_ROWS = 4
_NUMBER = re.compile(
    r"""(?: \d{1,3} (?: [.,'’\s]\d{3} | ,\d\d(?=,) ){1,6} (?: [.,]\d{1,20} )?           # 12,345 or 12 345,6
          | (?: \d{0,20}\. | \d{1,20}, )? \d{1,30} (?: [eE] [-+]? \d{1,2} )? ) [ ]?%?    # 12345, 0.25, 1e-5""",
    re.VERBOSE,
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,]\d\d)*(?:[.,]\d{3})+")
_WORD_NAMES = ("word", "token", "term", "lemma", "wort", "mot", "palabra")
_COUNT_NAMES = ("count", "freq", "occurrences", "anzahl", "häufigkeit", "fréq", "frecuencia")
_SUMS = ("total", "sum", "gesamt", "insgesamt", "somme", "suma", "totaal", "итог", "всего", "合计", "合計", "all")


class WordList(NamedTuple):
    source: str
    place: int
    """Among all sources."""
    counts: WordCounts
    """By spelling, the commonest first."""
    credit: str | None
    """Whose data it is, and its licence."""


def is_word_list(source: str, encoding: str = "utf-8") -> bool:
    path = Path(source)
    if source.startswith(WORDFREQ) and not path.exists():
        return True
    try:
        return path.suffix.lower() in _SUFFIXES and path.is_file() and is_counted(read_lines(path, encoding))
    except UnreadableError:
        return False  # reading it as text says why


def read_with_word_lists(
    sources: Sequence[Source], options: ReadOptions, progress: Progress = silent
) -> tuple[Corpus | None, list[WordList], ReadReport]:
    """As `read_corpus`, which gets the sources that are no word lists, if there are any."""
    listed = {
        place: source
        for place, source in enumerate(sources)
        if isinstance(source, str) and is_word_list(source, options.encoding)
        if source.startswith(WORDFREQ) or not options.keep_notes  # for answers, "Gold,79" is a card
    }
    texts = [source for place, source in enumerate(sources) if place not in listed]
    corpus, report = read_corpus(texts, options, progress) if texts else (None, ReadReport())
    report.ban_entries = report.ban_entries or ban_entries(options)
    return corpus, [_read(source, place, options, report.ban_entries) for place, source in listed.items()], report


def _read(source: str, place: int, options: ReadOptions, banned: list[str]) -> WordList:
    is_file = Path(source).exists()
    try:
        entries = read_counts(read_lines(Path(source), options.encoding)) if is_file else _from_wordfreq(source)
    except UnreadableError as error:
        raise FlashgramError(f"{source} {error}") from None
    counts, bans = defaultdict[str, float](float), BanList(banned)
    for entry, count in _commonest(entries).items():
        for word in _words_of(entry, options, bans):
            counts[word] += count
    if not counts:
        raise FlashgramError(f"{source} lists no word that can be used: each is banned, private or has the count 0.")
    return WordList(source, place, _commonest(counts), None if is_file else WORDFREQ_CREDIT.format(source=source))


def _commonest(counts: WordCounts) -> WordCounts:
    return dict(sorted(((word, n) for word, n in counts.items() if n), key=lambda pair: -pair[1])[:MOST_WORDS])


def _words_of(entry: str, options: ReadOptions, bans: BanList) -> Iterable[str]:
    """An entry is split and cleaned as a line of text is."""
    if entry.isascii() and entry.isalpha():  # most are, and this is far quicker
        return [entry] if entry in bans.applied([entry]) else []
    lines = words_of(Prose([entry]), options, bans, Findings().found)
    words = [word for line in lines for word in line if word != GAP]
    return [word for word in words if any(map(str.isalnum, word))] or words  # "**ok**," does not list its signs


def _from_wordfreq(source: str) -> WordCounts:
    try:
        import wordfreq
    except ImportError:
        raise FlashgramError(f"{source} needs the wordfreq package. Run `pip install wordfreq`.") from None
    language, languages = source.removeprefix(WORDFREQ).lower(), sorted(wordfreq.available_languages())
    if language not in languages:
        raise FlashgramError(f"wordfreq has no language '{language}'. It has {', '.join(languages)}.")
    frequencies = islice(wordfreq.get_frequency_dict(language).items(), MOST_WORDS)
    # It lumps numbers together, as "0000" or "0.0".
    return {_respelled(word, language): share for word, share in frequencies if "0" not in word}


def _respelled(word: str, language: str) -> str:
    """wordfreq folds all letter case. Two rules can be undone without a dictionary."""
    if language == "en" and word.partition("'")[0] == "i":
        return word.capitalize()
    return word[:-1] + "ς" if len(word) > 1 and word.endswith("σ") else word


def read_counts(rows: Iterable[str]) -> WordCounts:
    listed: list[tuple[int, str, str]] = []
    has_columns = False  # a title and the names of the columns may stand above the words
    for line, cells, entry in _entries(rows):
        if len(listed) == _MOST_ROWS:
            raise UnreadableError(f"lists more than {_MOST_ROWS:,} words. Keep the commonest.")
        if entry:
            listed.append((line, *entry))
        elif not (listed or has_columns):
            has_columns = len(cells) > 1
        elif any(map(str.isalpha, "".join(cells))):  # a count without a word is that of the delimiter
            raise UnreadableError(f'is a word list, but line {line} is not a word and its count, as in "ok 120".')
    # The whole list decides what 987.654 means: a fraction only if another number can be nothing else, as 0.5.
    marks = (re.findall("[.,]", number) for *_, number in listed if not _THOUSANDS.fullmatch(number))
    decimal_mark = next(filter(None, marks), [""])[-1]
    counts = defaultdict[str, float](float)
    for word, count in _without_sums([(word, _value(number, decimal_mark, line)) for line, word, number in listed]):
        counts[word] += count
    return counts


def is_counted(rows: Iterable[str]) -> bool:
    """Whether nearly all of the first rows are one word and a number that is more than their place in the list."""
    sample = [entry for *_, entry in _entries(islice(rows, _SAMPLE_ROWS))]
    head = next((index for index, entry in enumerate(sample[:_MOST_HEAD_ROWS]) if entry), _MOST_HEAD_ROWS)
    entries, size = list(filter(None, sample)), len(sample) - head
    single = sum(" " not in word and any(map(str.isalpha, word)) for word, _ in entries)
    is_numbered = size > 2 and _are_ranks([number for _, number in entries])
    return size > max(0, head - 1) and len(entries) >= 0.75 * size and single > 0.5 * size and not is_numbered


def _entries(rows: Iterable[str]) -> Iterator[tuple[int, list[str], tuple[str, str] | None]]:
    """Each row's line number, its cells, and its word and count if it has them. The first rows tell the layout."""
    filled = (
        (line, row.strip()[:10_000]) for line, row in enumerate(rows, 1) if row.strip(" \t,;") and row[:2] != "# "
    )
    sample = list(islice(filled, _SAMPLE_ROWS))
    # The delimiter is a sign that most rows have. Between two digits, a sign is part of a number.
    rows_with = {sign: sum(bool(re.search(rf"\D[{sign}]|[{sign}]\D", row)) for _, row in sample) for sign in "\t;,|:="}
    delimiter = next((sign for sign, count in rows_with.items() if 2 * count > len(sample)), " ")

    def cells_of(row: str) -> list[str]:
        if delimiter in "\t ":  # here, a quotation mark may be a listed word
            return [cell.strip(' "') for cell in row.split(delimiter.strip(" ") or None)]
        [cells] = csv.reader([row.strip(",;")], delimiter=delimiter, skipinitialspace=True)
        return [cell.strip() for cell in cells]

    select = _columns([cells_of(row) for _, row in sample])
    for line, row in chain(sample, filled):
        cells = select(all_cells := cells_of(row))
        # Between blanks, a word and a count may both have several parts, as in "thank you 1 200".
        splits = ((" ".join(cells[:end]), delimiter.join(cells[end:])) for end in range(1, min(len(cells), 9)))
        entry = next(((word, number.rstrip(" %")) for word, number in splits if _NUMBER.fullmatch(number)), None)
        is_one_cell = entry and not re.search(r"[,;]\w", entry[0]) and (delimiter == " " or entry[0] == cells[0])
        yield line, all_cells if delimiter != " " else [row], entry if is_one_cell else None


def _columns(table: list[list[str]]) -> Callable[[list[str]], list[str]]:
    """What brings a row's cells into the order word, count."""
    for heads in table[:_MOST_HEAD_ROWS]:
        words = [place for place, head in enumerate(heads) if head.lower().removesuffix("s") in _WORD_NAMES]
        counts = [place for place, head in enumerate(heads) if head.lower().startswith(_COUNT_NAMES)]
        if words and counts and len(heads) > 2:
            word, count = words[0], counts[0]
            return lambda cells: cells[word : word + 1] + cells[count : count + 1]
    first = [cells[0].rstrip(".") for cells in table if _NUMBER.fullmatch(cells[0].rstrip("."))]
    if 2 * len(first) <= len(table):  # thanks,120
        return lambda cells: cells
    if _are_ranks(first):  # 1,thanks,120, where a sum has no rank
        return lambda cells: cells[cells[0].rstrip(".").isdecimal() :]
    return lambda cells: [*cells[1:], cells[0]]  # 120 thanks


def _are_ranks(numbers: list[str]) -> bool:
    steps = [int(after) - int(before) for before, after in pairwise(filter(str.isdecimal, numbers))]
    return steps.count(1) >= max(1, 0.8 * (len(numbers) - 1))


def _value(number: str, decimal_mark: str, line: int) -> float:
    if number.isdecimal():
        return float(number)
    whole, mark, fraction = number.partition(decimal_mark) if decimal_mark else (number, "", "")
    if (("." in whole or "," in whole) and not _THOUSANDS.fullmatch(whole)) or "." in fraction or "," in fraction:
        raise UnreadableError(f"mixes two ways to write numbers (line {line}: {number}). Write them all alike.")
    return float(re.sub(r"[.,'’\s]", "", whole) + "." * len(mark) + fraction)


def _without_sums(listed: list[tuple[str, float]]) -> list[tuple[str, float]]:
    """A spreadsheet's sum stands first, or last but for rows such as "Average". It is as large as all the words."""
    for place in (*range(len(listed))[-_MOST_HEAD_ROWS:], 0) if listed else ():
        (word, count), others = listed[place], listed[:place] or listed[1:]
        total = sum(count for _, count in others)
        is_named = any(part.startswith(_SUMS) for part in word.lower().split()) and count >= 0.99 * total
        is_last_and_equal = place == len(listed) - 1 > 2 and math.isclose(count, total, rel_tol=0.001)
        if len(others) > 1 and (is_named or is_last_and_equal):
            return others
    return listed
