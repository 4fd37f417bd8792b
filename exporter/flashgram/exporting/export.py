"""`flashgram.export()`: from sources to a project or a library."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from flashgram.boards import Board, find_board
from flashgram.caching import caching
from flashgram.errors import FlashgramError
from flashgram.exporting.finished_models import finished_model, take_over
from flashgram.exporting.learning import learn
from flashgram.exporting.made import Made
from flashgram.exporting.publishing import Destination, publish
from flashgram.exporting.remembering import recall
from flashgram.exporting.render.destination import board_label, check_destination
from flashgram.exporting.render.manifest import LISTINGS, Origin, read_manifest
from flashgram.exporting.render.sources import DEFAULT_NAME, check_name
from flashgram.exporting.settings import Settings, save_settings
from flashgram.fit.sources import Basis
from flashgram.image.purpose import PurposeName
from flashgram.jobs.arguments import Name, Names, OnRead, chosen, listed, read_options, shares
from flashgram.jobs.outputs import check_outside_sources
from flashgram.measures.learned import save_learned_lines
from flashgram.progress import Progress, silent
from flashgram.purposes import PURPOSES
from flashgram.purposes.summary import Summary
from flashgram.runtime.model import ImageModel
from flashgram.text.sources.given import GivenSources, Text, as_sources
from flashgram.text.sources.reader import STANDARD_INPUT, ReadOptions


@dataclass(frozen=True)
class Exported:
    directory: Path
    archive: Path | None
    """A library's zip file."""
    model: ImageModel
    basis: Basis | None
    summary: Summary | None
    """These two are None where a finished model was exported, since nothing was fitted."""
    board: Board
    budget: int
    settings: Settings
    """As given and remembered."""
    listings: list[Path]
    """The files that show what the model holds."""
    notes: list[str]
    """What was remembered, whose data was used, and which edited files were kept."""
    warnings: list[str]
    """Not those of reading, which `on_read` gets."""


def export(
    sources: GivenSources,
    output: Name,
    *,
    board: str | None = None,
    purpose: PurposeName | str | None = None,
    budget: int | None = None,
    order: int | None = None,
    top_k: int | None = None,
    longest_phrase: int | None = None,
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
    A source may also be text itself, as a string or a list of lines. A ready-made model or a `model.bin` is written
    with its very bytes.
    """
    texts, exclude, ban = as_sources(sources), listed(exclude), listed(ban)
    arguments = locals() | {
        "sources": [STANDARD_INPUT if isinstance(text, Text) else text for text in texts] or None,
        "purpose": None if purpose is None else chosen(PurposeName, purpose, "--for"),
        "keep": listed(keep) or None,
        "weights": shares(weights) or None,
    }
    given = {key: arguments[key] for key in vars(Settings()) if arguments.get(key) is not None}
    directory = Path(output)
    found = read_manifest(directory)
    recalled = recall(directory, found, given, forget)
    settings = recalled.settings
    finished = finished_model(settings.sources)
    target = find_board(settings.board, len(finished.image) if finished and not settings.budget else settings.budget)
    if finished:
        _check_folder(settings, target, directory)
        options = [key for key in (*given, "exclude", "ban") if arguments[key]]
        made = take_over(finished, settings, options, target, directory)
    else:
        reading = _read_options(settings, exclude, ban)
        _check_inputs(settings, reading, directory)
        _check_folder(settings, target, directory)
        with caching():
            made = learn(texts or settings.sources, settings, reading, target, progress, on_read)

    warnings, settings_id = [*made.warnings, *_size_warnings(made, target)], None
    try:
        settings_id = _remember(made, target)
    except (FlashgramError, OSError) as error:  # the next export then stops rather than go without its filters
        warnings.append(f"this export will not be remembered: {error}. Set FLASHGRAM_DATA to a folder of yours.")
    origin = Origin(made.settings.purpose, made.settings.filters.options, settings_id)
    published = publish(made, origin, Destination(directory, target, found))
    return Exported(
        directory=directory,
        archive=published.archive,
        model=made.model,
        basis=made.basis,
        summary=made.summary,
        board=target,
        budget=made.budget,
        settings=made.settings,
        listings=published.listings,
        notes=[*recalled.notes, *made.notes, *made.credits, *published.notes],
        warnings=[*warnings, *published.warnings],
    )


def _read_options(settings: Settings, exclude: Names, ban: Names) -> ReadOptions:
    options = read_options(
        tokenized=settings.tokenized,
        exclude=exclude,
        ban=ban,
        include_private=settings.include_private,
        encoding=settings.encoding,
        split=settings.split,
    )
    return replace(options, keep_lines=PURPOSES[settings.purpose].keeps_lines)


def _check_folder(settings: Settings, board: Board, directory: Path) -> None:
    if settings.name != DEFAULT_NAME and not settings.library:
        raise FlashgramError("--name is for a library. Add --library, or leave it out.")
    check_name(settings.name)
    check_destination(directory, board, library=settings.library)


def _check_inputs(settings: Settings, reading: ReadOptions, directory: Path) -> None:
    check_outside_sources(directory, settings.sources)
    for path in (*reading.ban, *map(Path, settings.keep)):
        if path.resolve() in ((directory / name).resolve() for name in LISTINGS):
            raise FlashgramError(f"the export would replace {path}. Give your list another name.")


def _remember(made: Made, board: Board) -> str:
    """Returns the settings' id."""
    if made.lines is not None:
        save_learned_lines(made.model.image, made.lines)
    sources = [str(Path(source).absolute()) if _is_path(source) else source for source in made.settings.sources]
    keep = [str(Path(path).absolute()) for path in made.settings.keep]
    return save_settings(replace(made.settings, sources=sources, keep=keep, board=board_label(board)))


def _is_path(source: str) -> bool:
    return source != STANDARD_INPUT and Path(source).exists()


def _size_warnings(made: Made, board: Board) -> Iterator[str]:
    settings, classes = made.settings, len(made.model.classes)
    room = board.model_budget(None, library=settings.library, extra_code=PURPOSES[settings.purpose].extra_code)
    if made.budget > room and not settings.library:
        yield f"beside the console, the {board.title} has room for --budget {room} only."
    elif made.budget > room and not settings.budget:
        yield f"this model leaves only {board.flash_bytes - made.budget:,} bytes of flash for the kernel and a sketch."
    if settings.classes and classes != settings.classes:
        yield f"this text {'fills only' if classes < settings.classes else 'needs'} {classes} classes."
