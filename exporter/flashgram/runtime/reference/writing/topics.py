"""What a question is about. Mirrors firmware/src/writing/fg_topics.c.

A model lists its topic words, the most topical first, and the earliest one that a question holds is its topic. A word
that is not listed ranks behind those, by the first listed word of its class. A class of verbs has only one listed
word, so a class with several holds nouns or adjectives. Two such words in a row are one topic, and so are two that
often follow each other, such as "machine learning".
"""

from collections.abc import Sequence

from flashgram.image.asking_words import NO_KEYWORD, Asking
from flashgram.image.layout import CERTAIN, END_WORD, FIRST_WORD_CLASS
from flashgram.image.phrases import TERM_ODDS
from flashgram.runtime.reference.writing.draft import Draft

_SHORTEST_STEM, _LONGEST_ENDING = 3, 6
"""In bytes."""
_WORK_A_LOOK_UP = 40


def find_topic(draft: Draft, topics: Sequence[int], text: bytes) -> None:
    """Sets the draft's `about` and `modifier`. Of a long text, only the start is read."""
    reader, context, before, follows_a_noun = draft.kernel.reader, draft.kernel.context, END_WORD, False
    best = (True, len(topics))
    for token in reader.letters.tokens(text):
        if draft.work <= 0:
            break
        word = _keyword_of(draft, token)
        ranks = [(listed != word, place) for place, listed in enumerate(topics) if listed >> 8 == word >> 8]
        is_term = (follows_a_noun and len(ranks) > 1) or reader.tables.probability(
            context, word
        ) >= CERTAIN // TERM_ODDS
        modifier = before if is_term else END_WORD
        if ranks and (min(ranks) < best or (modifier and modifier == draft.about and not draft.modifier)):
            draft.modifier, draft.about, best = modifier, word, min(best, *ranks)
        context, before, follows_a_noun = context.then(word), word, len(ranks) > 1


def _keyword_of(draft: Draft, token: bytes) -> int:
    """The model's word for a token, with or without its ending. END_WORD if it has none, or if the token only asks."""
    reader = draft.kernel.reader
    if reader.asking_roles(token) & NO_KEYWORD:
        return END_WORD
    for dropped in range(min(_LONGEST_ENDING, max(0, len(token) - _SHORTEST_STEM)) + 1):
        stem, ending = token[: len(token) - dropped], token[len(token) - dropped :]
        if ending in (b"", b"s") or reader.asking_roles(ending) & Asking.ENDING:  # old models list no endings
            draft.work -= _WORK_A_LOOK_UP
            if (word := reader.look_up(stem)) >> 8 >= FIRST_WORD_CLASS:
                return word
    return END_WORD
