"""From a prompt to a whole sentence. Mirrors firmware/src/writing/fg_sentences.c."""

import re
from collections.abc import Sequence

from flashgram.image.asking_words import NO_KEYWORD, Asking
from flashgram.image.layout import CERTAIN, END_WORD, FIRST_WORD_CLASS
from flashgram.image.phrases import TERM_ODDS, read_phrases
from flashgram.runtime.reference.sampling import PUNCTUATION, STOP, Kernel, Stop
from flashgram.runtime.reference.writing.draft import Draft, characters

DEFAULT_TRIES = 48
_WORK_A_TRY, _WORK_A_LOOK_UP, _LAST_POSITION, _SHORTEST_STEM, _LONGEST_ENDING = 12, 40, 8, 3, 6
"""The C file says what these are."""
_CLOSERS = {opening.encode(): closing.encode() for opening, closing in ("¿?", "¡!", "()", "[]", '""', "“”", "„“", "«»")}
_MOST_OPEN = 2
_ANY_WIDTH = (1 << 15) - 1


class Sentences:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self._reader = kernel, kernel.reader
        self._phrases = read_phrases(self._reader.contents)
        self.tries, self.width, self._about, self._modifier = DEFAULT_TRIES, 0, END_WORD, END_WORD
        self.is_off_topic = False
        """Whether the prompt was a question or a finished sentence, and none of its words is a topic of the model."""
        self._words: list[int] | None = None
        """The chosen sentence. Without one, the line is sampled plainly, unless a width or a word was wished for."""
        self._has_wishes = False

    def write_about(self, text: bytes) -> bool:
        """Make later sentences hold a word, or two in a row. An empty text ends that. Unknown words are refused."""
        words = [self._reader.look_up(token) for token in self._reader.letters.tokens(text)]
        if len(words) > 2 or any(self._reader.tables.is_barred(word, PUNCTUATION) for word in words):
            return False
        *_, self._modifier, self._about = END_WORD, END_WORD, *words
        return True

    def start(self, text: bytes) -> None:
        self.kernel.prompt(text)
        self._words, self.is_off_topic, self._has_wishes = None, False, bool(self.width or self._about)
        if self._has_wishes or (self.tries > 1 and not self.kernel.is_greedy):
            draft = self._read_prompt(text)
            self._words = draft.words if draft.write() else None
            if self._words and self.kernel.role & STOP and self._closers[-1:] in ([b"?"], [b"!"]):
                self._words.pop()  # the partner of "¿" or "¡" takes the place of the stop
            draft.restart()

    def next(self) -> bytes | Stop:
        kernel = self.kernel
        if self._words is None:
            return Stop.NO_SENTENCE if self._has_wishes else kernel.next()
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
