"""The first stage of an export: read its sources, whichever kind they are, into something that a fit can count."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from flashgram.api.arguments import Names, OnRead, read_options
from flashgram.boards import Board
from flashgram.errors import FlashgramError
from flashgram.exporting.settings import Settings
from flashgram.fit.mixed_source import MixedSource
from flashgram.fit.options import LONGEST_PHRASE, FitOptions
from flashgram.fit.sources import Source, TextSource, TrainedSource
from flashgram.lab.storage import is_model_file, load_model, read_hashes, read_learned_lines
from flashgram.measures.learned import NO_LINES, Hashes, learned_lines
from flashgram.purposes import PURPOSES
from flashgram.ready import ready_model
from flashgram.reporting import Progress
from flashgram.runtime.model import ImageModel
from flashgram.text.privacy.ban import BanList, read_entries
from flashgram.text.sources.given import Text
from flashgram.text.sources.reader import ReadOptions
from flashgram.text.sources.wordlist import read_with_word_lists


@dataclass(frozen=True)
class Read:
    source: Source
    options: FitOptions
    settings: Settings
    """Those for the folder to remember, with the earlier filters and the new ones."""
    lines: Hashes | None
    """The hashes of the lines that were read, by which `eval` knows training text."""
    credits: list[str] = field(default_factory=list)
    """For data that others own, with its licence."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_sources(
    sources: Sequence[str | Text],
    settings: Settings,
    reading: ReadOptions,
    board: Board,
    progress: Progress,
    on_read: OnRead | None,
) -> Read:
    """`reading` has the filters that were given this time, and `settings` the remembered ones."""
    names, filters, options = settings.sources, settings.filters, _fit_options(settings, board)
    if any(is_model_file(Path(name)) for name in names):
        return _read_trained_model(settings, reading, options)
    if settings.weights and len(settings.weights) != len(names):
        raise FlashgramError(
            f"--weights takes one share for each source, so {len(names)} and not {len(settings.weights)}."
        )
    place = next((place for place, name in enumerate(names) if ready_model(name)), -1)
    ready = ready_model(names[place])
    own = [source for number, source in enumerate(sources) if number != place]
    corpus, lists, report = read_with_word_lists(own, filters.added_to(reading, names), progress)
    filters.check_still_hold(names, report)
    if on_read and corpus:
        on_read(corpus, report)
    if banned := _banned(options.keep, report.ban_entries):
        raise FlashgramError(
            f"'{banned[0]}' is both kept and banned. Take it out of the --keep list, "
            "or out of the ban list and add --forget."
        )
    source: Source = TextSource(corpus) if corpus and not lists else MixedSource(lists, reading.splitting, corpus)
    credits = [words.credit for words in lists if words.credit]
    notes = [f"Read {len(words.counts):,} words from the list {words.source}." for words in lists]
    if ready and corpus and not options.rare_words:
        notes.append("Of your text it learns only what two notes say. List phrases in --keep, or add --rare-words.")
    if ready:
        model = ImageModel(ready.image)
        banned = _banned(list(chain(*model.classes)), report.ban_entries)
        source = MixedSource(lists, reading.splitting, corpus, model, place, set(banned))
        credits += [f"This model was made from {ready}.", *ready.credits]
    return Read(
        source=source,
        options=options,
        settings=replace(settings, filters=filters.extended(reading, names, report)),
        lines=learned_lines(corpus) if corpus else NO_LINES,
        credits=credits,
        notes=notes,
        warnings=list(filters.warnings(reading, names, report)),
    )


def reading_options(settings: Settings, exclude: Names, ban: Names) -> ReadOptions:
    options = read_options(
        tokenized=settings.tokenized,
        exclude=exclude,
        ban=ban,
        include_private=settings.include_private,
        encoding=settings.encoding,
        split=settings.split,
    )
    purpose = PURPOSES[settings.purpose]
    return replace(options, keep_lines=purpose.keeps_lines, keep_notes=purpose.keeps_notes)


def _banned(entries: Sequence[str], ban_entries: Sequence[str]) -> list[str]:
    bans = BanList(ban_entries)
    return [entry for entry in entries if list(bans.applied([entry])) != [entry]] if ban_entries else []


def _read_trained_model(settings: Settings, reading: ReadOptions, options: FitOptions) -> Read:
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
    repeats = read_hashes(Path(settings.sources[0]), "repeats_within_a_note")
    source = TrainedSource(trained.spellings, trained.splitting, trained.raw_counts, repeats)
    return Read(source, options, settings, read_learned_lines(Path(settings.sources[0])))


def _fit_options(settings: Settings, board: Board) -> FitOptions:
    kept = (read_entries(Path(path), "--keep list", whole_lines=True) for path in settings.keep)
    return FitOptions(
        budget=board.model_budget(
            settings.budget, library=settings.library, extra_code=PURPOSES[settings.purpose].extra_code
        ),
        order=3 if settings.order is None else settings.order,
        top_k=settings.top_k,
        longest_phrase=LONGEST_PHRASE if settings.longest_phrase is None else settings.longest_phrase,
        words=settings.vocab,
        classes=settings.classes,
        keep=list(dict.fromkeys(chain(*kept))),
        weights=settings.weights,
        rare_words=settings.rare_words,
    )
