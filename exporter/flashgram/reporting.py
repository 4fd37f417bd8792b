"""How the library, which prints nothing, tells its caller of mistakes and of progress."""

from collections.abc import Callable, Sequence


class FlashgramError(Exception):
    """Something that the user can put right. The message names the cause and the cure, in a line or two."""


Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done and the steps in all."""


def silent(stage: str, done: int, total: int) -> None:
    """Report to nobody."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def first_few(names: Sequence[str], shown: int = 3) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown:,} more" if len(names) > shown else "")
