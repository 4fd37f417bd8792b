"""Where sentences end."""

from collections.abc import Iterator

import regex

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
