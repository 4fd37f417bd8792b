"""Folders of tools and builds that are made on first use and then kept."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from flashgram.files import scratch_folder
from flashgram.folders import cache_folder, console_folder
from flashgram.ready import PREFIX, ready_model


def library_workspace(library: Path, name: str) -> Path:
    """A private place to build with a library or a model. The next export into that folder deletes it."""
    if ready_model(library):
        library = cache_folder() / library.name.removeprefix(PREFIX)  # the same from any working directory
    console_folder(library).mkdir(mode=0o700, parents=True, exist_ok=True)
    (console_folder(library) / name).mkdir(exist_ok=True)
    return console_folder(library) / name


def cached_folder(name: str, recipe: object, make: Callable[[Path], None]) -> Path:
    """The folder that `make` fills. Its name holds a digest of `recipe`, so a changed recipe gets a new folder."""
    root = cache_folder()
    folder = root / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}"
    if not folder.is_dir():
        root.mkdir(parents=True, exist_ok=True)
        with scratch_folder(root) as scratch:
            draft = scratch / name
            draft.mkdir()
            make(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # otherwise another process made it meanwhile
                    raise
    return folder
