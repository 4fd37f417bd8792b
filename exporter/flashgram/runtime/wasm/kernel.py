"""The kernel that a loaded model asks. The files in glue/ define the requests that it answers.

It is the real C kernel wherever wasmtime runs. Elsewhere, as on a 32-bit computer, the Python reference gives the same
replies, more slowly.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from threading import RLock
from typing import Any

KERNEL = Path(__file__).with_name("kernel.wasm")

_BATCH = 512
"""The most requests in one call. Ctrl-C is noticed only between calls."""
_Answer = Callable[[str, list[Sequence[int | bytes]]], list[Any]]


class Kernel:
    """One image, opened as a board opens it; a FlashgramError if it is unsound. Threads may share it."""

    def __init__(self, image: bytes, *, reference: bool = False) -> None:
        self.lock = RLock()
        """Hold it for several requests that must not be interrupted."""
        if reference or not _has_wasmtime():
            from flashgram.reference.requests import Requests

            self._answer: _Answer = Requests(image).answer
        else:
            from flashgram.runtime.wasm.instance import WasmInstance

            self._answer = WasmInstance(KERNEL, image).answer

    def ask(self, name: str, *arguments: int | bytes) -> Any:
        with self.lock:
            return self._answer(name, [arguments])[0]

    def ask_all(self, name: str, requests: Iterable[Sequence[int | bytes]]) -> list[Any]:
        """The reply to each list of arguments. For many, this is much faster than `ask`."""
        replies, waiting = [], iter(requests)
        while batch := list(islice(waiting, _BATCH)):
            with self.lock:
                replies += self._answer(name, batch)
        return replies


@cache
def _has_wasmtime() -> bool:
    """A 32-bit system on a 64-bit Raspberry Pi calls itself aarch64, so pip installs a wasmtime that fails to load."""
    try:
        import wasmtime  # noqa: F401
    except (ImportError, OSError, RuntimeError):
        return False
    return True
