"""The rules of prose: where sentences end, and where spaces and capitals go when words are joined again."""

from collections.abc import Iterable, Iterator
from enum import IntFlag
from functools import lru_cache
from unicodedata import category

import regex

from flashgram.text.tokenizer import UNSPACED_SCRIPTS, Splitting

_ABBREVIATION = r"""
    \b (?: \p{L} | \d{1,2}                         # an initial, the end of "e.g.", a German ordinal
         | Mrs? | Ms | Messrs | Dr | Prof | St | Mt | Jr | Sr | Rev | Capt | Col | Gen | Lt | Hr | Fr | Mme | Mlle
         | No | Nr | Fig | Abb | Vol | vs | cf | ca | pp | bzw | vgl | ggf | evtl | inkl | sog )
"""
_IS_ABBREVIATION = regex.compile(_ABBREVIATION, regex.VERBOSE)
_SENTENCE_END = regex.compile(
    rf"""
      (?: [!?।؟] | \. (?<! {_ABBREVIATION} \. ) ) ["'’”“»«)\]]{{0,3}}
      (?= \s++ ["'‘“„»«(\[¿¡]{{0,3}} [\p{{Lu}}\p{{Lo}}] )         # the next one starts with a capital
    | [。！？] [」』”）]{{0,3}} (?![。！？])
    """,
    regex.VERBOSE,
)


def split_sentences(paragraph: str) -> Iterator[str]:
    start = 0
    for end in _SENTENCE_END.finditer(paragraph):
        yield paragraph[start : end.end()]
        start = end.end()
    yield paragraph[start:]


def is_abbreviation(word: str) -> bool:
    """Whether a dot after this word, as it is spelled, more likely belongs to it than ends a sentence."""
    return _IS_ABBREVIATION.fullmatch(word) is not None


def holds_two_sentences(text: str) -> bool:
    return _SENTENCE_END.search(text) is not None


def is_finished(text: str) -> bool:
    """Whether the text ends with a stop."""
    return text[-2:].rstrip("\"'’”»«)").endswith(tuple(".!?。！？"))


class Role(IntFlag):
    """How a word sits in a line. The image stores these bits for each word class."""

    WORD = 0
    GLUE_LEFT = 1  # no space before it
    GLUE_RIGHT = 2  # no space after it
    STOP = 4  # ends a sentence
    PUNCTUATION = 8
    MUTED = 16  # brackets, quotes and symbols: an n-gram cannot pair them up, so a board does not sample them


_STRAY = Role.PUNCTUATION | Role.MUTED
_STOPS = ".!?。！？।؟"
_PAUSES = frozenset(",;:，、；：،")
_UNSPACED = regex.compile(UNSPACED_SCRIPTS)
_CLOSING_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "'", "„": "“”", "‚": "‘'", "«": "»", "»": "«"}
_ONLY_TURKISH = frozenset("ıİğ")


@lru_cache(maxsize=1 << 16)
def role_of(word: str, splitting: Splitting) -> Role:
    role = _role_in_prose(word) if word else Role.WORD
    return role & ~(Role.GLUE_LEFT | Role.GLUE_RIGHT) if splitting is Splitting.TOKENIZED else role


def _role_in_prose(word: str) -> Role:
    if not word.strip(_STOPS):
        return Role.PUNCTUATION | Role.GLUE_LEFT | Role.STOP
    if word in _PAUSES:
        return Role.PUNCTUATION | Role.GLUE_LEFT
    if len(word) == 1 and (category(word) in ("Ps", "Pi") or word in "$¿¡#"):
        return _STRAY | Role.GLUE_RIGHT
    if len(word) == 1 and (category(word) in ("Pe", "Pf") or word in "%…°"):
        return _STRAY | Role.GLUE_LEFT
    if _UNSPACED.match(word):
        return Role.GLUE_LEFT | Role.GLUE_RIGHT
    return Role.WORD if any(map(str.isalnum, word)) else _STRAY


def needs_stop(stops: float, lines: float) -> bool:
    """Whether a text is written in sentences. With fewer stops, as in verse or a chat, a line's end will do."""
    return 3 * stops >= lines


def capital_of(letter: str) -> str:
    """A letter's capital, if that is one letter of the same length in UTF-8 and folds back to it."""
    capital = letter.upper()
    fits = len(capital) == 1 and capital <= "\uffff" and len(capital.encode()) == len(letter.encode())
    return capital if fits and capital.lower() == letter else letter


def join_words(words: Iterable[str], splitting: Splitting, after: str | None = None) -> str:
    """Write spelled words as a line, or as what follows the word `after`. Tokenized text keeps its spaces."""
    if splitting is Splitting.TOKENIZED:
        return " ".join(words)
    line = list(words)
    is_turkish = not _ONLY_TURKISH.isdisjoint("".join(line))
    text = ""
    before = Role.STOP if after is None else role_of(after, splitting)
    starts_sentence = bool(before & Role.STOP)
    for word, role in _with_roles(line, splitting):
        space = " " if text and not (before & Role.GLUE_RIGHT or role & Role.GLUE_LEFT) else ""
        text += space + (_capitalized(word, is_turkish) if starts_sentence else word)
        is_opening = role & Role.MUTED and role & Role.GLUE_RIGHT
        starts_sentence, before = bool(role & Role.STOP or (starts_sentence and is_opening)), role
    return text


def _with_roles(words: list[str], splitting: Splitting) -> Iterator[tuple[str, Role]]:
    """Whether a quotation mark opens or closes depends on those before it: “ opens in English and closes in German."""
    open_quotes: list[str] = []
    for word in words:
        if open_quotes and word in _CLOSING_QUOTES[open_quotes[-1]]:
            is_curly = open_quotes.pop() == "‘"  # its partner was normalized as an apostrophe
            yield "’" if is_curly else word, _STRAY | Role.GLUE_LEFT
        elif word in _CLOSING_QUOTES:
            open_quotes.append(word)
            yield word, _STRAY | Role.GLUE_RIGHT
        else:
            yield word, role_of(word, splitting)


def _capitalized(word: str, is_turkish: bool) -> str:
    first = "I" if word[0] == "ı" else "İ" if word[0] == "i" and is_turkish else capital_of(word[0])
    return first + word[1:]
