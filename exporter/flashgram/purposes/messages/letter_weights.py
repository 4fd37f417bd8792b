"""Fit the letter model, a logistic regression on hashed features, by AdaGrad. Its weights are rounded on the way."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Floats, Ints
from flashgram.image.layout import MAX_WORD_BYTES, UNKNOWN_WORD
from flashgram.reference.messages.coder import (
    CONTEXT_BYTES,
    FIRST_OF_SEVERAL,
    HALVING,
    LEAST_WEIGHT,
    MOST_WEIGHT,
    DecisionKind,
    LetterTables,
    Place,
    Term,
    hashes,
    split_message,
    weight_index,
)
from flashgram.reference.reader import Reader
from flashgram.text.corpus import GAP
from flashgram.text.privacy.rare_words import NOTE_TOKENS, in_two_notes
from flashgram.text.tokenizer import fold, normalize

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
    """Every decision in packing these messages with the reader's words. What was deleted from a message gives none.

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


LEAST_OCCURRENCES = 10
"""How often a run of letters must occur to move its weight. A secret seen once shares its single letters and pairs
with other text, and with 2 it would still pack a byte or two shorter than its like, by the sum of those."""

_BATCH = 8192
_LEAST_STEPS = 150
_RATE, _FACTOR_RATE = 2.0, 0.1
_DECAY = 0.25  # a Gaussian prior on what each feature adds to a score
_ROUNDING_FROM = 0.5  # of the steps
_WIDE_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)

_WHOLE = 0xFF
_CASELESS = 0xDF  # alike for a capital and its lower case, in ASCII, Latin-1 and Russian
_SORT = 0xE0  # tells capitals, small letters, and digits and signs apart
_NOTHING = 0

_LAST, _SECOND, _THIRD, _FOURTH = range(Place.RECENT, Place.RECENT + 4)


def _terms(*chains: list[tuple[int, int, int]]) -> list[Term]:
    """A chain looks at one more byte with each term: its place, its mask, and the factor that learning starts from."""
    return [Term(not number, *term) for chain in chains for number, term in enumerate(chain)]


# What the letter model looks at. An image holds its features, so these may change without breaking any packet.
FEATURES = {
    DecisionKind.SPACING: _terms(
        [(Place.CLASS, _WHOLE, 80), (Place.RANK, _WHOLE, 16)],
        [(_LAST, _SORT, 64), (Place.CLASS, _WHOLE, 48)],
        [(Place.CLASS_BEFORE, _WHOLE, 20), (Place.RANK_BEFORE, _WHOLE, 16)],
        [(_LAST, _WHOLE, 32), (_SECOND, _SORT, 16), (Place.CLASS, _WHOLE, 12)],
    ),
    DecisionKind.KNOWN: _terms(
        [
            (Place.STORED, _SORT, 100),
            (_LAST, _SORT, 90),
            (_SECOND, _SORT, 48),
            (_THIRD, _SORT, 32),
            (_FOURTH, _SORT, 48),
        ],
        [(Place.OFFSET, _WHOLE, 32), (Place.CLASS, _WHOLE, 24), (Place.RANK, _WHOLE, 24)],
        [(Place.STORED, _WHOLE, 24), (_LAST, _WHOLE, 16)],
        [(Place.OFFSET, _WHOLE, 8), (Place.CLASS_BEFORE, _WHOLE, 24)],
    ),
    DecisionKind.SPELLING: _terms(
        [(_LAST, _SORT, 48), (_SECOND, _SORT, 14), (_THIRD, _SORT, 9)],
        [(_LAST, _CASELESS, 28), (_SECOND, _CASELESS, 16), (_THIRD, _CASELESS, 8), (_FOURTH, _CASELESS, 4)],
        [(Place.OFFSET, _WHOLE, 14), (_LAST, _SORT, 16), (Place.CLASS_BEFORE, _WHOLE, 4)],
        [(_SECOND, _CASELESS, 8)],
        [(_LAST, _NOTHING, 32)],
    ),
}


def fit_letter_tables(decisions: Mapping[DecisionKind, Decisions], size: int, least: int, passes: int) -> LetterTables:
    """With `size` bytes of weights. An outcome moves a feature's weight only if they occur together `least` times,
    and in two notes. A `least` of 1 lifts both rules."""
    kinds = [_Examples(kind, decisions[kind], 2 * size, least) for kind in DecisionKind]
    batches = 1 + sum(map(len, kinds)) // _BATCH
    steps = max(_LEAST_STEPS, passes * batches)
    weights, squares = np.zeros(2 * size, np.float32), np.ones(2 * size, np.float32)
    rates = np.full(2 * size, _RATE, np.float32)
    for step in range(steps):
        gradient = np.sum([kind.learn(weights, step % batches, batches) for kind in kinds], axis=0, dtype=np.float32)
        squares += gradient * gradient
        weights += rates * gradient / np.sqrt(squares)
        weights.clip(LEAST_WEIGHT, MOST_WEIGHT, weights)
        # Those nearest to a whole number are fixed first, and the others make up for it.
        if (rounded_part := ((step + 1) / steps - _ROUNDING_FROM) / (1 - _ROUNDING_FROM)) > 0:
            is_fixed = np.abs(weights - weights.round()) <= rounded_part / 2
            weights, rates = np.where(is_fixed, weights.round(), weights), rates * ~is_fixed
    return LetterTables([kind.terms() for kind in kinds], weights.round().astype(int).tolist())


