"""Results go to standard output; progress and messages go to standard error."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from flashgram.reporting import Progress, silent

END_OF_LINE = "(end)"
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Show control characters as escapes, so that text from notes or a board cannot drive the terminal."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def show(result: str = "") -> None:
    print(printable(result))


def show_json(result: object) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def say(message: str = "") -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage on a terminal; elsewhere, nothing."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich.console import Console
    from rich.progress import Progress as Bars

    with Bars(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        bar_of = cache(bars.add_task)
        yield lambda stage, done, total: bars.update(bar_of(stage), completed=done, total=total)
