"""What a question is about. Mirrors firmware/src/writing/fg_topics.c."""

from collections.abc import Sequence

from flashgram.image.layout import END_WORD
from flashgram.runtime.reference.kernel.tokens import tokens
from flashgram.runtime.reference.writing.draft import Draft

_SHORTEST_PLURAL = 5
"""Bytes. So long a word is also looked up without its last one."""
_WORK_A_LOOK_UP = 28


def find_topic(draft: Draft, topics: Sequence[int], text: bytes) -> int:
    """The text's most telling word among the topics, or END_WORD. Of a long text, only the start is read."""
    reader, words = draft.kernel.reader, set[int]()
    for start, end, _ in tokens(reader.letters, text):
        if end - start > 1 and draft.work > 0:
            forms = [text[start:end], text[start : end - 1]][: 1 + (end - start >= _SHORTEST_PLURAL)]
            words.update(map(reader.prompts.look_up, forms))
            draft.work -= _WORK_A_LOOK_UP * len(forms)
    return next((topic for topic in topics if topic in words), END_WORD)
