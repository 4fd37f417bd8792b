"""What a model for writing takes from a text besides its word tables: phrases, topic words and terms.

A topic word is one that the text is about, such as "capacitor". A term is two words, such as "forward voltage".
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashgram.disk.caching import cached
from flashgram.fit.arrays import Floats, Ints, distinct
from flashgram.fit.material import Material, fits_a_board
from flashgram.fit.options import FitOptions
from flashgram.image.asking_words import asking_words, pack_asking_words
from flashgram.image.phrases import TERM_ODDS, Phrases, pack_phrases
from flashgram.purposes.writing.cuts import Offer, best_sentences, longest_runs
from flashgram.purposes.writing.grammar import Tag, tag
from flashgram.purposes.writing.joints import best_offers, joints_of
from flashgram.purposes.writing.sentence_text import SentenceText

_FIXED_BYTES = 1500
"""About what the header and the codebook take. The rest of the budget is the room."""
_PHRASE_SHARE = 0.66
"""Phrases, topics and their words' spellings may take this share of the room."""
_BYTES_A_TOPIC, _BYTES_A_TERM = 70, 120
"""Keep one topic word, and one term, for every so many bytes of room."""
_MOST_TOPICS = 1_000
"""A board reads the whole list for each word of a question."""
_SPELLING_BYTES, _USUAL_CLASSES = 4, 100
"""A guess at a word's spelling and at the number of classes, which only the fit will tell."""
_TITLE_BIAS = 2
"""A word of the titles is a topic if it is so much commoner there than in the text. "The" is not."""
_ARTICLES = {"a": 1, "an": 2, "die": 3, "eine": 3, "einer": 3, "den": 4, "einen": 4, "das": 5}
"""Nouns can take each other's place if they follow articles with the same number."""
_ARTICLE_SHARE = 0.03
"""A noun takes an article if that stands right before this share of its uses."""

Term = tuple[int, int, int]
"""Two words, and in how many of 256 cases the second follows the first."""


class Selection(NamedTuple):
    """What a model takes, by the words' ids."""

    phrases: Phrases = Phrases()
    terms: Sequence[Term] = ()
    words: Sequence[int] = ()
    """All that those two need."""
    content_words: Sequence[int] = ()
    """The nouns, adjectives and full verbs, among those and among the words that the tables may choose."""
    kinds: Mapping[int, int] = {}
    """Words of two kinds never share a class."""
    asking_words: bytes = b""


def estimated_size(phrases: Phrases) -> int:
    return len(pack_phrases(phrases, _USUAL_CLASSES, lambda _: 0))


