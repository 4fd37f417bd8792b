"""Ask an image's tables and spellings. The twin of fg_tables.c, fg_ranking.c, fg_search.c and fg_words.c."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache, reduce
from itertools import groupby, islice
from typing import NamedTuple

from flashgram.image.asking_words import ENTRY, Asking, hash_of
from flashgram.image.layout import (
    CERTAIN,
    END_WORD,
    LINE_START,
    UNKNOWN_WORD,
    Contents,
    Context,
    Level,
    Section,
    Table,
    mixture,
    trigram_context,
    trigram_key,
    unknown_context,
)
from flashgram.image.reader import open_image
from flashgram.text.prose import Role
from flashgram.text.tokenizer import Splitting, fold

BAR_END = int(Role.GLUE_LEFT)
"""`barred` is a set of roles that a word must not have. This one is never barred, so its bit bars the line's end."""

Guess = tuple[int, int]
"""A word, and its probability in units of 1 / CERTAIN."""


class Weights:
    """One table. `of` gives a continuation's weight, and `by_byte` the continuation that a random byte picks."""

    def __init__(self, table: Table) -> None:
        self.of = dict(table)
        self.by_byte = [continuation for continuation, weight in table for _ in range(weight)]
        self.escape = 256 - len(self.by_byte)


class Band(NamedTuple):
    """A run of words in a class, which share a weight equally. `first` is the first word's number."""

    first: int
    words: int
    weight: int


class Tables:
    def __init__(self, contents: Contents) -> None:
        self._contents, self.classes = contents, len(contents.classes)
        self._roles = [int(word_class.role) for word_class in contents.classes]
        self.bands: list[list[Band]] = [[] for _ in contents.classes]
        self.band_of: dict[int, Band] = {}
        """Its keys are all outcomes, in order: the end of the line, the unknown word, and the words."""
        for number, word_class in enumerate(contents.classes):
            first = number << 8
            for words, weight in word_class.bands:
                self.bands[number].append(band := Band(first, words, weight))
                self.band_of |= dict.fromkeys(range(first, first + words), band)
                first += words
        self._weights = cache(lambda level, key: Weights(contents.tables[level][key]))
        self.chain = lru_cache(1 << 16)(self._chain)
        self.probability = lru_cache(1 << 18)(self._probability)
        self.predict = lru_cache(1 << 14)(lambda context, barred, top: self.rank(context, self.band_of, barred, top))

    def role(self, word: int) -> int:
        return self._roles[word >> 8]

    def is_barred(self, word: int, barred: int) -> bool:
        """The unknown word always is."""
        if word == END_WORD:
            return bool(barred & BAR_END)
        return word >> 8 == UNKNOWN_WORD >> 8 or bool(self._roles[word >> 8] & barred & ~BAR_END)

    def keys(self, context: Context) -> dict[Level, tuple[int, int]]:
        """What each level stores the context's table under. Of a trigram's context, an image keeps only a hash."""
        keys = {level: level.key(context) for level in Level}
        return keys | {Level.WORDS_AFTER_TWO_WORDS: trigram_context(*trigram_key(context, self._contents.buckets))}

    def _chain(self, context: Context) -> dict[Level, Weights]:
        """The tables that the context has, from the longest context down."""
        keys = self.keys(context).items()
        return {level: self._weights(level, key) for level, key in keys if key in self._contents.tables[level]}

    def _probability(self, context: Context, word: int) -> int:
        """P(word | context) in units of 1 / CERTAIN, rounded down at each step as a board does."""
        chain, band = self.chain(context), self.band_of[word]

        def at_level(level: Level, lower: int) -> int:
            if (table := chain.get(level)) is None:
                return lower
            return (table.of.get(word if level.lists_words else word >> 8, 0) * CERTAIN + lower * table.escape) >> 8

        return mixture(CERTAIN // self.classes, at_level, lambda of_class: (of_class * band.weight >> 8) // band.words)

    def rank(self, context: Context, words: Iterable[int], barred: int, count: int) -> list[Guess]:
        """The likeliest of `words`, which come in order. Of two equally likely words the lower number wins.

        Within a class the words get rarer. So only its first few can win, and those that a word table lifts.
        """
        words = list(words)
        lifted = {word for level, table in self.chain(context).items() if level.lists_words for word in table.of}
        contenders = lifted.intersection(words)
        for _, members in groupby(words, lambda word: word >> 8):
            contenders.update(islice(members, count))
        guesses = [(word, self._probability(context, word)) for word in contenders if not self.is_barred(word, barred)]
        return sorted(guesses, key=lambda guess: (-guess[1], guess[0]))[:count]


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
