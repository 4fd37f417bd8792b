"""A message as a row of questions, token by token. Mirrors firmware/src/fg_token_coder.c.

A token is its word, the space before it, and how each byte differs from the word's, up to a closing zero. So an
unknown word is spelled out, and whichever word the packer chooses, the message comes back as it was.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from flashgram.image.layout import LINE_START, MAX_WORD_BYTES, UNKNOWN_WORD
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.prompt import fold_typed
from flashgram.runtime.reference.kernel.tokens import token_end
from flashgram.runtime.reference.messages.letter_coder import CONTEXT_BYTES, ContextByte, Topic

_SPACE = ord(" ")
_FIRST_OF_SEVERAL = 0xC0  # in UTF-8

# Plain integers, because enums are slow in the inner loop.
_RECENT, _RANK, _CLASS, _RANK_BEFORE, _CLASS_BEFORE, _OFFSET, _STORED = map(int, ContextByte)


class MessageToken(NamedTuple):
    is_spaced: bool = False
    word: int = UNKNOWN_WORD
    text: bytes = b""


class Splitter:
    """Chooses a message's tokens. Unpacking does not depend on how."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._first_token = reader, lru_cache(1 << 16)(self._find_first_token)

    def split(self, message: bytes) -> Iterator[MessageToken]:
        at = 0
        while at < len(message):
            is_spaced = message[at] == _SPACE and any(message[at + 1 : at + 2])
            at += is_spaced
            # In messages, a full stop between letters seldom joins them.
            rest = message[at + 1 : at + MAX_WORD_BYTES].partition(b".")[0].partition(b" ")[0].partition(b"\0")[0]
            word, text = self._first_token(message[at : at + 1] + rest)
            at += len(text)
            yield MessageToken(is_spaced, word, text)

    def _find_first_token(self, text: bytes) -> tuple[int, bytes]:
        if not text[0]:
            return UNKNOWN_WORD, text[:1]
        reader = self._reader
        text = text[: token_end(reader.letters, text, 0, False)]
        found = reader.words.search(fold_typed(reader.letters, text), whole=True, same_case=reader.tokenized)
        return (found[0] if found else UNKNOWN_WORD), text


class TokenCoder(ABC):
    """Each step takes the answer that the message gives, if there is a message, and returns the answer that holds."""

    def __init__(self, reader: Reader, room: int) -> None:
        self._spell, self._room = reader.spell, room
        self.last_words = LINE_START
        self.context, self.message = bytearray(CONTEXT_BYTES), bytearray()

    @abstractmethod
    def code_word(self, word: int) -> int: ...

    @abstractmethod
    def code_answer(self, topic: Topic, yes: bool) -> bool:
        """Question 0: is there a space, or does the byte differ from the word's?"""

    @abstractmethod
    def code_change(self, topic: Topic, change: int) -> int:
        """The bits in which it differs."""

    def code(self, token: MessageToken) -> None:
        """Add a token to the message. It stops short once the message is longer than its room."""
        context, word = self.context, self.code_word(token.word)
        context[_RANK : _CLASS_BEFORE + 1] = word & 255, word >> 8, context[_RANK], context[_CLASS]
        if self.code_answer(Topic.SPACING, token.is_spaced):
            self._add(_SPACE)
        letters, offset = self._spell(word), 0
        topic = Topic.KNOWN if letters else Topic.SPELLING
        while len(self.message) <= self._room:
            byte = letters[offset] if offset < len(letters) else 0
            change = byte ^ token.text[offset] if offset < len(token.text) else byte
            context[_OFFSET], context[_STORED] = offset & 255, byte
            if self.code_answer(topic, change != 0):
                byte ^= self.code_change(topic, change)
            if not byte and offset & 255:
                break
            self._add(byte)
            offset += 1
        if topic is Topic.SPELLING:
            word = UNKNOWN_WORD | (context[_RECENT] & 31 if context[_RECENT] >= ord("@") else 0)
        self.last_words = self.last_words.then(word)

    def _add(self, byte: int) -> None:
        """In the context, a letter's later bytes take the place of its first."""
        context = self.context
        self.message.append(byte)
        if context[_RECENT] < _FIRST_OF_SEVERAL:
            context[1:_RANK] = context[: _RANK - 1]
        context[_RECENT] = byte
