"""Let a second Python process do a part of the work.

It does without `multiprocessing`, which on Windows and macOS would run the user's script again.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")
_CALL = (
    "import gc, pickle, sys; gc.set_threshold(100_000); sys.path[:] = pickle.load(sys.stdin.buffer); "
    "pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)"
)


def on_second_core(work: Callable[[], Result]) -> Callable[[], Result | None]:
    """Start the work, and return a function that waits for its result.

    That is None if there is no second core, or if the work failed. The caller then does it itself.
    """

    def run() -> Any:
        with suppress(OSError, subprocess.CalledProcessError, pickle.UnpicklingError, EOFError):
            request = pickle.dumps(sys.path) + pickle.dumps(work)
            done = subprocess.run([sys.executable, "-I", "-c", _CALL], input=request, capture_output=True, check=True)
            return pickle.loads(done.stdout)
        return None

    return ThreadPoolExecutor(1).submit(run).result if (os.cpu_count() or 1) > 1 else lambda: None
