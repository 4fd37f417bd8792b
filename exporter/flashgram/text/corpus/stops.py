"""Whether a text is written in sentences."""


def needs_stop(stops: float, lines: float) -> bool:
    """With fewer stops than that, a text is verse or a chat, and the end of a line ends a sentence too."""
    return 3 * stops >= lines
