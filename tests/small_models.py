"""Images small enough to work out on paper."""

from flashgram.image.layout import END_ROLE, Contents, Level, WordClass
from flashgram.image.writer import pack
from flashgram.runtime.model import ImageModel
from flashgram.text.prose import Role, role_of
from flashgram.text.tokenizer import Splitting


def chain_model(followers, splitting=Splitting.PROSE):
    """Each word is a class. `followers` maps a word, or None for a line's start, to weights by word, or None."""
    words = [word for word in dict.fromkeys([*followers, *(w for t in followers.values() for w in t)]) if word]
    ids = {None: 0} | {word: number << 8 for number, word in enumerate(words, 2)}
    classes = [WordClass(END_ROLE, [""], [(1, 256)]), WordClass(Role.MUTED, [""], [(1, 256)])]
    classes += [WordClass(role_of(word, splitting), [word], [(1, 256)]) for word in words]
    tables = {(0, ids[b]): [(ids[w], weight) for w, weight in table.items()] for b, table in followers.items() if table}
    return ImageModel(pack(Contents(2, splitting, 0, classes, {Level.WORDS_AFTER_WORD: tables})))


def reciting(*words, splitting=Splitting.PROSE):
    """A model that always writes these words, which must differ, and ends the line."""
    return chain_model({b: {w: 255} for b, w in zip([None, *words], [*words, None], strict=True)}, splitting)
