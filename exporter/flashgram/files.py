"""Write a file so that a failure or an interrupt leaves its old contents whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from flashgram.errors import FlashgramError

MANIFEST_FILE = ".flashgram.json"
"""Marks a folder as an export."""


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` when the block ends without an error."""
    if path.is_dir():
        raise FlashgramError(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not path.is_file():  # a rename would put a plain file in place of a pipe or a device
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent, prefix=".flashgram-") as scratch:
            draft = Path(scratch, "draft")
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise FlashgramError(f"cannot write {path}: {error.strerror}") from error


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
