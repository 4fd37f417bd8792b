"""Open whatever a MODEL argument names."""

from pathlib import Path

from flashgram.errors import FlashgramError
from flashgram.image.layout import IMAGE_FILE, MAGIC
from flashgram.lab.storage import is_model_file, load_model
from flashgram.model import LanguageModel
from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.typing.memory import check_size


def load_any(path: Path, memory: int = 0) -> LanguageModel:
    check_size(memory)
    if path.is_dir():
        if not (path / IMAGE_FILE).is_file():
            raise FlashgramError(f"{path} is not an export: it has no {IMAGE_FILE}. Make one with `flashgram export`.")
        return _load_image(path / IMAGE_FILE, memory)
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(MAGIC)) == MAGIC:
                return _load_image(path, memory)
    if memory and is_model_file(path):
        raise FlashgramError("Only an export has a memory. Export this model, or leave the memory out.")
    return load_model(path)


def _load_image(path: Path, memory: int) -> ImageModel:
    try:
        return ImageModel(path.read_bytes(), memory)
    except FlashgramError as error:
        raise FlashgramError(f"{path}: {error}") from None
