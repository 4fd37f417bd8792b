"""Folders of tools that are made on first use and then kept."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path


def cached_folder(name: str, recipe: object, make: Callable[[Path], None]) -> Path:
    """The folder that `make` fills. Its name holds a digest of `recipe`, so a changed recipe gets a new folder."""
    root = Path(os.environ.get("FLASHGRAM_CACHE") or user_cache_path("flashgram", appauthor=False)).absolute()
    folder = root / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}"
    if not folder.is_dir():
        root.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=root) as scratch:
            draft = Path(scratch, name)
            draft.mkdir()
            make(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # otherwise another process made it meanwhile
                    raise
    return folder
