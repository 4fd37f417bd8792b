"""Split a prompt as the training text was split. Mirrors firmware/src/kernel/fg_tokens.c."""

from collections.abc import Iterator
from typing import NamedTuple

from flashgram.image.letters import Letters, past_letter
from flashgram.text.corpus.tokenizer import Kind

_ALPHANUMERIC = (Kind.LETTER, Kind.DIGIT)


class Token(NamedTuple):
    start: int
    end: int
    is_word: bool


def tokens(letters: Letters, text: bytes, open_ended: bool = False) -> Iterator[Token]:
    """If `open_ended`, the text is still being typed, so a last hyphen belongs to its word."""
    start = 0
    while start < len(text):
        if (kind := letters.kind_at(text, start)) is Kind.SPACE:
            start = past_letter(text, start)
        else:
            end = token_end(letters, text, start, open_ended)
            yield Token(start, end, kind in _ALPHANUMERIC)
            start = end


def unfinished(letters: Letters, text: bytes) -> int:
    """Where the unfinished word begins: the end of the text, if that is a space or punctuation."""
    *_, last = Token(0, 0, False), *tokens(letters, text, open_ended=True)
    return last.start if last.is_word and last.end == len(text) else len(text)


def token_end(letters: Letters, text: bytes, at: int, open_ended: bool) -> int:
    first = kind = letters.kind_at(text, at)
    before = Kind.SPACE
    while True:
        at = past_letter(text, at)
        two_before, before, kind = before, kind, letters.kind_at(text, at)
        if kind is Kind.MARK or kind is first is Kind.PICTURE:
            continue
        if first not in _ALPHANUMERIC:
            return at
        if kind in (*_ALPHANUMERIC, Kind.TRAILER) or (two_before, before, kind) == (Kind.DOT, Kind.LETTER, Kind.DOT):
            continue
        following = past_letter(text, at)
        after = letters.kind_at(text, following)
        in_number = kind is Kind.COMMA and before is after is Kind.DIGIT
        left_open = open_ended and following == len(text) and text[at : at + 1] != b"."
        if not (in_number or (kind in (Kind.JOINER, Kind.DOT) and (after in _ALPHANUMERIC or left_open))):
            return at
