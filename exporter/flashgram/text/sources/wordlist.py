"""Word lists as sources: a file of words with their counts, or a language of the wordfreq package."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from flashgram.errors import FlashgramError
from flashgram.reporting import Progress, silent
from flashgram.text.corpus.corpus import GAP, Corpus
from flashgram.text.decoding import read_lines
from flashgram.text.privacy.ban import BanList
from flashgram.text.report import Findings, ReadReport, UnreadableError
from flashgram.text.sources.counted import WordCounts, is_counted, read_counts
from flashgram.text.sources.given import Source
from flashgram.text.sources.options import ReadOptions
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
