"""Compare names and sentences by the stems of their words, much as a board compares a question."""

from collections.abc import Iterator, Mapping
from functools import cache

import regex

from flashgram.image.asking_words import NO_KEYWORD, OPTIONAL, Asking
from flashgram.text.corpus.tokenizer import UNSPACED_SCRIPTS, fold, normalize

WORD = regex.compile(
    rf"{UNSPACED_SCRIPTS}|[\p{{L}}\p{{N}}][[\p{{L}}\p{{N}}\p{{M}}'’+#%°]--{UNSPACED_SCRIPTS}]*", regex.V1
)
_NO_KEYWORD, _OPTIONAL = int(NO_KEYWORD), int(OPTIONAL)  # flags are slow in an inner loop


class Wording:
    def __init__(self, asking: Mapping[str, Asking]) -> None:
        self.asking, self.stem, self._roles = asking, cache(self._stem), cache(self._find_roles)
        self.stems = cache(lambda text: list(map(self.stem, WORD.findall(text))))
        self._endings = sorted((word for word, roles in asking.items() if Asking.ENDING in roles), key=len)[::-1]

    def keywords(self, text: str) -> list[str]:
        return [word for word in WORD.findall(text) if not self._roles(word) & _NO_KEYWORD and not word.isdigit()]

    def required_words(self, name: str) -> list[str]:
        """Those that a question must hold."""
        words = WORD.findall(name)
        return [word for word in words if not self._roles(word) & _OPTIONAL] or words

    def key(self, name: str) -> frozenset[str]:
        """The same for two names that differ only in endings and words such as "the". A question keeps those."""
        return frozenset(map(self.stem, WORD.findall(name) if name.endswith("?") else self.required_words(name)))

    def mentions(self, sentence: str, names: list[list[str]]) -> Iterator[tuple[int, int]]:
        """The spans in which a sentence holds one of the names, which are given as stems."""
        stems = self.stems(sentence)
        for name in (name for name in names if name[0] in stems):
            words = list(WORD.finditer(sentence))
            for at in (at for at in range(len(stems)) if stems[at : at + len(name)] == name):
                yield words[at].start(), words[at + len(name) - 1].end()

    def _find_roles(self, word: str) -> int:
        return int(self.asking.get(fold(normalize(word)), 0))

    def _stem(self, word: str) -> str:
        """A last "e" goes too, so that "note" and "notes" have one stem, as "box" and "boxes" do."""
        word = fold(normalize(word))
        for endings in (self._endings, ["s", "e"]):
            word = next((word[: -len(end)] for end in endings if word.endswith(end) and len(word) > len(end) + 2), word)
        return word
