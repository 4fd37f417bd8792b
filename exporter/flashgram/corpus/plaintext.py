"""Read plain text."""

from collections.abc import Callable, Iterable, Iterator


def sentences(rows: Iterable[str], warn: Callable[[str], None]) -> Iterator[str]:
    yield from rows
