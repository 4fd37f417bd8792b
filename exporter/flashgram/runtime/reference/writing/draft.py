"""Write a sentence from an opener and an ending, or else word by word. Mirrors firmware/src/writing/fg_draft.c.

Without a prompt, one point chooses the joint and its two phrases, as in arithmetic coding. It moves on by a fixed
step, not by chance, so it keeps clear of its earlier places, and hundreds of sentences pass before one comes again.

A prompt is continued from the place in a phrase that is most like its end: after the same word or one of its class,
at about the same position. A wanted word is sought in the same way, and may take the place of another of its class.
"""

from collections.abc import Iterator
from typing import NamedTuple

from flashgram.image.layout import END_WORD, LINE_START, UNKNOWN_WORD
from flashgram.image.phrases import Joint, Phrase, Phrases, PhraseTable
from flashgram.runtime.reference.sampling import PUNCTUATION, STOP, Kernel
from flashgram.runtime.reference.tables import BAR_END

LONGEST_SENTENCE, _SHORTEST, _DRAWS, _ROOM_A_TOKEN, _USUAL_OPENER = 22, 3, 6, 8, 4
_WORK_A_SEARCH, _WORK_LEFT_OVER, _STEP = 256, 352, 46073
_SAME_WORD, _SAME_CLASS, _LUCK = 8, 4, 128
"""The C files say what each of these is."""


def characters(text: bytes) -> int:
    return sum(byte >> 6 != 2 for byte in text)  # in UTF-8, the later bytes of a character begin with the bits 10


class _Place(NamedTuple):
    joint: Joint
    opener: Phrase | None = None
    ending: Phrase | None = None
    """What is None is still to be drawn."""
    skipped: int = 0
    """The given phrase's first words, which the prompt replaces."""
    found: int = END_WORD
    """Its word that is like the one sought."""


class Draft:
    """A sentence in the making. firmware/src/writing/fg_writing.h says what its fields are."""

    def __init__(self, kernel: Kernel, phrases: Phrases, position: int, room: int, work: int) -> None:
        self.kernel, self._phrases, self._position, self._room, self.work = kernel, phrases, position, room, work
        self._context, self._role = (kernel.context, kernel.role) if position else (LINE_START, kernel.role | STOP)
        self.about = self.modifier = END_WORD
        self.words: list[int] = []

    def restart(self) -> None:
        self.kernel.start(self._context)
        self.kernel.role, self.words, self._room_left = self._role, [], self._room
        self.work -= 1

    def write(self) -> bool:
        """The further the temperature is above 1, the more sentences the word tables write."""
        temperature = self.kernel.temperature
        is_by_words = temperature > 100 and self.kernel.generator.byte() + 100 < temperature
        while self._phrases.joints and not is_by_words:
            if not (place := self._best_place() if self.about or self._position else self._any_joint()):
                break
            if self._write_from(place):
                return True
            if self.work <= _WORK_LEFT_OVER:
                break
        while not self._write_by_words():
            self.work -= len(self.words)  # a word that is drawn takes twice the time
            if self.work <= 0:
                return False
        return True

    def _add(self, word: int) -> bool:
        """Returns False once the draft is too long or too wide."""
        if word == self.about and self.modifier not in (END_WORD, word, self.kernel.context.last):
            self._add(self.modifier)
        if len(self.words) == LONGEST_SENTENCE:
            return False
        self.words.append(word)
        self.work -= 1
        self._room_left -= characters(self.kernel.write(word))
        return self._room_left >= 0

    def _write_by_words(self) -> bool:
        """One try with the word tables. The wanted word comes first."""
        kernel, needs_stop = self.kernel, self.kernel.reader.contents.needs_stop
        self.restart()
        while not (self.words and needs_stop and kernel.role & STOP):
            barred = kernel.barred() | (0 if self.words else PUNCTUATION) | (BAR_END if needs_stop else 0)
            barred |= STOP if self._position + len(self.words) < _SHORTEST else 0
            word = self.about if self.about and not self.words else kernel.choose(barred)
            if word == END_WORD:
                break
            if word is None or not self._add(word):
                return False
        return True

    def _any_joint(self) -> _Place | None:
        """None for a point past the last joint, which stands for the word tables."""
        generator = self.kernel.generator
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
        generator = self.kernel.generator
        self.work -= _WORK_A_SEARCH
        # Few phrases hold the wanted word themselves. If they always won, the same few sentences would come back.
        favoured = self.about if generator.byte() & 1 else END_WORD
        with_luck = [(_LUCK * score + generator.byte(), place) for place, score in self._places(favoured)]
        self._point = generator.wide()
        return max(with_luck, key=lambda pair: pair[0])[1] if with_luck else None

    def _places(self, favoured: int) -> Iterator[tuple[_Place, int]]:
        """For each word of a phrase that is like the one sought, where to go on from; and the score of that."""
        last = self._context.last
        if last >> 8 == UNKNOWN_WORD >> 8:  # it counts as some word of its likely class
            last = self._phrases.likely_classes[last & 255] << 8 | 255
        sought = self.about or last
        tables = ((joint, side, table) for joint in self._phrases.joints for side, table in enumerate(joint[1:]))
        for joint, is_ending, phrase in ((joint, side, words) for joint, side, table in tables for words, _ in table):
            due = self._position - is_ending * _USUAL_OPENER
            for at, word in enumerate(phrase):
                if word >> 8 != sought >> 8:
                    continue
                skipped = min(max(due, 0), at) if self.about else at + 1
                rest = len(phrase) - skipped
                if (is_ending and rest < 2) or not self._is_short(rest):
                    continue
                score = _likeness(word, favoured)
                if self._position:
                    score += (skipped and _likeness(phrase[skipped - 1], last)) - 2 * abs(skipped - due)
                else:
                    score -= len(phrase) // 4  # in a short phrase, the wanted word is what the sentence is about
                opener, ending = (None, phrase) if is_ending else (phrase, None)
                yield _Place(joint, opener, ending, skipped, word), score

    def _write_from(self, place: _Place) -> bool:
        """Returns whether the sentence fits."""
        self.restart()

        def add(words: Phrase) -> bool:
            return all(self._add(self.about if self.about and word == place.found else word) for word in words)

        if place.ending and self._position:
            return add(place.ending[place.skipped :])
        opener = place.opener or self._draw(place.joint.openers)
        return add(opener[place.skipped :]) and add(place.ending or self._draw(place.joint.endings))

    def _draw(self, table: PhraseTable) -> Phrase:
        """By the point's high byte. Where it falls within the entry is left in the point, for the next draw.

        Top-k allows the first k phrases, and a temperature below 1 that share of the table's weight. A phrase that is
        too long passes its turn to the next.
        """
        kernel = self.kernel
        for _ in range(_DRAWS):
            self.work -= 1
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
        return _ROOM_A_TOKEN * (tokens - 1) <= self._room


def _likeness(one: int, other: int) -> int:
    return _SAME_WORD if one == other else _SAME_CLASS if one >> 8 == other >> 8 else 0
