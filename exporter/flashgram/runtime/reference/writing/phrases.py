"""Join an opener and an ending. Mirrors firmware/src/writing/fg_phrases.c.

Without a prompt, one point chooses the joint and its two phrases, as in arithmetic coding. It moves on by the golden
ratio, not by chance, so it keeps clear of its earlier places, and hundreds of sentences pass before one comes again.

A prompt is continued from the place in a phrase that is most like its end. If no place is good enough, the word tables
add a word as a bridge, and the search is made again. A wanted word is sought in the same way.
"""

from collections.abc import Iterator
from typing import NamedTuple

from flashgram.image.layout import END_WORD
from flashgram.image.phrases import Joint, Phrase, Phrases, PhraseTable
from flashgram.runtime.reference.kernel.lines import STOP
from flashgram.runtime.reference.kernel.ranking import BAR_END
from flashgram.runtime.reference.writing.draft import Draft

_DRAWS = 16
_CHARACTERS_A_TOKEN = 5
_USUAL_OPENER = 5
_BRIDGES = 2
_WORK_A_SEARCH = 48
_GOLDEN_RATIO = 40503
"""Less one, in 65536ths."""
_SAME_WORD, _SAME_CLASS = 4, 2
_GOOD_ENOUGH = 2 * _SAME_WORD + 1
_POINT = 64
"""A random byte is added to so many times the score, so that a prompt has several replies."""
_NO_WORD = 0xFFFF


class _Place(NamedTuple):
    joint: Joint
    opener: Phrase | None = None
    ending: Phrase | None = None
    """What is None is still to be drawn."""
    skipped: int = 0
    """The given phrase's first words, which the prompt replaces."""


class PhraseWriter:
    def __init__(self, phrases: Phrases, draft: Draft) -> None:
        self._phrases, self._draft, self._kernel = phrases, draft, draft.kernel
        self._wanted = self._point = 0

    def write(self) -> bool:
        draft, bridges = self._draft, list[int]()
        while self._phrases.joints and draft.work > 0:
            draft.restart(bridges)
            if place := self._best_place() if draft.about or draft.position else self._any_joint():
                if self._write_from(place):
                    return True
                continue
            if draft.about or not draft.position or len(bridges) == _BRIDGES:
                break
            if (bridge := self._kernel.choose(self._kernel.barred() | STOP | BAR_END)) is None:
                break
            bridges.append(bridge)
        return False

    def _any_joint(self) -> _Place | None:
        """None for a point past the last joint, which stands for the word tables."""
        generator = self._kernel.generator
        a, b, *rest = generator.state
        point = ((a << 8 | b) + _GOLDEN_RATIO) % 65536
        generator.state = (*divmod(point, 256), *rest)
        for joint in self._phrases.joints:
            if point < joint.weight:
                self._point = 65536 * point // joint.weight
                return _Place(joint)
            point -= joint.weight
        return None

    def _best_place(self) -> _Place | None:
        draft, generator = self._draft, self._kernel.generator
        word = draft.about or self._kernel.context.last
        self._wanted = self._phrases.stand_ins.get(word, word)
        best, best_score = None, -(1 << 15) if draft.about or len(draft.words) == _BRIDGES else _GOOD_ENOUGH * _POINT
        draft.work -= _WORK_A_SEARCH
        for place, score in self._places():
            if (with_luck := _POINT * score + generator.byte()) >= best_score:
                best, best_score = place, with_luck
        self._point = generator.wide()
        return best

    def _places(self) -> Iterator[tuple[_Place, int]]:
        """In each phrase that holds the wanted word, where to go on from; and its score."""
        draft, context = self._draft, self._kernel.context
        for joint in self._phrases.joints:
            for is_ending, table in enumerate((joint.openers, joint.endings)):
                for phrase in (phrase for phrase, _ in table if self._wanted in phrase):
                    draft.work -= 1
                    at, due = phrase.index(self._wanted), draft.position + len(draft.words) - is_ending * _USUAL_OPENER
                    skipped = min(max(due, 0), at) if draft.about else at + 1
                    rest = len(phrase) - skipped
                    if (is_ending and rest < 2) or not self._is_short_enough(rest):
                        continue
                    *_, before_last, last = *[_NO_WORD if is_ending else END_WORD] * 2, *phrase[:skipped]
                    score = 2 * _likeness(last, context.last) + _likeness(before_last, context.before_last)
                    place = _Place(joint, None, phrase, skipped) if is_ending else _Place(joint, phrase, None, skipped)
                    yield place, score - abs(skipped - due) if draft.position else 0

    def _write_from(self, place: _Place) -> bool:
        """Returns whether the sentence fits."""
        if place.ending and self._draft.position:
            return self._add(place.ending[place.skipped :])
        opener = place.opener or self._draw(place.joint.openers)
        return self._add(opener[place.skipped :]) and self._add(place.ending or self._draw(place.joint.endings))

    def _add(self, words: Phrase) -> bool:
        about = self._draft.about
        return all(self._draft.add(about if about and word == self._wanted else word) for word in words)

    def _draw(self, table: PhraseTable) -> Phrase:
        """By the point's high byte. Where it falls within the entry is left in the point, for the next draw.

        Top-k allows the first k phrases, and a temperature below 1 that share of the table's weight.
        """
        kernel = self._kernel
        for _ in range(_DRAWS):
            below = place = 0
            while below + table[place][1] <= self._point >> 8:
                below, place = below + table[place][1], place + 1
            phrase, weight = table[place]
            self._point = (self._point - 256 * below) // weight << 8
            is_among_best = (not kernel.top_k or place < kernel.top_k) and 100 * below <= 256 * kernel.temperature
            if is_among_best and self._is_short_enough(len(phrase)):
                return phrase
            self._point = kernel.generator.wide()
        return table[0][0]

    def _is_short_enough(self, tokens: int) -> bool:
        """Whether so many tokens take no more than half of the room."""
        return 2 * _CHARACTERS_A_TOKEN * (tokens - 1) <= self._draft.room


def _likeness(one: int, other: int) -> int:
    return _SAME_WORD if one == other else _SAME_CLASS if one >> 8 == other >> 8 else 0
