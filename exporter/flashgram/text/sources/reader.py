"""Read vaults, folders, files, given text and WikiText into one Corpus: first choose the files, then parse them."""

import math
import os
import sys
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, cast

from flashgram.disk.caching import cached
from flashgram.errors import FlashgramError
from flashgram.reporting import Progress, silent
from flashgram.second_core import on_second_core
from flashgram.text.corpus.builder import CorpusBuilder, Document
from flashgram.text.corpus.corpus import Corpus, Note
from flashgram.text.corpus.tokenizer import Splitting, letter_runs, tokenize
from flashgram.text.decoding import Content, check_encoding, read_lines
from flashgram.text.privacy.ban import BanList, read_entries, without_mentions
from flashgram.text.privacy.copies import without_near_copies
from flashgram.text.report import Findings, Found, Guesswork, ReadReport, Skip, UnreadableError, shown_name
from flashgram.text.sources import wikitext
from flashgram.text.sources.apps import Homes, homes_of
from flashgram.text.sources.given import Source, Text
from flashgram.text.sources.notes import note_of, without_banned
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.refusals import unless_refused
from flashgram.text.sources.selection import PrivateNames, select_files
from flashgram.text.sources.words import Prose, words_of

__all__ = ["STANDARD_INPUT", "ReadOptions", "ReadReport", "read_corpus"]

STANDARD_INPUT = "-"
_DEFAULTS = ReadOptions()
_EARLY_SHARE, _LEAST_EARLY_BYTES, _MOST_EARLY_BYTES = 0.41, 250_000, 20_000_000
"""What a second core reads: less than half since it starts late, enough to be worth that, and what fits in memory."""


class _Input(NamedTuple):
    name: str
    source: int
    """The place of its source among all."""
    content: Content | None
    """None for a WikiText set."""
    is_source: bool = True
    """Whether the user named it, and not just a folder above it."""
    homes: Homes = Homes()


class _Text(NamedTuple):
    prose: Prose
    words: Document
    typed: list[str] | None
    """The lines as they were typed, if they are kept. The list fills as `words` are read."""


_Early = tuple[ReadReport, Findings, list[str], _Text | Skip]
"""A file that was read on a second core, with the secrets that it labels."""


def read_corpus(
    sources: Sequence[Source], options: ReadOptions = _DEFAULTS, progress: Progress = silent
) -> tuple[Corpus, ReadReport]:
    """A file that cannot be read is an error if it is a source itself, and a warning if it lies in a folder."""
    check_encoding(options.encoding)
    sources = [source if isinstance(source, Text) else str(source) for source in sources]
    report = ReadReport(ban_entries=ban_entries(options))
    names = [source for source in sources if isinstance(source, str) and source != STANDARD_INPUT]
    paths = {name: _path(name) for name in names if name not in wikitext.NAMES or Path(name).exists()}
    files, private_names = select_files(list(paths.values()), len(sources) == 1, options, report)
    inputs, homes = [], cache(homes_of)
    for source in dict.fromkeys(sources):
        place = sources.index(source)
        if isinstance(source, Text):
            inputs.append(_Input(source.name, place, source.content))
        elif path := paths.get(source):
            inputs += [
                _Input(shown_name(file), place, file, not path.is_dir(), homes(file.parent)) for file in files[path]
            ]
        else:
            inputs.append(_standard_input(place) if source == STANDARD_INPUT else _Input(source, place, None))

    # The files are chosen anew every time, so no filter can be bypassed by what was cached.
    parsing = replace(options, exclude=(), remembered_excludes=(), remembered_fingerprints=None, ban=())
    parsing = replace(parsing, remembered_bans=report.ban_entries)
    corpus, parsed, unmatched_bans = cached(_parse, inputs, private_names, parsing, progress=progress)
    report.add(parsed)
    if corpus is None:
        raise FlashgramError(_nothing_read(sources, report))
    if unmatched := [entry for entry in unmatched_bans if entry not in options.remembered_bans]:
        report.warnings.append(f"These banned entries matched nothing: {', '.join(unmatched)}.")
    return corpus, report


def ban_entries(options: ReadOptions) -> list[str]:
    listed = (entry for path in options.ban for entry in read_entries(path))
    return list(dict.fromkeys([*options.remembered_bans, *listed]))


