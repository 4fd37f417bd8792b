"""Answer questions, draw cards and suggest topics. Mirrors firmware/src/answers/fg_asking.c and fg_cards.c."""

from collections.abc import Iterator
from itertools import count, dropwhile, islice
from math import gcd
from typing import NamedTuple

from flashgram.image.answers import STEM_LETTERS, Card, Record, read_cards
from flashgram.image.layout import CAPITALS
from flashgram.runtime.reference.answers.matching import Word, is_same_word, words_of
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.random import Generator
from flashgram.text.corpus.prose import Role

MOST_WORDS, WORDS_TO_READ = 20, 160
_ASKING_WORD_IN_NAME, _IN_SENTENCE, _IN_NAME = 2, 8, 16


class Answer(NamedTuple):
    topic: Record | None
    sentence: Record

    @property
    def parts(self) -> tuple[bytes, bytes, bytes]:
        """A topic that is a question needs no colon."""
        if not self.topic:
            return b"", b"", self.sentence.text
        return self.topic.text, b" " if self.topic.roles[-1] & Role.STOP else b": ", self.sentence.text

    @property
    def text(self) -> bytes:
        return b"".join(self.parts)


class Answering:
    def __init__(self, reader: Reader) -> None:
        self._reader, self.cards = reader, read_cards(reader.contents)
        self.seed(1)

    def seed(self, seed: int) -> None:
        self._generator, self._card, self._stride = Generator(seed), 0, 0
        self._last: Record | None = None

    def draw(self) -> Answer | None:
        if not (cards := len(self.cards)):
            return None
        if not self._stride:
            self._card = self._generator.wide() % cards
            self._stride = next(n for n in count(self._generator.wide() % cards + 1) if gcd(n, cards) == 1)
        self._card = (self._card + self._stride) % cards
        names, (self._last, *_) = self.cards[self._card]
        return Answer(names[0] if names else None, self._last)

    def ask(self, text: bytes) -> Answer | None:
        asked, best, best_score = list(words_of(self._reader, [text])), None, 0
        self._words_to_read = WORDS_TO_READ
        for card, in_name, is_sure in self._named_by(asked) if len(asked) <= MOST_WORDS else ():
            asks_for_more = any(word.is_keyword and not found for word, found in zip(asked, in_name, strict=True))
            for before, sentence in zip([None, *card.sentences], card.sentences, strict=False):
                score = self._score(asked, list(in_name), sentence, is_sure)
                if score > best_score or (score and score == best_score and before and before is self._last):
                    best, best_score = Answer(card.names[0] if asks_for_more else None, sentence), score
        self._last = best.sentence if best else self._last
        return best

    def suggest(self, text: bytes, most: int) -> list[bytes]:
        words = list(words_of(self._reader, [text]))
        typed = list(dropwhile(lambda word: word.is_optional and not word.is_unfinished, words))
        tag = typed[0].tag if typed and len(typed[0].letters) >= STEM_LETTERS else None
        fitting = (
            next((name.text for name in card.names if tag in (None, name.tag) and self._begins_with(name, typed)), None)
            for card in self.cards
        )
        return list(islice(filter(None, fitting), most)) if len(words) <= MOST_WORDS else []

    def _named_by(self, asked: list[Word]) -> Iterator[tuple[Card, list[int], bool]]:
        """For each name that the question holds: its card, each word's score, and whether that cannot be chance."""
        has_keywords = any(word.is_keyword for word in asked)
        tags = {word.tag for word in asked if not (has_keywords and word.is_optional)}
        tagged = [(card, name) for card in self.cards for name in card.names if name.tag in tags]
        for card, name in tagged:
            scores, lacking, keyword_roles = [0] * len(asked), [], []
            for token, role in zip(name.tokens, name.roles, strict=True):
                for stored in words_of(self._reader, [token]):
                    places = self._places(asked, stored)
                    lacking += [stored] * (not places)
                    keyword_roles += [role] * any(asked[at].is_keyword for at in places)
                    for at in places:
                        is_exact = len(asked[at].letters) == len(stored.letters)
                        scores[at] = (_IN_NAME if asked[at].is_keyword else _ASKING_WORD_IN_NAME) + is_exact
            if all(word.is_optional for word in lacking) and (keyword_roles or not (lacking or has_keywords)):
                yield card, scores, len(keyword_roles) > 1 or any(role & CAPITALS for role in keyword_roles)

    def _score(self, asked: list[Word], scores: list[int], sentence: Record, is_sure: bool) -> int:
        lacking = {at for at, word in enumerate(asked) if word.is_keyword and not scores[at]}
        for stored in words_of(self._reader, sentence.tokens):
            if not (lacking and self._words_to_read):
                break
            self._words_to_read -= 1
            for at in lacking.intersection(self._places(asked, stored)):
                scores[at] = _IN_SENTENCE
                lacking.remove(at)
        return sum(scores) if is_sure or not lacking or 2 * len(lacking) < sum(word.is_keyword for word in asked) else 0

    def _places(self, asked: list[Word], stored: Word) -> list[int]:
        return [
            at for at, word in enumerate(asked) if word.tag == stored.tag and is_same_word(self._reader, word, stored)
        ]

    def _begins_with(self, name: Record, typed: list[Word]) -> bool:
        for stored in words_of(self._reader, name.tokens):
            if typed and is_same_word(self._reader, typed[0], stored, may_be_unfinished=True):
                typed = typed[1:]
            elif not stored.is_optional:
                break
        return not typed
