"""Which console a model has."""

from flashgram.image.layout import Header
from flashgram.packing.console import MessagesConsole
from flashgram.purpose import Purpose
from flashgram.reference.console import Console
from flashgram.reference.typing_console import TypingConsole
from flashgram.reference.writing_console import WritingConsole

CONSOLES: dict[Purpose, type[Console]] = {
    Purpose.TYPING: TypingConsole,
    Purpose.WRITING: WritingConsole,
    Purpose.MESSAGES: MessagesConsole,
}


def console_class(image: bytes) -> type[Console]:
    """The one that an exported project runs. The image is in today's format."""
    return CONSOLES[list(Purpose)[image[Header.PURPOSE]]]
