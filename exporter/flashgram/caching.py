"""Work that the next export need not do again: reading, tagging, and whatever else does not depend on the budget.

The results hold private text. So they lie in a folder that only the user can open, and each export deletes all that
it did not use itself: text that has since been left out does not linger, and the folder cannot grow.
"""

import hashlib
import io
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.folders import cache_folder, write_private

MOST_BYTES = 200_000_000

_Result = TypeVar("_Result")


class _Bounded(io.BytesIO):
    def __init__(self, room: int) -> None:
        self._room = room

    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > self._room:
            raise OverflowError
        return super().write(data)


@dataclass
class _Store:
    folder: Path
    sizes: dict[str, int] = field(default_factory=dict)
    """Of the files that this export has used, by name."""

    def load(self, key: str) -> bytes | None:
        """None if the file is missing or damaged."""
        with suppress(OSError):
            checksum, _, result = (self.folder / key).read_bytes().partition(b"\n")
            if checksum.decode("latin-1") == _digest(result):
                self.sizes[key] = len(result)
                return result
        return None

    def pickled(self, result: object) -> bytes | None:
        """None if there is no room for it. A huge result is never copied to find that out."""
        file = _Bounded(MOST_BYTES - sum(self.sizes.values()))
        with suppress(OverflowError):
            pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)
            return file.getvalue()
        return None

    def save(self, key: str, result: bytes) -> None:
        with suppress(FlashgramError):  # the next export is slower, and no more
            write_private(self.folder / key, _digest(result).encode() + b"\n" + result)
            self.sizes[key] = len(result)

    def delete_unused(self) -> None:
        for path in self.folder.glob("*"):
            if path.name not in self.sizes:
                with suppress(OSError):  # another export may be tidying up too
                    path.unlink()


_store: ContextVar[_Store | None] = ContextVar("store", default=None)


@contextmanager
def caching() -> Iterator[None]:
    """Inside this block, `cached` keeps results on disk."""
    store = _Store(cache_folder() / "last-export")
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)
        store.delete_unused()


def cached(function: Callable[..., _Result], *arguments: object, **without_effect: object) -> _Result:
    """`function(*arguments, **without_effect)`, where the result depends on the `arguments` alone."""
    store = _store.get()
    if store is None:
        return function(*arguments, **without_effect)
    key = _key(_code_version(), function, arguments)
    if (stored := store.load(key)) is not None:
        result: _Result = pickle.loads(stored)
    else:
        result = function(*arguments, **without_effect)
        # The key is taken again, since a note may have been edited while it was read.
        if (stored := store.pickled(result)) and key == _key(_code_version(), function, arguments):
            store.save(key, stored)
    return result


class _Digesting(pickle.Pickler):
    """Pickles equal values alike, whether they were just computed or came from the cache."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.fast = True  # otherwise it would matter which of two equal strings are the same object

    def persistent_id(self, value: object) -> object:
        if isinstance(value, set | frozenset):  # its order differs from run to run
            return sorted(map(_key, value))
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:  # its flags and strides do not matter
            return value.dtype.str, value.shape, _digest(np.ascontiguousarray(value).data)
        return None


def _key(*values: object) -> str:
    _Digesting(pickled := io.BytesIO()).dump(values)
    return _digest(pickled.getvalue())


def _digest(contents: bytes | memoryview) -> str:
    return hashlib.sha256(contents).hexdigest()


@cache
def _code_version() -> str:
    """Changes with any edit of flashgram, and whenever a package is installed, upgraded or removed beside NumPy."""
    own = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    installed = sorted(path.name for path in Path(np.__file__).parents[1].glob("*.dist-info"))
    return _key(sys.version, own, installed)
