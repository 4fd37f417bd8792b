"""Tell the words that ask from those that name a topic. Mirrors firmware/src/kernel/fg_question.c."""

from flashgram.image.asking_words import ENTRY, Asking, hash_of
from flashgram.image.layout import Section
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.kernel.prompt import fold_typed


def asking_roles(reader: Reader, word: bytes) -> Asking:
    """Of a word or an ending, in any letter case."""
    listed, roles = reader.contents.sections.get(Section.ASKING_WORDS, b""), Asking(0)
    wanted = hash_of(fold_typed(reader.letters, word).text)
    for hashed, own in ENTRY.iter_unpack(listed[: len(listed) - len(listed) % ENTRY.size]):
        if hashed == wanted:
            roles |= own
    return roles
