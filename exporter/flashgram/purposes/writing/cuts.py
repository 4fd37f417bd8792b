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
from flashgram.purposes.writing.tagging import Part, Tagged, Usage, language_of, tag, usage_of
from flashgram.text.privacy.rare_words import in_two_notes, token_places

_SENTENCE_TOKENS = range(4, 30)
_MOST_TOKENS_TAGGED = 50_000
"""Tagging is slow, and so much text offers more phrases than any board has good use for."""


class Offer(NamedTuple):
    """An opener or an ending."""

    words: Phrase
    is_ending: bool
    length: int
    """In words, without its punctuation."""
    kinds: tuple[Hashable, Hashable]
    """The kind of its cut, told strictly and loosely. Strict partners make better sense, but there are fewer."""
    note: int
    is_doubtful: bool
    """Whether its sentence may be a fragment. Those are needed by a small text, and by one of commands or proverbs."""


class _Sentence(NamedTuple):
    words: Phrase
    """Without its stop."""
    stop: Phrase
    longest: list[int]
    """Its part of `longest_runs`."""
    note: int
    tagged: list[Tagged]
    """Empty if there is no tagger for its language."""


_Cut = tuple[int, int, int, tuple[Hashable, Hashable]]
"""Where the opener begins, where the cut is, where the ending ends, and the cut's kinds."""


def longest_runs(text: SentenceText, is_allowed: NDArray[np.bool_], is_private: bool) -> Ints:
    """For each token, how many tokens a phrase that begins there may have. `is_allowed` is by a word's id.

    In a private text the whole phrase must stand in two notes, so no phrase tells what the text says only once.
    """
    tokens, places = text.corpus.tokens, token_places(text.corpus)
    starts, longest = np.arange(len(tokens)), np.zeros(len(tokens), np.int8)
    runs: Ints = np.zeros(len(tokens), np.int64)  # equal runs have equal numbers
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
    sentences, is_word, offers = list(_most_promising(text, longest)), text.is_word.tolist(), []
    uses = Counter(
        (sentence.words[place], usage_of(list(pieces)))
        for sentence in sentences
        for place, pieces in groupby(sentence.tagged, attrgetter("place"))
    )
    usages = {word: usage for (word, usage), _ in reversed(uses.most_common())}
    stops = Counter(sentence.stop for sentence in sentences if sentence.stop)
    usual_stop = stops.most_common(1)[0][0] if text.needs_stop and stops else ()
    for sentence in sentences:
        line, tagged, lacks_stop = sentence.words, sentence.tagged, text.needs_stop and not sentence.stop
        # An item of a list may lack its stop. But if it does not end in a noun, it may lack more.
        clauses = list(whole_clauses(tagged)) if tagged and (not lacks_stop or tagged[-1].part is Part.NOUN) else []
        is_doubtful = not clauses and (lacks_stop or bool(tagged))
        cuts = _cuts_by_grammar(sentence, clauses, usages) if clauses else _cuts_by_words(line, text)
        for start, at, end, kinds in cuts:
            stop = (end == len(line) and sentence.stop) or usual_stop
            for first, last, words in (start, at, line[start:at]), (at, end, line[at:end] + stop):
                if last - first <= sentence.longest[first] and len(words) <= PHRASE_TOKENS and is_word[line[end - 1]]:
                    length = sum(map(is_word.__getitem__, words))
                    offers.append(Offer(words, first == at, length, kinds, sentence.note, is_doubtful))
    return offers, usages


def _most_promising(text: SentenceText, longest: Ints) -> Iterator[_Sentence]:
    """The sentences to cut, those first that offer a long opener or ending for few tokens to tag.

    A question is left out, because its start and its end must agree in word order.
    """
    corpus, sizes, room = text.corpus, line_lengths(text.corpus.tokens) - 1, _MOST_TOKENS_TAGGED
    ends = np.cumsum(sizes + 1) - 1
    starts, has_stop = ends - sizes, text.is_stop[corpus.tokens[ends - 1]]
    ending = sum(longest.take(ends - has_stop - size, mode="clip") >= size for size in range(1, PHRASE_TOKENS))
    promise = (longest[starts] + ending) / np.sqrt(sizes) * (1 + has_stop)
    notes = corpus.document_starts.searchsorted(starts, side="right") - 1
    best_first = np.argsort(-promise.round(6), kind="stable")
    for start, end, stops, note in np.c_[starts, ends, has_stop, notes][best_first].tolist():
        line, of_note = tuple(corpus.tokens[start:end].tolist()), text.languages[note]
        if len(line) in _SENTENCE_TOKENS and corpus.words[line[-1]] not in ("?", "？", "؟"):
            language = of_note and (language_of([corpus.words[word] for word in line]) or of_note)
            tagged = tag([corpus.spellings[word] for word in line], language) if language else []
            size = len(line) - stops
            yield _Sentence(line[:size], line[size:], longest[start:end].tolist(), note, tagged[: -stops or None])
            if (room := room - len(line)) < 0:
                return


def _cuts_by_grammar(sentence: _Sentence, clauses: list[list[Tagged]], usages: dict[int, Usage]) -> Iterator[_Cut]:
    """The tagger often mistakes a noun for a verb or the reverse, so no cut lies before a word in its rarer role."""
    for clause in clauses:
        start, end = clause[0].place, clause[-1].place + 1
        for cut in range(1, len(clause)):
            at = clause[cut].place
            is_of_use = at - start <= sentence.longest[start] or end - at <= sentence.longest[at]
            is_noun, is_mostly_noun = (word.part is Part.NOUN for word in (clause[cut], usages[sentence.words[at]]))
            is_sure = at > clause[cut - 1].place and is_noun == is_mostly_noun
            if is_of_use and is_sure and (loose := expectation_at(clause, cut)):
                yield start, at, end, ((loose, sentence.words[at - 1], cut > 1 and clause[cut - 2].part), loose)


def _cuts_by_words(line: Phrase, text: SentenceText) -> Iterator[_Cut]:
    """Without a tagger, cuts are alike if they follow the same words at the same stage of their sentences.

    An ending that lay much later than an opener ends would expect that the verb has come. The commas tell whether a
    sentence such as "If ..., then ..." still waits for its second half.
    """
    is_word = text.is_word[list(line)].tolist()
    for at in range(2, min(len(line) - 1, 2 * PHRASE_TOKENS)):
        stage = all(is_word[:at]), all(is_word[at:]), at > PHRASE_TOKENS // 2
        if is_word[at]:
            last_letter = text.corpus.words[line[at]][-1:]
            yield 0, at, len(line), ((stage, line[at - 2 : at]), (stage, line[at - 1], last_letter))
