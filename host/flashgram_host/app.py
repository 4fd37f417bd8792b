"""The commands, gathered into one program."""

import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.main import get_command

from flashgram_host.terminal import show

_COMMANDS = {
    "export": ("export",),
    "board_facts": ("boards", "toolchain"),
    "board": ("build", "flash", "chat", "verify", "sim", "bench"),
    "page": ("page", "module"),
    "generate": ("generate", "next", "suggest"),
    "pack": ("pack", "unpack"),
    "evaluate": ("score", "eval"),
    "text": ("text",),
    "lab": ("train", "arpa", "study"),
}
"""By their modules in `commands`, in the order of the help. Each is the function of that name, except for these."""
_FUNCTIONS = {"next": "next_words", "eval": "evaluate_model"}
PATH_METAVARS = frozenset({"DIR", "FILE", "MODEL", "PATTERN", "SOURCE"})
"""In a parameter with one of these names, `~/` is the home folder. In any other it is text."""


def make_app(command: str = "") -> typer.Typer:
    """With only this command, so that it starts sooner. With all of them if there is no such command."""
    app = typer.Typer(
        help="Turn your notes into a language model that runs on an Arduino.",
        epilog="Start with: flashgram export YOUR-NOTES -o my-board",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
        callback=_options,
    )
    homes = {name: module for module, names in _COMMANDS.items() for name in names}
    for name in [command] if command in homes else homes:
        module = import_module(f"flashgram_host.commands.{homes[name]}")
        app.command(name)(getattr(module, _FUNCTIONS.get(name, name)))
    return app


def _options(version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False) -> None:
    """This only puts the option into the help. `run` answers it, before any command is loaded."""


def run(arguments: list[str]) -> None:
    """Given its arguments, typer takes them as typed. Otherwise, on Windows, it expands wildcards even in prompts."""
    if arguments[:1] == ["--version"]:
        from importlib.metadata import version

        show(f"flashgram {version('flashgram')}")
        sys.exit(0)
    program: Any = get_command(make_app(*arguments[:1]))
    for command in program.commands.values():
        command.format_options = partial(_format_options, command)
        for parameter in command.params:
            if (parameter.metavar or "").partition(".")[0] in PATH_METAVARS:
                parameter.callback = partial(_expand_home, parameter.callback)
    program(arguments)


def _format_options(command: Any, context: Any, formatter: Any) -> None:
    """Give each panel a section of the plain help. Typer shows panels only in its help with boxes, which is slow."""
    sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
    for parameter in command.get_params(context):
        title = getattr(parameter, "rich_help_panel", None) or f"{parameter.param_type_name.title()}s"
        if row := parameter.get_help_record(context):
            sections.setdefault(title, []).append(row)
    for title, rows in sections.items():
        if rows:
            with formatter.section(title):
                formatter.write_dl(rows)


def _expand_home(callback: Callable[..., object] | None, context: object, parameter: object, value: object) -> object:
    """Windows' shells leave `~` to the program. The parameter's own callback, if it has one, comes afterwards."""
    return callback(context, parameter, _expanded(value)) if callback else _expanded(value)


def _expanded(value: Any) -> object:
    if isinstance(value, list | tuple):
        return type(value)(map(_expanded, value))
    if str(value).startswith(("~/", "~\\")):
        return type(value)(os.path.expanduser(value))  # noqa: PTH111 (a Path would drop a pattern's last slash)
    return value
