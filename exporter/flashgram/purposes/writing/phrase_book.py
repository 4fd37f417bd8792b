"""What a model for writing takes from a text besides its word tables: phrases, topic words and terms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashgram.disk.caching import cached
from flashgram.fit.arrays import Floats
from flashgram.fit.material import Material, fits_a_board
from flashgram.fit.options import FitOptions
from flashgram.image.asking_words import NO_KEYWORD, Asking, asking_words, pack_asking_words
from flashgram.image.phrases import Phrase, Phrases, section_size
from flashgram.purposes.writing.cuts import Offer, find_offers, longest_runs
from flashgram.purposes.writing.joints import best_joints, ranked, without_whole_sentences
from flashgram.purposes.writing.sentence_text import SentenceText
from flashgram.purposes.writing.tagging import ARTICLES, Part, Usage, tag, usage_of
from flashgram.purposes.writing.topics import Term, Topics
from flashgram.text.corpus.corpus import END

_PHRASE_SHARE = 0.66
"""Phrases, topics and their words' spellings may take this share of the room."""
_BYTES_A_TOPIC, _BYTES_A_TERM, _BYTES_A_PROMPT_WORD = 70, 120, 70
"""For so many bytes of room, keep one topic word, one term, and one more of the commonest words for prompts."""
_MOST_TOPICS = 1_000
"""A board reads the whole list for each word of a question."""
_SPELLING_BYTES, _USUAL_CLASSES = 4, 100
"""A guess at a word's spelling and at the number of classes, which only the fit will tell."""
_ARTICLE_SHARE = 0.03
"""A noun takes an article if that stands right before so many of its uses."""


class Selection(NamedTuple):
    """What a model takes, by the words' ids."""

    phrases: Phrases = Phrases()
    terms: Sequence[Term] = ()
    words: Sequence[int] = ()
    """All that it needs for those, and for prompts."""
    content_words: Sequence[int] = ()
    """The nouns, adjectives and full verbs among them."""
    kinds: Mapping[int, int] = {}
    """Words of two kinds never share a class."""
    asking_words: bytes = b""


