"""Where flashgram keeps things on this computer, outside any folder that gets shared."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from flashgram.disk.files import write_atomically
from flashgram.errors import FlashgramError


def cache_folder() -> Path:
    """For what can be made again: tools, builds, and the last export's work."""
    return Path(os.environ.get("FLASHGRAM_CACHE") or user_cache_path("flashgram", appauthor=False)).absolute()


def console_folder(library: Path) -> Path:
    """Where an exported library's sketches are built. Inside the library, the builds would be shared with it."""
    return cache_folder() / f"console-{_short_name(library)}"


def lock_file(export: Path) -> Path:
    return cache_folder() / "locks" / _short_name(export)


def data_folder() -> Path:
    """For what exports remember, which is private."""
    return Path(os.environ.get("FLASHGRAM_DATA") or user_data_path("flashgram", appauthor=False)).absolute()


def write_private(path: Path, data: bytes) -> None:
    """Write a file that only its owner can read, in a folder that only its owner can list."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise FlashgramError(f"cannot write to {path.parent}: {error.strerror}") from error
    write_atomically(path, data, private=True)


def _short_name(folder: Path) -> str:
    return hashlib.sha256(repr(str(folder.resolve())).encode()).hexdigest()[:12]
