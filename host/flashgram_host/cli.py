"""The `flashgram` command: however it ends, it says why in a line, and its exit status is true.

The rest of the program is imported inside `main`, so that this holds during start-up too.
"""

import gc
import io
import os
import sys

_INTERRUPTED = 130


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except MemoryError:
        sys.exit("error: out of memory. Close other programs, or give it less text.")
    except Exception as error:
        _fail(error)


def _run() -> None:
    gc.set_threshold(100_000)  # at the default, the collector searches all that has been imported, again and again
    _prepare_streams()
    from flashgram_host.app import run

    try:
        run(sys.argv[1:])
    finally:
        gc.freeze()  # nor need it search once more as Python exits
        _flush_results()


def _prepare_streams() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and isinstance(sys.stdout.buffer, io.FileIO):
        # As under PYTHONUNBUFFERED. Without a buffer, Python ignores a write that a full disk cuts short.
        sys.stdout = open(sys.stdout.fileno(), "w", buffering=1, closefd=False)  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # a Windows pipe would take the legacy code page


def _flush_results() -> None:
    try:
        print(end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        if isinstance(error, BrokenPipeError):  # the reader has had enough, as `head` does
            sys.exit(1)
        raise


def _fail(error: Exception) -> None:
    from flashgram import FlashgramError
    from flashgram_host.terminal import say

    if isinstance(error, OSError) and error.strerror:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error.strerror}")
    elif isinstance(error, FlashgramError | OSError):
        say(f"error: {error}")
    else:
        raise error
    sys.exit(1)
