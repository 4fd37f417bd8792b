"""Tell the words that ask from those that name a topic. Mirrors firmware/src/kernel/fg_question.c."""

from flashgram.image.asking_words import ENTRY, Asking, hash_of
from flashgram.image.layout import Section
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.prompt import fold_typed


def asking_roles(reader: Reader, word: bytes) -> Asking:
    """Of a word or an ending, in any letter case."""
    listed = reader.contents.sections.get(Section.ASKING_WORDS, b"")
    entries = dict(ENTRY.iter_unpack(listed[: len(listed) - len(listed) % ENTRY.size]))
    return Asking(entries.get(hash_of(fold_typed(reader.letters, word).text), 0))
