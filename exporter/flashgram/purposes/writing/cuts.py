"""Cut the text's sentences in two, into the openers and endings that a model may store.

An opener is the start of a sentence up to a cut, and an ending is the rest of a sentence from a cut. Each cut has a
kind, and an opener can be joined with any ending whose cut is of the same kind.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from flashgram.fit.arrays import Ints, distinct
from flashgram.image.layout import PHRASE_TOKENS
from flashgram.image.phrases import Phrase
from flashgram.purposes.writing.grammar import Language, Tag, clauses, expectation, tag
from flashgram.purposes.writing.sentence_text import SentenceText
from flashgram.text.corpus import Corpus
from flashgram.text.privacy.rare_words import in_two_notes, token_places

_MOST_TOKENS = 50_000
"""Tagging is slow, and so much text offers more phrases than any board has good use for."""
_LONGEST_SENTENCE = 50
"""In tokens. A longer one has too many clauses to try."""
_UNSAFE = regex.compile(r"\p{N}|^[:;]$")
"""A digit may be part of a secret, and a colon or a semicolon promises more than a phrase can keep."""

_Cut = tuple[int, int, int, tuple[Hashable, Hashable]]
"""Where the opener begins, where the cut is, where the ending ends, and the cut's kinds."""


class Offer(NamedTuple):
    """An opener or an ending."""

    words: Phrase
    is_ending: bool
    length: int
    """In words, without its punctuation."""
    kinds: tuple[Hashable, Hashable]
    """The kind of its cut, told strictly and loosely. Strict partners make better sense, but there are fewer."""
    source: int
    language: Language | None
    is_cut_short: bool
    """Whether it is an ending that no stop followed in the text."""


class Sentence(NamedTuple):
    words: Phrase
    """Without its stop."""
    stop: Phrase
    longest: list[int]
    """For each word, the most tokens that a phrase may have if it begins there."""
    source: int
    language: Language | None
    tags: list[Tag]
    """Empty if there is no tagger for its language."""


def longest_runs(text: Corpus, storable: NDArray[np.bool_], is_private: bool) -> Ints:
    """For each token, how many tokens a phrase that begins there may have. `storable` is by a word's id.

    In a private text the whole phrase must stand in two notes, so no phrase tells what the text says only once.
    """
    tokens, places = text.tokens, token_places(text)
    is_allowed = storable & [not _UNSAFE.search(word) for word in text.words]
    starts, longest = np.arange(len(tokens)), np.zeros(len(tokens), np.int64)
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


def best_sentences(text: SentenceText, longest: Ints, by_source: bool) -> Iterator[Sentence]:
    """The sentences to cut, those first that offer a long opener or ending for few tokens to tag.

    A question is left out, because its start and its end must agree in word order.
    """
    corpus, starts, ends, room = text.corpus, text.edges[:-1], text.edges[1:] - 1, _MOST_TOKENS
    has_stop = text.is_stop[corpus.tokens[ends - 1]]
    ending = sum(longest.take(ends - has_stop - size, mode="clip") >= size for size in range(1, PHRASE_TOKENS))
    promise = (longest[starts] + ending) / np.sqrt(ends - starts) * (1 + has_stop)
    documents = corpus.documents_at(starts)
    best_first = np.argsort(-promise.round(6), kind="stable")
    for start, end, stops, document in np.c_[starts, ends, has_stop, documents][best_first].tolist():
        line, language, size = tuple(corpus.tokens[start:end].tolist()), text.languages[document], end - start - stops
        if size <= _LONGEST_SENTENCE and corpus.words[line[-1]] not in ("?", "？", "؟"):
            tags = tag([corpus.spellings[word] for word in line], language)[:size] if language else []
            source = corpus.document_sources[document] if by_source else 0
            yield Sentence(line[:size], line[size:], longest[start:end].tolist(), source, language, tags)
            if (room := room - len(line)) < 0:
                return


def find_offers(text: SentenceText, sentences: list[Sentence]) -> Iterator[Offer]:
    """Every ending gets the text's usual stop, since it may be cut short or come from a list item that has none."""
    stops = Counter(sentence.stop for sentence in sentences if sentence.stop and text.needs_stop)
    stop, is_word = max(stops, key=stops.__getitem__, default=()), text.is_word.tolist()
    for sentence in sentences:
        line, is_whole = sentence.words, bool(sentence.stop) or not text.needs_stop
        if sentence.language:
            cuts = _cuts_by_grammar(sentence, sentence.language, is_whole)
        elif is_whole and is_word[line[-1]]:
            cuts = _cuts_by_words(line, text)
        else:
            continue
        for start, at, end, kinds in cuts:
            for first, last, words in (start, at, line[start:at]), (at, end, line[at:end] + stop):
                if last - first <= sentence.longest[first] and len(words) <= PHRASE_TOKENS:
                    length, is_ending = sum(map(is_word.__getitem__, words)), first == at
                    is_cut_short = is_ending and (end < len(line) or not is_whole)
                    yield Offer(words, is_ending, length, kinds, sentence.source, sentence.language, is_cut_short)


def _cuts_by_grammar(sentence: Sentence, language: Language, is_whole: bool) -> Iterator[_Cut]:
    tags = sentence.tags
    for start, end in clauses(tags, is_whole, language):
        for at in range(start + 1, end):
            is_of_use = at - start <= sentence.longest[start] or end - at <= sentence.longest[at]
            if is_of_use and (loose := expectation(tags[start:end], at - start, language)):
                yield start, at, end, ((loose, tags[at - 1].word, at > start + 1 and tags[at - 2].part), loose)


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
