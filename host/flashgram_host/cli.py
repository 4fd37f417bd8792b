"""The `flashgram` command."""

import io
import os
import sys
from typing import Annotated

import typer

from flashgram import FlashgramError
from flashgram_host.commands import board, evaluate, export, generate, lab, suggest, text
from flashgram_host.terminal import say, show

app = typer.Typer(
    help="Turn your notes into a language model that runs on an Arduino.",
    epilog="Start with: flashgram export YOUR-NOTES -o my-board",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in (export, board, generate, suggest, evaluate, text, lab):
    app.add_typer(group.app)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        show(f"flashgram {version('flashgram')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # a Windows pipe would take the legacy code page
    try:
        # Left to itself, typer on Windows expands wildcards and $NAMES in prompts and --exclude patterns too.
        app([os.path.expanduser(word) if word.startswith(("~/", "~\\")) else word for word in sys.argv[1:]])  # noqa: PTH111
    except FlashgramError as error:
        say(f"error: {error}")
        sys.exit(1)
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        sys.exit(1)
