"""Turn notes into a language model that runs on an Arduino."""

from flashgram.errors import FlashgramError

__all__ = ["FlashgramError"]
