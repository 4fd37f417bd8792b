"""Gather lines of words into a Corpus, at four bytes a token, and find the usual capitals of each word."""

import hashlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from flashgram.text.corpus import END, FIRST_WORD, GAP, UNKNOWN, Corpus, in_batches
from flashgram.text.prose import is_abbreviation
from flashgram.text.report import Skip
from flashgram.text.tokenizer import Splitting, fold

BLOCK_TOKENS = 2000
_FEWEST_BLOCKS = 20


_ENDING = 3
_LONGEST_ACRONYM = 5

Document = Iterable[list[str]]
Tokens = NDArray[np.int32]


class CorpusBuilder:
    def __init__(self, splitting: Splitting) -> None:
        self._splitting = splitting
        self._ids = defaultdict[str, int](None, {"\n": END, GAP: UNKNOWN})
        self._ids.default_factory = self._ids.__len__  # a new word takes the next id without a Python call
        self._tokens = array("I")
        self._documents: list[tuple[int, int, bool, int]] = []
        self._digests: set[bytes] = set()

    def add(self, document: Document, divisible: bool, source: int) -> Skip | None:
        """Add all of a document, or none of it if it is empty, a duplicate, or fails on the way."""
        tokens = self._tokens
        start, types = len(tokens), len(self._ids)
        try:
            for line in document:
                if line:
                    tokens.extend(itemgetter(*line, "\n")(self._ids))  # a whole line's look-ups in one call
        except Exception:
            del tokens[start:]
            while len(self._ids) > types:
                self._ids.popitem()
            raise
        if len(tokens) == start:
            return Skip.EMPTY
        digest = hashlib.sha256(memoryview(tokens)[start:]).digest()
        if digest in self._digests:
            del tokens[start:]
            return Skip.DUPLICATE
        self._digests.add(digest)
        self._documents.append((start, len(tokens), divisible, source))
        return None

    def finish(self) -> Corpus:
        """At least one document must have been added."""
        tokens = np.frombuffer(self._tokens, np.int32)
        words = spellings = ["", "", *list(self._ids)[FIRST_WORD:]]
        if self._splitting is not Splitting.TOKENIZED:
            words, spellings, tokens = _folded_words(words, tokens)
        starts, sources, files = (np.array(column, np.int64) for column in zip(*self._blocks(), strict=True))
        return Corpus(words, spellings, tokens, starts, self._splitting, sources, files)

    def _blocks(self) -> Iterator[tuple[int, int, int]]:
        """Each document's start, source and file. Long files, and a lone note, are cut into blocks of whole lines."""
        size = max(1, min(BLOCK_TOKENS, len(self._tokens) // _FEWEST_BLOCKS))
        for file, (start, end, divisible, source) in enumerate(self._documents):
            yield start, source, file
            if len(self._documents) == 1 or (divisible and end - start > BLOCK_TOKENS):
                while start + size < end and (start := self._tokens.index(END, start + size - 1) + 1) < end:
                    yield start, source, file


def _folded_words(forms: list[str], tokens: Tokens) -> tuple[list[str], list[str], Tokens]:
    """Make one word of forms such as "The" and "the". Returns the `words`, `spellings` and `tokens` of a Corpus."""
    forms = _with_dotless_i(forms)
    folded = [fold(form) for form in forms[FIRST_WORD:]]
    best: dict[str, tuple[int, str]] = {}
    counts = _uses_within_sentences(forms, tokens)[FIRST_WORD:].tolist()
    for word, count, form in zip(folded, counts, forms[FIRST_WORD:], strict=True):
        best[word] = max(best.get(word, (0, "")), (count, form))  # at a tie small letters win, since they sort last
    endings = Counter((word[-_ENDING:], form.istitle()) for word, (count, form) in best.items() if count)
    spellings = [form if count else _guess(word, form, endings) for word, (count, form) in best.items()]
    ids = {word: index for index, word in enumerate(best, FIRST_WORD)}
    new_ids = np.array([END, UNKNOWN, *map(ids.get, folded)], np.int32)
    return ["", "", *best], ["", "", *spellings], new_ids[tokens]


def _with_dotless_i(forms: list[str]) -> list[str]:
    """Turkish "Irmak" is "ırmak" at the start of a sentence, if the text has that word and has no "irmak"."""
    known = set(forms)
    dotless = {form: fold(form.replace("I", "ı")) for form in forms if "I" in form and fold(form) not in known}
    return [dotless[form] if dotless.get(form) in known else form for form in forms]


def _guess(word: str, form: str, endings: Counter[tuple[str, bool]]) -> str:
    """For a word seen only at the start of sentences, in headings or in shouting."""
    if form[1:] != word[1:]:
        shouted = form.isupper() and form.replace("'", "").isalpha() and len(form) > _LONGEST_ACRONYM
        return word if shouted else form
    # It keeps its capital if words that end like it nearly always have one, as German nouns in -ung do.
    capitals, others = endings[word[-_ENDING:], True], endings[word[-_ENDING:], False]
    return form if len(word) >= 2 * _ENDING and capitals >= 3 * (others + 1) else word


def _uses_within_sentences(forms: list[str], tokens: Tokens) -> NDArray[np.int64]:
    """How often each form stands where its case shows how the word is spelled.

    That is after a word, a comma, or a title such as "Dr.". A capital counts only in a line that is not in Title Case,
    and not in shouting.
    """
    continues = np.array([word[:1].isalpha() or word in (",", ";") for word in forms])
    is_dot = np.array([word == "." for word in forms])
    is_title = np.array([word.istitle() and len(word) > 1 and is_abbreviation(word) for word in forms])
    small = np.array([word.islower() for word in forms])
    # Title Case leaves only short words small.
    small_and_long = small & np.array([len(word) > 3 for word in forms])
    capital = np.array([word[:1].isupper() for word in forms])
    shouted = np.array([word.isupper() and len(word) > 1 for word in forms])
    counts = np.zeros(len(forms), np.int64)
    for part in in_batches(tokens):
        before, after = np.roll(part, 1), np.roll(part, -1)
        starts = np.flatnonzero(before == END)
        smalls, longs, capitals = (np.add.reduceat(flag[part] * 1, starts) for flag in (small, small_and_long, capital))
        in_sentence = np.repeat(
            (smalls >= capitals - 1) & (smalls > 0) | (longs > 1), np.diff(starts, append=len(part))
        )
        shouting = shouted[part] & (shouted[before] | shouted[after])
        is_inside = continues[before] | is_dot[before] & is_title[np.roll(part, 2)]
        counts += np.bincount(part[is_inside & (small[part] | in_sentence & ~shouting)], minlength=len(forms))
    return counts
