"""The section of answers: names and sentences as the numbers of their words, with their own spaces and capitals.

It holds the number of cards in two bytes, a sized list of the commonest words, and then records. A record is the size
of its codes, a tag, and the codes. A card is the records of its names, if it has any, and then those of its sentences.

A word is coded as its class and its rank, or as one byte above the classes that names a common word. It gets the space
and the capital that prose would give it, unless FLIP_SPACE or FLIP_CAPITAL stands before it.
"""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flashgram.image.asking_words import hash_of
from flashgram.image.layout import (
    CAPITALS,
    FIRST_NAME_TAG,
    FIRST_SENTENCE,
    FLIP_CAPITAL,
    FLIP_SPACE,
    FURTHER_SENTENCE,
    Contents,
    Section,
)
from flashgram.image.letters import Letters
from flashgram.image.reader import Cursor, refusing_damage, require
from flashgram.image.writer import begins_with_capitals
from flashgram.text.prose import Role

START_ROLE = int(Role.STOP | Role.GLUE_RIGHT)
"""Of what stands before a record's first word, which so gets a capital and no space."""
STEM_LETTERS = 3
"""Two forms of a word share at least so many."""


class Record(NamedTuple):
    tag: int
    """FIRST_SENTENCE, FURTHER_SENTENCE, or for a name the hash of its first letters."""
    tokens: Sequence[bytes]
    """Each with the space before it."""
    roles: Sequence[int]
    """Of the tokens' classes, with the bit for capitals."""

    @property
    def text(self) -> bytes:
        return b"".join(self.tokens)


class Card(NamedTuple):
    names: list[Record]
    sentences: list[Record]


def tag_of(plain_letters: Sequence[int]) -> int:
    """By this byte a board passes over nearly all names without spelling them."""
    return max(FIRST_NAME_TAG, hash_of(bytes(plain_letters[:STEM_LETTERS])) & 255)


def has_space(role_before: int, role: int) -> bool:
    return not (role_before & Role.GLUE_RIGHT.value or role & Role.GLUE_LEFT.value)


def pack_answers(common_words: Sequence[int], records: Sequence[tuple[int, bytes]]) -> bytes:
    """Takes each record's tag and codes."""
    cards = sum(tag == FIRST_SENTENCE for tag, _ in records)
    header = struct.pack(f"<HB{len(common_words)}H", cards, len(common_words), *common_words)
    return header + b"".join(bytes([len(codes), tag]) + codes for tag, codes in records)


@refusing_damage("answers")
def read_cards(contents: Contents) -> list[Card]:
    if not (section := contents.sections.get(Section.ANSWERS)):
        return []
    cursor, classes, letters = Cursor(section), contents.classes, Letters(*contents.alphabet)
    roles = [members.role | CAPITALS * begins_with_capitals(members.spellings) for members in classes]
    count = cursor.number(2)
    common = [divmod(cursor.number(2), 256) for _ in range(cursor.number())]
    require(all(classes[word_class].spellings[rank] for word_class, rank in common))

    def spelled(codes: Cursor) -> Iterator[tuple[bytes, int]]:
        role_before, flips = START_ROLE, list[int]()
        while codes.at < len(codes.data):
            if (code := codes.number()) in (FLIP_SPACE, FLIP_CAPITAL):
                flips.append(code)
                continue
            word_class, rank = (code, codes.number()) if code < len(classes) else common[code - len(classes)]
            text, role = classes[word_class].spellings[rank].encode(), roles[word_class]
            if bool(role_before & Role.STOP.value) != flips.count(FLIP_CAPITAL) % 2:
                text = letters.capitalize(text)
            yield b" " * (has_space(role_before, role) != flips.count(FLIP_SPACE) % 2) + text, role
            role_before, flips = role, []

    cards: list[Card] = []
    while cursor.at < len(section):
        size, tag = cursor.number(), cursor.number()
        tokens, own_roles = zip(*spelled(Cursor(cursor.take(size))), strict=True)
        if tag == FURTHER_SENTENCE:
            require(cards[-1].sentences)
        elif not cards or cards[-1].sentences:
            cards.append(Card([], []))
        records = cards[-1].names if tag >= FIRST_NAME_TAG else cards[-1].sentences
        records.append(Record(tag, tokens, own_roles))
    require(cards[-1].sentences and len(cards) == count)
    return cards
