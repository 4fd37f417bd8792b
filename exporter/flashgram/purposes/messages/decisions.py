"""Every decision that the letter model would make in packing some messages, found for all of them at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.counts import Ints
from flashgram.image.contents import Contents
from flashgram.image.layout import UNKNOWN_WORD
from flashgram.purposes.messages.tokens import Tokens
from flashgram.runtime.reference.messages.letter_coder import CONTEXT_BYTES, DecisionKind, Place
from flashgram.runtime.reference.messages.token_coder import FIRST_OF_SEVERAL
from flashgram.text.corpus.corpus import GAP
from flashgram.text.corpus.tokenizer import fold, normalize

Bytes = NDArray[np.uint8]

_RECENT_BYTES = Place.RANK - Place.RECENT


@dataclass(frozen=True, eq=False)
class Decisions:
    """Of one kind, with a column for each space or byte."""

    contexts: Bytes
    outcomes: Bytes
    """Whether there is a space, or the bits in which the byte differs from the word's."""


def decisions_of(tokens: Tokens, contents: Contents) -> dict[DecisionKind, Decisions]:
    """By a model with these words. What was deleted from a message gives no decision."""
    vocabulary = {
        fold(spelling): (number << 8 | rank, spelling.encode())
        for number, word_class in enumerate(contents.classes)
        for rank, spelling in enumerate(word_class.spellings)
        if spelling
    }
    vocabulary[""] = (0, b"")

    # A token has a column for its space, one for each byte, and one for the zero that ends it. The empty token before
    # each message is as many zeros as the context holds.
    typed = [text.encode(errors="replace") for text in tokens.texts]
    typed = [bytes(_RECENT_BYTES), *(text + b"\0" if text[:1] == b" " else b"\0" + text + b"\0" for text in typed[1:])]
    found = [vocabulary.get(fold(normalize(text.lstrip(" "))), (UNKNOWN_WORD, b"")) for text in tokens.texts]
    stored = [(b"\0" + own).ljust(len(text), b"\0")[: len(text)] for text, (_, own) in zip(typed, found, strict=True)]

    sizes = np.array(list(map(len, typed)))
    position = np.repeat(np.arange(len(tokens.ids)), sizes[tokens.ids])
    token, offset = tokens.ids[position], np.arange(len(position)) - _starts(sizes[tokens.ids])[position] - 1
    actual, expected = (
        np.frombuffer(b"".join(texts), np.uint8)[_starts(sizes)[token] + offset + 1] for texts in (typed, stored)
    )
    words = np.array([word for word, _ in found], np.uint16)[tokens.ids]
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
    is_text = np.array([bool(text) and GAP not in text for text in tokens.texts])[token]
    columns = {kind: np.flatnonzero(is_text & (kinds == kind)) for kind in DecisionKind}
    return {kind: Decisions(contexts.take(own, axis=1), outcomes[own]) for kind, own in columns.items()}


def _starts(sizes: Ints) -> Ints:
    return np.cumsum(sizes) - sizes


def _recent_bytes(actual: Bytes, is_passed: NDArray[np.bool_]) -> list[Bytes]:
    """The bytes before each column, the latest first. The first byte of a letter of several stays only for one step."""
    message, latest = actual[is_passed], np.cumsum(is_passed) - is_passed - 1
    stays = message < FIRST_OF_SEVERAL
    staying, before_latest = message[stays], (np.cumsum(stays) - stays)[latest]
    return [message[latest], *(staying[before_latest - back] for back in range(1, _RECENT_BYTES))]
