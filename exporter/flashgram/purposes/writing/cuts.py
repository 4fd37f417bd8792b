"""Every opener and ending that a text offers, and the joints at which each could meet the others.

A joint is a kind of cut at which sentences can swap their endings. An opener is the start of a sentence up to a cut,
and an ending is the rest of a sentence from one. Each cut belongs to several joints, from a strict one to a loose one.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.counts import Floats
from flashgram.image.layout import PHRASE_TOKENS
from flashgram.image.phrases import Phrase
from flashgram.purposes.writing.grammar import demand_at, whole_clauses
from flashgram.purposes.writing.sentences import SentenceText
from flashgram.purposes.writing.tagging import Language, Part, language_of, tag
from flashgram.text.corpus.prose import Role

_SENTENCE_TOKENS = range(4, 30)
_MOST_TOKENS_READ = 90_000
"""Tagging takes most of an export's time, and so much text offers more phrases than any board has good use for."""
_QUESTION_MARKS = ("?", "？", "؟")


class Joint(NamedTuple):
    looseness: int
    """0 where the sentences have most in common."""
    source: int
    likeness: Hashable


@dataclass(frozen=True)
class Offer:
    words: Phrase
    is_ending: bool
    joints: tuple[Joint, ...]
    sentence: Phrase
    """The one that it was cut from."""


@dataclass(frozen=True)
class Cuts:
    offers: list[Offer]
    parts: dict[int, Part]
    """By id, the usual part of speech of each word that was tagged."""


class _Sentence(NamedTuple):
    words: Phrase
    note: int
    language: Language | None


def find_cuts(
    text: SentenceText, allowed: NDArray[np.bool_], rarity: Floats, sources: Sequence[int], subjects: Sequence[int]
) -> Cuts:
    """`allowed` says by id which tokens a phrase may hold. Only notes of one source share a joint."""
    cutter = _Cutter(text, allowed.tolist(), sources, subjects)
    for sentence in _most_promising(text, allowed, rarity):
        cutter.cut(sentence)
    return Cuts(cutter.offers, {word: part for (word, part), _ in reversed(cutter.parts.most_common())})


def _most_promising(text: SentenceText, allowed: NDArray[np.bool_], rarity: Floats) -> Iterator[_Sentence]:
    """Short sentences of common words first. A question is none: its start and its end must agree in word order."""
    words, is_stop = text.corpus.words, (text.roles & Role.STOP > 0).tolist()
    cost = np.where(allowed, rarity, 2 * rarity.max()).tolist()
    lines = [
        (note, line)
        for note, line in text.lines()
        if len(line) in _SENTENCE_TOKENS and words[line[-1]] not in _QUESTION_MARKS
    ]
    lines.sort(key=lambda pair: (text.needs_stop and not is_stop[pair[1][-1]], _cost_of_ends(pair[1], cost)))
    tokens_read = takewhile(_MOST_TOKENS_READ.__ge__, accumulate(len(line) for _, line in lines))
    notes = np.split(text.corpus.tokens, text.corpus.document_starts[1:])
    languages: dict[int, Language | None] = {}
    for (note, line), _ in zip(lines, tokens_read, strict=False):
        if note not in languages:
            languages[note] = language_of([words[word] for word in notes[note].tolist()])
        yield _Sentence(
            line, note, languages[note] and (language_of([words[word] for word in line]) or languages[note])
        )


def _cost_of_ends(line: Phrase, cost: Sequence[float]) -> float:
    ends = line[:PHRASE_TOKENS] + line[-PHRASE_TOKENS:]
    return sum(cost[word] for word in ends) / len(ends) + len(line) / _SENTENCE_TOKENS.stop


class _Cutter:
    def __init__(
        self, text: SentenceText, allowed: Sequence[bool], sources: Sequence[int], subjects: Sequence[int]
    ) -> None:
        self._text, self._allowed, self._sources, self._subjects = text, allowed, sources, subjects
        self._is_stop = (text.roles & Role.STOP > 0).tolist()
        tokens = text.corpus.tokens
        stops = tokens[text.roles[tokens] & Role.STOP > 0]
        self._usual_stop = (int(np.bincount(stops).argmax()),) if text.needs_stop else ()
        self.offers: list[Offer] = []
        self.parts = Counter[tuple[int, Part]]()

    def cut(self, sentence: _Sentence) -> None:
        has_stop = self._is_stop[sentence.words[-1]]
        was_cut = sentence.language and self._cut_by_grammar(sentence, sentence.language, has_stop)
        is_fragment = self._text.needs_stop and (sentence.language or not has_stop)
        if not was_cut and not is_fragment:
            self._cut_by_words(sentence, has_stop)

    def _cut_by_grammar(self, sentence: _Sentence, language: Language, has_stop: bool) -> bool:
        line, subject = sentence.words, self._subjects[sentence.note]
        tagged = tag([self._text.corpus.spellings[word] or "X" for word in line], language)  # a gap is like a name
        tagged = tagged[: len(tagged) - has_stop]
        self.parts.update((line[word.place], word.part) for word in tagged)
        if self._text.needs_stop and not has_stop and tagged[-1].part is not Part.NOUN:
            return False  # an item of a list may lack its stop, but this one may lack more
        clauses = list(whole_clauses(tagged, language))
        for clause in clauses:
            start, end = clause[0].place, clause[-1].place + 1
            stop = line[-1:] if has_stop and end == len(line) - 1 else self._usual_stop
            for cut in range(2, len(clause) - 1):
                at = clause[cut].place
                is_near_an_end = min(at - start, end - at) < PHRASE_TOKENS + 1
                if is_near_an_end and at > clause[cut - 1].place and (demand := demand_at(clause, cut, language)):
                    strict = language, demand, line[at - 1], clause[cut - 2].part
                    likenesses = (strict, subject), strict, (language, demand, subject), (language, demand)
                    self._offer(sentence, line[start:at], line[at:end] + stop, likenesses)
        return bool(clauses)

    def _cut_by_words(self, sentence: _Sentence, has_stop: bool) -> None:
        """Without a tagger. An ending must not lie much later in its sentence than an opener ends, or it would expect
        that the verb has come. The first comma tells whether a sentence such as "If ..., then ..." still waits."""
        line, words, subject = sentence.words, self._text.corpus.words, self._subjects[sentence.note]
        is_mark = [bool(self._text.roles[word] & Role.PUNCTUATION) for word in line[: len(line) - has_stop]]
        for at in range(2, min(len(is_mark) - 1, 2 * PHRASE_TOKENS)):
            stage = any(is_mark[:at]), any(is_mark[at:]), at > PHRASE_TOKENS // 2
            by_one_word = stage, line[at - 1], words[line[at]][-1:]
            by_two_words = stage, line[at - 2 : at]
            if not is_mark[at]:
                self._offer(
                    sentence,
                    line[:at],
                    line[at:],
                    ((by_two_words, subject), by_two_words, (by_one_word, subject), by_one_word),
                )

    def _offer(self, sentence: _Sentence, opener: Phrase, ending: Phrase, likenesses: Sequence[Hashable]) -> None:
        source = self._sources[sentence.note]
        joints = tuple(Joint(looseness, source, likeness) for looseness, likeness in enumerate(likenesses))
        for words, is_ending in ((opener, False), (ending, True)):
            if len(words) <= PHRASE_TOKENS and all(map(self._allowed.__getitem__, words)):
                self.offers.append(Offer(words, is_ending, joints, opener + ending))
