"""What an image holds, before it is packed."""

from dataclasses import dataclass, field

from flashgram.corpus.prose import Role
from flashgram.corpus.tokenizer import Splitting

END_ROLE = Role.PUNCTUATION | Role.STOP | Role.GLUE_RIGHT
"""What follows the end of a line begins a sentence, with no space before it."""
UNKNOWN_ROLE = Role.PUNCTUATION | Role.MUTED
"""Never written. It is a prompt's last word then, and a reply that opened with a full stop would look broken."""

Table = list[tuple[int, int]]
"""Continuations, each a class or a word with its weight in 256ths. What is left of 256 is the escape."""


@dataclass(frozen=True)
class WordClass:
    role: Role
    spellings: list[str]
    """By rank. The end of the line and the unknown word are spelled as nothing."""
    bands: list[tuple[int, int]]
    """Runs of equally likely words, likeliest first: how many words, and their 256ths together."""


@dataclass(frozen=True)
class Contents:
    """A word is `class << 8 | rank`. Contexts run `a b`, and the tables are listed in the order of escape."""

    order: int
    splitting: Splitting
    missing_types: int
    classes: list[WordClass]
    words_after_two_words: dict[tuple[int, int], Table] = field(default_factory=dict)
    words_after_word: dict[int, Table] = field(default_factory=dict)
    classes_after_word: dict[int, Table] = field(default_factory=dict)
    classes_after_two_classes: dict[tuple[int, int], Table] = field(default_factory=dict)
    classes_after_class: dict[int, Table] = field(default_factory=dict)
    root: Table = field(default_factory=list)
    """The classes' own frequencies, escaping to all classes alike."""
