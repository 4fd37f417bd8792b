"""Turn the files that were chosen into a Corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from flashgram.errors import FlashgramError
from flashgram.reporting import Progress
from flashgram.text.corpus.builder import CorpusBuilder
from flashgram.text.corpus.corpus import Corpus, Note
from flashgram.text.corpus.tokenizer import Splitting, letter_runs, tokenize
from flashgram.text.decoding import Content, read_lines
from flashgram.text.privacy.ban import BanList
from flashgram.text.privacy.copies import without_near_copies
from flashgram.text.privacy.mentions import without_mentions
from flashgram.text.report import Findings, Guesswork, Skip, UnreadableError
from flashgram.text.sources import refusals, wikitext
from flashgram.text.sources.apps import Homes
from flashgram.text.sources.links import PrivateNames
from flashgram.text.sources.notes import note_of, without_banned
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.words import Prose, prose_words, tokenized_words

_FIRST_ROWS = 20


@dataclass(frozen=True)
class Input:
    name: str
    """As the user would type it."""
    source: int
    """The place of its source among all."""
    content: Content | None
    """A file's path is absolute. None for a WikiText set."""
    is_source: bool = True
    """Whether the user named it, and not just a folder above it."""
    homes: Homes = field(default_factory=Homes)

    @property
    def path(self) -> Path:
        return self.content if isinstance(self.content, Path) else Path(self.name)

    def __getstate__(self) -> object:
        """In a cache's key, it does not matter how a file's name was typed."""
        return vars(self) | {"name": str(self.path)}


@dataclass
class Outcome:
    """What became of one input."""

    skip: Skip | None = None
    problem: str = ""
    """Why it is unreadable, worded to follow its name."""
    guesses: list[Guesswork] = field(default_factory=list)
    rows: int = 0
    blank_rows: int = 0


class Parsed(NamedTuple):
    corpus: Corpus | None
    outcomes: list[Outcome]
    banned: int
    unmatched_bans: list[str]


def parse(inputs: list[Input], private_names: PrivateNames, options: ReadOptions, progress: Progress) -> Parsed:
    """The result is cached, so it must depend on nothing else on the disk."""
    parser = _Parser(inputs, private_names, options, progress)
    outcomes = [parser.read(given) for given in inputs]
    return Parsed(parser.finish(), outcomes, parser.bans.count, parser.bans.unmatched)


class _Parser:
    def __init__(
        self, inputs: list[Input], private_names: PrivateNames, options: ReadOptions, progress: Progress
    ) -> None:
        self.bans = BanList(options.remembered_bans)
        self._private_names = private_names
        self._options = options
        self._progress = progress
        self._is_tokenized = options.splitting is Splitting.TOKENIZED
        self._builder = CorpusBuilder(options.splitting)
        self._typed_lines: list[str] = []
        self._notes: list[Note] = []
        self._titles: list[str] = []
        self._secrets: list[str] = []
        self._texts: list[tuple[Path, Outcome]] = []  # for each text in the builder
        self._outcome = Outcome()
        self._bytes_read = 0
        self._bytes_in_all = sum(given.content.stat().st_size for given in inputs if isinstance(given.content, Path))

    def read(self, given: Input) -> Outcome:
        outcome = self._outcome = Outcome()
        try:
            outcome.skip = self._add_wikitext(given) if given.content is None else self._add_file(given, given.content)
        except UnreadableError as error:
            if given.is_source:
                raise FlashgramError(f"{given.name} {error}") from None
            outcome.skip, outcome.problem = Skip.UNREADABLE, str(error)
        return outcome

    def finish(self) -> Corpus | None:
        if not self._texts:
            return None
        corpus = replace(self._builder.finish(), lines=self._typed_lines if self._options.keep_lines else None)
        if self._is_tokenized:
            return corpus
        corpus, copies = without_near_copies(corpus, self._builder.text_starts, [path for path, _ in self._texts])
        for copy in copies:
            self._texts[copy][1].guesses.append(Guesswork.NEAR_COPY)
        corpus = without_mentions(corpus, self._secrets)
        secrets = BanList(self._secrets)
        notes = [without_banned(note, secrets) for note in self._notes]
        return replace(corpus, titles=_known_words(self._titles, corpus), notes=notes)

    def _add_file(self, given: Input, content: Content) -> Skip | None:
        refusals.check_suffix(given.path, self._is_tokenized, self._options.keep_notes)
        rows = self._counted(read_lines(content, self._options.encoding, self._advance))
        first_rows = list(islice(rows, _FIRST_ROWS))
        refusals.check_start(first_rows, given.path, self._is_tokenized)
        rows = chain(first_rows, rows)
        if self._is_tokenized:
            return self._add(Prose(rows), given)

        # Tokenized text is read in less time than the parsers take to load.
        from flashgram.text.sources.formats import prose_of

        findings = Findings(self._outcome.guesses.append, self._secrets.append)
        prose = prose_of(rows, given.path, given.homes, self._options, self._private_names, findings)
        return prose if isinstance(prose, Skip) else self._add(prose, given)

    def _add_wikitext(self, given: Input) -> Skip | None:
        rows = self._counted(wikitext.load_rows(given.name, self._options.split, self._progress))
        skips = {
            self._add(Prose(article if self._is_tokenized else map(wikitext.row_prose, article), is_note=True), given)
            for article in wikitext.articles(rows)
        }
        return None if None in skips else Skip.EMPTY

    def _add(self, prose: Prose, given: Input) -> Skip | None:
        typed: list[str] | None = [] if self._options.keep_lines or self._options.keep_notes else None
        if self._is_tokenized:
            words = tokenized_words(prose.lines, self.bans, typed)
        else:
            words = prose_words(prose, self._options, self.bans, typed, self._secrets.append)
        if skip := self._builder.add(words, not prose.is_note, given.source):
            return skip
        self._typed_lines += typed or []
        if self._options.keep_notes:
            self._notes.append(note_of(prose, typed or [], given.is_source, self.bans))
        self._titles += [prose.title] if prose.title else []
        self._texts.append((given.path, self._outcome))
        return None

    def _counted(self, rows: Iterable[str]) -> Iterator[str]:
        for row in rows:
            self._outcome.rows += 1
            self._outcome.blank_rows += not row or row.isspace()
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
