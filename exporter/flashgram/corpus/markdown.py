"""Reduce a Markdown note to the lines of prose that a reader sees."""

from collections.abc import Callable, Iterable, Iterator

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

_PARSER = MarkdownIt().enable("table").use(front_matter_plugin).use(dollarmath_plugin)


def gather_note(rows: Iterable[str]) -> str:
    return "\n".join(rows)


def is_drawing(note: str) -> bool:
    return "\nexcalidraw-plugin:" in note


def note_lines(note: str, warn: Callable[[str], None]) -> Iterator[str]:
    for block in _PARSER.parse(note):
        parts = ("\n" if t.type == "softbreak" else t.content if t.type == "text" else "" for t in block.children or ())
        yield from "".join(parts).replace("[[", "").replace("]]", "").split("\n")
