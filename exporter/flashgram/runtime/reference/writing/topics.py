"""What a question is about. Mirrors firmware/src/writing/fg_topics.c."""

from collections.abc import Sequence

from flashgram.image.layout import END_WORD
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.tokens import tokens

_SHORTEST_PLURAL = 5
"""Bytes. So long a word is also looked up without its last one."""


def find_topic(reader: Reader, topics: Sequence[int], text: bytes) -> int:
    """The text's most telling word among the topics, or END_WORD."""
    typed = [text[start:end] for start, end, _ in tokens(reader.letters, text) if end - start > 1]
    singulars = [token[:-1] for token in typed if len(token) >= _SHORTEST_PLURAL]
    words = set(map(reader.prompts.look_up, typed + singulars))
    return next((topic for topic in topics if topic in words), END_WORD)