class _Examples:
    """One kind's binary decisions in a random order, each as the weights that it sums. Scores are in halvings."""

    def __init__(self, kind: DecisionKind, decisions: Decisions, weights: int, least: int) -> None:
        self._terms, self._least = FEATURES[kind], least

        # Of n decisions that look alike, about the root of n are kept, and each stands for its share of the rest.
        all_keys = np.bitwise_xor.reduce(list(_keys(self._terms, decisions.contexts, decisions.outcomes)))
        _, distinct, alike, repeats = np.unique(all_keys, return_index=True, return_inverse=True, return_counts=True)
        first_and_last = np.tile(decisions.places[distinct], 2)
        np.maximum.at(first_and_last[len(distinct) :], alike, decisions.places)
        contexts, outcomes = decisions.contexts.take(distinct, axis=1), decisions.outcomes[distinct]
        counts = [_totals(keys, repeats, first_and_last, least) for keys in _keys(self._terms, contexts, outcomes)]
        copies = np.sqrt(repeats).astype(np.int64)

        columns, nodes, is_yes = _as_binary(kind, np.repeat(np.arange(len(distinct)), copies), outcomes)
        found = hashes(self._terms, kind, contexts.take(columns, axis=1), nodes)
        self._indices = np.array([weight_index(hashed, weights).astype(np.uint16) for hashed in found])
        self._counts = np.array(counts).take(columns, axis=1)
        self._shares = (repeats / copies).astype(np.float32)[columns]
        self._signs = np.where(is_yes, np.float32(1), np.float32(-1))
        self._factors = np.array([term.factor / HALVING for term in self._terms], np.float32)
        self._squares = np.ones(len(self._factors))

    def __len__(self) -> int:
        return len(self._signs)

    def learn(self, weights: Floats, batch: int, batches: int) -> Floats:
        """Improves the factors, and returns the bits that each weight would save by growing."""
        part = slice(batch * len(self) // batches, (batch + 1) * len(self) // batches)
        indices, signs, shares = self._indices[:, part].astype(np.intp), self._signs[part], self._shares[part]
        counts, factors, picked = self._counts[:, part], self._factors[:, None], weights.take(indices)
        wrong = np.exp2(-1 - np.maximum((factors * picked).sum(axis=0) * signs, 0))
        pull = shares * signs * wrong / (1 - wrong)  # the slope of log2 P(outcome) along the score
        decay = _DECAY * factors * picked * shares / counts
        gradient = (picked * (pull - decay)).sum(axis=1) * self._factors
        self._squares += gradient * gradient
        self._factors *= np.exp(_FACTOR_RATE * gradient / np.sqrt(self._squares))
        self._factors.clip(1 / HALVING, 255 / HALVING, self._factors)
        pulls = factors * (pull * (counts >= self._least) - decay)
        return np.bincount(indices.ravel(), pulls.ravel(), len(weights))

    def terms(self) -> list[Term]:
        factors = (self._factors * HALVING).round().astype(int).tolist()
        return [term._replace(factor=factor) for term, factor in zip(self._terms, factors, strict=True)]


def _keys(terms: Sequence[Term], contexts: Bytes, outcomes: Bytes) -> Iterator[NDArray[np.uint64]]:
    """For each term, a hash of what it sees and of the outcome, too wide to collide."""
    for number, term in enumerate(terms):
        if term.is_first:
            keys = (outcomes + np.uint64(256 * number + 1)).astype(np.uint64) * _WIDE_HASH_FACTOR
        keys = (keys + (contexts[term.place] & term.mask)) * _WIDE_HASH_FACTOR
        yield keys


def _totals(keys: NDArray[np.uint64], repeats: Ints, first_and_last: Ints, least: int) -> Bytes:
    """How often each key occurs in all, up to 255. One that only one note holds stays below `least`."""
    _, kinds = np.unique(keys, return_inverse=True)
    is_free = in_two_notes(np.tile(kinds, 2), first_and_last.astype(np.int64))[: len(kinds)] | (least == 1)
    totals: Bytes = np.minimum(np.bincount(kinds, repeats)[kinds], np.where(is_free, 255, least - 1)).astype(np.uint8)
    return totals


def _as_binary(kind: DecisionKind, columns: Ints, outcomes: Bytes) -> tuple[Ints, Ints, Ints]:
    """Node 0 for each of the columns, and eight more where a byte differs. Shuffled: column, node and whether yes."""
    changed = columns[:0] if kind is DecisionKind.SPACING else columns[outcomes[columns] != 0]
    paths = outcomes[changed].astype(np.uint32) | 256
    nodes = np.concatenate([np.zeros(len(columns), np.uint32), *(paths >> bit + 1 for bit in range(8))])
    is_yes = np.concatenate([outcomes[columns] != 0, *(outcomes[changed] >> bit & 1 for bit in range(8))])
    order = np.random.RandomState(1).permutation(len(nodes))
    return np.concatenate([columns, *[changed] * 8])[order], nodes[order], is_yes[order]
