"""The one error type for what is not a bug."""


class FlashgramError(Exception):
    """Something that the user can put right. The message names the cause and the cure, in a line or two."""
