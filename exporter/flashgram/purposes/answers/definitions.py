"""How well a sentence, read alone, says what a topic is."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import regex

from flashgram.image.asking_words import NO_KEYWORD, OPTIONAL, Asking, asking_words
from flashgram.text.corpus import GAP
from flashgram.text.privacy.passwords import is_secret
from flashgram.text.prose import is_finished
from flashgram.text.tokenizer import UNSPACED_SCRIPTS, fold, normalize

WORD = regex.compile(
    rf"{UNSPACED_SCRIPTS}|[\p{{L}}\p{{N}}][[\p{{L}}\p{{N}}\p{{M}}'’+#%°]--{UNSPACED_SCRIPTS}]*", regex.V1
)
_MARKS = "¿¡«»„“”‘…？。–—"
"""A board takes any sign beyond ASCII for a word, so those that a question may hold or lack are listed."""


class Wording:
    """Compares names and sentences by the stems of their words, much as a board compares a question."""

    def __init__(self, text: str) -> None:
        self.asking = asking_words(Counter(WORD.findall(text.lower()))) | dict.fromkeys(_MARKS, Asking.GRAMMAR)
        self._is = cache(lambda roles, word: bool(roles & self.asking.get(fold(normalize(word)), 0)))
        endings = "|".join(word for word, roles in self.asking.items() if roles & Asking.ENDING)
        # An "e" or "s" before the ending goes too, so that "note" and "notes" have one stem, as "box" and "boxes" do.
        ending = regex.compile(rf"(?<=...)[es]?(?:{endings})?$")
        self.stem = cache(lambda word: ending.sub("", fold(normalize(word))))
        self.stems = cache(lambda text: list(map(self.stem, WORD.findall(text))))

    def keywords(self, text: str) -> list[str]:
        return [word for word in WORD.findall(text) if not self._is(NO_KEYWORD, word) and not word.isdigit()]

    def required_words(self, name: str) -> list[str]:
        """Those that a question must hold."""
        words = WORD.findall(name)
        return [word for word in words if not self._is(OPTIONAL, word)] or words

    def key(self, name: str) -> frozenset[str]:
        """The same for two names that differ only in endings and words such as "the". A question keeps those."""
        return frozenset(map(self.stem, WORD.findall(name) if name.endswith("?") else self.required_words(name)))

    def mentions(self, sentence: str, names: list[list[str]]) -> Iterator[tuple[str, str]]:
        """What stands before and after each mention of one of the names, which are given as stems."""
        stems = self.stems(sentence)
        for name in (name for name in names if name[0] in stems):
            words = list(WORD.finditer(sentence))
            for at in range(len(stems)):
                if stems[at : at + len(name)] == name:
                    yield sentence[: words[at].start()], sentence[words[at + len(name) - 1].end() :]


QUESTION_MARKS = ("?", "？")
ARTICLE = r"(?i:an?|the|der|die|das|eine?|l[ae]s?|l'|el|il|une?|una|het|de) "
_DEFINES = (
    r"(?:(?:is|are|was)(?! not| only| also| actually)|stands for|means|refers|describes|states|measures|ist|sind"
    r"|bezeichnet|beschreibt|bedeutet|besagt|est|sont|es|son|è|é|zijn|jest|это|называ\w+|явля\w+|[—–:=是は])"
)
_DEFINES_NEXT = regex.compile(rf"[\"”']? ?(?:\([^()]*\) ?|, [^,]*, )?{_DEFINES}(?!\p{{Latin}}|\p{{Cyrillic}})")
_CLASSIFIES = regex.compile(rf" (?:\w+ ){{0,2}}?{ARTICLE}| (?:to|that|when|als) ")
_LABEL = regex.compile(r"[^,.:]{1,30}: ")
_CALLS_NEXT = regex.compile(rf"(?i)(?:called|known as|nennt man|heißt|называ\w+) (?:{ARTICLE})?[\"“]?$")
_FIRST_ARTICLE = regex.compile(f"^{ARTICLE}")
_NEEDS_CONTEXT = regex.compile(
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
_EARLY_PLACES, _SCORE_OF_A_REPLY = 5, 4.0


class Sentence(NamedTuple):
    text: str
    is_listed: bool = False
    """Whether it is an item of a list or a cell of a table."""
    subheading: str = ""


def _is_statement(text: str) -> bool:
    """Whether it is whole, and is no question, lead-in or pointer to another place."""
    is_closed = text.count("(") == text.count(")") and sum(map(text.count, '"“”„')) % 2 == 0
    is_whole = GAP not in text and is_closed and not text.endswith((*QUESTION_MARKS, ",", ";"))
    return is_whole and not _POINTS_ELSEWHERE.search(text)


@cache
def can_stand_alone(sentence: str) -> bool:
    """Whether it is a statement of a sentence's length. One in title case is rather a citation."""
    initials = _INITIAL.findall(sentence)
    is_in_title_case = sum(map(str.isupper, initials)) > 0.6 * len(initials)
    return _FEWEST_WORDS <= len(initials) <= _MOST_WORDS and not is_in_title_case and _is_statement(sentence)


