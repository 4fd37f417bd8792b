"""Every decision that the letter model would make in packing some messages, found for all of them at once."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Ints
from flashgram.image.layout import MAX_WORD_BYTES, UNKNOWN_WORD
from flashgram.runtime.reference.messages.coder import FIRST_OF_SEVERAL, split_message
from flashgram.runtime.reference.messages.letter_coder import CONTEXT_BYTES, DecisionKind, Place
from flashgram.runtime.reference.reader import Reader
from flashgram.text.corpus.corpus import GAP
from flashgram.text.corpus.tokenizer import fold, normalize
from flashgram.text.privacy.rare_words import NOTE_TOKENS

Bytes = NDArray[np.uint8]

_RECENT_BYTES = Place.RANK - Place.RECENT
_CHUNK = re.compile(r" *(?:[^ .]+|\.)| +")  # no token reaches across two of these, and most of them recur
_BEFORE_MESSAGE, _DELETED = 254, 255  # the kinds of the steps that decide nothing
_START = bytes([_BEFORE_MESSAGE, 0, 0, 0, 0, 0]) * _RECENT_BYTES  # it fills the context with zeros
_AT_SPACE = 255  # the offset of the step before a token's first byte


class Decisions(NamedTuple):
    """Of one kind, with a column for each space or byte."""

    contexts: Bytes
    outcomes: Bytes
    """Whether there is a space, or the bits in which the byte differs from the word's."""
    places: Ints
    """Where its message stands in the text, on the scale of `token_places`."""


def decisions_of(messages: Iterable[str], reader: Reader, places: Ints | None = None) -> dict[DecisionKind, Decisions]:
    """By a model with the reader's words. What was deleted from a message gives no decision.

    Without their `places`, each message counts as a note of its own.
    """
    numbers = {name: word for word, name in reader.names.items()}
    steps_of = cache(lambda chunk: _steps(chunk, reader, numbers))
    blocks = [b"".join([_START, *map(steps_of, _CHUNK.findall(message))]) for message in messages]
    kinds, typed, stored, offset, rank, word_class = np.frombuffer(b"".join(blocks), np.uint8).reshape(-1, 6).T.copy()
    is_space = offset == _AT_SPACE
    before = np.maximum.accumulate(is_space * np.arange(len(kinds))) - 1  # the last step of the token before

    contexts = np.empty((CONTEXT_BYTES, len(kinds)), np.uint8)
    contexts[:_RECENT_BYTES] = _recent_bytes(typed, is_passed=(typed != 0) | (kinds == _BEFORE_MESSAGE))
    contexts[Place.CLASS], contexts[Place.RANK] = word_class, rank
    contexts[Place.CLASS_BEFORE], contexts[Place.RANK_BEFORE] = word_class[before], rank[before]
    for place, values in ((Place.OFFSET, offset), (Place.STORED, stored)):
        contexts[place] = np.where(is_space, values[before], values)
    outcomes = np.where(is_space, typed != 0, typed ^ stored)
    places = np.arange(len(blocks)) * NOTE_TOKENS if places is None else places
    where = np.repeat(places, [len(block) // 6 for block in blocks])
    columns = {kind: np.flatnonzero(kinds == kind) for kind in DecisionKind}
    return {kind: Decisions(contexts.take(own, axis=1), outcomes[own], where[own]) for kind, own in columns.items()}


def _steps(chunk: str, reader: Reader, numbers: dict[str, int]) -> bytes:
    """A token takes a step for its space, one for each byte, and one for the zero that ends it.

    A step is six bytes: its kind, the byte as typed and as the word has it, its offset, and the word's rank and class.
    """
    steps: list[int] = []
    whole = chunk.encode(errors="replace")
    is_word = whole.removeprefix(b" ").isalpha() and len(whole) < MAX_WORD_BYTES  # most are, and need not be split
    for is_spaced, text in [(chunk[0] == " ", whole.lstrip())] if is_word else split_message(reader.letters, whole):
        word = numbers.get(fold(normalize(text.decode(errors="replace"))), UNKNOWN_WORD)
        spelling, (word_class, rank), is_deleted = reader.spell(word), divmod(word, 256), GAP.encode() in text
        steps += _DELETED if is_deleted else DecisionKind.SPACING, is_spaced * ord(" "), 0, _AT_SPACE, rank, word_class
        kind = _DELETED if is_deleted else DecisionKind.KNOWN if spelling else DecisionKind.SPELLING
        for offset, (typed, stored) in enumerate(zip(text + b"\0", spelling.ljust(len(text) + 1, b"\0"), strict=False)):
            steps += kind, typed, stored, offset, rank, word_class
    return bytes(steps)


def _recent_bytes(typed: Bytes, is_passed: NDArray[np.bool_]) -> list[Bytes]:
    """The bytes before each step, the latest first. The first byte of a letter of several stays only for one step."""
    message, latest = typed[is_passed], np.cumsum(is_passed) - is_passed - 1
    stays = message < FIRST_OF_SEVERAL
    staying = message[stays]
    before_latest: Ints = (np.cumsum(stays) - stays)[latest]
    return [message[latest], *(staying[before_latest - back] for back in range(1, _RECENT_BYTES))]
