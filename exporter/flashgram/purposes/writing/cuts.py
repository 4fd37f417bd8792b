"""Every opener and ending that a text offers, and the joints at which each could meet the others.

A joint is a kind of cut at which sentences can swap their endings. An opener is the start of a sentence up to a cut,
and an ending is the rest of a sentence from one. Each cut belongs to several joints, from a strict one to a loose one.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, count, groupby, takewhile
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Floats
from flashgram.image.layout import PHRASE_TOKENS
from flashgram.image.phrases import Phrase
from flashgram.purposes.writing.grammar import demand_at, whole_clauses
from flashgram.purposes.writing.sentences import SentenceText
from flashgram.purposes.writing.tagging import Language, Part, language_of, tag
from flashgram.purposes.writing.topics import FIELDS
from flashgram.text.corpus.prose import Role

FIRST_LOOSE, LOOSEST = 2, 4
"""Of the joints of a cut. The strictest is 0."""
_SENTENCE_TOKENS = range(4, 30)
_MOST_TOKENS_READ = 60_000
"""Tagging takes most of an export's time, and so much text offers more phrases than any board has good use for."""
_ENOUGH_OFFERS = 4_000
"""With fewer, doubtful lines are cut too. A chat has hardly any others."""
_QUESTION_MARKS = ("?", "？", "؟")


class Joint(NamedTuple):
    looseness: int
    source: int
    likeness: int
    """A number for what its cuts share."""


class Offer(NamedTuple):
    words: Phrase
    length: int
    """In words, without its punctuation."""
    is_ending: bool
    joints: tuple[Joint, ...]
    turn: Hashable
    """What a reader notices of the cut, such as its word."""
    sentence: Phrase
    """The one that it was cut from."""
    is_doubtful: bool
    """Whether that may be a fragment."""


class Usage(NamedTuple):
    part: Part
    tags: tuple[str, ...]
    """Two for a word such as "it's"."""


@dataclass(frozen=True)
class Cuts:
    offers: list[Offer]
    usages: dict[int, Usage]
    """By id, the commonest of each word that was tagged."""


class _Sentence(NamedTuple):
    words: Phrase
    note: int
    language: Language | None


def find_cuts(
    text: SentenceText, allowed: NDArray[np.bool_], rarity: Floats, sources: Sequence[int], subjects: Sequence[int]
) -> Cuts:
    """`allowed` says by id which tokens a phrase may hold. Only notes of one source share a joint."""
    cutter = _Cutter(text, allowed.tolist(), sources, subjects)
    rejected = [sentence for sentence in _most_promising(text, allowed, rarity) if not cutter.cut(sentence)]
    if len(cutter.offers) < _ENOUGH_OFFERS:
        for sentence in rejected:
            cutter.cut_by_words(sentence, is_doubtful=True)
    return Cuts(cutter.offers, {word: usage for (word, usage), _ in reversed(cutter.usages.most_common())})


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


def _likenesses(strict: Hashable, loose: Hashable, subject: int) -> tuple[Hashable, ...]:
    """What the cuts of each joint share, the strictest first. Notes on one subject make more sense together."""
    return (strict, subject % FIELDS), strict, (loose, subject), (loose, subject % FIELDS), loose


class _Cutter:
    def __init__(
        self, text: SentenceText, allowed: Sequence[bool], sources: Sequence[int], subjects: Sequence[int]
    ) -> None:
        self._text, self._allowed, self._sources, self._subjects = text, allowed, sources, subjects
        self._is_stop = (text.roles & Role.STOP > 0).tolist()
        self._is_word = (text.roles & Role.PUNCTUATION == 0).tolist()
        tokens = text.corpus.tokens
        stops = tokens[text.roles[tokens] & Role.STOP > 0]
        self._usual_stop = (int(np.bincount(stops).argmax()),) if text.needs_stop else ()
        self._likeness_numbers: dict[Hashable, int] = defaultdict(count().__next__)
        self.offers: list[Offer] = []
        self.usages = Counter[tuple[int, Usage]]()

    def cut(self, sentence: _Sentence) -> bool:
        """Returns False for what seems to be no whole sentence."""
        if sentence.language:
            return self._cut_by_grammar(sentence, sentence.language)
        if self._text.needs_stop and not self._is_stop[sentence.words[-1]]:
            return False
        self.cut_by_words(sentence, is_doubtful=False)
        return True

    def _cut_by_grammar(self, sentence: _Sentence, language: Language) -> bool:
        has_stop = self._is_stop[sentence.words[-1]]
        line, subject = sentence.words, self._subjects[sentence.note]
        tagged = tag([self._text.corpus.spellings[word] or "X" for word in line], language)  # a gap is like a name
        tagged = tagged[: len(tagged) - has_stop]
        for place, group in groupby(tagged, attrgetter("place")):
            pieces = list(group)
            self.usages[line[place], Usage(pieces[0].part, tuple(piece.tag for piece in pieces))] += 1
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
                    loose = language, demand
                    likenesses = _likenesses((loose, line[at - 1], clause[cut - 2].part), loose, subject)
                    self._offer(
                        sentence, line[start:at], line[at:end] + stop, likenesses, demand.last or demand.following[0]
                    )
        return bool(clauses)

    def cut_by_words(self, sentence: _Sentence, is_doubtful: bool) -> None:
        """Without a tagger. An ending must not lie much later in its sentence than an opener ends, or it would expect
        that the verb has come. The commas tell whether a sentence such as "If ..., then ..." still waits."""
        words, subject = self._text.corpus.words, self._subjects[sentence.note]
        has_stop = self._is_stop[sentence.words[-1]]
        line, stop = (sentence.words[:-1], sentence.words[-1:]) if has_stop else (sentence.words, self._usual_stop)
        is_mark = [not self._is_word[word] for word in line]
        for at in range(2, min(len(line) - 1, 2 * PHRASE_TOKENS)):
            stage = any(is_mark[:at]), any(is_mark[at:]), at > PHRASE_TOKENS // 2
            two_words, one_word = (stage, line[at - 2 : at]), (stage, line[at - 1], words[line[at]][-1:])
            if not is_mark[at]:
                likenesses = _likenesses(two_words, one_word, subject)
                self._offer(sentence, line[:at], line[at:] + stop, likenesses, line[at - 1], is_doubtful)

    def _offer(
        self,
        sentence: _Sentence,
        opener: Phrase,
        ending: Phrase,
        likenesses: Sequence[Hashable],
        turn: Hashable,
        is_doubtful: bool = False,
    ) -> None:
        for words, is_ending in ((opener, False), (ending, True)):
            if len(words) <= PHRASE_TOKENS and all(map(self._allowed.__getitem__, words)):
                source, length = self._sources[sentence.note], sum(map(self._is_word.__getitem__, words))
                numbers = map(self._likeness_numbers.__getitem__, likenesses)
                joints = tuple(Joint(looseness, source, number) for looseness, number in enumerate(numbers))
                self.offers.append(Offer(words, length, is_ending, joints, turn, opener + ending, is_doubtful))
