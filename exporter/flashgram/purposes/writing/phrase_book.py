"""The phrases and topics of one text, for any number of bytes."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from flashgram.caching import cached
from flashgram.fit.arrays import Floats
from flashgram.fit.lexicon import fits_a_board
from flashgram.fit.material import Material
from flashgram.fit.options import FitOptions
from flashgram.image.phrases import Joint, Phrases, section_size
from flashgram.purposes.writing.coverage import Coverage
from flashgram.purposes.writing.cuts import Usage, find_cuts
from flashgram.purposes.writing.phrases import choose_phrases
from flashgram.purposes.writing.sentences import SentenceText
from flashgram.purposes.writing.tagging import Part
from flashgram.purposes.writing.topics import Topics
from flashgram.purposes.writing.values import Choice, best_choices
from flashgram.text.corpus.prose import Role

_LEAST_NOTES = 2
"""A word that only one note holds is in no phrase: a run of words tells more than its words do."""
_RARITY_COST, _COMMON_IDF = 0.3, 1.5
"""A rare word takes bytes to spell, and seldom suits another sentence. It costs so much for each nat of its IDF."""
_BYTES_A_TOPIC, _MOST_TOPICS = 60, 3_000
"""Of the room, for one more word that the text is about."""
_TELLING_BURSTINESS = 0.3
_SPELLING_BYTES, _USUAL_CLASSES = 4, 100
"""For the estimate of a size."""


class PhraseBook:
    def __init__(self, text: SentenceText, material: Material, options: FitOptions) -> None:
        self._options, self._topics = options, Topics(text.corpus)
        corpus, topics = text.corpus, self._topics
        storable, is_word = _storable(material, topics, options.words), text.roles & Role.PUNCTUATION == 0
        allowed = storable & (topics.notes_holding >= _LEAST_NOTES) & [_reads_aloud(word) for word in corpus.words]
        idf = np.log(len(corpus.document_starts) / np.maximum(topics.notes_holding, 1))
        rarity = _RARITY_COST * np.maximum(idf - _COMMON_IDF, 0) / np.where(topics.titles_holding, 2, 1)
        sources = corpus.document_sources if options.weights else None
        self._choices, self._coverage, usages = cached(
            _valued_phrases,
            text,
            allowed,
            rarity,
            [0] * len(corpus.document_starts) if sources is None else sources.tolist(),
            topics.subjects().tolist(),
            options.longest_phrase,
        )
        self._is_telling = _telling_words(topics, usages)
        self._about = [word for word in topics.by_weight(storable & is_word) if self._is_telling[word]]
        numbers = {usage: number for number, usage in enumerate(dict.fromkeys(usages.values()), 1)}
        self.kinds = {word: numbers[usage] for word, usage in usages.items() if is_word[word]}
        """By id, a number for the word's usual part of speech."""

    def best_within(self, room: int) -> Phrases:
        """`room` is for the section and for the spellings of its words."""
        about = self._about[: np.clip(room // _BYTES_A_TOPIC, 0, _MOST_TOPICS)]

        def fits(joints: Sequence[Joint]) -> bool:
            phrases = self._with_topics(joints, about)
            return section_size(phrases, _USUAL_CLASSES) + _SPELLING_BYTES * len(words_of(phrases)) <= room

        return self._with_topics(choose_phrases(self._choices, self._coverage, fits, self._options.weights), about)

    def _with_topics(self, joints: Sequence[Joint], about: Sequence[int]) -> Phrases:
        topics = {word for word in words_of(Phrases(joints)) if self._is_telling[word]}.union(about)
        return Phrases(joints, self._topics.most_telling_first(topics))


def _storable(material: Material, topics: Topics, most: int | None) -> NDArray[np.bool_]:
    """By id. With a limit on the words, the commonest that leave room for those of --keep."""
    size = len(topics.occurrences)
    storable = material.storable[:size] & [
        bool(word) and fits_a_board(word) for word in material.lexicon.spellings[:size]
    ]
    if most:
        commonest_first = np.argsort(-topics.occurrences * storable, kind="stable")
        storable[commonest_first[max(0, most - len(material.lexicon.kept)) :]] = False
    return np.asarray(storable)


def _telling_words(topics: Topics, usages: dict[int, Usage]) -> NDArray[np.bool_]:
    """By id, whether a question could be about the word: a noun or, where it is untagged, one that comes in bursts."""
    is_telling = (topics.burstiness > _TELLING_BURSTINESS) | (topics.titles_holding > 0)
    for word, (part, _) in usages.items():
        is_telling[word] = part is Part.NOUN or (part is Part.ADJECTIVE and topics.titles_holding[word])
    return np.asarray(is_telling & topics.is_word)


def _valued_phrases(
    text: SentenceText,
    allowed: NDArray[np.bool_],
    rarity: Floats,
    sources: Sequence[int],
    subjects: Sequence[int],
    longest_phrase: int,
) -> tuple[list[Choice], Coverage, dict[int, Usage]]:
    """All the work that does not depend on the budget."""
    cuts = find_cuts(text, allowed, rarity, sources, subjects)
    offers = [offer for offer in cuts.offers if offer.length <= longest_phrase] if longest_phrase > 1 else []
    coverage = Coverage(offers, (line for _, line in text.lines()), (text.roles & Role.PUNCTUATION == 0).tolist())
    return best_choices(offers, rarity.tolist()), coverage, cuts.usages


def words_of(phrases: Phrases) -> list[int]:
    return list(dict.fromkeys(chain(*phrases, phrases.topics)))


def _reads_aloud(word: str) -> bool:
    """A digit may be part of a secret, and a colon or a semicolon promises more than a phrase can keep."""
    return not any(character.isnumeric() and not character.isalpha() for character in word) and word not in (":", ";")
