"""The names of what a model can be fitted for. All else about a purpose is in `flashgram.purposes`."""

from enum import Enum


class PurposeName(str, Enum):
    """An image stores its purpose as a place in this list, so a new one goes last."""

    TYPING = "typing"
    WRITING = "writing"
    MESSAGES = "messages"
    PLAIN = "plain"
    ANSWERS = "answers"

    @property
    def phrase(self) -> str:
        """How a message that begins with "This model is fitted" goes on."""
        return "with --plain" if self is PurposeName.PLAIN else f"for {self.value}"
