"""Work that the next export need not do again: reading, tagging, and whatever else does not depend on the budget.

The results hold private text. So they lie in a folder that only the user can open, and each export deletes all that
it did not use itself: text that has since been left out does not linger, and the folder cannot grow.
"""

import hashlib
import io
import os
import pickle
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numpy as np

from flashgram.disk import cache_folder, digest_of, write_private
from flashgram.reporting import FlashgramError

MOST_BYTES = 200_000_000
_FOLDER = "last-export"

_Result = TypeVar("_Result")
_used: ContextVar[dict[Path, int] | None] = ContextVar("used", default=None)
"""The size of each file of the cache that this export has used."""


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
    with suppress(OSError, zlib.error):  # it is not there, or is damaged
        stored = zlib.decompress(path.read_bytes())
        used[path] = len(stored)
        return cast(_Result, pickle.loads(stored))
    result = function(*arguments, **without_effect)
    stored = pickle.dumps(result, pickle.HIGHEST_PROTOCOL)
    is_current = path.name == _key(_code_version(), function, arguments)  # else a note was edited while it was read
    if is_current and len(stored) + sum(used.values()) <= MOST_BYTES:
        with suppress(FlashgramError):  # without room or permission, the next export is merely slower
            write_private(path, zlib.compress(stored, level=0))  # for its checksum: compressing would take too long
            used[path] = len(stored)
    return result


class _Digesting(pickle.Pickler):
    """Pickles equal values alike, whether just computed or from the cache. A file's path stands for its bytes too."""

    def persistent_id(self, value: object) -> object:
        if isinstance(value, set | frozenset):  # its order differs from run to run
            return sorted(map(_key, value))
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:  # its flags and strides do not matter
            return value.dtype.str, value.shape, hashlib.sha256(np.ascontiguousarray(value).data).digest()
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
    pickler = _Digesting(pickled := io.BytesIO())
    pickler.fast = True  # otherwise it would matter which of two equal strings are the same object
    pickler.dump(values)
    return digest_of(pickled.getvalue())


@cache
def _code_version() -> str:
    """Changes with any edit of flashgram, and whenever a package is installed, upgraded or removed beside NumPy."""
    own = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    installed = sorted(path.name for path in Path(np.__file__).parents[1].glob("*.dist-info"))
    return _key(sys.version, own, installed)
