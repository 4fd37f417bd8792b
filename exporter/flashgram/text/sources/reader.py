"""Read vaults, folders, files, given text and WikiText into one Corpus: first choose the files, then parse them."""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from flashgram.disk.caching import cached
from flashgram.errors import FlashgramError
from flashgram.reporting import Progress, silent
from flashgram.text.corpus.corpus import Corpus
from flashgram.text.decoding import check_encoding
from flashgram.text.privacy.ban import read_entries
from flashgram.text.report import ReadReport, Skip
from flashgram.text.sources import wikitext
from flashgram.text.sources.apps import homes_of
from flashgram.text.sources.given import Source, Text
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.parsing import Input, Outcome, parse
from flashgram.text.sources.selection import Files, select_files

__all__ = ["STANDARD_INPUT", "ReadOptions", "ReadReport", "read_corpus"]

STANDARD_INPUT = "-"

_DEFAULTS = ReadOptions()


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
    inputs = list(_inputs(sources, paths, files, options, report))

    # The files are chosen anew every time, so no filter can be bypassed by what was cached.
    parsing = options.for_parsing(report.ban_entries)
    corpus, outcomes, report.banned, report.unmatched_bans = cached(
        parse, inputs, private_names, parsing, progress=progress
    )
    for given, outcome in zip(inputs, outcomes, strict=True):
        _record(given.name, outcome, report)
    if corpus is None:
        raise FlashgramError(_nothing_read(sources, report))
    if unmatched := [entry for entry in report.unmatched_bans if entry not in options.remembered_bans]:
        report.warnings.append(f"These banned entries matched nothing: {', '.join(unmatched)}.")
    return corpus, report


def ban_entries(options: ReadOptions) -> list[str]:
    return list(
        dict.fromkeys([*options.remembered_bans, *(entry for path in options.ban for entry in read_entries(path))])
    )


def _inputs(
    sources: Sequence[Source],
    paths: dict[str, Path],
    files: dict[Path, Files],
    options: ReadOptions,
    report: ReadReport,
) -> Iterator[Input]:
    homes = cache(homes_of)
    for source in dict.fromkeys(sources):
        place = sources.index(source)
        if isinstance(source, Text):
            yield Input(source.name, place, source.content)
        elif source == STANDARD_INPUT:
            yield Input("Standard input", place, _standard_input())
        elif source not in paths:
            yield Input(source, place, None)
        else:
            for name, path in files[paths[source]]:
                if any(map(path.samefile, options.ban)):
                    report.skip(name, Skip.BAN_LIST)
                else:
                    yield Input(name, place, path, not paths[source].is_dir(), homes(path.parent))


def _record(name: str, outcome: Outcome, report: ReadReport) -> None:
    for guess in dict.fromkeys(outcome.guesses):
        report.guess(name, guess)
    if outcome.problem:
        report.warnings.append(f"{name} {outcome.problem}")
    if outcome.skip:
        report.skip(name, outcome.skip)
    else:
        report.files += 1
        report.rows += outcome.rows
        report.blank_rows += outcome.blank_rows


def _standard_input() -> bytes:
    if not sys.stdin or sys.stdin.isatty():
        raise FlashgramError("The source - is standard input, but nothing is piped in. Name a file, or pipe text in.")
    return sys.stdin.buffer.read()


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
