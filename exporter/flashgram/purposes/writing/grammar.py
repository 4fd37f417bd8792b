"""Where a tagged sentence can be cut, and what its first part then expects of any second part.

There is no parser, only a count: a sentence needs one finite verb, and one more for each word such as "if" or "which".
Only sentences with exactly that many are used, which leaves out fragments and most sentences with a wrong tag.
"""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from flashgram.purposes.writing.tagging import BEFORE_INFINITIVES, Part, Tagged

Words = list[Tagged]

_OPENS_CLAUSE = (Part.SUBORDINATOR, Part.RELATIVE)
_VERBS = (Part.FINITE_VERB, Part.OTHER_VERB)
_NOMINALS = (Part.NOUN, Part.PRONOUN)
_BEGINS_ADDITION = (*_OPENS_CLAUSE, Part.PREPOSITION, Part.CONJUNCTION, Part.COMMA)
_ENDS_GROUP = (*_BEGINS_ADDITION, *_VERBS)
_CUT_AFTER = (*_VERBS, Part.PREPOSITION, Part.DETERMINER, Part.SUBORDINATOR, Part.COMMA)
_NO_CUT_BEFORE = (Part.ADVERB, Part.COMMA, Part.CONJUNCTION, Part.OTHER)


class Expectation(NamedTuple):
    """Two sentences can swap their endings at cuts with the same expectation."""

    last: str
    """The word before the cut, if it matters: "a" is not "an", and each verb and preposition takes its own objects."""
    following: tuple[Part, str]
    """What comes next: its part of speech, and a verb's form or a little word's text."""
    missing_verb: tuple[object, ...]
    """If a finite verb is still to come: its form, whether its subject has come, and the commas on the way."""
    group_end: str
    """What ends the group of words around the cut: "makes the | task easier" needs more than a noun."""
    german_clause: tuple[object, ...]


def whole_clauses(words: Words) -> Iterator[Words]:
    """Each part of a sentence that could be a sentence by itself.

    "If it rains, we stay at home for a day" also holds "we stay at home for a day" and "we stay at home".
    """
    ends = [at for at in range(1, len(words) + 1) if _can_end(words[at - 1], words[at:])]
    for start in (at for at in range(len(words)) if _can_start(words[:at], words[at])):
        yield from filter(_is_whole, (words[start:end] for end in ends))


def expectation_at(words: Words, cut: int) -> Expectation | None:
    """What the words before `words[cut]` expect. None where no cut is safe."""
    before, after = words[:cut], words[cut:]
    last, following, missing = before[-1], after[0], _verbs_missing(before)
    is_between_groups = last.part in _CUT_AFTER or (last.part in _NOMINALS and following.part is Part.FINITE_VERB)
    is_in_list = last.part is Part.COMMA and (not missing or _has_subject(before))
    is_unsafe = following.part in _NO_CUT_BEFORE or missing not in (0, 1) or is_in_list or _has_gap(before)
    if is_unsafe or not is_between_groups:
        return None
    return Expectation(
        last="" if last.part is Part.NOUN or last.tag in BEFORE_INFINITIVES else last.text,
        following=_following(after),
        missing_verb=_missing_verb(before, after) if missing else (),
        group_end="" if missing or following.part in _VERBS else _group_end(after),
        german_clause=_german_clause(before, after) if last.is_german else (),
    )


def _can_start(before: Words, first: Tagged) -> bool:
    """A clause begins after ";" or ", but", and in English after "if" or after the comma that ends such a clause."""
    if not before or before[-1].text == ";":
        return True
    if [word.part for word in before[-2:]] == [Part.COMMA, Part.CONJUNCTION]:
        return not _verbs_missing(before)
    had_verb = any(word.part is Part.FINITE_VERB for word in before)
    ends_a_clause = before[-1].part is Part.COMMA and had_verb and _verbs_missing(before) == 1
    opens = ends_a_clause or (before[-1].part is Part.SUBORDINATOR and before[-1].text != "as")  # "as a result"
    return opens and not first.is_german and first.part not in _ENDS_GROUP and not _has_gap(before)


def _can_end(last: Tagged, after: Words) -> bool:
    """A clause may be cut short after a noun, if what follows only adds to it."""
    if not after or after[0].text == ";":
        return last.part not in (Part.PREPOSITION, Part.DETERMINER) and last.tag not in BEFORE_INFINITIVES
    adds = after[0].part in _BEGINS_ADDITION and after[0].text not in ("of", "to", "than", "that")
    verb_is_due = last.is_german and any(word.part is Part.OTHER_VERB for word in after)
    return last.part is Part.NOUN and adds and not verb_is_due


def _is_whole(words: Words) -> bool:
    until_verb = takewhile(lambda word: word.part is not Part.FINITE_VERB, words)
    has_start = any(word.is_german or word.part in _NOMINALS for word in until_verb)
    return has_start and not _verbs_missing(words) and not any(word.text in (";", ":") for word in words)


def _verbs_missing(words: Words) -> int:
    return 1 + sum([(word.part in _OPENS_CLAUSE) - (word.part is Part.FINITE_VERB) for word in words])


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
    if first.part in _ENDS_GROUP:
        return first.part, first.form or first.text
    if first.part in (Part.DETERMINER, Part.PRONOUN):
        return Part.DETERMINER, ""
    group = takewhile(lambda word: word.part not in _ENDS_GROUP, after)
    return (Part.NOUN if any(word.part is Part.NOUN for word in group) else first.part), ""


def _missing_verb(before: Words, after: Words) -> tuple[object, ...]:
    on_the_way = list(takewhile(lambda word: word.part is not Part.FINITE_VERB, after))
    marks = tuple(word.part for word in on_the_way if word.part in (Part.COMMA, *_OPENS_CLAUSE))
    brings_own_subject = not after[0].is_german and before[-1].part in (Part.COMMA, Part.SUBORDINATOR)
    if brings_own_subject and any(word.part in _NOMINALS for word in on_the_way):
        return "any", marks
    return after[len(on_the_way)].form, marks, _has_subject(before)


def _group_end(after: Words) -> str:
    for earlier, word in pairwise(after):
        if word.part in _ENDS_GROUP and word.text != "of":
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
        is_governed = word.part in (Part.PREPOSITION, Part.NOUN) or (is_governed and word.part not in _VERBS)
    governor = before[-2] if before[-1].part is Part.DETERMINER and len(before) > 1 else before[-1]
    return tuple(finite[-1:]), verbs, groups, governor.text if governor.part is Part.PREPOSITION else governor.part
