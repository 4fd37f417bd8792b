"""Write a file so that a failure or an interrupt leaves its old contents whole, and find flashgram's own folders."""

import hashlib
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path, user_data_path

from flashgram.reporting import FlashgramError

MANIFEST_FILE = ".flashgram.json"
"""Marks a folder as an export."""
SCRATCH_PREFIX = ".flashgram-"
_OWNER_ONLY, _ANYONE = 0o600, 0o666


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A folder for drafts, which goes when the block ends.

    Not from `tempfile`: on Windows that retries for ever in a folder that cannot be written, and files that are moved
    out of its folders stay readable by their owner alone.
    """
    folder = _scratch_name(parent)
    try:
        folder.mkdir()
        yield folder
    finally:
        with suppress(OSError):
            remove_folder(folder)


def remove_folder(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except PermissionError:  # Windows deletes no file that is marked read-only
        for path in folder.rglob("*"):
            if path.is_file() and not path.is_symlink():
                path.chmod(stat.S_IREAD | stat.S_IWRITE)
        shutil.rmtree(folder)


def check_writable(folder: Path) -> None:
    """Try it out, in the nearest folder that exists: on Windows, `os.access` calls every folder writable."""
    nearest = next((path for path in (folder, *folder.absolute().parents) if path.exists()), folder)
    if nearest.exists() and not nearest.is_dir():
        raise FlashgramError(f"{nearest} is a file, not a folder. Give -o another place.")
    try:
        with scratch_folder(nearest):
            pass
    except OSError as error:
        raise FlashgramError(f"cannot write to {nearest}: {error.strerror}. Give -o another place.") from error


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` when the block ends without an error.

    Only its owner can read a `private` one. Any other keeps the permissions of the file that it replaces.
    """
    if path.is_dir():
        raise FlashgramError(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not path.is_file():  # a rename would put a plain file in place of a pipe or a device
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    draft = _scratch_name(target.parent)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(_OWNER_ONLY if private or target.exists() else _ANYONE, exist_ok=False)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists() and not private:
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise FlashgramError(f"cannot write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.chmod(_OWNER_ONLY)  # Windows again: it may have become read-only
            draft.unlink()


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    with replacing(path, private=private) as file:
        file.write(data)


def _scratch_name(parent: Path) -> Path:
    return parent / f"{SCRATCH_PREFIX}{secrets.token_hex(4)}"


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


def digest_of(data: bytes, digits: int = 32) -> str:
    """For the name of a file that belongs to these bytes."""
    return hashlib.sha256(data).hexdigest()[:digits]


def _short_name(folder: Path) -> str:
    return digest_of(repr(str(folder.resolve())).encode(), 12)
