"""Cut the text's sentences in two, into the openers and endings that a model may store.

An opener is the start of a sentence up to a cut, and an ending is the rest of a sentence from a cut. Each cut has a
kind, and an opener can be joined with any ending whose cut is of the same kind.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Ints, distinct
from flashgram.image.layout import PHRASE_TOKENS
from flashgram.image.phrases import Phrase
from flashgram.purposes.writing.grammar import expectation_at, whole_clauses
from flashgram.purposes.writing.sentence_text import SentenceText, line_lengths
from flashgram.purposes.writing.tagging import Language, Part, Tagged, Usage, language_of, tag
from flashgram.text.corpus.prose import Role
from flashgram.text.privacy.rare_words import in_two_notes, token_places

_SENTENCE_TOKENS = range(4, 30)
_MOST_TOKENS_TAGGED = 50_000
"""Tagging is slow, and so much text offers more phrases than any board has good use for."""
_QUESTION_MARKS = ("?", "？", "؟")


class Offer(NamedTuple):
    """An opener or an ending."""

    words: Phrase
    is_ending: bool
    length: int
    """In words, without its punctuation."""
    kinds: tuple[Hashable, Hashable]
    """The kind of its cut, told strictly and loosely. Strict partners make better sense, and loose ones are more."""
    note: int
    sentence: Phrase
    """The sentence that it was cut from."""
    is_doubtful: bool
    """Whether that may be a fragment."""


def longest_runs(text: SentenceText, is_allowed: NDArray[np.bool_], is_private: bool) -> Ints:
    """For each token, how many tokens a phrase that begins there may have. `is_allowed` is by a word's id.

    In a private text the whole phrase must stand in two notes, so no phrase tells what the text says only once.
    """
    tokens, places = text.corpus.tokens, token_places(text.corpus)
    starts, runs, longest = np.arange(len(tokens)), np.zeros(len(tokens), np.int64), np.zeros(len(tokens), np.int8)
    for size in range(1, PHRASE_TOKENS + 1):
        goes_on = is_allowed[tokens[starts + size - 1]]
        starts, runs = starts[goes_on], runs[goes_on]
        if is_private and len(starts):
            runs = distinct(runs * np.int64(len(is_allowed)) + tokens[starts + size - 1])[1]
            is_repeated = in_two_notes(runs, places[starts])
            starts, runs = starts[is_repeated], runs[is_repeated]
        longest[starts] = size
    return longest


def find_offers(text: SentenceText, longest: Ints) -> tuple[list[Offer], dict[int, Usage]]:
    """All openers and endings within `longest_runs`, and by id the commonest usage of each word that was tagged."""
    cutter, corpus, lines = _Cutter(text, longest), text.corpus, text.lines()
    for number, start in _most_promising(text, lines, longest):
        note = text.note_at(start)
        language = text.languages[note] and (
            language_of([corpus.words[word] for word in lines[number]]) or text.languages[note]
        )
        cutter.cut(_Sentence(lines[number], start, note), language)
    return cutter.offers, {word: usage for (word, usage), _ in reversed(cutter.usages.most_common())}


def _most_promising(text: SentenceText, lines: list[Phrase], longest: Ints) -> Iterator[tuple[int, int]]:
    """The number and the first token of each line to cut, those first that offer a long phrase for few tokens.

    A question is left out, because its start and its end must agree in word order.
    """
    tokens, sizes = text.corpus.tokens, line_lengths(text.corpus.tokens) - 1
    ends = np.cumsum(sizes + 1) - 1
    starts, has_stop = ends - sizes, text.roles[tokens[ends - 1]] & Role.STOP > 0
    ending = sum(longest.take(ends - has_stop - size, mode="clip") >= size for size in range(1, PHRASE_TOKENS))
    promise = (longest[starts] + np.maximum(longest[starts], ending) + ending) / np.sqrt(sizes) * (1 + has_stop)
    room = _MOST_TOKENS_TAGGED
    for number in np.argsort(-promise.round(6), kind="stable").tolist():
        if len(lines[number]) in _SENTENCE_TOKENS and text.corpus.words[lines[number][-1]] not in _QUESTION_MARKS:
            yield number, int(starts[number])
            if (room := room - len(lines[number])) < 0:
                return


class _Sentence(NamedTuple):
    words: Phrase
    start: int
    """Where it stands among the text's tokens."""
    note: int


