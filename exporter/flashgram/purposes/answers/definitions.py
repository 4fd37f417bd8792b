"""How well a sentence, read alone, says what a topic is."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from flashgram.text.corpus.corpus import GAP
from flashgram.text.corpus.sentences import is_finished

ARTICLE = r"(?i:an?|the|der|die|das|eine?|l[ae]s?|l'|el|il|une?|una|het|de) "
_DEFINES = (
    r"(?:(?:is|are|was)(?! not| only| also| actually)|stands for|means|refers|describes|states|measures|ist|sind"
    r"|bezeichnet|beschreibt|bedeutet|besagt|est|sont|es|son|è|é|zijn|jest|это|называ\w+|явля\w+|[—–:=是は])"
)
_DEFINES_NEXT = regex.compile(rf"[\"”']? ?(?:\([^()]*\) ?|, [^,]*, )?{_DEFINES}(?!\p{{Latin}}|\p{{Cyrillic}})")
_CLASSIFIES = regex.compile(rf" (?:\w+ ){{0,2}}?{ARTICLE}| (?:to|that|when|als) ")
_LABEL = regex.compile(r"[^,.:]{1,30}: ")
_NOUN_PHRASE = regex.compile(ARTICLE)
NEEDS_CONTEXT = regex.compile(
    r"(?i)(?:\w+ly[,:]|on|like|well|and|but|so|or|also|however|then|thus|therefore|hence|yet|instead|now|here|this|these|that|those|they|he"
    r"|she|such|another|other|both|first|second|similar(?:ly)?|as a result|for (?:example|instance|each)|e\.g|i\.e"
    r"|in (?:other|this|fact)|from|by|via|let|assume|suppose|consider|imagine|note|dies\w*|dabei|daher|dann|dazu"
    r"|damit|aber|und|hier\w*|somit|sei|но|и|однако|поэтому|этот|эти|например)(?![\w-])"
)
_POINTS_ELSEWHERE = regex.compile(
    r"(?i)^(?:see|related|sources?|links?|summar\w+|review\w*|siehe|quellen?|vgl|см)\b|:$"
    r"|\b(?:book|paper|post|essay|article|talk|video|quotes?|notes)(?::| (?:by|from|on|about)\b)"
    r"|\b(?:th(?:is|ese) (?:page|notes?|post|section|chapter|essay|paper)|follow(?:ing|s)|below|above)\b"
    r"|\b(?:folgende\w*|unten|oben|ниже|выше)\b"
)
_FIRST_PERSON = regex.compile(r"\b(?:I|[Mm]y|me|[Ii]ch|[Яя])\b")
_INITIAL = regex.compile(r"\p{Han}|(?<![\w'’-])\w")
_FEWEST_WORDS, _USUAL_WORDS, _MOST_WORDS, _FEWEST_KEYWORDS = 4, 20, 50, 4


class Candidate(NamedTuple):
    text: str
    place: int
    """How many sentences stand between its heading and it."""
    is_listed: bool = False
    """Whether it is an item of a list or a cell of a table."""


def can_stand_alone(sentence: str) -> bool:
    """Whether it is whole, and is no question, lead-in, citation or pointer to another place."""
    words = _INITIAL.findall(sentence)
    is_title = sum(map(str.isupper, words)) > 0.6 * len(words)
    is_closed = sentence.count("(") == sentence.count(")") and sum(map(sentence.count, '"“”„')) % 2 == 0
    is_whole = GAP not in sentence and is_closed and not sentence.endswith(("?", "？", ",", ";"))
    return (
        _FEWEST_WORDS <= len(words) <= _MOST_WORDS and is_whole and not (is_title or _POINTS_ELSEWHERE.search(sentence))
    )


def score(candidate: Candidate, mentions: Sequence[tuple[int, int]], keywords: int) -> float:
    """A definition gets up to 8 points, and a side remark about 0.

    `mentions` are the spans that name the topic, and `keywords` counts the sentence's keywords besides that name.
    """
    text, place, is_listed = candidate
    points = 2.5 / (1 + place)  # a note mostly begins with what it is about
    points += max((_naming(text, start, end) for start, end in mentions), default=0)
    if not place and not mentions and _NOUN_PHRASE.match(text):  # "A signal with infinite magnitude."
        points += 2.5
    label = _LABEL.match(text)
    is_about_another = bool(label and not any(start < label.end() for start, _ in mentions))
    points -= 2.5 * bool(NEEDS_CONTEXT.match(text)) + 2 * bool(_FIRST_PERSON.search(text)) + 1.5 * is_about_another
    points -= 0.5 * (is_listed + text[0].islower()) + 0.7 * (not is_finished(text))
    return points - max(0, _FEWEST_KEYWORDS - keywords) - max(0, len(text.split()) - _USUAL_WORDS) / 10


def _naming(text: str, start: int, end: int) -> float:
    """A definition counts most, then the topic as the sentence's subject, and then any mention."""
    is_subject = not _NOUN_PHRASE.sub("", text[:start].rpartition(", ")[2]).strip(" \"“'")
    if is_subject and (verb := _DEFINES_NEXT.match(text, end)):
        return 5 if _CLASSIFIES.match(text, verb.end()) or not verb[0][-1].isalpha() else 4
    return 2.5 if is_subject else 1.2
