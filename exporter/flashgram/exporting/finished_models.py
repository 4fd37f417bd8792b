"""`export MODEL`: a ready-made model, or one of an earlier export, goes into the folder with its very bytes."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from flashgram.boards import Board
from flashgram.errors import FlashgramError
from flashgram.exporting.made import Made
from flashgram.exporting.render.changes import contents_of
from flashgram.exporting.settings import Settings, option_names
from flashgram.files import MANIFEST_FILE
from flashgram.image.layout import IMAGE_FILE
from flashgram.loading import credits_of, load_any, stored_image
from flashgram.purposes import PURPOSES
from flashgram.ready import ready_model_of
from flashgram.runtime.model import ImageModel

_OF_THE_FOLDER = {"sources", "board", "purpose", "budget", "library", "name"}
"""The options that leave a model's bytes alone."""


def finished_model(sources: Sequence[str]) -> ImageModel | None:
    """None if the sources are something to learn from."""
    paths = [path for path in map(Path, sources) if not path.is_dir() or (path / MANIFEST_FILE).is_file()]
    models = [path for path in paths if stored_image(path) is not None]
    if not models or (len(sources) > 1 and all(map(Path.is_dir, models))):  # among notes, an export is skipped
        return None
    if len(sources) > 1:
        raise FlashgramError(
            f"{models[0]} is a finished model, which cannot be mixed with other sources. Give it alone."
        )
    model = load_any(models[0])
    assert isinstance(model, ImageModel)
    return model


def take_over(model: ImageModel, settings: Settings, given: Collection[str], board: Board, directory: Path) -> Made:
    """`given` names the options of this export."""
    _check_options(model, settings, given, directory)
    budget, credits = _budget_for(model, settings, board), credits_of(Path(settings.sources[0]))
    return Made(model, replace(settings, purpose=model.purpose), budget, credits)


def _check_options(model: ImageModel, settings: Settings, given: Collection[str], directory: Path) -> None:
    source = settings.sources[0]
    if refused := [name for name in given if name not in _OF_THE_FOLDER]:
        raise FlashgramError(
            f"{source} is a finished model, whose bytes stay as they are. Leave out {option_names(refused)}."
        )
    if "purpose" in given and settings.purpose is not model.purpose:
        raise FlashgramError(f"{source} is a finished model, fitted for {model.purpose.value}. Leave out --for.")
    is_harmless = ready_model_of(model.stored) or model.stored == contents_of(directory / IMAGE_FILE)
    if settings.filters.options and not is_harmless:
        raise FlashgramError(
            f"the last export here used {' and '.join(settings.filters.options)}, and {source} may hold what that left "
            "out. Give -o another folder, or add --forget."
        )


def _budget_for(model: ImageModel, settings: Settings, board: Board) -> int:
    """Raises if the model does not fit. A library may leave the user's sketch less room than it does by default."""
    size, extra_code = len(model.image), PURPOSES[model.purpose].extra_code
    budget = board.model_budget(settings.budget, library=settings.library, extra_code=extra_code)
    if size <= budget:
        return budget
    problem = f"{settings.sources[0]} has {size:,} bytes"
    if settings.budget:
        raise FlashgramError(f"{problem}, which is more than --budget {budget}. Raise that, or leave it out.")
    try:
        board.model_budget(size, library=True, extra_code=extra_code)
    except FlashgramError:
        raise FlashgramError(f"{problem}, too many for the {board.title}. Choose a larger --board.") from None
    if not settings.library:
        raise FlashgramError(
            f"{problem}, and beside the console the {board.title} has room for {budget:,}. "
            "Choose a larger --board, or add --library for a small sketch of your own."
        )
    return size
