"""Split a prompt as the training text was split. Mirrors firmware/src/fg_prompt.c."""

from collections.abc import Iterator
from typing import NamedTuple

from flashgram.corpus.tokenizer import Kind
from flashgram.reference.letters import Letters, past_letter
from flashgram.reference.words import Key

_ALPHANUMERIC = (Kind.LETTER, Kind.DIGIT)


class Token(NamedTuple):
    start: int
    end: int
    is_word: bool


def tokens(letters: Letters, text: bytes, open_ended: bool = False) -> Iterator[Token]:
    """If `open_ended`, the text is still being typed, so a last apostrophe or hyphen belongs to its word."""
    start = 0
    while start < len(text):
        if (kind := letters.kind_at(text, start)) is Kind.SPACE:
            start = past_letter(text, start)
        else:
            end = _token_end(letters, text, start, open_ended)
            yield Token(start, end, kind in _ALPHANUMERIC)
            start = end


def unfinished(letters: Letters, text: bytes) -> int:
    """Where the unfinished word begins: the end of the text, if that is a space or punctuation."""
    *_, last = Token(0, 0, False), *tokens(letters, text, open_ended=True)
    return last.start if last.is_word and last.end == len(text) else len(text)


def make_key(letters: Letters, token: bytes, whole: bool) -> Key:
    text, capitals, at = b"", [], 0
    while at < len(token):
        lower = letters.lower_at(token, at)
        capitals += [True, *[False] * (len(lower) - 1)] if lower else [False]
        text += lower or token[at : at + 1]
        at = past_letter(token, at) if lower else at + 1
    return Key(text + b"\0" * whole, (*capitals, *[False] * whole))


def _token_end(letters: Letters, text: bytes, at: int, open_ended: bool) -> int:
    kind = letters.kind_at(text, at)
    is_word = kind in _ALPHANUMERIC
    while True:
        at = past_letter(text, at)
        before, kind = kind, letters.kind_at(text, at)
        if kind is Kind.MARK or (is_word and kind in _ALPHANUMERIC):
            continue
        following = past_letter(text, at)
        after = letters.kind_at(text, following)
        in_number = kind is Kind.COMMA and before is after is Kind.DIGIT
        left_open = open_ended and following == len(text) and text[at : at + 1] != b"."
        if not is_word or not (in_number or (kind is Kind.JOINER and (after in _ALPHANUMERIC or left_open))):
            return at
