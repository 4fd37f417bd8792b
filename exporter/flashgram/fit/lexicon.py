"""All words of a text, and which of them a board can hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.fit.arrays import Ints
from flashgram.image import layout
from flashgram.image.spelling import is_capital, marked
from flashgram.text.corpus.tokenizer import Splitting, fold, spelled_words

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@dataclass(frozen=True, eq=False)
class Lexicon:
    spellings: Sequence[str]
    """By id."""
    splitting: Splitting
    kept: Sequence[int] = ()
    """The ids of the words that the model always holds."""
    phrases: Sequence[Sequence[int]] = ()
    """Runs of kept words, of which the model suggests each after those before it."""
    unlisted_types: int = 0
    """How many more words the source had, which have no id."""

    @cached_property
    def unknown_ranks(self) -> Ints:
        """The rank in the unknown word's class that each word takes as a context, if it is left out."""
        tokenized = self.splitting is Splitting.TOKENIZED
        words = self.spellings if tokenized else map(fold, self.spellings)
        return np.array([layout.unknown_context(word.encode(), tokenized) & 255 for word in words], np.int32)


def lexicon_of(spellings: Sequence[str], splitting: Splitting, keep: Sequence[str] = ()) -> Lexicon:
    """The words to keep get new ids if the text lacks them.

    One that stands alone is spelled as given. A phrase may begin with a capital, so it respells no word of the text.
    """
    if splitting is Splitting.NLTK:
        raise FlashgramError("A board cannot split prompts as NLTK does. Train the model without --nltk to export it.")
    name = str if splitting is Splitting.TOKENIZED else fold
    spellings, entries = list(spellings), [spelled_words(entry, splitting) for entry in keep]
    ids = {name(spelling): number for number, spelling in enumerate(spellings)} if keep else {}
    for words in entries:
        for word in words:
            if not fits_a_board(word):
                raise FlashgramError(
                    f"cannot keep '{word}': a board's words have at most {layout.MAX_WORD_BYTES} bytes."
                )
            if ids.setdefault(name(word), len(spellings)) == len(spellings):
                spellings.append(word)
            elif len(words) == 1:
                spellings[ids[name(word)]] = word
    runs = [[ids[name(word)] for word in words] for words in entries]
    return Lexicon(spellings, splitting, list(dict.fromkeys(chain(*runs))), [run for run in runs if len(run) > 1])


def is_too_long(spelling: str) -> bool:
    """With its marks, in a class that gives its first letter the wrong case."""
    if 2 * len(spelling.encode()) < layout.MAX_WORD_BYTES:  # even with a mark for every letter
        return False
    stored = marked(spelling, Splitting.TOKENIZED, not is_capital(spelling[0]))
    return len(stored) - 1 > layout.MAX_WORD_BYTES


def fits_a_board(spelling: str) -> bool:
    """Short enough, and nothing in it that a terminal would obey."""
    return not _CONTROL_CHARACTER.search(spelling) and not is_too_long(spelling)
