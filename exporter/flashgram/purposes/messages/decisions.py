"""Every decision that the letter model would make in packing some messages, found for all of them at once."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Ints
from flashgram.image.layout import UNKNOWN_WORD
from flashgram.image.letters import Letters
from flashgram.runtime.reference.messages.coder import FIRST_OF_SEVERAL, split_message
from flashgram.runtime.reference.messages.letter_coder import CONTEXT_BYTES, DecisionKind, Place
from flashgram.runtime.reference.reader import Reader
from flashgram.text.corpus.corpus import GAP
from flashgram.text.corpus.tokenizer import fold, normalize
from flashgram.text.privacy.rare_words import NOTE_TOKENS

Bytes = NDArray[np.uint8]

_RECENT_BYTES = Place.RANK - Place.RECENT
_CHUNK = re.compile(r" *(?:[^ .]+|\.)| +")
_ONE_WORD = re.compile(r" ?[a-zA-Z0-9à-öа-я]{1,23}")  # most chunks are, and need not be split


@dataclass(frozen=True, eq=False)
class Decisions:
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
    tokens, ids = _tokenized(messages, reader.letters)
    texts = [text.decode(errors="replace") for _, text in tokens]
    numbers = {name: word for word, name in reader.names.items()} | {"": 0}
    word_of = [numbers.get(fold(normalize(text)), UNKNOWN_WORD) for text in texts]

    # A token has a column for its space, one for each byte, and one for the zero that ends it. The empty token before
    # each message is as many zeros as the context holds.
    typed = [bytes(_RECENT_BYTES), *((b" " if is_spaced else b"\0") + text + b"\0" for is_spaced, text in tokens[1:])]
    stored = [
        (b"\0" + reader.spell(word) + bytes(len(text)))[: len(text)] for text, word in zip(typed, word_of, strict=True)
    ]
    sizes = np.array(list(map(len, typed)))
    position = np.repeat(np.arange(len(ids)), sizes[ids])
    token, offset = ids[position], np.arange(len(position)) - _starts(sizes[ids])[position] - 1
    actual, expected = (
        np.frombuffer(b"".join(own), np.uint8)[_starts(sizes)[token] + offset + 1] for own in (typed, stored)
    )
    words = np.array(word_of, np.uint16)[ids]
    word, word_before, is_space = words[position], np.roll(words, 1)[position], offset < 0

    contexts = np.empty((CONTEXT_BYTES, len(position)), np.uint8)
    contexts[:_RECENT_BYTES] = _recent_bytes(actual, is_passed=(actual != 0) | (token == 0))
    contexts[Place.CLASS], contexts[Place.RANK] = word >> 8, word & 255
    contexts[Place.CLASS_BEFORE], contexts[Place.RANK_BEFORE] = word_before >> 8, word_before & 255
    for place, values in ((Place.OFFSET, offset * (token != 0)), (Place.STORED, expected)):
        contexts[place] = np.where(is_space, np.roll(values, 1), values)  # a space sees those of the last token's end
    outcomes = np.where(is_space, actual != 0, actual ^ expected)

    kinds = np.where(word == UNKNOWN_WORD, DecisionKind.SPELLING, DecisionKind.KNOWN)
    kinds[is_space] = DecisionKind.SPACING
    is_text = np.array([bool(text) and GAP not in text for text in texts])[token]
    columns = {kind: np.flatnonzero(is_text & (kinds == kind)) for kind in DecisionKind}
    message = (np.cumsum(ids == 0) - 1)[position]
    where = message * NOTE_TOKENS if places is None else places[message]
    return {kind: Decisions(contexts.take(own, axis=1), outcomes[own], where[own]) for kind, own in columns.items()}


def _tokenized(messages: Iterable[str], letters: Letters) -> tuple[list[tuple[bool, bytes]], Ints]:
    """The distinct tokens, and the messages as a row of their ids. Token 0 is empty, and begins each message."""
    ids = {(False, b""): 0}

    @cache
    def ids_of(chunk: str) -> list[int]:
        text = chunk.encode(errors="replace")
        word = text.removeprefix(b" ")
        tokens = [(word != text, word)] if _ONE_WORD.fullmatch(chunk) else split_message(letters, text)
        return [ids.setdefault(token, len(ids)) for token in tokens]

    rows = (chain([0], *map(ids_of, _CHUNK.findall(message))) for message in messages)
    row = np.fromiter(chain.from_iterable(rows), np.int64)
    return list(ids), row


def _starts(sizes: Ints) -> Ints:
    return np.cumsum(sizes) - sizes


def _recent_bytes(actual: Bytes, is_passed: NDArray[np.bool_]) -> list[Bytes]:
    """The bytes before each column, the latest first. The first byte of a letter of several stays only for one step."""
    message, latest = actual[is_passed], np.cumsum(is_passed) - is_passed - 1
    stays = message < FIRST_OF_SEVERAL
    staying = message[stays]
    before_latest: Ints = (np.cumsum(stays) - stays)[latest]
    return [message[latest], *(staying[before_latest - back] for back in range(1, _RECENT_BYTES))]
