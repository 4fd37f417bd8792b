"""What a model is fitted for."""

from enum import Enum


class Purpose(str, Enum):
    """An image stores its purpose as a place in this list, so a new one goes last."""

    TYPING = "typing"
    WRITING = "writing"
    MESSAGES = "messages"
