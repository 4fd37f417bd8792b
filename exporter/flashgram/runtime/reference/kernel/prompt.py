"""Look up the words of a prompt. Mirrors fg_prompt.c, fg_search.c and fg_words.c in firmware/src/kernel."""

from bisect import bisect_left
from functools import reduce
from itertools import takewhile

from flashgram.image import layout
from flashgram.image.layout import LINE_START, Context
from flashgram.image.letters import Letters, past_letter
from flashgram.image.reader import Image
from flashgram.image.spelling import Folded
from flashgram.runtime.reference.kernel.tokens import tokens
from flashgram.text.corpus.tokenizer import Splitting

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


class Prompts:
    def __init__(self, image: Image, words: Words) -> None:
        self._letters, self._words = image.letters, words
        self._tokenized = image.contents.splitting is Splitting.TOKENIZED

    def context(self, text: bytes) -> Context:
        last = list(tokens(self._letters, text))[-2:]
        return reduce(Context.then, (self.look_up(text[token.start : token.end]) for token in last), LINE_START)

    def look_up(self, token: bytes) -> int:
        """In tokenized text "The" and "the" are two words, so there the same case is tried first."""
        key = fold_typed(self._letters, token)
        found = self._words.search(key, True, self._tokenized) or self._words.search(key, True, False)
        return found[0] if found else layout.unknown_context(token, self._tokenized)

    def completions(self, begun: bytes) -> list[int]:
        return self._words.search(fold_typed(self._letters, begun), False, self._tokenized)


def fold_typed(letters: Letters, token: bytes) -> Folded:
    text, capitals, at = b"", [], 0
    while at < len(token):
        if lower := letters.lower_at(token, at):
            capitals.append(len(text))
        text += lower or token[at : at + 1]
        at = past_letter(token, at) if lower else at + 1
    return Folded(text, tuple(capitals))


def with_typed_capitals(letters: Letters, word: bytes, begun: bytes) -> bytes:
    """After two capitals in a row, all further letters are capitals. Not for tokenized text, which has to match."""
    capitals = sum(1 << at for at in fold_typed(letters, begun).capitals) & 0xFF
    for at, byte in enumerate(word):
        is_capital, capitals = capitals & 1, capitals >> 1
        if is_capital:
            capitals = 0xFF if capitals & (2 if byte & 0x80 else 1) else capitals
            word = word[:at] + letters.capitalize(word[at:])
    return word
