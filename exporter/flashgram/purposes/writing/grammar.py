"""Where a tagged sentence can be cut, and what its first part then asks of any second part.

There is no parser. A sentence owes one finite verb, and one more for each subordinator or relative. Only sentences
that pay exactly that are used, which leaves out fragments, most wrong tags, and clauses whose start cannot be seen.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from flashgram.purposes.writing.tagging import INFINITIVE, Language, Part, Tagged

Words = Sequence[Tagged]

_OPENS_CLAUSE = (Part.SUBORDINATOR, Part.RELATIVE)
_VERBS = (Part.FINITE_VERB, Part.OTHER_VERB)
_NOMINALS = (Part.NOUN, Part.PRONOUN)
_LANDMARKS = (*_OPENS_CLAUSE, *_VERBS, Part.PREPOSITION, Part.CONJUNCTION, Part.COMMA)
_CUT_AFTER = (*_VERBS, Part.PREPOSITION, Part.DETERMINER, Part.SUBORDINATOR, Part.COMMA)
_NO_CUT_BEFORE = (Part.ADVERB, Part.COMMA, Part.CONJUNCTION, Part.OTHER)


class Expectation(NamedTuple):
    """Two sentences can swap their endings at cuts that have the same demand."""

    last: str
    """The word before the cut, if it matters: "a" is not "an", and each verb and preposition takes its own objects."""
    following: tuple[Part, str]
    owed_verb: tuple[object, ...]
    """If a finite verb is still to come: its form, whether its subject has come, and the commas on the way."""
    landmark: str
    """What ends the group of words that the cut lies in. In "makes the task easier" more is due than a noun."""
    german_clause: tuple[object, ...]


def whole_clauses(words: Words, language: Language) -> Iterator[Words]:
    """Each part of a sentence that could be a sentence by itself. "If it rains, we stay at home for a day" has
    "it rains", "we stay at home", and more."""
    starts = [at for at in range(len(words)) if _can_start(words, at, language)]
    ends = [at for at in range(1, len(words) + 1) if _can_end(words, at, language)]
    return (words[start:end] for start in starts for end in ends if _is_whole(words[start:end], language))


def _can_start(words: Words, at: int, language: Language) -> bool:
    if not at or words[at - 1].text == ";":
        return True
    if words[at].part in _LANDMARKS and words[at].part not in (Part.SUBORDINATOR, Part.PREPOSITION):
        return False
    if words[at - 1].part is Part.CONJUNCTION and words[at - 2].part is Part.COMMA:
        return not _verbs_owed(words[:at])
    follows_a_verb = words[at - 1].part is Part.COMMA and any(word.part is Part.FINITE_VERB for word in words[:at])
    opens = words[at - 1].part is Part.SUBORDINATOR or (follows_a_verb and _verbs_owed(words[:at]) == 1)
    return opens and language is Language.ENGLISH and not _has_gap(words[:at])


def _can_end(words: Words, at: int, language: Language) -> bool:
    if at == len(words) or words[at].text == ";":
        return True
    if words[at].part is Part.COMMA:
        return words[at - 1].part is not Part.OTHER
    verb_is_due = language is Language.GERMAN and any(word.part is Part.OTHER_VERB for word in words[at:])
    goes_on = words[at].part in (Part.PREPOSITION, Part.CONJUNCTION, *_OPENS_CLAUSE) and words[at].text not in (
        "of",
        "to",
        "than",
        "that",
    )
    return words[at - 1].part is Part.NOUN and goes_on and not verb_is_due


def expectation_at(words: Words, cut: int, language: Language) -> Expectation | None:
    """Of the cut before `words[cut]`. None where no cut is safe."""
    before, after = words[:cut], words[cut:]
    last, following, owed = before[-1], after[0], _verbs_owed(before)
    is_between_groups = last.part in _CUT_AFTER or (last.part in _NOMINALS and following.part is Part.FINITE_VERB)
    is_in_list = last.part is Part.COMMA and (not owed or _has_subject(before))
    if (
        not is_between_groups
        or following.part in _NO_CUT_BEFORE
        or owed not in (0, 1)
        or is_in_list
        or _has_gap(before)
    ):
        return None
    return Expectation(
        last="" if _stands_for_any(last, following) else last.text,
        following=_following(after),
        owed_verb=_owed_verb(before, after, language) if owed else (),
        landmark="" if owed or following.part in _VERBS else _landmark(after),
        german_clause=_german_clause(before, after) if language is Language.GERMAN else (),
    )


def _is_whole(words: Words, language: Language) -> bool:
    until_verb = takewhile(lambda word: word.part is not Part.FINITE_VERB, words)
    has_start = any(language is Language.GERMAN or word.part in _NOMINALS for word in until_verb)
    return has_start and not _verbs_owed(words) and not any(word.text in (";", ":") for word in words)


def _verbs_owed(words: Words) -> int:
    return 1 + sum((word.part in _OPENS_CLAUSE) - (word.part is Part.FINITE_VERB) for word in words)


def _stands_for_any(last: Tagged, following: Tagged) -> bool:
    """Any noun can take a verb of the right form, and "can", "must" and "to" all take an infinitive."""
    return last.part is Part.NOUN or following.form == INFINITIVE


def _has_gap(before: Words) -> bool:
    """After "what we" or "the things that we", an object is left out further on."""
    return any(word.part is Part.RELATIVE for word in before) or any(
        earlier.part is Part.NOUN and word.part is Part.SUBORDINATOR for earlier, word in pairwise(before)
    )


def _has_subject(before: Words) -> bool:
    """Whether the clause under way has had a noun or pronoun. A clause begins after a verb, comma or subordinator."""
    starts = (Part.FINITE_VERB, Part.COMMA, Part.SUBORDINATOR)
    clause = takewhile(lambda word: word.part not in starts, reversed(before))
    return any(word.part in _NOMINALS for word in clause)


def _following(after: Words) -> tuple[Part, str]:
    """A noun group counts as a noun, whatever adjective it begins with, and as a determiner if it is complete."""
    first = after[0]
    if first.part in _LANDMARKS:
        return first.part, first.form or first.text
    if first.part in (Part.DETERMINER, Part.PRONOUN):
        return Part.DETERMINER, ""
    group = takewhile(lambda word: word.part not in _LANDMARKS, after)
    return (Part.NOUN if any(word.part is Part.NOUN for word in group) else first.part), ""


def _owed_verb(before: Words, after: Words, language: Language) -> tuple[object, ...]:
    on_the_way = list(takewhile(lambda word: word.part is not Part.FINITE_VERB, after))
    marks = tuple(word.part for word in on_the_way if word.part in (Part.COMMA, *_OPENS_CLAUSE))
    brings_own_subject = language is Language.ENGLISH and before[-1].part in (Part.COMMA, Part.SUBORDINATOR)
    if brings_own_subject and any(word.part in _NOMINALS for word in on_the_way):
        return "any", marks
    return after[len(on_the_way)].form, marks, _has_subject(before)


def _landmark(after: Words) -> str:
    for earlier, word in pairwise(after):
        if word.part in _LANDMARKS and word.text != "of":
            return word.form or word.text
        if earlier.part in _NOMINALS and word.part not in (Part.NOUN, Part.PREPOSITION):
            return word.part.name
    return ""


def _german_clause(before: Words, after: Words) -> tuple[object, ...]:
    """German puts a clause's other verbs last, and any of its groups first. So a cut must agree in its finite verb,
    in the verbs still to come, in how many groups without a preposition it has had, and in its word's role."""
    finite = [word.text for word in before if word.part in (Part.FINITE_VERB, Part.SUBORDINATOR)]
    clause = takewhile(lambda word: word.part is not Part.COMMA, after)
    verbs = tuple(word.form or word.text for word in clause if word.part is Part.OTHER_VERB)
    groups, is_governed = 0, False
    for word in before:
        groups += word.part in _NOMINALS and not is_governed
        is_governed = (
            word.part is Part.PREPOSITION or (is_governed and word.part not in _VERBS) or word.part is Part.NOUN
        )
    governor = before[-2] if before[-1].part is Part.DETERMINER and len(before) > 1 else before[-1]
    return tuple(finite[-1:]), verbs, groups, governor.text if governor.part is Part.PREPOSITION else governor.part
