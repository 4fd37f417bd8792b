"""Split a prompt as the training text was split. Mirrors firmware/src/fg_prompt.c."""

from collections.abc import Iterator
from typing import NamedTuple

from flashgram.corpus.tokenizer import Kind
from flashgram.image.letters import Letters
from flashgram.image.words import Key

_ALPHANUMERIC = (Kind.LETTER, Kind.DIGIT)


class Token(NamedTuple):
    start: int
    end: int
    is_word: bool


def tokens(letters: Letters, text: bytes, open_ended: bool = False) -> Iterator[Token]:
    """If `open_ended`, the text is still being typed, so a last apostrophe or hyphen belongs to its word."""
    end = 0
    while (start := end) < len(text):
        letter = letters.read(text, start)
        is_word, end = letter.kind in _ALPHANUMERIC, letter.end
        if letter.kind is Kind.SPACE:
            continue
        while end < len(text):
            before, letter = letter.kind, letters.read(text, end)
            joins = letter.kind is Kind.JOINER or (letter.kind is Kind.COMMA and before is Kind.DIGIT)
            if is_word and joins:
                if letter.end == len(text):
                    if not open_ended or text[end:] in b".,":
                        break
                else:
                    joiner, letter = letter.kind, letters.read(text, letter.end)
                    if not (letter.kind is Kind.DIGIT or (letter.kind is Kind.LETTER and joiner is Kind.JOINER)):
                        break
            elif not (letter.kind is Kind.MARK or (is_word and letter.kind in _ALPHANUMERIC)):
                break
            end = letter.end
        yield Token(start, end, is_word)


def unfinished(letters: Letters, text: bytes) -> int:
    """Where the unfinished word begins: the end of the text, if that is a space or punctuation."""
    *_, last = Token(0, 0, False), *tokens(letters, text, open_ended=True)
    return last.start if last.is_word and last.end == len(text) else len(text)


def make_key(letters: Letters, token: bytes, whole: bool) -> Key:
    text, capitals, start = b"", [], 0
    while start < len(token):
        letter = letters.read(token, start)
        text += letter.folded
        capitals += [letter.capital, *[False] * (len(letter.folded) - 1)]
        start = letter.end
    return Key(text + b"\0" * whole, (*capitals, *[False] * whole))
