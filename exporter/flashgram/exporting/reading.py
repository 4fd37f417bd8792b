"""The first stage of an export: read its sources, whichever kind they are, into something that a fit can count."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from flashgram.api.arguments import Names, OnRead, read_options_among
from flashgram.errors import FlashgramError
from flashgram.exporting.folder import Folder
from flashgram.exporting.settings import Settings
from flashgram.fit.mixed_source import MixedSource
from flashgram.fit.options import LONGEST_PHRASE, FitOptions
from flashgram.fit.sources import Source, TextSource, TrainedSource
from flashgram.lab.storage import is_model_file, load_model, read_hashes
from flashgram.measures.learned import NO_LINES, learned_lines
from flashgram.purposes import PURPOSES
from flashgram.ready import ready_model
from flashgram.reporting import Progress
from flashgram.runtime.model import ImageModel
from flashgram.text.privacy.ban import BanList, read_entries
from flashgram.text.sources.given import Text
from flashgram.text.sources.reader import ReadOptions
from flashgram.text.sources.wordlist import read_with_word_lists


def read_sources(
    folder: Folder, texts: Sequence[str | Text], exclude: Names, ban: Names, progress: Progress, on_read: OnRead | None
) -> tuple[Source, FitOptions]:
    """`exclude` and `ban` are the filters that were given this time. The folder has the earlier ones."""
    settings, purpose = folder.settings, PURPOSES[folder.settings.purpose]
    reading = read_options_among(vars(settings) | {"exclude": exclude, "ban": ban})
    reading = replace(reading, keep_lines=purpose.keeps_lines, keep_notes=purpose.keeps_notes)
    folder.budget = folder.board.model_budget(settings.budget, library=settings.library, extra_code=purpose.extra_code)
    names, filters, options = settings.sources, settings.filters, _fit_options(settings, folder.budget)
    if any(is_model_file(Path(name)) for name in names):
        return _read_trained_model(folder, reading, options)
    if settings.weights and len(settings.weights) != len(names):
        raise FlashgramError(
            f"--weights takes one share for each source, so {len(names)} and not {len(settings.weights)}."
        )
    place = next((place for place, name in enumerate(names) if ready_model(name)), -1)
    ready = ready_model(names[place])
    own = [source for number, source in enumerate(texts or names) if number != place]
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
    folder.credits += [words.credit for words in lists if words.credit]
    folder.notes += [f"Read {len(words.counts):,} words from the list {words.source}." for words in lists]
    if ready and corpus and not options.rare_words:
        folder.notes.append(
            "Of your text it learns only what two notes say. List phrases in --keep, or add --rare-words."
        )
    if ready:
        model = ImageModel(ready.image)
        banned = _banned(list(chain(*model.classes)), report.ban_entries)
        source = MixedSource(lists, reading.splitting, corpus, model, place, set(banned))
        folder.credits += [f"This model was made from {ready}.", *ready.credits]
    folder.settings = replace(settings, filters=filters.extended(reading, names, report))
    folder.lines = learned_lines(corpus) if corpus else NO_LINES
    folder.warnings += filters.warnings(reading, names, report)
    return source, options


def _banned(entries: Sequence[str], ban_entries: Sequence[str]) -> list[str]:
    bans = BanList(ban_entries)
    return [entry for entry in entries if list(bans.applied([entry])) != [entry]] if ban_entries else []


def _read_trained_model(folder: Folder, reading: ReadOptions, options: FitOptions) -> tuple[Source, FitOptions]:
    settings, path = folder.settings, Path(folder.settings.sources[0])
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
    trained, repeats = load_model(path), read_hashes(path, "repeats_within_a_note")
    folder.lines = read_hashes(path, "learned_lines")
    if settings.order is None and trained.order < options.order:
        options = replace(options, order=2)
    return TrainedSource(trained.spellings, trained.splitting, trained.raw_counts, repeats), options


def _fit_options(settings: Settings, budget: int) -> FitOptions:
    kept = (read_entries(Path(path), "--keep list", whole_lines=True) for path in settings.keep)
    return FitOptions(
        budget=budget,
        order=3 if settings.order is None else settings.order,
        top_k=settings.top_k,
        longest_phrase=LONGEST_PHRASE if settings.longest_phrase is None else settings.longest_phrase,
        words=settings.vocab,
        classes=settings.classes,
        keep=list(dict.fromkeys(chain(*kept))),
        weights=settings.weights,
        rare_words=settings.rare_words,
    )
