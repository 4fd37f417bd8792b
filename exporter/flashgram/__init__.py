"""Turn notes into a language model that runs on an Arduino."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from flashgram.errors import FlashgramError

if TYPE_CHECKING:
    from flashgram.model import LanguageModel

__all__ = ["FlashgramError", "load"]


def load(path: str | PathLike[str]) -> "LanguageModel":
    """Open a trained model's file, or an export: its folder or its packed image."""
    from flashgram.loading import load_any  # numpy is slow to import, and not every command needs it

    return load_any(Path(path))
