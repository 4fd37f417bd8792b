"""Parts of messages."""

from collections.abc import Sequence

_SHOWN = 3


def first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:_SHOWN]) + (f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else "")