def is_term(name: str, wording: Wording) -> bool:
    """Whether it consists of keywords, perhaps after an article."""
    words = WORD.findall(_FIRST_ARTICLE.sub("", name))
    return bool(words) and words == wording.keywords(name) and _is_statement(name) and not _NEEDS_CONTEXT.match(name)


def sentence_scores(names: list[str], sentences: list[Sentence], place: int, wording: Wording) -> dict[str, float]:
    """Of the sentences that may be a topic's answer. A question's own answer may be as short as "Yes."."""
    stemmed = [stems for name in names if (stems := wording.stems(_FIRST_ARTICLE.sub("", name)))]
    scores = {}
    for at, (text, is_listed, subheading) in enumerate(sentences):
        mentions = list(wording.mentions(text, stemmed))
        if at == 0 and names[0].endswith(QUESTION_MARKS) and is_finished(text) and _is_statement(text):
            scores[text] = _SCORE_OF_A_REPLY
        elif (mentions or place < _EARLY_PLACES or not scores) and can_stand_alone(text):
            keywords = set(map(wording.stem, wording.keywords(text))).difference(*stemmed)
            is_aside = bool(subheading) and not any(wording.mentions(subheading, stemmed))
            scores[text] = _score(text, place + 2 * is_aside, mentions, len(keywords)) - 0.5 * is_listed
        place += can_stand_alone(text) or GAP in text.strip(GAP)  # links and labels do not count
    return {text: points for text, points in scores.items() if not is_secret(names[0], text)}


def _score(text: str, place: int, mentions: list[tuple[str, str]], keywords: int) -> float:
    """A definition gets up to 8 points, and a side remark about 0.

    `place` counts the sentences between the heading and it, and `keywords` its keywords besides the topic's name.
    `mentions` has what stands before and after that name, each time that the sentence holds it.
    """
    points = 2.5 / (1 + place)  # a note mostly begins with what it is about
    if mentions:
        points += max(_points_for_mention(before, after) for before, after in mentions)
    elif not place and _FIRST_ARTICLE.match(text):  # "A signal with infinite magnitude."
        points += 2.5
    is_about_another = bool(_LABEL.match(text)) and all(_LABEL.match(before) for before, _ in mentions)
    points -= 2.5 * bool(_NEEDS_CONTEXT.match(text)) + 2 * bool(_FIRST_PERSON.search(text)) + 1.5 * is_about_another
    points -= 0.5 * text[0].islower() + 0.7 * (not is_finished(text))
    return points - max(0, _FEWEST_KEYWORDS - keywords) - max(0, len(text.split()) - _USUAL_WORDS) / 10


def _points_for_mention(before: str, after: str) -> float:
    """A definition counts most, then the topic as the sentence's subject, and then any mention."""
    is_subject = not _FIRST_ARTICLE.sub("", before.rpartition(", ")[2].lstrip(" \"“'")).strip(" \"“'")
    if is_subject and (verb := _DEFINES_NEXT.match(after)):
        return 5 if _CLASSIFIES.match(after, verb.end()) or not verb[0][-1].isalpha() else 4
    return 4.5 if _CALLS_NEXT.search(before) else 2.5 if is_subject else 1.2
