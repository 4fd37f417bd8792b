"""Write a sentence from an opener and an ending, or else word by word. The twin of firmware/src/writing.

Without a prompt, one point chooses the joint and its two phrases, as in arithmetic coding. It moves on by a fixed
step, not by chance, so it keeps clear of its earlier places, and hundreds of sentences pass before one comes again.

A prompt is continued from the place in a phrase that is most like its end: after the same word or one of its class,
at about the same position. A wanted word is sought in the same way, and may take the place of another of its class.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flashgram.image.asking_words import NO_KEYWORD, Asking
from flashgram.image.layout import CERTAIN, END_WORD, FIRST_WORD_CLASS, LINE_START, UNKNOWN_WORD
from flashgram.image.phrases import TERM_ODDS, Joint, Phrase, Phrases, PhraseTable, read_phrases
from flashgram.reference.reader import BAR_END
from flashgram.reference.sampling import PUNCTUATION, STOP, Kernel, Stop

LONGEST_SENTENCE, _SHORTEST, _DRAWS, _ROOM_A_TOKEN, _USUAL_OPENER = 22, 3, 6, 8, 4
_WORK_A_SEARCH, _WORK_LEFT_OVER, _STEP = 256, 352, 46073
_SAME_WORD, _SAME_CLASS, _LUCK = 8, 4, 128
_WORK_A_TRY, _WORK_A_LOOK_UP, _LAST_POSITION, _SHORTEST_STEM, _LONGEST_ENDING = 12, 40, 8, 3, 6
"""The C files say what each of these is."""
DEFAULT_TRIES = 48
_CLOSERS = {opening.encode(): closing.encode() for opening, closing in ("¿?", "¡!", "()", "[]", '""', "“”", "„“", "«»")}
_MOST_OPEN = 2
_ANY_WIDTH = (1 << 15) - 1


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


class Sentences:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self._reader = kernel, kernel.reader
        self._phrases = read_phrases(self._reader.contents)
        self.tries, self.width, self._about, self._modifier = DEFAULT_TRIES, 0, END_WORD, END_WORD
        self.is_off_topic = False
        """Whether the prompt was a question or a finished sentence, and none of its words is a topic of the model."""
        self._words: list[int] | None = None
        """The chosen sentence. Without one, the line is sampled plainly, unless a width or a word was wished for."""

    def write_about(self, text: bytes) -> bool:
        """Make later sentences hold a word, or two in a row. An empty text ends that. Unknown words are refused."""
        words = [self._reader.look_up(token) for token in self._reader.letters.tokens(text)]
        if len(words) > 2 or any(self._reader.tables.is_barred(word, PUNCTUATION) for word in words):
            return False
        *_, self._modifier, self._about = END_WORD, END_WORD, *words
        return True

    def start(self, text: bytes) -> None:
        self.kernel.prompt(text)
        self._words, self.is_off_topic = None, False
        if self.width or self._about or (self.tries > 1 and not self.kernel.is_greedy):
            draft = self._read_prompt(text)
            self._words = draft.words if draft.write() else None
            if self._words and self.kernel.role & STOP and self._closers[-1:] in ([b"?"], [b"!"]):
                self._words.pop()  # the partner of "¿" or "¡" takes the place of the stop
            draft.restart()

    def next(self) -> bytes | Stop:
        kernel = self.kernel
        if self._words is None:
            return Stop.NO_SENTENCE if self.width or self._about else kernel.next()
        if kernel.written < len(self._words):
            return kernel.write(self._words[kernel.written]) if kernel.written < kernel.length else Stop.LENGTH
        return self._closers.pop() if self._closers else Stop.END

    def _read_prompt(self, text: bytes) -> Draft:
        kernel, self._closers = self.kernel, _closers_of(text)
        position = self._position_after(text)
        room = self.width - len(self._closers) - characters(text) if self.width else _ANY_WIDTH
        draft = Draft(kernel, self._phrases, position, max(-1, room), _WORK_A_TRY * max(self.tries, DEFAULT_TRIES))
        draft.about, draft.modifier = self._about, self._modifier
        if not position and not draft.about and self._phrases.topics and kernel.context.last != END_WORD:
            _find_topic(draft, self._phrases.topics, text)
            self.is_off_topic = not draft.about
        return draft

    def _position_after(self, text: bytes) -> int:
        """How many words the text's last sentence has. A mark that clings to the stop before it, such as a closing
        quote, is none. A sentence that begins as a question does counts as finished, and so has none."""
        words = list(filter(None, re.split(rb"[.!?]", b" " + text)[-1].split(b" ")[1:]))
        if self.kernel.role & STOP:  # other scripts have other stops
            return 0
        if not words:  # and some have no spaces between their words
            return not self.kernel.role & PUNCTUATION
        first = self._reader.letters.first_token(words[0])
        return 0 if self._reader.asking_roles(first) & Asking.OPENER else min(len(words), _LAST_POSITION)


def _closers_of(text: bytes) -> list[bytes]:
    """What closes the brackets and quotes that the text leaves open, the innermost last."""
    closers: list[bytes] = []
    for at in range(len(text)):
        if closers and text.startswith(closers[-1], at):
            closers.pop()
        elif len(closers) < _MOST_OPEN:
            closers += [closing for opening, closing in _CLOSERS.items() if text.startswith(opening, at)]
    return closers


def _find_topic(draft: Draft, topics: Sequence[int], text: bytes) -> None:
    """Sets the draft's `about` and `modifier`. Of a long text, only the start is read.

    A model lists its topic words, the most topical first, and the earliest one that a question holds is its topic. A
    word that is not listed ranks behind those, by the first listed word of its class. A class of verbs has only one
    listed word, so a class with several holds nouns or adjectives. Two such words in a row are one topic, and so are
    two that often follow each other, such as "distributed systems".
    """
    reader, context, before, follows_a_noun = draft.kernel.reader, draft.kernel.context, END_WORD, False
    best = (True, len(topics))
    for token in reader.letters.tokens(text):
        if draft.work <= 0:
            break
        word = _keyword_of(draft, token)
        ranks = [(listed != word, place) for place, listed in enumerate(topics) if listed >> 8 == word >> 8]
        is_likely = reader.tables.probability(context, word) >= CERTAIN // TERM_ODDS
        modifier = before if is_likely or (follows_a_noun and len(ranks) > 1) else END_WORD
        if ranks and (min(ranks) < best or (modifier and modifier == draft.about and not draft.modifier)):
            draft.modifier, draft.about, best = modifier, word, min(best, *ranks)
        context, before, follows_a_noun = context.then(word), word, len(ranks) > 1


def _keyword_of(draft: Draft, token: bytes) -> int:
    """The model's word for a token, with or without its ending. END_WORD if it has none, or if the token only asks."""
    reader = draft.kernel.reader
    if reader.asking_roles(token) & NO_KEYWORD:
        return END_WORD
    for dropped in range(min(_LONGEST_ENDING, max(0, len(token) - _SHORTEST_STEM)) + 1):
        stem, ending = token[: len(token) - dropped], token[len(token) - dropped :]
        if ending in (b"", b"s") or reader.asking_roles(ending) & Asking.ENDING:  # old models list no endings
            draft.work -= _WORK_A_LOOK_UP
            if (word := reader.look_up(stem)) >> 8 >= FIRST_WORD_CLASS:
                return word
    return END_WORD