class _Cutter:
    def __init__(self, text: SentenceText, longest: Ints) -> None:
        self._text, self._longest = text, longest.tolist()
        self._is_stop = (text.roles & Role.STOP > 0).tolist()
        self._is_word = (text.roles & Role.PUNCTUATION == 0).tolist()
        tokens = text.corpus.tokens
        stops = tokens[text.roles[tokens] & Role.STOP > 0]
        self._usual_stop = (int(np.bincount(stops).argmax()),) if text.needs_stop else ()
        self.offers: list[Offer] = []
        self.usages = Counter[tuple[int, Usage]]()

    def cut(self, sentence: _Sentence, language: Language | None) -> None:
        """What seems to be no whole sentence is cut by its words alone, and marked as doubtful."""
        size = len(sentence.words) - self._is_stop[sentence.words[-1]]
        lacks_stop = self._text.needs_stop and size == len(sentence.words)
        tagged = self._tagged(sentence.words, language, size) if language else []
        # An item of a list may lack its stop. But if it does not end in a noun, it may lack more.
        if language and (not lacks_stop or tagged[-1].part is Part.NOUN):
            clauses = list(whole_clauses(tagged, language))
            for clause in clauses:
                self._cut_by_grammar(sentence, clause, language)
            if clauses:
                return
        self._cut_by_words(sentence, size, is_doubtful=bool(language) or lacks_stop)

    def _tagged(self, words: Phrase, language: Language, size: int) -> list[Tagged]:
        spelled = [self._text.corpus.spellings[word] or "X" for word in words]  # a gap is like a name
        tagged = [piece for piece in tag(spelled, language) if piece.place < size]
        for place, group in groupby(tagged, attrgetter("place")):
            self.usages[words[place], Usage.of(list(group))] += 1
        return tagged

    def _cut_by_grammar(self, sentence: _Sentence, clause: list[Tagged], language: Language) -> None:
        start, end = clause[0].place, clause[-1].place + 1
        for cut in range(1, len(clause)):
            at = clause[cut].place
            is_of_use = at > clause[cut - 1].place and (
                self._is_phrase(sentence, start, at) or self._is_phrase(sentence, at, end)
            )
            if is_of_use and (expected := expectation_at(clause, cut, language)):
                strict = language, expected, sentence.words[at - 1], cut > 1 and clause[cut - 2].part
                self._offer(sentence, (start, at, end), (strict, (language, expected)), is_doubtful=False)

    def _cut_by_words(self, sentence: _Sentence, size: int, is_doubtful: bool) -> None:
        """Without a tagger, cuts are alike if they follow the same words at the same stage of their sentences.

        An ending that lay much later than an opener ends would expect that the verb has come. The commas tell whether
        a sentence such as "If ..., then ..." still waits for its second half.
        """
        line, words = sentence.words, self._text.corpus.words
        is_mark = [not self._is_word[word] for word in line[:size]]
        for at in range(2, min(size - 1, 2 * PHRASE_TOKENS)):
            stage = any(is_mark[:at]), any(is_mark[at:]), at > PHRASE_TOKENS // 2
            if not is_mark[at]:
                kinds = (stage, line[at - 2 : at]), (stage, line[at - 1], words[line[at]][-1:])
                self._offer(sentence, (0, at, size), kinds, is_doubtful)

    def _is_phrase(self, sentence: _Sentence, start: int, end: int) -> bool:
        return bool(end - start <= self._longest[sentence.start + start])

    def _offer(
        self, sentence: _Sentence, edges: tuple[int, int, int], kinds: tuple[Hashable, Hashable], is_doubtful: bool
    ) -> None:
        """`edges` are where the opener begins, where the cut is, and where the ending ends before its stop."""
        (start, at, end), line = edges, sentence.words
        stop = line[end:] if end == len(line) - 1 and self._is_stop[line[end]] else self._usual_stop
        for first, last, words in ((start, at, line[start:at]), (at, end, line[at:end] + stop)):
            if self._is_phrase(sentence, first, last) and len(words) <= PHRASE_TOKENS and self._is_word[line[end - 1]]:
                length = sum(map(self._is_word.__getitem__, words))
                self.offers.append(
                    Offer(words, first == at, length, kinds, sentence.note, line[start:end], is_doubtful)
                )
