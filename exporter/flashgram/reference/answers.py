"""Answer questions, draw cards and suggest topics. Mirrors firmware/src/answers/fg_answers.c, which says why."""

from collections.abc import Iterator
from itertools import count, dropwhile, islice, pairwise, takewhile
from math import gcd
from typing import NamedTuple

from flashgram.image.answers import STEM_LETTERS, Record, read_cards, tag_of
from flashgram.image.asking_words import NO_KEYWORD, OPTIONAL, Asking
from flashgram.image.layout import CAPITALS
from flashgram.image.letters import LETTER, past_letter
from flashgram.reference.reader import Reader
from flashgram.reference.sampling import Generator
from flashgram.text.prose import Role
from flashgram.text.tokenizer import Kind

MOST_WORDS = 20
_ASKING_WORD_POINTS, _KEYWORD_POINTS = 2, 16
_WITHIN_A_WORD = (Kind.LETTER, Kind.DIGIT, Kind.MARK, Kind.TRAILER)


class _Word(NamedTuple):
    letters: list[bytes]
    plain: list[int]
    """The letters without case and accent."""
    roles: Asking
    is_unfinished: bool
    has_capital: bool


def answer_parts(name: Record | None, sentence: Record) -> list[bytes]:
    """The topic, what parts it from the sentence, and the sentence. A topic that is a question needs no colon."""
    if not name:
        return [b"", b"", sentence.text]
    return [name.text, b" " if name.roles[-1] & Role.STOP else b": ", sentence.text]


class Answering:
    """An answer is given as its parts, of which there are none if the model knows nothing."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self.cards = reader, read_cards(reader.contents)
        self.seed(1)

    def seed(self, seed: int) -> None:
        self._generator, self._card, self._stride = Generator(seed), 0, 0
        self._last: Record | None = None

    def draw(self) -> list[bytes]:
        if not (cards := len(self.cards)):
            return []
        if not self._stride:
            self._card = self._generator.wide() % cards
            self._stride = next(n for n in count(self._generator.wide() % cards + 1) if gcd(n, cards) == 1)
        self._card = (self._card + self._stride) % cards
        names, (self._last, *_) = self.cards[self._card]
        return answer_parts(names[0] if names else None, self._last)

    def ask(self, text: bytes) -> list[bytes]:
        asked, last, self._last = list(self._words(text)), self._last, None
        tags = {tag_of(word.plain) for word in asked if len(asked) <= MOST_WORDS}
        scored = [(*self._score(asked, name), card) for card in self.cards for name in card.names if name.tag in tags]
        points, asks_for_more, card = max(scored, key=lambda scores: scores[0], default=(0, False, None))
        if not (points and card):
            return []
        self._last = next((after for before, after in pairwise(card.sentences) if before is last), card.sentences[0])
        return answer_parts(card.names[0] if asks_for_more else None, self._last)

    def suggest(self, text: bytes, most: int) -> list[bytes]:
        words = list(self._words(text))
        typed = list(dropwhile(lambda word: word.roles & OPTIONAL and not word.is_unfinished, words))
        tag = tag_of(typed[0].plain) if typed and len(typed[0].plain) >= STEM_LETTERS else None
        fitting = (
            next((name.text for name in card.names if tag in (None, name.tag) and self._begins_with(name, typed)), None)
            for card in self.cards
        )
        return list(islice(filter(None, fitting), most)) if len(words) <= MOST_WORDS else []

    def _score(self, asked: list[_Word], name: Record) -> tuple[int, bool]:
        """Also whether the question has keywords that the name lacks."""
        points, has_keyword, is_special, lacks_some, in_name = 0, False, False, False, set[int]()
        for stored in self._name_words(name):
            best = 0
            for at, typed in enumerate(asked):
                if tag_of(typed.plain) == tag_of(stored.plain) and self._is_same(typed, stored):
                    is_exact = len(b"".join(typed.letters)) == len(b"".join(stored.letters))
                    best = max(best, (_ASKING_WORD_POINTS if typed.roles & NO_KEYWORD else _KEYWORD_POINTS) + is_exact)
                    in_name.add(at)
            if not best and not stored.roles & OPTIONAL:
                return 0, False
            if best >= _KEYWORD_POINTS:
                is_special |= has_keyword or stored.has_capital
                has_keyword = True
            lacks_some |= not best
            points += best
        left_over = [at for at, typed in enumerate(asked) if at not in in_name and not typed.roles & NO_KEYWORD]
        is_modified = any(at + 1 in in_name and not asked[at + 1].roles & OPTIONAL for at in left_over)
        fits = (has_keyword or not lacks_some) and (is_special or not left_over) and not is_modified
        return 2 * points - lacks_some if fits else 0, bool(left_over)

    def _begins_with(self, name: Record, typed: list[_Word]) -> bool:
        for stored in self._name_words(name):
            if typed and self._is_same(typed[0], stored, typed[0].is_unfinished):
                typed = typed[1:]
            elif not stored.roles & OPTIONAL:
                break
        return not typed

    def _is_same(self, typed: _Word, stored: _Word, is_unfinished: bool = False) -> bool:
        def is_same_letter(at: int) -> bool:
            plain = typed.plain[at]
            return plain == stored.plain[at] and (plain >> 6 != 2 or typed.letters[at][:2] == stored.letters[at][:2])

        shared = len(list(takewhile(is_same_letter, range(min(len(typed.plain), len(stored.plain))))))
        rests = [b"".join(word.letters[shared:]) for word in (typed, stored)]
        are_endings = all(not rest or self._reader.asking_roles(rest) & Asking.ENDING for rest in rests)
        return (not rests[0] and (is_unfinished or not rests[1])) or (shared >= STEM_LETTERS and are_endings)

    def _name_words(self, name: Record) -> Iterator[_Word]:
        for token, role in zip(name.tokens, name.roles, strict=True):
            yield from self._words(token, bool(role & CAPITALS))

    def _words(self, text: bytes, has_capital: bool = False) -> Iterator[_Word]:
        letters, end = self._reader.letters, 0
        while (start := end) < len(text):
            kind, end = letters.kind_at(text, start), past_letter(text, start)
            if kind in (Kind.LETTER, Kind.DIGIT):
                while letters.kind_at(text, end) in _WITHIN_A_WORD:
                    end = past_letter(text, end)
            elif kind is not Kind.SOLO or text[start] < 0x80:
                continue
            plain = [letters.plain_at(text, letter.start()) for letter in LETTER.finditer(text, start, end)]
            word = text[start:end]
            yield _Word(LETTER.findall(word), plain, self._reader.asking_roles(word), end == len(text), has_capital)
