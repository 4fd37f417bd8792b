"""Read vaults, folders, files, given text and WikiText into one Corpus: first choose the files, then parse them."""

import os
import sys
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate, takewhile
from pathlib import Path
from typing import NamedTuple

from flashgram.disk.caching import cached
from flashgram.reporting import FlashgramError, Progress, silent
from flashgram.second_core import on_second_core
from flashgram.text.builder import CorpusBuilder, Document
from flashgram.text.corpus import Corpus
from flashgram.text.decoding import Content, read_lines
from flashgram.text.privacy.ban import BanList, read_entries, without_mentions
from flashgram.text.privacy.copies import without_near_copies
from flashgram.text.report import Findings, Guesswork, ReadReport, Skip, UnreadableError, shown_name
from flashgram.text.sources import formats, wikitext
from flashgram.text.sources.apps import Homes, homes_of
from flashgram.text.sources.options import STANDARD_INPUT, ReadOptions, Source, Text
from flashgram.text.sources.selection import PrivateNames, select_files
from flashgram.text.sources.words import Prose, words_of
from flashgram.text.tokenizer import Splitting, letter_runs, tokenize

_DEFAULTS = ReadOptions()
_EARLY_SHARE, _LEAST_EARLY_BYTES, _MOST_EARLY_BYTES = 0.41, 250_000, 20_000_000
"""What a second core reads: less than half since it starts late, enough to be worth that, and what fits in memory."""


class _Input(NamedTuple):
    name: str
    place: int
    """Of its source, among all sources."""
    content: Content | None = None
    """None for a WikiText set."""
    size: int = 0
    is_source: bool = True
    """Whether the user named it, and not just a folder above it."""
    homes: Homes = Homes()


_Text = tuple[Prose, Document]
"""A file or one of WikiText's articles, and its words."""
_Early = tuple[Findings, list[_Text]] | None
"""What a second core has read of one input."""


def read_corpus(
    sources: Sequence[Source], options: ReadOptions = _DEFAULTS, progress: Progress = silent
) -> tuple[Corpus, ReadReport]:
    """A file that cannot be read is an error if it is a source itself, and a warning if it lies in a folder."""
    report = ReadReport(ban_entries=ban_entries(options))
    paths = {source: path for source in sources if (path := _path(source))}
    files, private_names = select_files(list(paths.values()), len(sources) == 1, options, report)
    inputs, homes = [], cache(homes_of)
    for source in dict.fromkeys(sources):
        place = sources.index(source)
        if path := paths.get(source):
            inputs += [
                _Input(shown_name(file), place, file, file.stat().st_size, not path.is_dir(), homes(file.parent))
                for file in files[path]
            ]
        elif source == STANDARD_INPUT:
            inputs.append(_Input("Standard input", place, _piped()))
        else:
            inputs.append(_Input(str(source), place, source.content if isinstance(source, Text) else None))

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
    texts, secrets = list[tuple[_Input, Prose]](), list[str]()
    done, total = 0, sum(given.size for given in inputs)

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress("Reading", done, max(done, total))

    for given, early in zip(inputs, _read_early(inputs, private_names, options), strict=True):
        if given.content is None:
            rows = wikitext.load_rows(given.name, options.split, progress)
        else:
            rows = read_lines(given.content, options.encoding, advance)
        findings = early[0] if early else Findings()
        if early:
            advance(given.size)
        before = len(texts)
        try:
            for prose, words in early[1] if early else _read(rows, given, options, private_names, bans, findings):
                if not (skip := prose.skip or builder.add(words, not prose.is_note, given.place)):
                    texts.append((given, prose))
        except UnreadableError as error:
            if given.is_source:
                raise FlashgramError(f"{given.name} {error}") from None
            skip = Skip.UNREADABLE
            report.warnings.append(f"{given.name} {error}")
        if skip and len(texts) == before:
            report.skipped[skip].append(given.name)
        else:
            report.add(ReadReport(1, findings.rows, findings.blank_rows))
        for guess in findings.guesses:
            report.guesses[guess].append(given.name)
        secrets += findings.secrets

    if not texts:
        return None, report, []
    corpus = builder.finish()
    if options.keep_lines:
        corpus = replace(corpus, lines=[line for _, prose in texts for line in prose.typed])
    if options.splitting is not Splitting.TOKENIZED:  # these privacy rules need to have seen all texts
        names = [given.name for given, _ in texts]
        corpus, copies = without_near_copies(corpus, [Path(name).absolute() for name in names])
        for copy in copies:
            report.guesses[Guesswork.NEAR_COPY].append(names[copy])
        corpus = without_mentions(corpus, labelled := BanList(secrets))
        corpus = replace(corpus, titles=_known_words([prose.title for _, prose in texts if prose.title], corpus))
        if options.keep_notes:
            from flashgram.text.sources.notes import note_of  # slow to load

            corpus.notes.extend(note_of(prose, given.is_source, bans, labelled) for given, prose in texts)
    report.banned = bans.count
    return corpus, report, bans.unmatched


