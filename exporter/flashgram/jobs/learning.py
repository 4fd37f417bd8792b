"""Read an export's sources, whichever kind they are, and fit a model to them."""

from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from flashgram.corpus.corpus import Corpus
from flashgram.errors import FlashgramError
from flashgram.fit.fitting import FitOptions, Fitted, fit_image, fit_trained_model
from flashgram.fit.messages import fit_for_messages
from flashgram.fit.word_lists import fit_word_lists
from flashgram.jobs.arguments import OnRead
from flashgram.jobs.filters import Filters
from flashgram.jobs.kept_words import check_none_is_banned
from flashgram.jobs.settings import Settings
from flashgram.lm.storage import is_model_file, load_model, read_learned_lines
from flashgram.measures.learned import NO_LINES, Hashes, learned_lines
from flashgram.progress import Progress
from flashgram.purpose import Purpose
from flashgram.sources.reader import ReadOptions
from flashgram.sources.wordlist import read_with_word_lists


class Basis(Enum):
    """What a model learned from."""

    TEXT = "text"
    TRAINED_MODEL = "a trained model"
    WORD_LIST = "a word list"
    """Alone, or with text."""


@dataclass(frozen=True)
class Learned:
    fitted: Fitted
    basis: Basis
    corpus: Corpus | None
    lines: Hashes | None
    filters: Filters
    """The remembered ones and the new ones."""
    credits: list[str] = field(default_factory=list)
    """For data that others own, with its licence."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def learn(
    settings: Settings, reading: ReadOptions, options: FitOptions, progress: Progress, on_read: OnRead | None
) -> Learned:
    """`reading` has the filters that were given this time, and `settings` the remembered ones."""
    sources, filters = settings.sources, settings.filters
    if any(is_model_file(Path(source)) for source in sources):
        return _from_trained_model(settings, reading, options, progress)
    corpus, lists, report = read_with_word_lists(sources, filters.added_to(reading, sources), progress)
    if on_read and corpus:
        on_read(corpus, report)
    check_none_is_banned(options.keep, report.ban_entries)
    if lists or not corpus:
        fitted = fit_word_lists(corpus, lists, reading.splitting, options, progress)
    elif options.purpose is Purpose.MESSAGES:
        fitted = fit_for_messages(corpus, options, progress)
    else:
        fitted = fit_image(corpus, options, progress)
    return Learned(
        fitted,
        Basis.WORD_LIST if lists else Basis.TEXT,
        corpus,
        lines=learned_lines(corpus) if corpus else NO_LINES,
        filters=filters.extended(reading, sources, report),
        credits=[words.credit for words in lists if words.credit],
        notes=[f"Read {len(words.counts):,} words from the list {words.source}." for words in lists],
        warnings=list(filters.warnings(reading, sources, report)),
    )


def _from_trained_model(settings: Settings, reading: ReadOptions, options: FitOptions, progress: Progress) -> Learned:
    if len(settings.sources) > 1:
        raise FlashgramError("A trained model cannot be mixed with other sources. Give it alone.")
    if settings.purpose is Purpose.MESSAGES:
        raise FlashgramError("--for messages needs the messages themselves. Give them in place of the trained model.")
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
    fitted = fit_trained_model(trained, options, progress)
    return Learned(fitted, Basis.TRAINED_MODEL, None, read_learned_lines(Path(settings.sources[0])), settings.filters)
