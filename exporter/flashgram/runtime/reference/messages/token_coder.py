"""A message as a row of decisions, token by token. Mirrors firmware/src/messages/fg_token_coder.c.

A token is its word, the space before it, and how each byte differs from the word's, up to a closing zero. So an
unknown word is spelled out, and whichever word the packer chooses, the message comes back as it was.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from flashgram.image.layout import FIRST_WORD_CLASS, LINE_START, MAX_WORD_BYTES, UNKNOWN_WORD, unknown_context
from flashgram.image.letters import Letters
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.tokens import token_end
from flashgram.runtime.reference.messages.letter_coder import CONTEXT_BYTES, DecisionKind, LetterTables, Place
from flashgram.runtime.reference.messages.range_coder import RangeCoder
from flashgram.runtime.reference.messages.word_coder import code_word

FIRST_OF_SEVERAL = 0xC0
"""In UTF-8, a letter of several bytes begins with one from here up."""

_UP_TO_A_BREAK = re.compile(rb"[^\0][^\0 .]*")  # in messages, a full stop between letters seldom joins them


class MessageToken(NamedTuple):
    is_spaced: bool = False
    word: int = UNKNOWN_WORD
    text: bytes = b""


def split_message(letters: Letters, message: bytes) -> Iterator[tuple[bool, bytes]]:
    """Each token's text, and whether a space comes first. This is the packer's choice, and no part of the format."""
    at = 0
    while at < len(message):
        is_spaced = message[at] == ord(" ") and any(message[at + 1 : at + 2])
        at += is_spaced
        match = _UP_TO_A_BREAK.match(message, at, at + MAX_WORD_BYTES)
        text = match[0][: token_end(letters, match[0], 0, False)] if match else b"\0"
        at += len(text)
        yield is_spaced, text


def tokens_of(reader: Reader, message: bytes) -> Iterator[MessageToken]:
    for is_spaced, text in split_message(reader.letters, message):
        word = reader.prompts.look_up(text) if any(text) else UNKNOWN_WORD
        yield MessageToken(is_spaced, word if word >> 8 >= FIRST_WORD_CLASS else UNKNOWN_WORD, text)


class TokenCoder:
    """Packs or unpacks, as its range coder does. When unpacking, it is given empty tokens and ignores them."""

    def __init__(self, reader: Reader, letters: LetterTables, coder: RangeCoder, room: int) -> None:
        self._reader, self._letters, self._coder, self._room = reader, letters, coder, room
        self._last_words, self._context = LINE_START, bytearray(CONTEXT_BYTES)
        self.message = bytearray()

    def code(self, token: MessageToken) -> None:
        """Add a token to the message. It stops short once the message is longer than its room."""
        context, word = self._context, code_word(self._coder, self._reader.tables, self._last_words, token.word)
        context[Place.CLASS_BEFORE], context[Place.RANK_BEFORE] = context[Place.CLASS], context[Place.RANK]
        context[Place.CLASS], context[Place.RANK] = divmod(word, 256)
        if self._decide(DecisionKind.SPACING, 0, token.is_spaced):
            self._add(ord(" "))

        spelling, offset = self._reader.spell(word), 0
        kind = DecisionKind.KNOWN if spelling else DecisionKind.SPELLING
        while len(self.message) <= self._room:
            byte = spelling[offset] if offset < len(spelling) else 0
            change = byte ^ token.text[offset] if offset < len(token.text) else byte
            context[Place.OFFSET], context[Place.STORED] = offset & 255, byte
            if self._decide(kind, 0, change != 0):
                byte ^= self._code_change(kind, change)
            if not byte and offset & 255:
                break
            self._add(byte)
            offset += 1

        if not spelling:
            word = unknown_context(bytes([context[Place.RECENT]]), tokenized=False)
        self._last_words = self._last_words.then(word)

    def _code_change(self, kind: DecisionKind, change: int) -> int:
        """The bits in which a byte differs from the word's. Each bit's node is a 1 and the bits so far."""
        node = 1
        for bit in reversed(range(8)):
            node = node << 1 | self._decide(kind, node, bool(change >> bit & 1))
        return node & 255

    def _decide(self, kind: DecisionKind, node: int, yes: bool) -> bool:
        return self._letters.code(self._coder, kind, self._context, node, yes)

    def _add(self, byte: int) -> None:
        """The context drops the first byte of a letter of several, which says little, once the next one comes."""
        context = self._context
        self.message.append(byte)
        if context[Place.RECENT] < FIRST_OF_SEVERAL:
            context[1 : Place.RANK] = context[: Place.RANK - 1]
        context[Place.RECENT] = byte
