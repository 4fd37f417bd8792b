"""Open whatever a MODEL argument names."""

from pathlib import Path

from flashgram.errors import FlashgramError
from flashgram.image.layout import IMAGE_FILE, MAGIC
from flashgram.lm.storage import load_model
from flashgram.model import LanguageModel
from flashgram.reference.model import ImageModel


def load_any(path: Path) -> LanguageModel:
    if path.is_dir():
        if not (path / IMAGE_FILE).is_file():
            raise FlashgramError(f"{path} is not an export: it has no {IMAGE_FILE}. Make one with `flashgram export`.")
        return _load_image(path / IMAGE_FILE)
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(MAGIC)) == MAGIC:
                return _load_image(path)
    return load_model(path)


def _load_image(path: Path) -> ImageModel:
    try:
        return ImageModel(path.read_bytes())
    except FlashgramError as error:
        raise FlashgramError(f"{path}: {error}") from None
