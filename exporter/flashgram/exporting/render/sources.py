"""Fill in the templates, among them the two C files that hold a model."""

import re
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from flashgram.errors import FlashgramError
from flashgram.exporting.render.rows import even_rows
from flashgram.image.layout import FORMAT_VERSION

DEFAULT_NAME = "notes"

_MAX_NAME_LENGTH = 40
_TEMPLATES = Environment(
    loader=PackageLoader("flashgram.exporting.render"),
    undefined=StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
)


def check_name(name: str) -> None:
    """A model's name becomes part of C identifiers, file names and an Arduino library's name."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) or len(name) > _MAX_NAME_LENGTH:
        raise FlashgramError(
            f"'{name}' cannot name a model in C. Use up to {_MAX_NAME_LENGTH} ASCII letters, digits and "
            "underscores, starting with a letter."
        )
    if name.lower() == "fg" or name.lower().startswith("fg_"):
        raise FlashgramError(f"'{name}' cannot name a model: the kernel's own names start with fg_. Choose another.")


def render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(f"{template}.j2").render(**values).encode()


def model_sources(image: bytes, name: str, rows: Sequence[str] = ()) -> dict[str, bytes]:
    """The image as C. `rows` lay out its bytes with comments; without them, they stand in rows of equal length."""
    rows = rows or even_rows(image)
    return {
        f"{name}_model.h": render("model.h", name=name, version=FORMAT_VERSION, size=len(image), rows=rows),
        f"{name}_model.c": render("model.c", name=name, size=len(image)),
    }
