"""The `flashgram` command: however it ends, it says why in a line, and its exit status is true.

The rest of the program is imported inside `main`, so that this holds during start-up too.
"""

import io
import os
import sys

_INTERRUPTED = 130
_OUT_OF_MEMORY = "out of memory. Close other programs, or give it less text."
_NO_MEMORY_TO_START = ("failed to map segment", "cannot allocate memory", "can't start new thread")


def main() -> None:
    interrupts: list[int] = []
    try:
        _run(interrupts)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Exception as error:
        if interrupts:  # an extension module that is interrupted while it loads raises an ImportError instead
            sys.exit(_INTERRUPTED)
        _fail(error)


def _run(interrupts: list[int]) -> None:
    """Each Ctrl-C is noted in `interrupts`."""
    sys.unraisablehook = _exit_on_lost_interrupt
    import signal

    def interrupt(number: int, frame: object) -> None:
        interrupts.append(number)
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    _prepare_streams()
    from flashgram_host.app import run

    try:
        run(sys.argv[1:])
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # nothing is left to tidy up
        _flush_results()


def _exit_on_lost_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that is raised in a clean-up callback, and each import runs one."""
    if lost.exc_type is KeyboardInterrupt:
        os._exit(_INTERRUPTED)
    sys.__unraisablehook__(lost)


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
    if isinstance(error, MemoryError) or any(sign in str(error).lower() for sign in _NO_MEMORY_TO_START):
        sys.exit(f"error: {_OUT_OF_MEMORY}")
    from flashgram import FlashgramError
    from flashgram_host.terminal import say

    if isinstance(error, OSError) and error.strerror:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error.strerror}")
    elif isinstance(error, FlashgramError | OSError):
        say(f"error: {error}")
    else:
        raise error
    sys.exit(1)
