"""Read an export's sources, whichever kind they are, and fit a model to them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from flashgram.errors import FlashgramError
from flashgram.exporting.filters import Filters
from flashgram.exporting.kept_words import check_none_is_banned
from flashgram.exporting.settings import Settings
from flashgram.fit.fitted import Fitted
from flashgram.fit.options import FitOptions
from flashgram.fit.sources import Source, TextSource, TrainedSource
from flashgram.fit.word_lists import WordListSource
from flashgram.jobs.arguments import OnRead
from flashgram.lab.storage import is_model_file, load_model, read_learned_lines
from flashgram.measures.learned import NO_LINES, Hashes, learned_lines
from flashgram.progress import Progress
from flashgram.purposes import PURPOSES
from flashgram.text.sources.given import Text
from flashgram.text.sources.reader import ReadOptions
from flashgram.text.sources.wordlist import read_with_word_lists


@dataclass(frozen=True)
class Learned:
    fitted: Fitted
    source: Source
    lines: Hashes | None
    filters: Filters
    """The remembered ones and the new ones."""
    credits: list[str] = field(default_factory=list)
    """For data that others own, with its licence."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def learn(
    sources: Sequence[str | Text],
    settings: Settings,
    reading: ReadOptions,
    options: FitOptions,
    progress: Progress,
    on_read: OnRead | None,
) -> Learned:
    """`reading` has the filters that were given this time, and `settings` the remembered ones."""
    names, filters = settings.sources, settings.filters
    if any(is_model_file(Path(name)) for name in names):
        return _from_trained_model(settings, reading, options, progress)
    corpus, lists, report = read_with_word_lists(sources, filters.added_to(reading, names), progress)
    filters.check_still_hold(names, report)
    if on_read and corpus:
        on_read(corpus, report)
    check_none_is_banned(options.keep, report.ban_entries)
    source = TextSource(corpus) if corpus and not lists else WordListSource(corpus, lists, reading.splitting)
    return Learned(
        PURPOSES[settings.purpose].fit(source, options, progress),
        source,
        lines=learned_lines(corpus) if corpus else NO_LINES,
        filters=filters.extended(reading, names, report),
        credits=[words.credit for words in lists if words.credit],
        notes=[f"Read {len(words.counts):,} words from the list {words.source}." for words in lists],
        warnings=list(filters.warnings(reading, names, report)),
    )


def _from_trained_model(settings: Settings, reading: ReadOptions, options: FitOptions, progress: Progress) -> Learned:
    if len(settings.sources) > 1:
        raise FlashgramError("A trained model cannot be mixed with other sources. Give it alone.")
    if settings.weights:
        raise FlashgramError("--weights mixes texts, and a trained model is mixed already. Leave it out.")
    if reading.ban or reading.exclude:
        raise FlashgramError("--ban and --exclude apply when text is read. Give them to `flashgram train`.")
    if settings.filters.options:
        raise FlashgramError(
            f"the last export here used {' and '.join(settings.filters.options)}, which cannot filter a trained model. "
            "Give the filters to `flashgram train`, and export with --forget."
        )
    trained = load_model(settings.sources[0])
    if settings.order is None and trained.order < options.order:
        options = replace(options, order=2)
    source = TrainedSource(trained.spellings, trained.splitting, trained.raw_counts)
    fitted = PURPOSES[settings.purpose].fit(source, options, progress)
    return Learned(fitted, source, read_learned_lines(Path(settings.sources[0])), settings.filters)
