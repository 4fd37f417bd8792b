"""Open whatever a MODEL argument names."""

from os import PathLike
from pathlib import Path

from flashgram.image.layout import IMAGE_FILE, MAGIC
from flashgram.model import LanguageModel
from flashgram.ready import ready_model, ready_model_of
from flashgram.reporting import FlashgramError
from flashgram.runtime.model import ImageModel, check_memory_size

CREDITS_FILE = "CREDITS.txt"


def load(path: str | PathLike[str], memory: int = 0) -> LanguageModel:
    """Open a trained model's file, or an export: its folder or its packed image.

    `memory` gives an export that many bytes in which to learn words, as a sketch gives them on a board.
    """
    path = Path(path)
    check_memory_size(memory)
    if (image := stored_image(path)) is not None:
        try:
            model = ImageModel(image, memory)
        except FlashgramError as error:
            raise FlashgramError(f"{path / IMAGE_FILE if path.is_dir() else path}: {error}") from None
        model.file = path
        return model
    if path.is_dir():
        raise FlashgramError(f"{path} is not an export: it has no {IMAGE_FILE}. Make one with `flashgram export`.")

    from flashgram.lab.storage import is_model_file, load_model  # an export starts sooner without the laboratory

    if memory and is_model_file(path):
        raise FlashgramError("Only an export has a memory. Export this model, or leave the memory out.")
    return load_model(path)


def load_export(model: LanguageModel | str | PathLike[str]) -> ImageModel:
    """Like `load`, for what only an exported model can do. It passes a loaded one through."""
    loaded = model if isinstance(model, LanguageModel) else load(model)
    if not isinstance(loaded, ImageModel):
        name = "This" if loaded is model else model
        raise FlashgramError(f"{name} is a trained model, which no board runs. Export it, and give the export.")
    return loaded


def stored_image(path: Path) -> bytes | None:
    """The bytes of a ready-made model, an export or an image's file. None if `path` is none of these."""
    if ready := ready_model(path):
        return ready.image
    if (path / IMAGE_FILE).is_file():
        return (path / IMAGE_FILE).read_bytes()
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(MAGIC)) == MAGIC:
                return path.read_bytes()
    return None


def credits_of(image: bytes, path: Path | None) -> list[str]:
    """For the data that others own in an image from `path`. Whatever is made of the image must pass these lines on."""
    if ready := ready_model_of(image):
        return ready.credits
    if path is None:
        return []
    beside = (path.parent if path.name == IMAGE_FILE else path) / CREDITS_FILE
    return beside.read_text("utf-8-sig", errors="replace").splitlines() if beside.is_file() else []
