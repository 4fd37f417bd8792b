"""Work that the next export need not do again: reading, tagging, and whatever else does not depend on the budget.

The results hold private text. So they lie in a folder that only the user can open, and each export deletes all that
it did not use itself: text that has since been left out does not linger, and the folder cannot grow.
"""

import hashlib
import io
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from flashgram.disk.folders import cache_folder, write_private
from flashgram.errors import FlashgramError

MOST_BYTES = 200_000_000
_FOLDER = "last-export"

_Result = TypeVar("_Result")
_used: ContextVar[dict[Path, int] | None] = ContextVar("used", default=None)
"""The size of each file of the cache that this export has used."""


class _Bounded(io.BytesIO):
    """Refuses to grow past its room, so that a huge result is never copied just to learn its size."""

    def __init__(self, room: int) -> None:
        self._room = room

    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > self._room:
            raise OverflowError
        return super().write(data)


@contextmanager
def caching() -> Iterator[None]:
    """Inside this block, `cached` keeps results on disk. At its end, all results that it did not use are deleted."""
    token = _used.set(used := dict[Path, int]())
    try:
        yield
    finally:
        _used.reset(token)
        for path in set((cache_folder() / _FOLDER).glob("*")) - used.keys():
            with suppress(OSError):  # another export may be tidying up too
                path.unlink()


def cached(function: Callable[..., _Result], *arguments: object, **without_effect: object) -> _Result:
    """`function(*arguments, **without_effect)`, which must depend only on the `arguments` and the files among them."""
    if (used := _used.get()) is None:
        return function(*arguments, **without_effect)
    path = cache_folder() / _FOLDER / _key(_code_version(), function, arguments)
    with suppress(OSError):
        checksum, _, stored = path.read_bytes().partition(b"\n")
        if checksum == _digest(stored).encode():
            used[path] = len(stored)
            return cast(_Result, pickle.loads(stored))
    result = function(*arguments, **without_effect)
    with suppress(OverflowError, FlashgramError):  # without room or permission, the next export is merely slower
        pickle.dump(result, file := _Bounded(MOST_BYTES - sum(used.values())), pickle.HIGHEST_PROTOCOL)
        if path.name == _key(_code_version(), function, arguments):  # else a note was edited while it was read
            write_private(path, _digest(file.getbuffer()).encode() + b"\n" + file.getbuffer())
            used[path] = file.tell()
    return result


class _Digesting(pickle.Pickler):
    """Pickles equal values alike, whether just computed or from the cache. A file's path stands for its bytes too."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.fast = True  # otherwise it would matter which of two equal strings are the same object

    def persistent_id(self, value: object) -> object:
        if isinstance(value, set | frozenset):  # its order differs from run to run
            return sorted(map(_key, value))
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:  # its flags and strides do not matter
            return value.dtype.str, value.shape, _digest(np.ascontiguousarray(value).data)
        return (str(value), _file_digest(value)) if isinstance(value, Path) and not value.is_dir() else None


def _file_digest(path: Path) -> bytes:
    if not path.is_file():  # a pipe can be read only once, and never counts as the same
        return os.urandom(16)
    digest = hashlib.sha256()
    with suppress(OSError), path.open("rb") as file:  # whoever reads it will say what is wrong
        while piece := file.read(1 << 18):
            digest.update(piece)
    return digest.digest()


def _key(*values: object) -> str:
    _Digesting(pickled := io.BytesIO()).dump(values)
    return _digest(pickled.getvalue())


def _digest(contents: bytes | memoryview) -> str:
    return hashlib.sha256(contents).hexdigest()


@cache
def _code_version() -> str:
    """Changes with any edit of flashgram, and whenever a package is installed, upgraded or removed beside NumPy."""
    own = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    installed = sorted(path.name for path in Path(np.__file__).parents[1].glob("*.dist-info"))
    return _key(sys.version, own, installed)
