"""The first stage of an export: read its sources, whichever kind they are, into something that a fit can count."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from flashgram.api import OnRead, read_options
from flashgram.exporting.folder import Folder
from flashgram.fit.options import FitOptions
from flashgram.fit.sources import Source, TrainedSource
from flashgram.lab.storage import is_model_file, load_model, read_hashes
from flashgram.measures.learned import NO_LINES, learned_lines
from flashgram.purposes import PURPOSES
from flashgram.ready import ready_model
from flashgram.reporting import FlashgramError, Progress
from flashgram.runtime.model import ImageModel
from flashgram.text.privacy.ban import BanList, read_entries
from flashgram.text.sources.options import Text
from flashgram.text.sources.wordlist import read_with_word_lists


def read_sources(
    folder: Folder, texts: Sequence[str | Text], progress: Progress, on_read: OnRead | None
) -> tuple[Source, FitOptions]:
    """Also tells the folder which filters and credits to remember."""
    settings, purpose = folder.settings, PURPOSES[folder.settings.purpose]
    names, filters = settings.sources, settings.filters
    kept = (entry for path in settings.keep for entry in read_entries(Path(path), "--keep list", whole_lines=True))
    sizes = settings.keywords("order", "top_k", "longest_phrase", "classes", "weights", "rare_words")
    options = FitOptions(folder.budget, words=settings.vocab, keep=list(dict.fromkeys(kept)), **sizes)
    if any(is_model_file(Path(name)) for name in names):
        return _read_trained_model(folder, options)
    if settings.weights and len(settings.weights) != len(names):
        raise FlashgramError(
            f"--weights takes one share for each source, so {len(names)} and not {len(settings.weights)}."
        )

    remembered = settings.keywords("tokenized", "include_private", "encoding", "split")
    reading = read_options(**remembered, exclude=folder.exclude, ban=folder.ban)
    reading = replace(reading, keep_lines=purpose.name.keeps_lines, keep_notes=purpose.keeps_notes)
    place = next((place for place, name in enumerate(names) if ready_model(name)), -1)
    own = [source for number, source in enumerate(texts or names) if number != place]
    corpus, lists, report = read_with_word_lists(own, filters.added_to(reading, names), progress)
    folder.warnings += filters.check(reading, names, report)
    folder.settings = replace(settings, filters=filters.extended(reading, names, report))
    folder.lines = learned_lines(corpus) if corpus else NO_LINES
    folder.credits += [words.credit for words in lists if words.credit]
    folder.notes += [f"Read {len(words.counts):,} words from the list {words.source}." for words in lists]
    if on_read and corpus:
        on_read(corpus, report)
    bans = BanList(report.ban_entries)
    if banned := next(filter(bans.forbids, options.keep), None):
        raise FlashgramError(
            f"'{banned}' is both kept and banned. Take it out of the --keep list, "
            "or out of the ban list and add --forget."
        )
    if not (ready := ready_model(names[place])):
        return Source(corpus, lists, reading.splitting), options

    if corpus and not options.rare_words:
        folder.notes.append(
            "Of your text it learns only what two notes say. List phrases in --keep, or add --rare-words."
        )
    folder.credits += [f"This model was made from {ready}.", *ready.credits]
    model = ImageModel(ready.image)
    banned_words = set(filter(bans.forbids, chain(*model.classes)))
    return Source(corpus, lists, reading.splitting, model, place, banned_words), options


def _read_trained_model(folder: Folder, options: FitOptions) -> tuple[Source, FitOptions]:
    settings, path = folder.settings, Path(folder.settings.sources[0])
    if len(settings.sources) > 1 or settings.weights:
        raise FlashgramError("A trained model cannot be mixed with other sources. Give it alone, without --weights.")
    if folder.ban or folder.exclude or settings.filters.options:
        raise FlashgramError(
            "--ban and --exclude cannot filter a trained model. Give them to `flashgram train`. "
            "If this folder remembers them, export with --forget."
        )
    trained, repeats = load_model(path), read_hashes(path, "repeats_within_a_note")
    folder.lines = read_hashes(path, "learned_lines")
    if settings.order is None and trained.order < options.order:
        options = replace(options, order=2)
    return TrainedSource(trained.spellings, trained.splitting, *trained.raw_counts(options.order), repeats), options
