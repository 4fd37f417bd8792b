"""Turn notes into a language model that runs on an Arduino.

`export` and `train` make models from files or from text, and `load` opens them. `perplexity` scores a model, `study`
reports on a text, and `page` and `module` put an export on the web. Nothing here prints.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from flashgram.reporting import FlashgramError

__all__ = [
    "FlashgramError",
    "Sampling",
    "Text",
    "export",
    "hold_out",
    "load",
    "module",
    "page",
    "perplexity",
    "study",
    "train",
]

# NumPy is slow to import, and not every command needs it. So the rest of the library is imported on first use.
if TYPE_CHECKING:
    from flashgram.exporting.export import export
    from flashgram.exporting.module import module
    from flashgram.exporting.page import page
    from flashgram.lab.study.report import study
    from flashgram.lab.training import hold_out, perplexity, train
    from flashgram.loading import load
    from flashgram.model import Sampling
    from flashgram.text.sources.options import Text
else:
    _HOMES = {
        "Sampling": "model",
        "Text": "text.sources.options",
        "export": "exporting.export",
        "hold_out": "lab.training",
        "load": "loading",
        "module": "exporting.module",
        "page": "exporting.page",
        "perplexity": "lab.training",
        "study": "lab.study.report",
        "train": "lab.training",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'flashgram' has no attribute '{name}'")
        return getattr(import_module(f"flashgram.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
