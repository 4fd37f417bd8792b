"""Compare names and sentences by the stems of their words, much as a board compares a question."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import regex

from flashgram.image.asking_words import NO_KEYWORD, OPTIONAL, Asking, asking_words
from flashgram.text.corpus.tokenizer import UNSPACED_SCRIPTS, fold, normalize

WORD = regex.compile(
    rf"{UNSPACED_SCRIPTS}|[\p{{L}}\p{{N}}][[\p{{L}}\p{{N}}\p{{M}}'’+#%°]--{UNSPACED_SCRIPTS}]*", regex.V1
)
_MARKS = "¿¡«»„“”‘…？。–—"
"""A board takes any sign beyond ASCII for a word, so those that a question may hold or lack are listed."""


class Wording:
    """The asking words and the endings of one text's languages."""

    def __init__(self, text: str) -> None:
        self.asking = asking_words(Counter(WORD.findall(text.lower()))) | dict.fromkeys(_MARKS, Asking.GRAMMAR)
        self._is = cache(lambda roles, word: bool(roles & self.asking.get(fold(normalize(word)), 0)))
        endings = "|".join(word for word, roles in self.asking.items() if roles & Asking.ENDING)
        # An "e" or "s" before the ending goes too, so that "note" and "notes" have one stem, as "box" and "boxes" do.
        ending = regex.compile(rf"(?<=...)[es]?(?:{endings})?$")
        self.stem = cache(lambda word: ending.sub("", fold(normalize(word))))
        self.stems = cache(lambda text: list(map(self.stem, WORD.findall(text))))

    def keywords(self, text: str) -> list[str]:
        return [word for word in WORD.findall(text) if not self._is(NO_KEYWORD, word) and not word.isdigit()]

    def required_words(self, name: str) -> list[str]:
        """Those that a question must hold."""
        words = WORD.findall(name)
        return [word for word in words if not self._is(OPTIONAL, word)] or words

    def key(self, name: str) -> frozenset[str]:
        """The same for two names that differ only in endings and words such as "the". A question keeps those."""
        return frozenset(map(self.stem, WORD.findall(name) if name.endswith("?") else self.required_words(name)))

    def mentions(self, sentence: str, names: list[list[str]]) -> Iterator[tuple[str, str]]:
        """What stands before and after each mention of one of the names, which are given as stems."""
        stems = self.stems(sentence)
        for name in (name for name in names if name[0] in stems):
            words = list(WORD.finditer(sentence))
            for at in range(len(stems)):
                if stems[at : at + len(name)] == name:
                    yield sentence[: words[at].start()], sentence[words[at + len(name) - 1].end() :]
