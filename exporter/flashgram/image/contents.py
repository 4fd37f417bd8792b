"""What an image holds: the writer packs it, and the reader gives it back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from flashgram.image.layout import Level, PurposeName, Section
from flashgram.text.corpus.prose import Role
from flashgram.text.corpus.tokenizer import Splitting

END_ROLE = Role.PUNCTUATION | Role.STOP | Role.GLUE_RIGHT
"""What follows the end of a line begins a sentence, with no space before it."""
UNKNOWN_ROLE = Role.PUNCTUATION | Role.MUTED
"""It is never written, and no punctuation follows it."""

Table = list[tuple[int, int]]
"""Continuations, each a class or a word with its weight in 256ths. What is left of 256 is the escape."""


@dataclass(frozen=True)
class WordClass:
    role: int
    """The bits of a Role, and perhaps that of a language."""
    spellings: list[str]
    """By rank. The end of the line and the unknown word are spelled as nothing."""
    bands: list[tuple[int, int]]
    """Runs of equally likely words, likeliest first: how many words, and their 256ths together."""

    @property
    def top_share(self) -> int:
        """The likeliest word's share of the class, in 256ths, rounded up."""
        words, weight = self.bands[0]
        return -(-weight // words)


@dataclass(frozen=True)
class Contents:
    """A word is `class << 8 | rank`."""

    order: int
    splitting: Splitting
    missing_types: int
    classes: list[WordClass]
    tables: Mapping[Level, Mapping[tuple[int, int], Table]] = field(default_factory=dict)
    """By level and `Level.key`."""
    packed_tables: Mapping[Level, Mapping[tuple[int, int], bytes]] = field(default_factory=dict)
    """Levels whose tables are bytes already, as the plain fit makes them. The reader puts all levels into `tables`."""
    purpose: PurposeName = PurposeName.TYPING
    needs_stop: bool = True
    """Whether a whole sentence ends in a full stop or its like. In verse and chats the end of the line will do."""
    letter_tables: bytes = b""
    """What packing needs besides the words."""
    sections: Mapping[Section, bytes] = field(default_factory=dict)

    # The writer works these out, where they are left empty.
    alphabet: Sequence[bytes] = (b"", b"", b"")
    """The three tables of alphabet.py."""
    buckets: int = 0