def _parse(
    inputs: list[_Input], private_names: PrivateNames, options: ReadOptions, progress: Progress
) -> tuple[Corpus | None, ReadReport, list[str]]:
    """Also returns the bans that matched nothing. The result is cached, so it must depend on no other file."""
    report, bans, builder = ReadReport(), BanList(options.remembered_bans), CorpusBuilder(options.splitting)
    names, titles, secrets, typed_lines, notes = list[str](), list[str](), list[str](), list[str](), list[Note]()
    done, total = 0, sum(given.content.stat().st_size for given in inputs if isinstance(given.content, Path))

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress("Reading", done, max(done, total))

    def add(text: _Text, given: _Input) -> Skip | None:
        if skip := builder.add(text.words, not text.prose.is_note, given.source):
            return skip
        names.append(given.name)
        titles.append(text.prose.title)
        typed_lines.extend(text.typed or ())
        if options.keep_notes:
            notes.append(note_of(text.prose, text.typed or [], given.is_source, bans))
        return None

    for given, early in zip(inputs, _read_early(inputs, private_names, options), strict=True):
        own, findings, found, text = early or (ReadReport(files=1), Findings(secrets.append), [], None)
        secrets += found
        try:
            if given.content is None:
                texts = _articles(_counted(wikitext.load_rows(given.name, options.split, progress), own), options)
                added = {add(_text(article, options, bans, secrets.append), given) for article in texts}
                skip = None if None in added else Skip.EMPTY
            else:
                rows = _counted(read_lines(given.content, options.encoding, advance), own)
                text = text or _read(rows, given, options, private_names, bans, findings)
                skip = text if isinstance(text, Skip) else add(text, given)
        except UnreadableError as error:
            if given.is_source:
                raise FlashgramError(f"{given.name} {error}") from None
            skip = Skip.UNREADABLE
            report.warnings.append(f"{given.name} {error}")
        report.add(ReadReport(skipped={skip: [given.name]}) if skip else own)
        report.add(ReadReport(guesses={guess: [given.name] for guess in findings.guesses}))
    report.banned = bans.count

    corpus = replace(builder.finish(), lines=typed_lines if options.keep_lines else None) if names else None
    if corpus and options.splitting is not Splitting.TOKENIZED:
        corpus, copies = without_near_copies(corpus, [Path(name).absolute() for name in names])
        if copies:
            report.guesses[Guesswork.NEAR_COPY] = [names[copy] for copy in sorted(copies)]
        corpus = without_mentions(corpus, labelled := BanList(secrets))
        notes = [without_banned(note, labelled) for note in notes]
        corpus = replace(corpus, titles=_known_words(list(filter(None, titles)), corpus), notes=notes)
    return corpus, report, bans.unmatched


def _read_early(inputs: list[_Input], private_names: PrivateNames, options: ReadOptions) -> Iterator[_Early | None]:
    """For each input, what a second core has read of it. It takes the last notes of a large vault.

    Bans count their matches in one list, so with bans this core reads all.
    """
    # A file that the user named may be a pipe, so only those in folders are handed over.
    sizes = [math.inf if given.is_source else cast(Path, given.content).stat().st_size for given in inputs]
    share = min(sum(filter(math.isfinite, sizes)) * _EARLY_SHARE, _MOST_EARLY_BYTES)
    count = bisect(list(accumulate(reversed(sizes))), share) if not options.remembered_bans else 0
    own = len(inputs) - count
    is_worthwhile = sum(sizes[own:]) > _LEAST_EARLY_BYTES and options.splitting is Splitting.PROSE
    result = on_second_core(partial(_read_whole, inputs[own:], private_names, options)) if is_worthwhile else list
    yield from [None] * own
    yield from result() or [None] * count


def _read_whole(inputs: list[_Input], private_names: PrivateNames, options: ReadOptions) -> list[_Early | None]:
    results: list[_Early | None] = [None] * len(inputs)
    for number, given in enumerate(inputs):
        own, findings = ReadReport(files=1), Findings((secrets := list[str]()).append)
        with suppress(UnreadableError):  # the first core will meet the error too, and report it
            rows = _counted(read_lines(cast(Path, given.content), options.encoding, lambda _: None), own)
            text = _read(rows, given, options, private_names, BanList([]), findings)
            if isinstance(text, _Text):
                text = _Text(replace(text.prose, lines=()), list(text.words), text.typed)
            results[number] = own, findings, secrets, text
    return results


def _read(
    rows: Iterator[str], given: _Input, options: ReadOptions, private: PrivateNames, bans: BanList, findings: Findings
) -> _Text | Skip:
    rows = unless_refused(rows, path := Path(given.name), options)
    if options.splitting is Splitting.TOKENIZED:
        return _text(Prose(rows), options, bans, findings.found)

    from flashgram.text.sources.formats import prose_of  # tokenized text is read in less time than this takes to load

    prose = prose_of(rows, path, given.homes, options, private, findings)
    return prose if isinstance(prose, Skip) else _text(prose, options, bans, findings.found)


def _text(prose: Prose, options: ReadOptions, bans: BanList, found: Found) -> _Text:
    typed = list[str]() if options.keep_lines or options.keep_notes else None
    return _Text(prose, words_of(prose, options, bans, typed, found), typed)


def _articles(rows: Iterable[str], options: ReadOptions) -> Iterator[Prose]:
    for article in wikitext.articles(rows):
        yield Prose(article if options.splitting is Splitting.TOKENIZED else map(wikitext.row_prose, article), True)


def _counted(rows: Iterable[str], report: ReadReport) -> Iterator[str]:
    for row in rows:
        report.rows += 1
        report.blank_rows += not row or row.isspace()
        yield row


def _known_words(titles: list[str], corpus: Corpus) -> list[list[int]]:
    """File names join words with hyphens, so the parts count wherever the whole is no word of the text."""
    ids = {word: index for index, word in enumerate(corpus.words)} if titles else {}
    known = []
    for title in titles:
        words = tokenize(title, corpus.splitting)
        parts = [part for word in words for part in ([word] if word in ids else letter_runs(word))]
        known.append(list(dict.fromkeys(ids[part] for part in parts if part in ids and part[0].isalnum())))
    return known


def _standard_input(place: int) -> _Input:
    if not sys.stdin or sys.stdin.isatty():
        raise FlashgramError("The source - is standard input, but nothing is piped in. Name a file, or pipe text in.")
    return _Input("Standard input", place, sys.stdin.buffer.read())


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
