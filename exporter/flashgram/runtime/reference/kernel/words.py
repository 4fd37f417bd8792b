"""From a word to its letters, and back. Mirrors firmware/src/fg_words.c and fg_search.c, with a sorted list."""

from bisect import bisect_left
from itertools import takewhile

from flashgram.image.reader import Image
from flashgram.image.spelling import Folded

_COMPARED_CAPITALS = 8  # a board notes the capitals of a word's first bytes, in one byte


class Words:
    def __init__(self, image: Image) -> None:
        self.folded = image.words
        self.spellings = {word: image.contents.classes[word >> 8].spellings[word & 255] for word in image.words}
        self._sorted = sorted((folded.text, word) for word, folded in image.words.items())

    def search(self, key: Folded, whole: bool, same_case: bool) -> list[int]:
        """The words that are the key or, unless `whole`, begin with it; in order."""
        start = bisect_left(self._sorted, (key.text,))
        following = map(self._sorted.__getitem__, range(start, len(self._sorted)))
        found = takewhile(lambda pair: pair[0] == key.text if whole else pair[0].startswith(key.text), following)
        return sorted(word for _, word in found if not same_case or _has_case_of(key, self.folded[word]))


def _has_case_of(key: Folded, word: Folded) -> bool:
    compared = min(len(key.text), _COMPARED_CAPITALS)
    return [at for at in key.capitals if at < compared] == [at for at in word.capitals if at < compared]
