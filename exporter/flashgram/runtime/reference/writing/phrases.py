"""Join an opener and an ending. Mirrors firmware/src/writing/fg_phrases.c.

Without a prompt, one point chooses the joint and its two phrases, as in arithmetic coding. It moves on by a fixed
step, not by chance, so it keeps clear of its earlier places, and hundreds of sentences pass before one comes again.

A prompt is continued from the place in a phrase that is most like its end: after the same word or one of its class,
at about the same position. A wanted word is sought in the same way, and may take the place of another of its class.
"""

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from flashgram.image.layout import END_WORD, UNKNOWN_WORD
from flashgram.image.phrases import Joint, Phrase, Phrases, PhraseTable
from flashgram.runtime.reference.writing.draft import Draft

_DRAWS, _ROOM_A_TOKEN, _USUAL_OPENER = 6, 8, 4
_WORK_A_SEARCH, _WORK_LEFT_OVER, _STEP = 256, 352, 46073
_SAME_WORD, _SAME_CLASS, _LUCK = 8, 4, 128
"""The C file says what each of these is."""


class _Place(NamedTuple):
    joint: Joint
    opener: Phrase | None = None
    ending: Phrase | None = None
    """What is None is still to be drawn."""
    skipped: int = 0
    """The given phrase's first words, which the prompt replaces."""
    found: int = END_WORD
    """Its word that is like the one sought."""


class PhraseWriter:
    def __init__(self, phrases: Phrases, draft: Draft) -> None:
        self._phrases, self._draft, self._kernel = phrases, draft, draft.kernel
        self._point = 0

    def write(self) -> bool:
        draft = self._draft
        while self._phrases.joints:
            if not (place := self._best_place() if draft.about or draft.position else self._any_joint()):
                break
            draft.restart()
            if self._write_from(place):
                return True
            if draft.work <= _WORK_LEFT_OVER:
                break
        return False

    def _any_joint(self) -> _Place | None:
        """None for a point past the last joint, which stands for the word tables."""
        generator = self._kernel.generator
        a, b, *rest = generator.state
        point = ((a << 8 | b) + _STEP) % 65536
        generator.state = (*divmod(point, 256), *rest)
        for joint in self._phrases.joints:
            if point < joint.weight:
                self._point = 65536 * point // joint.weight
                return _Place(joint)
            point -= joint.weight
        return None

    def _best_place(self) -> _Place | None:
        generator = self._kernel.generator
        self._draft.work -= _WORK_A_SEARCH
        # Few phrases hold the wanted word themselves. If they always won, the same few sentences would come back.
        favoured = self._draft.about if generator.byte() & 1 else END_WORD
        with_luck = [(_LUCK * score + generator.byte(), place) for place, score in self._places(favoured)]
        self._point = generator.wide()
        return max(with_luck, key=itemgetter(0))[1] if with_luck else None

    def _places(self, favoured: int) -> Iterator[tuple[_Place, int]]:
        """For each word of a phrase that is like the one sought, where to go on from; and the score of that."""
        draft = self._draft
        last = draft.context.last
        if last >> 8 == UNKNOWN_WORD >> 8:  # it counts as some word of its likely class
            last = self._phrases.likely_classes[last & 255] << 8 | 255
        sought = draft.about or last
        tables = ((joint, side, table) for joint in self._phrases.joints for side, table in enumerate(joint[1:]))
        for joint, is_ending, phrase in ((joint, side, words) for joint, side, table in tables for words, _ in table):
            due = draft.position - is_ending * _USUAL_OPENER
            for at, word in enumerate(phrase):
                if word >> 8 != sought >> 8:
                    continue
                skipped = min(max(due, 0), at) if draft.about else at + 1
                rest = len(phrase) - skipped
                if (is_ending and rest < 2) or not self._is_short(rest):
                    continue
                score = _likeness(word, favoured)
                if draft.position:
                    score += (skipped and _likeness(phrase[skipped - 1], last)) - 2 * abs(skipped - due)
                else:
                    score -= len(phrase) // 4  # in a short phrase, the wanted word is what the sentence is about
                opener, ending = (None, phrase) if is_ending else (phrase, None)
                yield _Place(joint, opener, ending, skipped, word), score

    def _write_from(self, place: _Place) -> bool:
        """Returns whether the sentence fits."""
        about = self._draft.about

        def add(words: Phrase) -> bool:
            return all(self._draft.add(about if about and word == place.found else word) for word in words)

        if place.ending and self._draft.position:
            return add(place.ending[place.skipped :])
        opener = place.opener or self._draw(place.joint.openers)
        return add(opener[place.skipped :]) and add(place.ending or self._draw(place.joint.endings))

    def _draw(self, table: PhraseTable) -> Phrase:
        """By the point's high byte. Where it falls within the entry is left in the point, for the next draw.

        Top-k allows the first k phrases, and a temperature below 1 that share of the table's weight. A phrase that is
        too long passes its turn to the next.
        """
        kernel = self._kernel
        for _ in range(_DRAWS):
            self._draft.work -= 1
            below = 0
            for phrase, weight in table[: kernel.top_k or None]:
                if 100 * below > 256 * kernel.temperature:
                    break
                if below + weight > self._point >> 8 and self._is_short(len(phrase)):
                    self._point = ((self._point - 256 * below) % 65536 // weight << 8) % 65536
                    return phrase
                below += weight
            self._point = kernel.generator.wide()
        return table[0][0]

    def _is_short(self, tokens: int) -> bool:
        return _ROOM_A_TOKEN * (tokens - 1) <= self._draft.room


def _likeness(one: int, other: int) -> int:
    return _SAME_WORD if one == other else _SAME_CLASS if one >> 8 == other >> 8 else 0