def _read(
    rows: Iterator[str], given: _Input, options: ReadOptions, private: PrivateNames, bans: BanList, findings: Findings
) -> Iterator[_Text]:
    rows = findings.counted(rows)
    texts: Iterable[Prose]
    if given.content is None:
        texts = (Prose(lines, is_note=True) for lines in wikitext.articles(rows, options.splitting))
    else:
        texts = [formats.prose_of(rows, Path(given.name), given.homes, options, private, findings)]
    for prose in texts:
        yield replace(prose, lines=()), words_of(prose, options, bans, findings.found)  # its lines need not be kept


def _read_early(inputs: list[_Input], private_names: PrivateNames, options: ReadOptions) -> Iterator[_Early]:
    """Let a second core read the last notes of a large vault, unless there are bans, whose matches are counted here."""
    share = min(sum(given.size for given in inputs) * _EARLY_SHARE, _MOST_EARLY_BYTES)
    # A file that the user named may be a pipe, so only those in folders are handed over.
    sizes = [given.size for given in takewhile(lambda given: not given.is_source, reversed(inputs))]
    count = bisect(list(accumulate(sizes)), share)
    is_worthwhile = sum(sizes[:count]) > _LEAST_EARLY_BYTES and options.splitting is Splitting.PROSE
    work = partial(_read_whole, inputs[-count:], private_names, options)
    result = on_second_core(work) if is_worthwhile and not options.remembered_bans else list
    yield from [None] * (len(inputs) - count)
    yield from result() or [None] * count


def _read_whole(inputs: list[_Input], private_names: PrivateNames, options: ReadOptions) -> list[_Early]:
    results: list[_Early] = [None] * len(inputs)
    for number, given in enumerate(inputs):
        with suppress(UnreadableError):  # the first core will meet the error too, and report it
            rows = read_lines(given.content or "", options.encoding)
            texts = _read(rows, given, options, private_names, BanList([]), findings := Findings())
            results[number] = findings, [(prose, list(words)) for prose, words in texts]
    return results


def _known_words(titles: list[str], corpus: Corpus) -> list[list[int]]:
    """File names join words with hyphens, so the parts count wherever the whole is no word of the text."""
    ids = {word: index for index, word in enumerate(corpus.words)} if titles else {}
    known = []
    for title in titles:
        words = tokenize(title, corpus.splitting)
        parts = [part for word in words for part in ([word] if word in ids else letter_runs(word))]
        known.append(list(dict.fromkeys(ids[part] for part in parts if part in ids and part[0].isalnum())))
    return known


def _piped() -> bytes:
    if not sys.stdin or sys.stdin.isatty():
        raise FlashgramError("The source - is standard input, but nothing is piped in. Name a file, or pipe text in.")
    return sys.stdin.buffer.read()


def _path(source: Source) -> Path | None:
    """None for the sources that are no file or folder."""
    if isinstance(source, Text) or source == STANDARD_INPUT:
        return None
    path = Path(source)
    if os.path.exists(source):  # noqa: PTH110 (Path's fails on a long name)
        return path
    if source in wikitext.NAMES:
        return None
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
