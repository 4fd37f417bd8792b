"""Read vaults, folders, files, standard input and WikiText into one Corpus."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from flashgram.errors import FlashgramError
from flashgram.progress import Progress, silent
from flashgram.text.corpus.builder import CorpusBuilder
from flashgram.text.corpus.corpus import Corpus
from flashgram.text.corpus.tokenizer import Splitting, letter_runs, tokenize
from flashgram.text.decoding import Content, check_encoding, read_lines
from flashgram.text.privacy.ban import BanList, read_entries
from flashgram.text.report import ReadReport, Skip, UnreadableError
from flashgram.text.sources import wikitext
from flashgram.text.sources.given import Source, Text
from flashgram.text.sources.links import PrivateNames
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.refusals import check_suffix
from flashgram.text.sources.selection import select_files
from flashgram.text.sources.words import Prose, prose_words, tokenized_words

__all__ = ["STANDARD_INPUT", "ReadOptions", "ReadReport", "read_corpus"]

STANDARD_INPUT = "-"

_DEFAULTS = ReadOptions()


def read_corpus(
    sources: Sequence[Source], options: ReadOptions = _DEFAULTS, progress: Progress = silent
) -> tuple[Corpus, ReadReport]:
    """A file that cannot be read is an error if it is a source itself, and a warning if it lies in a folder."""
    check_encoding(options.encoding)
    reader = _Reader(options, progress)
    reader.read([source if isinstance(source, Text) else str(source) for source in sources])
    if not reader.report.files:
        raise FlashgramError(_nothing_read(sources, reader.report))
    return reader.finish(), reader.report


class _Reader:
    def __init__(self, options: ReadOptions, progress: Progress) -> None:
        self.report = ReadReport()
        self._options = options
        self._progress = progress
        self._is_tokenized = options.splitting is Splitting.TOKENIZED
        self._builder = CorpusBuilder(options.splitting)
        self._typed_lines: list[str] = []
        self._titles: list[str] = []
        self._private_names = PrivateNames()
        self._source = self._bytes_read = self._bytes_in_all = self._rows = self._blank_rows = 0
        listed = [entry for path in options.ban for entry in read_entries(path)]
        self.report.ban_entries = list(dict.fromkeys([*options.remembered_bans, *listed]))
        self._new_bans = set(listed) - set(options.remembered_bans)
        self._bans = BanList(self.report.ban_entries)

    def read(self, sources: list[Source]) -> None:
        names = [source for source in sources if isinstance(source, str)]
        paths = {source: _path(source) for source in names if source != STANDARD_INPUT and not _is_wikitext(source)}
        selection = select_files(list(paths.values()), len(sources) == 1, self._options, self.report)
        self._private_names = selection.private_names
        self._bytes_in_all = sum(path.stat().st_size for files in selection.files.values() for _, path in files)
        for source in dict.fromkeys(sources):
            self._source = sources.index(source)
            if isinstance(source, Text):
                self._read_file(source.name, Path(source.name), source.content, is_source=True)
            elif source == STANDARD_INPUT:
                self._read_file("Standard input", Path(source), _standard_input(), is_source=True)
            elif source not in paths:
                self._record(source, self._add_wikitext(source))
            else:
                for name, path in selection.files[paths[source]]:
                    self._read_file(name, path, path, is_source=not paths[source].is_dir())

    def finish(self) -> Corpus:
        self.report.banned, self.report.unmatched_bans = self._bans.count, self._bans.unmatched
        if unmatched := [entry for entry in self._bans.unmatched if entry in self._new_bans]:
            self.report.warnings.append(f"These banned entries matched nothing: {', '.join(unmatched)}.")
        corpus = self._builder.finish()
        lines = self._typed_lines if self._options.keep_lines else None
        return replace(corpus, lines=lines, titles=_known_words(self._titles, corpus))

    def _read_file(self, name: str, path: Path, content: Content, is_source: bool) -> None:
        try:
            self._record(name, self._add_file(name, path, content))
        except UnreadableError as error:
            if is_source:
                raise FlashgramError(f"{name} {error}") from None
            self._record(name, Skip.UNREADABLE)
            self.report.warnings.append(f"{name} {error}")

    def _record(self, name: str, skip: Skip | None) -> None:
        if skip:
            self.report.skip(name, skip)
        else:
            self.report.files += 1
            self.report.rows += self._rows
            self.report.blank_rows += self._blank_rows
        self._rows = self._blank_rows = 0

    def _add_file(self, name: str, path: Path, content: Content) -> Skip | None:
        if isinstance(content, Path) and any(map(content.samefile, self._options.ban)):
            return Skip.BAN_LIST
        check_suffix(path, self._is_tokenized)
        rows = self._counted(read_lines(content, self._options.encoding, self._advance))
        if self._is_tokenized:
            return self._add(Prose(rows))

        # Tokenized text is read in less time than the parsers take to load.
        from flashgram.text.sources.formats import prose_of

        prose = prose_of(rows, path, self._options, self._private_names, partial(self.report.guess, name))
        return prose if isinstance(prose, Skip) else self._add(prose)

    def _add_wikitext(self, name: str) -> Skip | None:
        rows = self._counted(wikitext.load_rows(name, self._options.split, self._progress))
        skips = {
            self._add(Prose(article if self._is_tokenized else map(wikitext.row_prose, article), is_note=True))
            for article in wikitext.articles(rows)
        }
        return None if None in skips else Skip.EMPTY

    def _add(self, prose: Prose) -> Skip | None:
        typed: list[str] | None = [] if self._options.keep_lines else None
        if self._is_tokenized:
            words = tokenized_words(prose.lines, self._bans, typed)
        else:
            words = prose_words(prose, self._options, self._bans, typed)
        skip = self._builder.add(words, not prose.is_note, self._source)
        if typed and not skip:
            self._typed_lines += typed
        if prose.title and not skip:
            self._titles.append(prose.title)
        return skip

    def _counted(self, rows: Iterable[str]) -> Iterator[str]:
        for row in rows:
            self._rows += 1
            self._blank_rows += not row or row.isspace()
            yield row

    def _advance(self, size: int) -> None:
        self._bytes_read += size
        self._progress("Reading", self._bytes_read, max(self._bytes_read, self._bytes_in_all))


def _known_words(titles: list[str], corpus: Corpus) -> list[list[int]]:
    """File names join words with hyphens, so the parts count wherever the whole is no word of the text."""
    ids = {word: index for index, word in enumerate(corpus.words)} if titles else {}
    known = []
    for title in titles:
        words = tokenize(title, corpus.splitting)
        parts = [part for word in words for part in ([word] if word in ids else letter_runs(word))]
        known.append(list(dict.fromkeys(ids[part] for part in parts if part in ids and part[0].isalnum())))
    return known


def _standard_input() -> bytes:
    if not sys.stdin or sys.stdin.isatty():
        raise FlashgramError("The source - is standard input, but nothing is piped in. Name a file, or pipe text in.")
    return sys.stdin.buffer.read()


def _is_wikitext(source: str) -> bool:
    return source in wikitext.NAMES and not Path(source).exists()


def _path(source: str) -> Path:
    path = Path(source)
    if os.path.exists(source):  # noqa: PTH110 (Path's fails on a long name)
        return path
    if source.startswith("wordfreq:"):
        raise FlashgramError(f"{source} is a word list, which only `flashgram export` takes.")
    if "wikitext" in path.name.lower() and not path.suffix:
        raise FlashgramError(f"{source} is no file, folder or WikiText set. The sets are {', '.join(wikitext.NAMES)}.")
    raise FlashgramError(f"{source or 'An empty path'} does not exist. Name a vault, a folder or a text file.")


def _nothing_read(sources: Sequence[Source], report: ReadReport) -> str:
    skipped = "; ".join(f"{len(names):,} {why.value}" for why, names in report.skipped.items())
    guesses = [f"Left out of {names[0]}: {what.value}." for what, names in report.guesses.items()]
    cure = [*report.warnings, *guesses, "Name a folder with .md or .txt files that hold prose."][0]
    return f"No text was found in {', '.join(map(str, sources))}{f' (skipped: {skipped})' if skipped else ''}.\n{cure}"
