"""What the jobs that write a web page share."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined


def html_templates(package: str, *, keep_trailing_newline: bool = False) -> Environment:
    """Those in the package's folder `templates`. They escape all that they are given."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=keep_trailing_newline,
    )


def has_head(path: Path, head: str) -> bool:
    """Whether the file starts so, whatever its line ends have become."""
    with path.open("rb") as file:
        return file.read(2 * len(head)).replace(b"\r", b"").startswith(head.encode())