class PhraseBook:
    def __init__(self, text: SentenceText, material: Material, options: FitOptions) -> None:
        corpus, topics = text.corpus, Topics(text.corpus)
        self._text, self._options, self._topics = text, options, topics
        self._ids = {word: number for number, word in enumerate(corpus.words)}
        self._asking = asking_words(dict(zip(corpus.words, topics.occurrences.tolist(), strict=True)))
        self._storable = _storable(material, topics, options.words)
        is_allowed = self._storable & list(map(_reads_aloud, corpus.words))
        arguments = text, is_allowed, material.is_private, topics.idf, options.longest_phrase
        self._offers, self._usages = cached(_ranked_offers, *arguments)
        only_asks = np.array([self._asking.get(word, 0) & NO_KEYWORD > 0 for word in corpus.words])
        is_keyword = self._storable & topics.is_word & ~only_asks
        self._about = topics.by_weight(topics.importance * is_keyword)
        self._terms = topics.terms(is_keyword, material.is_private)

    def best_within(self, room: int) -> Selection:
        corpus, shares = self._text.corpus, self._options.weights
        sources = corpus.document_sources if shares else None
        by_note = [0] * len(corpus.document_starts) if sources is None else sources.tolist()
        names = (word for word in self._about if self._usage(word).part in (Part.NOUN, Part.ADJECTIVE))
        topics = list(islice(names, min(room // _BYTES_A_TOPIC, _MOST_TOPICS)))

        def spare_bytes(phrases: list[Phrase], joints: int) -> int:
            size = section_size(phrases, joints, len(topics), _USUAL_CLASSES)
            return int(_PHRASE_SHARE * room) - size - _SPELLING_BYTES * len({*chain(*phrases, topics)})

        joints = best_joints(self._offers, by_note, shares, spare_bytes)
        more = spare_bytes(list(Phrases(joints)), len(joints)) // (3 * _SPELLING_BYTES)  # a small text has few phrases
        topics += islice(names, max(0, min(more, _MOST_TOPICS - len(topics))))
        phrases = Phrases(joints, sorted(topics, key=lambda word: -round(self._topics.specificity[word], 6)))
        of_content = (term for term in self._terms if all(self._usage(word).has_content for word in term[:2]))
        terms = list(islice(of_content, room // _BYTES_A_TERM))
        words = dict.fromkeys(chain(*phrases, topics, *(term[:2] for term in terms), self._stems(topics)))
        commonest = self._topics.by_weight(self._topics.occurrences * self._storable)
        words |= dict.fromkeys([word for word in commonest if word not in words][: room // _BYTES_A_PROMPT_WORD])
        content = [word for word in words if self._usage(word).has_content]
        kinds = {} if self._options.classes else self._kinds(words)
        asking = pack_asking_words(self._asking)  # a tiny model does without, and needs a question mark
        return Selection(phrases, terms, list(words), content, kinds, asking if 4 * len(asking) < room else b"")

    def _kinds(self, words: Iterable[int]) -> dict[int, int]:
        """By id, a number for the word's part of speech and, if it is a noun, for the article that it takes."""
        corpus = self._text.corpus
        before = np.roll(corpus.tokens, 1)
        follows = [np.isin(before, [self._ids.get(article, -1) for article in group]) for group in ARTICLES]
        counts = [np.bincount(corpus.tokens[flags], minlength=len(corpus.words)) for flags in follows]
        articles = np.argmax([_ARTICLE_SHARE * self._topics.occurrences, *counts], axis=0).tolist()
        numbers = defaultdict[tuple[Usage, int], int](count(1).__next__)
        uses = {word: self._usage(word) for word in chain(words, self._usages) if self._text.is_word[word]}
        return {word: numbers[use, articles[word] * (use.part is Part.NOUN)] for word, use in uses.items() if use.tags}

    def _stems(self, words: Sequence[int]) -> Iterator[int]:
        """A board takes the ending off a word of a question, but adds none. So with "CRDTs" it also needs "CRDT"."""
        endings = [word for word, roles in self._asking.items() if roles & Asking.ENDING]
        stems = (self._text.corpus.words[word].removesuffix(ending) for word in words for ending in endings)
        return (self._ids[stem] for stem in stems if self._storable[self._ids.get(stem, END)])

    def _usage(self, word: int) -> Usage:
        """A word of no tagged sentence is tagged alone. Without a tagger, every long word is taken for a noun."""
        if word in self._usages:
            return self._usages[word]
        spelling, language = self._text.corpus.spellings[word], self._text.language_of_word(word)
        return usage_of(tag([spelling], language)) if language else Usage(Part.NOUN, (), len(spelling) > 3)


def _storable(material: Material, topics: Topics, most: int | None) -> NDArray[np.bool_]:
    """By id. With a limit on the words, only the commonest that leave room for those of --keep."""
    size = len(topics.occurrences)
    spellings = material.spellings[:size]
    storable = material.storable[:size] & [bool(word) and fits_a_board(word) for word in spellings]
    if most:
        storable[topics.by_weight(topics.occurrences * storable)[max(0, most - len(material.kept)) :]] = False
    return np.asarray(storable)


def _ranked_offers(
    text: SentenceText, is_allowed: NDArray[np.bool_], is_private: bool, rarity: Floats, longest_phrase: int
) -> tuple[list[Offer], dict[int, Usage]]:
    """All the slow work, none of which depends on the budget."""
    offers, usages = find_offers(text, longest_runs(text, is_allowed, is_private))
    offers = ranked([offer for offer in offers if offer.length <= longest_phrase > 1], rarity.tolist(), text.languages)
    return list(without_whole_sentences(offers, text.sentences(), text.is_word.tolist())), usages


def _reads_aloud(word: str) -> bool:
    """A digit may be part of a secret, and a colon or a semicolon promises more than a phrase can keep."""
    return not any(character.isnumeric() and not character.isalpha() for character in word) and word not in (":", ";")
