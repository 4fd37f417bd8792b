"""Turn notes into a language model that runs on an Arduino.

`export` and `train` make models, and `load` opens them. Nothing here prints.
"""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from flashgram.errors import FlashgramError

__all__ = ["FlashgramError", "export", "load", "train"]

# numpy is slow to import, and not every command needs it. So the rest of the library is imported on first use.
if TYPE_CHECKING:
    from flashgram.exporting.export import export
    from flashgram.lab.train import train
    from flashgram.model import LanguageModel
else:
    _JOBS = {"export": "flashgram.exporting.export", "train": "flashgram.lab.train"}

    def __getattr__(name: str) -> object:
        if name not in _JOBS:
            raise AttributeError(f"module 'flashgram' has no attribute '{name}'")
        return getattr(import_module(_JOBS[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def load(path: str | PathLike[str], memory: int = 0) -> "LanguageModel":
    """Open a trained model's file, or an export: its folder or its packed image.

    `memory` gives an export that many bytes in which to learn words, as a sketch gives them on a board.
    """
    from flashgram.loading import load_any

    return load_any(Path(path), memory)
