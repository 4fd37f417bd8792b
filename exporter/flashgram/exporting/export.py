"""`flashgram.export()`: from sources to a project or a library."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from flashgram.boards import Board, find_board
from flashgram.errors import FlashgramError
from flashgram.exporting.kept_words import read_kept_words
from flashgram.exporting.learning import learn
from flashgram.exporting.old_builds import remove_old_builds
from flashgram.exporting.remembering import recall
from flashgram.exporting.render.destination import (
    CONFIGURATION_FILE,
    Written,
    board_label,
    check_destination,
    missing_settings,
)
from flashgram.exporting.render.library import write_library
from flashgram.exporting.render.manifest import Origin
from flashgram.exporting.render.project import write_project
from flashgram.exporting.render.sources import DEFAULT_NAME, VOCABULARY_FILE, check_name
from flashgram.exporting.settings import Settings, save_settings
from flashgram.fit.options import FitOptions
from flashgram.fit.sources import Basis
from flashgram.image.layout import IMAGE_FILE
from flashgram.image.purpose import PurposeName
from flashgram.jobs.arguments import Name, Names, OnRead, chosen, listed, shares
from flashgram.jobs.outputs import check_outside_sources
from flashgram.measures.learned import Hashes, save_learned_lines
from flashgram.progress import Progress, silent
from flashgram.purposes import PURPOSES
from flashgram.purposes.summary import Summary
from flashgram.runtime.model import ImageModel
from flashgram.text.corpus.tokenizer import Splitting
from flashgram.text.decoding import check_encoding
from flashgram.text.sources.reader import STANDARD_INPUT, ReadOptions


@dataclass(frozen=True)
class Exported:
    directory: Path
    archive: Path | None
    """A library's zip file."""
    model: ImageModel
    basis: Basis
    summary: Summary
    board: Board
    budget: int
    settings: Settings
    """As given and remembered."""
    notes: list[str]
    """What was remembered, whose data was used, and which edited files were kept."""
    warnings: list[str]
    """Not those of reading, which `on_read` gets."""


def export(
    sources: Names,
    output: Name,
    *,
    board: str | None = None,
    purpose: PurposeName | str | None = None,
    budget: int | None = None,
    order: int | None = None,
    top_k: int | None = None,
    vocab: int | None = None,
    classes: int | None = None,
    keep: Names = None,
    weights: Iterable[float] | str | None = None,
    rare_words: bool | None = None,
    library: bool | None = None,
    name: str | None = None,
    tokenized: bool | None = None,
    exclude: Names = None,
    ban: Names = None,
    include_private: bool | None = None,
    encoding: str | None = None,
    split: str | None = None,
    forget: bool = False,
    progress: Progress = silent,
    on_read: OnRead | None = None,
) -> Exported:
    """Fit a model to a board and write it into `output`, as `flashgram export` does with the options of the same names.

    `purpose` is `--for`. None is an option that is not given. With no sources, the last export there is repeated.
    """
    arguments = locals() | {
        "sources": listed(sources) or None,
        "purpose": None if purpose is None else chosen(PurposeName, purpose, "--for"),
        "keep": listed(keep) or None,
        "weights": shares(weights) or None,
    }
    given = {key: arguments[key] for key in vars(Settings()) if arguments.get(key) is not None}
    directory = Path(output)
    recalled = recall(directory, given, forget)
    settings = recalled.settings
    target = find_board(settings.board, settings.budget)
    reading = _read_options(settings, listed(exclude), listed(ban))
    _check(settings, target, directory, reading)
    options = _fit_options(settings, target)

    learned = learn(settings, reading, options, progress, on_read)
    settings, model = replace(settings, filters=learned.filters), ImageModel(learned.fitted.image)
    summary = PURPOSES[settings.purpose].summarize(model, learned.source, learned.fitted)
    warnings = [*learned.warnings, *_size_warnings(settings, target, options.budget, summary)]

    settings_id = None
    try:
        settings_id = _remember(settings, target, model, learned.lines)
    except (FlashgramError, OSError) as error:  # the next export then stops rather than go without its filters
        warnings.append(f"this export will not be remembered: {error}. Set FLASHGRAM_DATA to a folder of yours.")
    old_image = (directory / IMAGE_FILE).read_bytes() if (directory / IMAGE_FILE).is_file() else b""
    origin = Origin(settings.purpose, settings.filters.options, settings_id)
    written = _write(model, settings, target, directory, origin, learned.credits)
    warnings += remove_old_builds(directory, b"" if old_image == model.image else old_image)
    warnings += _edit_warnings(written, target)
    notes = [*recalled.notes, *learned.notes, *learned.credits, *_kept_notes(written)]
    return Exported(
        directory,
        written.archive,
        model,
        learned.source.basis,
        summary,
        target,
        options.budget,
        settings,
        notes,
        warnings,
    )


