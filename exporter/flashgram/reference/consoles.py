"""Which console a model has."""

from flashgram.image.layout import Header
from flashgram.packing.console import MessagesConsole
from flashgram.purpose import Purpose
from flashgram.reference.console import Console
from flashgram.reference.writing_console import WritingConsole

CONSOLES: dict[Purpose, type[Console]] = {Purpose.WRITING: WritingConsole, Purpose.MESSAGES: MessagesConsole}
"""A purpose that is not listed has the plain console."""


def console_class(image: bytes) -> type[Console]:
    """The one that an exported project runs. The image is in today's format."""
    return CONSOLES.get(list(Purpose)[image[Header.PURPOSE]], Console)
