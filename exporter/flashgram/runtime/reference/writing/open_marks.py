"""The brackets and quotes that a prompt leaves open. Mirrors firmware/src/writing/fg_open_marks.c."""

_PAIRS = ("¿?", "¡!", "()", "[]", '""', "“”", "„“", "«»")
_CLOSERS = {opening.encode(): closing.encode() for opening, closing in _PAIRS}
_MOST_OPEN = 2


def open_marks(text: bytes) -> list[bytes]:
    """What closes them, the innermost last."""
    closers: list[bytes] = []
    for at in range(len(text)):
        if closers and text.startswith(closers[-1], at):
            closers.pop()
        elif len(closers) < _MOST_OPEN:
            closers += [closing for opening, closing in _CLOSERS.items() if text.startswith(opening, at)]
    return closers