def _fit_options(settings: Settings, board: Board) -> FitOptions:
    return FitOptions(
        budget=board.model_budget(
            settings.budget, library=settings.library, extra_code=PURPOSES[settings.purpose].extra_code
        ),
        order=3 if settings.order is None else settings.order,
        top_k=settings.top_k,
        words=settings.vocab,
        classes=settings.classes,
        keep=read_kept_words(settings.keep, settings.encoding),
        weights=settings.weights,
        rare_words=settings.rare_words,
    )


def _read_options(settings: Settings, exclude: list[str], ban: list[str]) -> ReadOptions:
    return ReadOptions(
        splitting=Splitting.TOKENIZED if settings.tokenized else Splitting.PROSE,
        exclude=exclude,
        ban=list(map(Path, ban)),
        encoding=settings.encoding,
        split=settings.split,
        include_private=settings.include_private,
        keep_lines=PURPOSES[settings.purpose].keeps_lines,
    )


def _check(settings: Settings, board: Board, directory: Path, reading: ReadOptions) -> None:
    if settings.name != DEFAULT_NAME and not settings.library:
        raise FlashgramError("--name is for a library. Add --library, or leave it out.")
    check_name(settings.name)
    check_encoding(settings.encoding)
    if settings.weights and len(settings.weights) != len(settings.sources):
        raise FlashgramError(
            f"--weights takes one share for each source, so {len(settings.sources)} and not {len(settings.weights)}."
        )
    check_outside_sources(directory, settings.sources)
    check_destination(directory, board, library=settings.library)
    for path in (*reading.ban, *map(Path, settings.keep)):
        if path.resolve() == (directory / VOCABULARY_FILE).resolve():
            raise FlashgramError(f"the export would replace {path}. Give your list another name.")


def _remember(settings: Settings, board: Board, model: ImageModel, learned: Hashes | None) -> str:
    """Returns the settings' id."""
    if learned is not None:
        save_learned_lines(model.image, learned)
    sources = [str(Path(source).absolute()) if _is_path(source) else source for source in settings.sources]
    keep = [str(Path(path).absolute()) for path in settings.keep]
    return save_settings(replace(settings, sources=sources, keep=keep, board=board_label(board)))


def _is_path(source: str) -> bool:
    return source != STANDARD_INPUT and Path(source).exists()


def _write(
    model: ImageModel, settings: Settings, board: Board, directory: Path, origin: Origin, credits: list[str]
) -> Written:
    vocabulary = sorted((word for members in model.classes for word in members), key=str.casefold)
    if settings.library:
        return write_library(model.image, vocabulary, board, directory, settings.name, origin, credits)
    return write_project(model.image, vocabulary, board, directory, origin, credits)


def _size_warnings(settings: Settings, board: Board, budget: int, summary: Summary) -> Iterator[str]:
    extra_code = PURPOSES[settings.purpose].extra_code
    if not settings.library and budget > (room := board.model_budget(None, library=False, extra_code=extra_code)):
        yield f"beside the console, the {board.title} has room for --budget {room} only."
    if settings.classes and summary.classes != settings.classes:
        yield f"this text {'fills only' if summary.classes < settings.classes else 'needs'} {summary.classes} classes."


def _edit_warnings(written: Written, board: Board) -> Iterator[str]:
    for old, new in written.set_aside.items():
        yield (
            f"your edited {old} is from another version of the kernel, so it is now {new}. "
            "Copy your changes into the new kernel if you still need them."
        )
    if CONFIGURATION_FILE in written.kept and (
        missing := missing_settings(written.directory / CONFIGURATION_FILE, board)
    ):
        yield f"the model's size counts on settings that your {CONFIGURATION_FILE} lacks. Add {' '.join(missing)}"


def _kept_notes(written: Written) -> Iterator[str]:
    for name in written.kept:
        newer = " There is a newer original: to get it, move yours away and export again."
        yield f"Kept your edited {name}.{newer if name in written.outdated else ''}"
