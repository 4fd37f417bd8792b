"""An opened image: its tables, and the way from letters to words and back. The twin of fg_search.c and fg_words.c."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property, lru_cache, reduce

from flashgram.image.asking_words import ENTRY, Asking, hash_of
from flashgram.image.layout import LINE_START, Context, Section, unknown_context
from flashgram.image.migration import open_image
from flashgram.runtime.reference.tables import BAR_END, Tables
from flashgram.text.corpus.prose import Role
from flashgram.text.corpus.tokenizer import Splitting, fold

NO_SUGGESTION = int(Role.PUNCTUATION) | BAR_END
"""The roles that are not suggested."""
_COMPARED_BYTES = 8  # a board notes the capitals of only so many, one bit each

Suggestions = list[tuple[bytes, int]]
"""Words or letters with their probabilities, best first."""


class Reader:
    def __init__(self, data: bytes) -> None:
        image = open_image(data)
        self.image, self.contents, self.letters, self.words = image.data, image.contents, image.letters, image.words
        self.tables, self.tokenized = Tables(image.contents), image.contents.splitting is Splitting.TOKENIZED
        self._alphabetical = sorted((folded.text, word) for word, folded in self.words.items())
        self.look_up = lru_cache(1 << 14)(self._look_up)

    @cached_property
    def names(self) -> dict[int, str]:
        """Each word as `flashgram text` prints it."""
        return {word: (str if self.tokenized else fold)(self.spell(word).decode()) for word in self.words}

    def spell(self, word: int) -> bytes:
        return self.contents.classes[word >> 8].spellings[word & 255].encode() if word in self.words else b""

    def context(self, text: bytes) -> Context:
        return reduce(Context.then, map(self.look_up, list(self.letters.tokens(text))[-2:]), LINE_START)

    def _look_up(self, token: bytes) -> int:
        """In tokenized text "The" and "the" are two words, so there the same case is tried first."""
        found = self.search(token, whole=True) or self.search(token, whole=True, any_case=True)
        return found[0] if found else unknown_context(token, self.tokenized)

    def search(self, typed: bytes, whole: bool = False, any_case: bool = False) -> list[int]:
        """The words that begin with what was typed or, if `whole`, are just that. Case matters in tokenized text."""
        text, capitals = self.letters.fold(typed)
        start, end = (bisect_left(self._alphabetical, (key,)) for key in (text, text + (b"\0" if whole else b"\xff")))
        found = sorted(word for _, word in self._alphabetical[start:end])
        if any_case or not self.tokenized:
            return found
        compared = set(range(min(len(text), _COMPARED_BYTES)))
        return [word for word in found if compared.isdisjoint(set(capitals) ^ set(self.words[word].capitals))]

    def split(self, text: bytes) -> tuple[Context, bytes]:
        """The word that is still being typed, behind its context."""
        before, begun = self.letters.split_unfinished(text)
        return self.context(before), begun

    def suggest(self, text: bytes, count: int) -> Suggestions:
        context, begun = self.split(text)
        return self.spell_suggestions(self.tables.rank(context, self.search(begun), NO_SUGGESTION, count), begun)

    def spell_suggestions(self, found: Iterable[tuple[int | bytes, int]], begun: bytes) -> Suggestions:
        """With the capitals that were typed. In tokenized text they have those already."""
        spelled = [(word if isinstance(word, bytes) else self.spell(word), p) for word, p in found]
        return spelled if self.tokenized else [(self.letters.with_capitals_of(begun, word), p) for word, p in spelled]

    def asking_roles(self, word: bytes) -> Asking:
        """What a word or an ending does in a question. Its letter case does not matter."""
        listed = self.contents.sections.get(Section.ASKING_WORDS, b"")
        entries = dict(ENTRY.iter_unpack(listed[: len(listed) - len(listed) % ENTRY.size]))
        return Asking(entries.get(hash_of(self.letters.fold(word).text), 0))
