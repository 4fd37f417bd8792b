"""The section that whole sentences are made from. docs/internals/writing.md describes its bytes.

A joint is a table of openers and a table of endings, and any two of those make a sentence.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import NamedTuple

from flashgram.image.layout import FIRST_WORD_CLASS, PHRASE_TOKENS, UNKNOWN_CONTEXTS, Contents, Section
from flashgram.image.reader import Cursor, refusing_damage, require

ALL_JOINTS = 1 << 16
"""What the joints' weights lack of this is left to the word tables."""
TERM_ODDS = 16
"""Two words are a term if the second follows the first at least once in so many times."""
_HEADER_BYTES = 4 + UNKNOWN_CONTEXTS
_WORD_BYTES = 2

Phrase = tuple[int, ...]
PhraseTable = Sequence[tuple[Phrase, int]]
"""The best phrase first, each with its weight. The weights sum to 256."""


class Joint(NamedTuple):
    weight: int
    openers: PhraseTable
    endings: PhraseTable


@dataclass(frozen=True)
class Phrases:
    joints: Sequence[Joint] = ()
    topics: Sequence[int] = ()
    """The words that a question may be about, the likeliest first."""
    likely_classes: bytes = bytes(UNKNOWN_CONTEXTS)
    """The class that an unknown word is taken for, by its rank as a context, which its last letter decides."""

    def __iter__(self) -> Iterator[Phrase]:
        return (phrase for joint in self.joints for phrase, _ in chain(joint.openers, joint.endings))


def pack_phrases(phrases: Phrases, classes: int, number_of: Callable[[int], int] = int) -> bytes:
    """`number_of` gives a word's class and rank. A common word takes only one byte, with a value that is no class."""
    uses = Counter(chain(*phrases))
    common = [word for word, times in uses.most_common(256 - classes) if times > _WORD_BYTES]
    codes = {word: number_of(word).to_bytes(2, "big") for word in uses}
    codes |= {word: bytes([code]) for code, word in enumerate(common, classes)}

    def table(entries: PhraseTable) -> bytes:
        coded = [b"".join(codes[word] for word in phrase) for phrase, _ in entries]
        totals = accumulate(weight for _, weight in entries)
        return b"".join(bytes([total - 1, len(words)]) + words for total, words in zip(totals, coded, strict=True))

    lists = [_numbers(map(number_of, words)) for words in (common, phrases.topics)]
    _, *starts = accumulate(map(len, lists), initial=_HEADER_BYTES)
    tables = ((joint.weight, table(joint.openers) + table(joint.endings)) for joint in phrases.joints)
    joints = (_numbers([weight, len(both)]) + both for weight, both in tables)
    return b"".join([_numbers(starts), phrases.likely_classes, *lists, *joints])


@refusing_damage("phrases")
def read_phrases(contents: Contents) -> Phrases:
    if not (section := contents.sections.get(Section.PHRASES)):
        return Phrases()
    cursor, classes = Cursor(section), contents.classes
    starts = [cursor.number(2) for _ in range(2)]
    likely_classes = cursor.take(UNKNOWN_CONTEXTS)
    common, topics = ([cursor.number(2) for _ in range(cursor.at, end, _WORD_BYTES)] for end in starts)
    require(cursor.at == starts[-1])

    def table(entries: Cursor) -> Iterator[tuple[Phrase, int]]:
        before = 0
        while before < 256:
            total, codes, phrase = entries.number() + 1, iter(entries.sized()), []
            for code in codes:
                phrase.append(code << 8 | next(codes, 255) if code < len(classes) else common[code - len(classes)])
            require(total > before and 0 < len(phrase) <= PHRASE_TOKENS)
            yield tuple(phrase), total - before
            before = total

    joints = []
    while cursor.at < len(section):
        weight, tables = cursor.number(2), Cursor(cursor.take(cursor.number(2)))
        joints.append(Joint(weight, list(table(tables)), list(table(tables))))
        require(not tables.rest())
    phrases = Phrases(joints, topics, likely_classes)
    used = (divmod(word, 256) for word in chain(*phrases, topics))
    require(all(number >= FIRST_WORD_CLASS and rank < len(classes[number].spellings) for number, rank in used))
    return phrases


def _numbers(numbers: Iterable[int]) -> bytes:
    return b"".join(number.to_bytes(2, "little") for number in numbers)
