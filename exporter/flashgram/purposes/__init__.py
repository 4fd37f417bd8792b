"""What a model is for. Each purpose is one object, in a folder with all that serves it alone."""

from flashgram.image.layout import Header, PurposeName
from flashgram.purposes.answers import Answers
from flashgram.purposes.messages import Messages
from flashgram.purposes.plain import Plain
from flashgram.purposes.purpose import Purpose
from flashgram.purposes.typing import Typing
from flashgram.purposes.writing import Writing

PURPOSES: dict[PurposeName, Purpose] = {
    purpose.name: purpose for purpose in (Writing(), Typing(), Messages(), Plain(), Answers())
}


def purpose_of(image: bytes) -> Purpose:
    """The image is one that a board can open."""
    return PURPOSES[PurposeName.stored_as(image[Header.PURPOSE])]
