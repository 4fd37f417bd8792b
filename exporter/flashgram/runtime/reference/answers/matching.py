"""Compare the words of a question with those of a name or sentence. Mirrors firmware/src/answers/fg_asking.c."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from flashgram.image.answers import STEM_LETTERS, tag_of
from flashgram.image.asking_words import NO_KEYWORD, OPTIONAL, Asking
from flashgram.image.letters import past_letter
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.question import asking_roles
from flashgram.text.corpus.tokenizer import Kind

_WITHIN_A_WORD = (Kind.LETTER, Kind.DIGIT, Kind.MARK, Kind.TRAILER)


class Word(NamedTuple):
    letters: list[bytes]
    plain: list[int]
    tag: int
    is_keyword: bool
    is_optional: bool
    is_unfinished: bool
    """Whether the text ends with it."""


def words_of(reader: Reader, texts: Iterable[bytes]) -> Iterator[Word]:
    """Hyphens part words here, and in a script without spaces each character is one."""
    for text in texts:
        end = 0
        while (start := end) < len(text):
            kind, end = reader.letters.kind_at(text, start), past_letter(text, start)
            if kind not in (Kind.LETTER, Kind.DIGIT) and (kind is not Kind.SOLO or text[start] < 0x80):
                continue
            edges = [start, end]
            while kind is not Kind.SOLO and reader.letters.kind_at(text, end) in _WITHIN_A_WORD:
                edges.append(end := past_letter(text, end))
            plain = [reader.letters.plain_at(text, at) for at in edges[:-1]]
            letters, roles = (
                list(map(text.__getitem__, map(slice, edges, edges[1:]))),
                asking_roles(reader, text[start:end]),
            )
            yield Word(letters, plain, tag_of(plain), not roles & NO_KEYWORD, bool(roles & OPTIONAL), end == len(text))


def is_same_word(reader: Reader, typed: Word, stored: Word, may_be_unfinished: bool = False) -> bool:
    """Whether two words differ in their endings at most, or the typed one is unfinished and begins the other."""

    def is_same_letter(at: int) -> bool:
        plain = typed.plain[at]
        return plain == stored.plain[at] and (plain >> 6 != 2 or typed.letters[at][:2] == stored.letters[at][:2])

    shared = len(list(takewhile(is_same_letter, range(min(len(typed.plain), len(stored.plain))))))
    rests = [b"".join(word.letters[shared:]) for word in (typed, stored)]
    if not rests[0] and ((may_be_unfinished and typed.is_unfinished) or not rests[1]):
        return True
    return shared >= STEM_LETTERS and all(not rest or Asking.ENDING in asking_roles(reader, rest) for rest in rests)
