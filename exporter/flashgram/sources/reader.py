"""Read vaults, folders, files and WikiText into one Corpus."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from flashgram.corpus.builder import UNKNOWN_MARK, CorpusBuilder, Document
from flashgram.corpus.corpus import GAP, Corpus
from flashgram.corpus.tokenizer import Splitting, spelled_words
from flashgram.errors import FlashgramError
from flashgram.privacy.ban import Bans, read_ban_entries
from flashgram.progress import Progress, silent
from flashgram.sources import wikitext
from flashgram.sources.decoding import check_encoding, read_lines
from flashgram.sources.report import ReadReport, Skip, UnreadableError
from flashgram.sources.walk import MARKDOWN_SUFFIXES, Walker

__all__ = ["ReadOptions", "ReadReport", "read_corpus"]

_OTHER_FORMATS = frozenset(
    {".canvas", ".doc", ".docx", ".epub", ".gz", ".htm", ".html", ".odt", ".pdf", ".rtf", ".zip"}
)


@dataclass(frozen=True)
class ReadOptions:
    splitting: Splitting = Splitting.PROSE
    exclude: Sequence[str] = ()
    """Patterns as in .gitignore. One that matches nothing is an error."""
    ban: Sequence[Path] = ()
    """Files of words and phrases that become UNKNOWN."""
    encoding: str = "utf-8"
    """For files without a byte order mark."""
    split: str = "train"
    """Which part of a WikiText set: train, validation or test."""
    include_private: bool = False
    """Also read the notes that are marked `private: true`, `publish: false` or `draft: true`."""
    remembered_excludes: Sequence[str] = ()
    """Patterns of an earlier export, which may match nothing."""
    remembered_bans: Sequence[str] = ()
    """Entries of an earlier export, as in `ReadReport.ban_entries`."""
    keep_lines: bool = False
    """Fill `Corpus.lines`. Lines are then not split into sentences, and one without a word, such as ":)", stays."""


_DEFAULTS = ReadOptions()


def read_corpus(
    sources: Sequence[str], options: ReadOptions = _DEFAULTS, progress: Progress = silent
) -> tuple[Corpus, ReadReport]:
    """A file that cannot be read is an error if it is a source itself, and a warning if it lies in a folder."""
    check_encoding(options.encoding)
    reader = _Reader(options, progress)
    reader.read([str(source) for source in sources])
    if not reader.report.files:
        raise FlashgramError(_nothing_read(sources, reader.report))
    return reader.finish(), reader.report


class _Reader:
    def __init__(self, options: ReadOptions, progress: Progress) -> None:
        self.report = ReadReport()
        self.builder = CorpusBuilder(options.splitting)
        self._options = options
        self._progress = progress
        self._bytes_read = self._bytes_in_all = self._rows = self._blank_rows = 0
        self._source = 0
        self._typed_lines: list[str] = []
        listed = [entry for path in options.ban for entry in read_ban_entries(path, options.encoding)]
        self.report.ban_entries = list(dict.fromkeys([*options.remembered_bans, *listed]))
        self._new_bans = set(listed) - set(options.remembered_bans)
        self._bans = Bans(self.report.ban_entries)

    def finish(self) -> Corpus:
        self.report.banned, self.report.unmatched_bans = self._bans.count, self._bans.unmatched
        if unmatched := [entry for entry in self._bans.unmatched if entry in self._new_bans]:
            self.report.warnings.append(f"These banned entries matched nothing: {', '.join(unmatched)}.")
        return replace(self.builder.finish(), lines=self._typed_lines if self._options.keep_lines else None)

    def read(self, sources: list[str]) -> None:
        walker = Walker([*self._options.exclude, *self._options.remembered_excludes], self.report)
        listed = {
            source: None if _is_wikitext(source) else list(walker.files(_path(source), len(sources) == 1))
            for source in sources
        }
        self.report.unmatched_excludes = list(walker.unused_patterns)
        for pattern in walker.unused_patterns:
            if pattern not in self._options.remembered_excludes:
                nearest = walker.nearest_name(pattern)
                cure = f"The nearest name is {nearest.rstrip('/')}." if nearest else "Correct it or leave it out."
                raise FlashgramError(f"--exclude {pattern} matches nothing in the sources. {cure}")
        self._bytes_in_all = sum(path.stat().st_size for files in listed.values() for _, path in files or ())
        for source, files in listed.items():
            self._source = sources.index(source)
            if files is None:
                self._record(source, self._add_wikitext(source))
            for name, path in files or ():
                try:
                    self._record(name, self._add_file(name, path))
                except UnreadableError as error:
                    if not _path(source).is_dir():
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

    def _add_file(self, name: str, path: Path) -> Skip | None:
        if any(map(path.samefile, self._options.ban)):
            return Skip.BAN_LIST
        if path.suffix.lower() in _OTHER_FORMATS:
            raise UnreadableError("is not Markdown or plain text. Save its text as a .md or .txt file.")
        rows = self._counted(read_lines(path, self._options.encoding, self._advance))
        if self._options.splitting is Splitting.TOKENIZED:
            return self._add(rows, divisible=True)

        # Tokenized text is read in less time than the parser and its patterns take to load.
        from flashgram.sources import cleaning, markdown, plaintext

        rows = map(cleaning.as_typed, rows)

        def warn(message: str) -> None:
            self.report.warnings.append(f"{name} {message}")

        if path.suffix.lower() not in MARKDOWN_SUFFIXES:
            return self._add(plaintext.sentences(rows, warn, self._options.keep_lines), divisible=True)
        note = markdown.gather_note(rows)
        if markdown.is_drawing(note):
            return Skip.DRAWING
        return self._add(markdown.note_lines(note, warn), divisible=False)

    def _add_wikitext(self, name: str) -> Skip | None:
        rows = self._counted(wikitext.load_rows(name, self._options.split, self._progress))
        articles: Iterable[Iterable[str]] = wikitext.articles(rows)
        if self._options.splitting is not Splitting.TOKENIZED:
            articles = (map(wikitext.row_prose, article) for article in articles)
        skips = {self._add(article, divisible=False) for article in articles}
        return None if None in skips else Skip.EMPTY

    def _add(self, lines: Iterable[str], divisible: bool) -> Skip | None:
        typed: list[str] = []
        split = self._tokenized_words if self._options.splitting is Splitting.TOKENIZED else self._prose_words
        skip = self.builder.add(split(lines, typed), divisible, self._source)
        if not skip:
            self._typed_lines += typed
        return skip

    def _tokenized_words(self, lines: Iterable[str], typed: list[str]) -> Document:
        if self.report.ban_entries:
            lines = self._bans.applied(lines)
        if self._options.keep_lines:
            typed += filter(str.strip, lines)
            lines = typed
        if self.report.ban_entries:
            return ([UNKNOWN_MARK if GAP in word else word for word in line.split()] for line in lines)
        return map(str.split, lines)

    def _prose_words(self, lines: Iterable[str], typed: list[str]) -> Document:
        from flashgram.privacy.passwords import without_secret_lines
        from flashgram.sources.cleaning import scrubbed, tidied

        splitting, keep_lines = self._options.splitting, self._options.keep_lines
        for line in self._bans.applied(filter(str.strip, map(scrubbed, without_secret_lines(lines)))):
            line = line.replace(wikitext.PLACEHOLDER, GAP)
            first, *others = tidied(line).split(GAP)
            words = spelled_words(first, splitting)
            for other in others:
                words += [UNKNOWN_MARK, *spelled_words(other, splitting)]
            if keep_lines and any(word != UNKNOWN_MARK for word in words):
                typed.append(line)
                yield words
            elif any(word[0].isalnum() for word in words):
                yield words

    def _counted(self, rows: Iterable[str]) -> Iterator[str]:
        for row in rows:
            self._rows += 1
            self._blank_rows += not row or row.isspace()
            yield row

    def _advance(self, size: int) -> None:
        self._bytes_read += size
        self._progress("Reading", self._bytes_read, max(self._bytes_read, self._bytes_in_all))


def _is_wikitext(source: str) -> bool:
    return source in wikitext.NAMES and not Path(source).exists()


def _path(source: str) -> Path:
    path = Path(source)
    if source and path.exists():
        return path
    if "wikitext" in path.name.lower() and not path.suffix:
        raise FlashgramError(f"{source} is no file, folder or WikiText set. The sets are {', '.join(wikitext.NAMES)}.")
    raise FlashgramError(f"{source or 'An empty path'} does not exist. Name a vault, a folder or a text file.")


def _nothing_read(sources: Sequence[str], report: ReadReport) -> str:
    skipped = "; ".join(f"{len(names):,} {why.value}" for why, names in report.skipped.items())
    cure = report.warnings[0] if report.warnings else "Name a folder with .md or .txt files that hold prose."
    return f"No text was found in {', '.join(map(str, sources))}{f' (skipped: {skipped})' if skipped else ''}.\n{cure}"
