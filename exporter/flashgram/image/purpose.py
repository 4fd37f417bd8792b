"""The names of what a model can be fitted for. All else about a purpose is in `flashgram.purposes`."""

from enum import Enum

from flashgram.errors import FlashgramError


class PurposeName(str, Enum):
    """An image stores its purpose as a place in this list, so a new one goes last."""

    TYPING = "typing"
    WRITING = "writing"
    MESSAGES = "messages"
    PLAIN = "plain"
    ANSWERS = "answers"

    @classmethod
    def stored_as(cls, number: int) -> "PurposeName":
        """The purpose that this number in an image's header stands for."""
        if number >= len(cls):
            raise FlashgramError("The model image is damaged, or is of a later flashgram. Upgrade flashgram.")
        return list(cls)[number]

    @property
    def phrase(self) -> str:
        """How a message that begins with "This model is fitted" goes on."""
        return "with --plain" if self is PurposeName.PLAIN else f"for {self.value}"
