"""Split a line into tokens: its words, numbers and punctuation marks, which are the units that a model counts.

"The voltage, e.g. 3.3 V." has the tokens `the` `voltage` `,` `e.g.` `3.3` `v` `.`

A board must split what is typed at it in the same way, and has no room for regular expressions. So the rule depends
only on each character's `Kind`, and `image/letters.py` stores those kinds in the model.
"""

import re
import unicodedata
from enum import Enum, IntEnum
from functools import cache
from itertools import chain

import regex


class Splitting(str, Enum):
    """How a model's text was split, and so how its prompts are."""

    PROSE = "prose"
    TOKENIZED = "tokenized"
    NLTK = "nltk"


class Kind(IntEnum):
    """What a character does to the word around it."""

    SPACE = 0
    LETTER = 1
    DIGIT = 2
    MARK = 3  # stays with the character before it
    SOLO = 4  # a token by itself: punctuation, symbols, scripts without spaces
    JOINER = 5  # part of a word if a letter or digit follows, else solo: e-mail, and/or, col·lecció
    COMMA = 6  # part of a word between two digits, else solo: 1,000 and 12:30
    DOT = 7  # a joiner, as in "3.14", that also stays at the end of an abbreviation, as in "e.g."
    TRAILER = 8  # part of the word that it follows, else solo: don't, students', C++, 50%
    PICTURE = 9  # emoji in a row are one token, so a flag, a skin tone and a family stay whole


UNSPACED_SCRIPTS = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"

# A board's table of letters has three bytes for each, so characters above U+FFFF are not treated as letters.
_BASIC = r"[\x00-\uffff]"
_SPACE = r"[\s\x00-\x1f\x7f-\x9f]"
_DIGIT = "[0-9]"
_ALPHANUMERIC = rf"[[[\p{{L}}\p{{N}}]&&{_BASIC}]--{UNSPACED_SCRIPTS}]"
_LETTER = rf"[{_ALPHANUMERIC}--{_DIGIT}]"
_MARK = rf"[[\p{{M}}\u200c\u200d]&&{_BASIC}]"
_JOINER = r"[\-_/&·״]"
_COMMA = "[,:]"
_TRAILER = r"['+\#%°׳]"
_PICTURE = r"[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001ffff\U000e0000-\U000e007f]"
_TOKEN = regex.compile(
    rf"""
      {_ALPHANUMERIC}                                         # A word starts with a letter or digit, and goes on with
      (?: [{_ALPHANUMERIC}{_MARK}{_TRAILER}]++                # more of those, accents, or a sign as in "don't",
        | (?: \.{_LETTER} )++ \.?                             # the rest of an abbreviation such as "e.g.",
        | [.{_JOINER}] (?={_ALPHANUMERIC})                    # a sign that joins two parts, as in "e-mail",
        | (?<={_DIGIT}) {_COMMA} (?={_DIGIT}) )*+             # or a comma inside a number.
    | {_PICTURE} [{_PICTURE}{_MARK}]*+                        # Emoji in a row are one token.
    | [^{_SPACE}] {_MARK}*+                                   # Any other character is a token by itself.
    """,
    regex.V1 | regex.VERBOSE,
)
_KINDS = {
    Kind.SPACE: _SPACE,
    Kind.DIGIT: _DIGIT,
    Kind.LETTER: _LETTER,
    Kind.MARK: _MARK,
    Kind.JOINER: _JOINER,
    Kind.COMMA: _COMMA,
    Kind.DOT: r"\.",
    Kind.TRAILER: _TRAILER,
    Kind.PICTURE: _PICTURE,
}

APOSTROPHES = "’ʼ"
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufe0e\ufeff"
_VISIBLE_FORMS: dict[int, str | int | None] = {**_LIGATURES, **str.maketrans("‐‑", "--", _INVISIBLE)}
PLAIN_FORMS = {**_VISIBLE_FORMS, **str.maketrans(APOSTROPHES, "''")}
_REPLACED = re.compile(f"[{''.join(map(chr, PLAIN_FORMS))}]")  # faster than translating all of a line
_LETTER_RUN = re.compile(r"[^\W_]+")
_TURKISH_LETTERS = frozenset("ıİğĞşŞ")


def without_invisible(text: str) -> str:
    """Delete invisible characters and split ligatures. Unlike `normalize`, this leaves curly apostrophes alone."""
    return _replaced(text, _VISIBLE_FORMS)


def normalize(text: str) -> str:
    """Convert characters that look alike to one standard form."""
    return _replaced(text, PLAIN_FORMS)


def _replaced(text: str, forms: dict[int, str | int | None]) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _REPLACED.sub(lambda match: match[0].translate(forms), text))


def fold(word: str) -> str:
    """Lower-case one letter at a time, as a board does. In a word that looks Turkish, I becomes the dotless ı."""
    if word.isascii():
        return word.lower()
    if "I" in word and "i" not in word and not _TURKISH_LETTERS.isdisjoint(word):
        word = word.replace("I", "ı")
    return "".join(letter.lower()[0] if letter <= "\uffff" else letter for letter in word)


def letter_runs(text: str) -> list[str]:
    """The runs of letters and digits, in one letter case: a coarse split, for telling if two texts match."""
    return _LETTER_RUN.findall(normalize(text).casefold())


def split_prose(line: str) -> list[str]:
    """The words and punctuation of a line, as they are spelled there."""
    return list(chain.from_iterable(map(_split_chunk, line.split())))


@cache
def _split_chunk(chunk: str) -> tuple[str, ...]:
    if chunk.isascii() and chunk.isalnum():
        return (chunk,)
    return tuple(_TOKEN.findall(normalize(chunk)))


def tokenize(line: str, splitting: Splitting) -> list[str]:
    """The words of a line as a model knows them."""
    if splitting is Splitting.TOKENIZED:
        return line.split()
    return [fold(word) for word in spelled_words(line, splitting)]


def spelled_words(line: str, splitting: Splitting) -> list[str]:
    """The words of a line with their capitals."""
    if splitting is Splitting.TOKENIZED:
        return line.split()
    if splitting is Splitting.NLTK:
        from nltk.tokenize import NLTKWordTokenizer  # slow to import; unlike word_tokenize, it needs no download

        return list(NLTKWordTokenizer().tokenize(normalize(line)))
    return split_prose(line)


@cache
def kind_of(character: str, splitting: Splitting) -> Kind:
    if splitting is Splitting.TOKENIZED:
        return Kind.SPACE if character.isspace() else Kind.LETTER
    return next((kind for kind, members in _KINDS.items() if regex.match(f"(?V1){members}", character)), Kind.SOLO)