def selections(text: SentenceText, material: Material, options: FitOptions) -> Iterator[Selection]:
    """What to take with the whole budget, and then with less and less of it."""
    corpus = text.corpus
    storable = material.storable & [bool(word) and fits_a_board(word) for word in material.spellings]
    storable = storable[: len(corpus.words)]  # --keep may have added words
    if options.words:  # only the commonest that leave room for those of --keep
        commonest = _heaviest_first(text, text.occurrences * storable)
        storable[commonest[max(0, options.words - len(material.kept)) :]] = False
    longest = longest_runs(corpus, storable, material.is_private)
    offers, tags = cached(_offers_and_tags, text, longest, bool(options.weights), options.longest_phrase)

    def tag_of(word: int) -> Tag:
        """A word of no tagged sentence is tagged alone. Without a tagger, every word is taken for a noun."""
        spelling, language = corpus.spellings[word], text.language_of_word(word)
        if word not in tags and language:
            tags[word] = tag([spelling], language)[0]
        return tags.setdefault(word, Tag(spelling, "N", ""))

    is_keyword = storable & [word[:1].isalpha() and len(word.encode()) > 1 for word in corpus.words]
    all_topics, all_terms = _topics(text, is_keyword), _terms(text, is_keyword, longest)
    asking = pack_asking_words(asking_words(dict(zip(corpus.words, text.occurrences.tolist(), strict=True))))
    for room in range(options.budget - _FIXED_BYTES, 0, -options.budget // 6):
        nouns = islice((word for word in all_topics if tag_of(word).part in "NA"), _MOST_TOPICS)
        phrases = _phrases_within(room, offers, nouns, options.weights)
        of_content = (term for term in all_terms if all(tag_of(word).has_content for word in term[:2]))
        terms = list(islice(of_content, room // _BYTES_A_TERM))
        words = {word: tag_of(word) for word in chain(*phrases, phrases.topics, *(term[:2] for term in terms))}
        content = [word for word, usual in tags.items() if usual.has_content]
        # A tiny model does without the asking words, so its questions need a question mark.
        yield Selection(phrases, terms, list(words), content, _kinds(text, tags), asking * (4 * len(asking) < room))


def _offers_and_tags(
    text: SentenceText, longest: Ints, by_source: bool, longest_phrase: int
) -> tuple[list[Offer], dict[int, Tag]]:
    """All the slow work, none of which depends on the budget. Of a word's tags, the commonest is kept."""
    sentences = list(best_sentences(text, longest, by_source))
    uses = Counter(use for sentence in sentences for use in zip(sentence.words, sentence.tags, strict=False))
    return best_offers(text, sentences, longest_phrase), dict(use for use, _ in reversed(uses.most_common()))


def _phrases_within(room: int, offers: list[Offer], nouns: Iterator[int], shares: Sequence[float]) -> Phrases:
    topics = list(islice(nouns, room // _BYTES_A_TOPIC))

    def spare_bytes(count: int) -> int:
        phrases = Phrases(joints_of(offers[:count], shares), topics)
        return int(_PHRASE_SHARE * room) - estimated_size(phrases) - _SPELLING_BYTES * len({*chain(*phrases, topics)})

    count = bisect_left(range(len(offers) + 1), True, 1, key=lambda count: spare_bytes(count) < 0) - 1
    topics += islice(nouns, max(0, spare_bytes(count)) // (3 * _SPELLING_BYTES))  # a small text has few phrases
    return Phrases(joints_of(offers[:count], shares), topics)


def _kinds(text: SentenceText, tags: dict[int, Tag]) -> dict[int, int]:
    """By id, a number for the word's tag and, if it is a noun, for the article that it takes."""
    tokens = text.corpus.tokens
    before = np.array([_ARTICLES.get(word, 0) for word in text.corpus.words])[tokens[:-1]]
    counts = np.zeros((len(text.occurrences), max(_ARTICLES.values()) + 1))
    np.add.at(counts, (tokens[1:], before), np.where(before, 1, _ARTICLE_SHARE))
    articles = counts.argmax(axis=1).tolist()
    kinds = {word: (usual.name, articles[word] * (usual.part == "N")) for word, usual in tags.items() if usual.name}
    numbers = {kind: number for number, kind in enumerate(sorted(set(kinds.values())), 1)}
    return {word: numbers[kind] for word, kind in kinds.items()}


def _heaviest_first(text: SentenceText, weights: Floats) -> list[int]:
    """The words that have any weight. A tie goes by spelling, since ids would give away the order of the text."""
    rounded = weights.round(6).tolist()
    return sorted(np.flatnonzero(weights).tolist(), key=lambda word: (-rounded[word], text.corpus.words[word]))


def _topics(text: SentenceText, is_allowed: NDArray[np.bool_]) -> list[int]:
    """The words that a reader would miss most come first: those that are common, and in titles or in bursts."""
    corpus, occurrences = text.corpus, text.occurrences
    size, notes = len(occurrences), len(corpus.document_starts)
    note_of = np.repeat(np.arange(notes), corpus.document_lengths)
    holding = np.maximum(np.bincount(distinct(note_of * size + corpus.tokens)[0] % size, minlength=size), 1)
    # A word that notes are about comes in bursts, so fewer notes hold it than would by chance. The logarithm of that
    # ratio is its residual IDF (Church and Gale 1995).
    burstiness = np.log(np.maximum(notes * -np.expm1(-occurrences / notes) / holding, 1))
    in_titles = np.bincount(np.array([word for title in corpus.titles for word in title], np.int64), minlength=size)
    in_titles *= in_titles / max(1, in_titles.sum()) >= _TITLE_BIAS * occurrences / len(corpus.tokens)
    return _heaviest_first(text, np.log1p(occurrences) * (burstiness + np.sqrt(in_titles)) * is_allowed)


def _terms(text: SentenceText, is_allowed: NDArray[np.bool_], longest: Ints) -> list[Term]:
    """Those first that are common and seldom seen apart. Like any phrase, a term must be within `longest_runs`."""
    tokens, size = text.corpus.tokens, len(is_allowed)
    starts = np.flatnonzero(is_allowed[tokens[:-1]] & is_allowed[tokens[1:]] & (longest[:-1] >= 2))
    pairs, counts = np.unique(tokens[starts] * np.int64(size) + tokens[starts + 1], return_counts=True)
    shares = counts / (text.occurrences[pairs // size] + 1)
    terms = np.column_stack([*np.divmod(pairs, size), (256 * shares).astype(np.int64)])
    best_first = np.argsort(-((counts - 1) * np.sqrt(shares)).round(6), kind="stable")
    return list(map(tuple, terms[best_first][shares[best_first] * TERM_ODDS >= 1].tolist()))
