"""A source that is a model already: a ready-made one, or the `model.bin` of an earlier export.

It goes into the folder with its very bytes. Only a ready-made one can also be the start of a new model.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from flashgram.boards import Board, find_board
from flashgram.disk import MANIFEST_FILE
from flashgram.exporting.settings import Settings, option_names
from flashgram.image.layout import IMAGE_FILE, PurposeName
from flashgram.loading import load_export, stored_image
from flashgram.purposes import PURPOSES
from flashgram.ready import ready_model_of
from flashgram.render.destination import contents_of
from flashgram.render.manifest import Manifest, digest
from flashgram.reporting import FlashgramError
from flashgram.runtime.model import ImageModel

_SPARE_FLASH = 512
"""A default budget leaves this free for other compilers. A model from a release with a smaller console may use it."""
_OF_THE_FOLDER = {"sources", "board", "purpose", "budget", "library", "name"}
"""The options that leave a model's bytes alone."""
_FOR_A_NEW_MODEL = {"keep", "ban", "order", "top_k", "vocab", "classes"}
"""The options that make a new model of a ready-made one."""


def model_to_copy(
    settings: Settings, given: Collection[str], found: Manifest | None
) -> tuple[Settings, ImageModel | None]:
    """The model is None if one is to be fitted. `given` names the options of this export, and `found` is the last one.

    The settings come back with a ready-made model under its own name, whatever its file was called.
    """
    paths = [path for path in map(Path, settings.sources) if not path.is_dir() or (path / MANIFEST_FILE).is_file()]
    models = [path for path in paths if stored_image(path) is not None]
    is_alone = len(settings.sources) == 1
    if not models or (not is_alone and all(map(Path.is_dir, models))):  # among notes, an export is skipped
        return settings, None
    model = load_export(models[0])
    if not (ready := ready_model_of(model.stored)) or models[1:]:
        if not is_alone:
            raise FlashgramError(f"{models[-1]} is a model, and only one ready-made model can stand beside a text.")
        return settings, model

    sources = [str(ready) if Path(source) == models[0] else source for source in settings.sources]
    repeats_a_fit = "sources" not in given and found and found.files.get(IMAGE_FILE) != digest(ready.image)
    is_for_typing = found and found.origin.purpose is settings.purpose is PurposeName.TYPING
    purpose = settings.purpose if "purpose" in given or is_for_typing else model.purpose
    settings = replace(settings, sources=sources, purpose=purpose)
    has_new_purpose = "purpose" in given and purpose is not model.purpose
    must_shrink = ("purpose" in given or "budget" in given) and not _budget_for(model, settings)
    if is_alone and not (repeats_a_fit or has_new_purpose or must_shrink or _FOR_A_NEW_MODEL.intersection(given)):
        return settings, model
    if purpose not in (PurposeName.TYPING, PurposeName.MESSAGES) or settings.tokenized:
        raise FlashgramError(
            f"{ready} holds word counts of prose, and no sentences. Export it with --for typing or --for messages"
            f"{', and without --tokenized' * settings.tokenized}."
        )
    return settings, None


def budget_for_copy(
    model: ImageModel, settings: Settings, given: Collection[str], directory: Path
) -> tuple[Board, int]:
    """Checks that the options of this export, which `given` names, leave the model as it is, and that it fits."""
    source, size = settings.sources[0], len(model.image)
    if refused := [name for name in given if name not in _OF_THE_FOLDER]:
        raise FlashgramError(f"{source} is a model, whose bytes stay as they are. Leave out {option_names(refused)}.")
    if "purpose" in given and settings.purpose is not model.purpose:
        raise FlashgramError(
            f"{source} was fitted {model.purpose.phrase}. Leave out --for, or export the text that it was made from."
        )
    is_harmless = ready_model_of(model.stored) or model.stored == contents_of(directory / IMAGE_FILE)
    if settings.filters.options and not is_harmless:
        raise FlashgramError(
            f"the last export here used {' and '.join(settings.filters.options)}, and {source} may hold what that left "
            "out. Give -o another folder, or add --forget."
        )
    board = find_board(settings.board, settings.budget or size)
    if budget := _budget_for(model, settings):
        return board, budget
    if settings.budget:
        raise FlashgramError(f"{source} has {size:,} bytes, more than --budget {settings.budget}. Raise that.")
    cures = ["Choose a larger --board"]
    if _budget_for(model, replace(settings, library=True)):
        cures.append("add --library for a small sketch of your own")
    if ready_model_of(model.stored):
        cures.append("add --for typing or --for messages for a smaller model made from it")
    raise FlashgramError(f"{source} has {size:,} bytes, too many for the {board.title}. {', or '.join(cures)}.")


def _budget_for(model: ImageModel, settings: Settings) -> int | None:
    """None if the model does not fit. A library may leave the user's sketch less room than it does by default."""
    size, extra_code = len(model.image), PURPOSES[model.purpose].extra_code
    board = find_board(settings.board, settings.budget or size)
    budget = board.model_budget(settings.budget, library=settings.library, extra_code=extra_code)
    if size <= budget + (0 if settings.budget else _SPARE_FLASH):
        return max(size, budget)
    if settings.library and not settings.budget:
        with suppress(FlashgramError):
            return board.model_budget(size, library=True, extra_code=extra_code)
    return None
