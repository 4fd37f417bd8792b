"""The `flashgram` command."""

import io
import sys

import typer

from flashgram import FlashgramError
from flashgram_host.commands import board, export, lab, query, text
from flashgram_host.terminal import say

app = typer.Typer(
    help="Turn your notes into a language model that runs on an Arduino.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (export, board, query, text, lab):
    app.add_typer(group.app)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # a Windows pipe would take the legacy code page
    try:
        app()
    except FlashgramError as error:
        say(f"error: {error}")
        sys.exit(1)
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        sys.exit(1)
