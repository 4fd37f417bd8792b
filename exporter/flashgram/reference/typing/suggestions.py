"""The best words for letters or keys, and the next letter. The twin of fg_suggestions.c and fg_next_letters.c.

Each of the likeliest completions gives its probability to its own next letter. What is left, for the rarer and the
unknown words, is shared out by a letter trigram. That is counted afresh in a sample of the model's and the memory's
spellings, so it takes no bytes of the image, suits any alphabet, and learns.
"""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from string import ascii_lowercase

from flashgram.image.layout import CERTAIN, LETTER_BYTES, MAX_WORD_BYTES, UNKNOWN_WORD, Context
from flashgram.image.letters import LETTER, Letters
from flashgram.reference.reader import NO_SUGGESTION, Reader, Suggestions
from flashgram.reference.typing.matching import Match, Word, keys_test, match_letters, plain_word, typo_weight
from flashgram.reference.typing.memory import MODEL_WEIGHT, Memory
from flashgram.text.tokenizer import Kind

LETTER_CERTAIN = 1 << 15
MAX_LETTERS = 40
LIKELIEST_WORDS = 12

_RARER_WORDS = 6  # all further completions together count as so many times the last of the likeliest
_SAMPLED_WORDS = 128
_A_LETTER_FITS = 24  # in 256ths: about how often an unknown word has a given letter in a given place
_ANYWHERE, _AFTER_SAME_LETTER, _AFTER_SAME_TWO = 1, 32, 256  # what a letter in the sample counts
_GREEK = b"\xce"  # in UTF-8, Latin letters sort before this byte, and all other scripts after it
_MOST_WEIGHT = 0xFFFF
_A_TO_Z = LETTER.findall(ascii_lowercase.encode())


class _Tally:
    """Letters with their weights, the heaviest first."""

    def __init__(self, alphabet: Letters) -> None:
        self.alphabet, self.weights = alphabet, dict[bytes, int]()

    def add(self, letter: bytes, weight: int) -> None:
        """Digits and most signs are left out. In a full list, a new letter replaces the last if it weighs more."""
        letter = letter[:1] if letter[:1].isascii() else letter
        is_letter = len(letter) <= LETTER_BYTES and self.alphabet.kind_at(letter) in (Kind.LETTER, Kind.MARK)
        if is_letter or letter in (b" ", b"'", *_A_TO_Z):
            self.weights[letter] = min(self.weights.get(letter, 0) + weight, _MOST_WEIGHT)
            self.weights = dict(sorted(self.weights.items(), key=lambda item: -item[1])[:MAX_LETTERS])


def rank_letters(memory: Memory, context: Context, begun: bytes, words: Suggestions) -> Suggestions:
    """`begun` is the unfinished word and `words` are its likeliest completions, all in small letters."""
    reader, typed = memory.reader, LETTER.findall(begun)
    unlisted = reader.tables.probability(context, UNKNOWN_WORD) // 2
    for _ in typed:
        unlisted = unlisted * _A_LETTER_FITS >> 8
    if len(words) == LIKELIEST_WORDS:
        unlisted += words[-1][1] * _RARER_WORDS
    unit = (unlisted + sum(probability for _, probability in words)) // LETTER_CERTAIN + 1
    parts = [probability // unit for _, probability in words]

    known = [folded.text for word, folded in reader.words.items() if not reader.tables.is_barred(word, NO_SUGGESTION)]
    learned = [reader.letters.fold(entry.letters).text for entry in memory.entries if entry.letters]
    tally = _Tally(reader.letters)
    _count(tally, known[:: len(reader.words) // _SAMPLED_WORDS + 1] + learned, typed)
    unlisted_part, total = LETTER_CERTAIN - sum(parts), sum(tally.weights.values()) or 1
    tally.weights = {letter: count * unlisted_part // total for letter, count in tally.weights.items()}
    for (word, _), part in zip(words, parts, strict=True):
        letters = _letters(word)
        tally.add(letters[min(len(typed), len(letters) - 1)], part)
    return list(tally.weights.items())


def _count(tally: _Tally, sample: list[bytes], typed: list[bytes]) -> None:
    """Letters are told apart by their last bytes here, and 0 stands before a word's start."""
    anywhere = dict.fromkeys([b" ", *_A_TO_Z] if typed else _A_TO_Z, 0)  # a board sums these apart
    *_, typed_before_last, typed_last = 0, 0, *(letter[-1] for letter in typed)
    for word in sample:
        if typed and (word < _GREEK) != (typed[0] < _GREEK):  # no word goes on in another script
            continue
        before_last = last = 0
        for letter in _letters(word)[: None if typed else 1]:  # for a first letter, only first letters count
            if last and last == typed_last:
                tally.add(letter, _AFTER_SAME_TWO if before_last == typed_before_last else _AFTER_SAME_LETTER)
            elif letter[:1] in anywhere:
                anywhere[letter[:1]] += _ANYWHERE
            else:
                tally.add(letter, _ANYWHERE)
            before_last, last = last, letter[-1]
    tally.add(b"'", 0)
    for letter, count in anywhere.items():
        tally.add(letter, count)


def _letters(word: bytes) -> list[bytes]:
    """With the space that ends it."""
    return [*LETTER.findall(word.partition(b" ")[0]), b" "]


_Test = Callable[[Word], object]
_Offers = list[tuple[int | bytes, int]]
"""Words with their probabilities. A word that only the memory has is given by its letters."""


class Keyboard:
    def __init__(self, reader: Reader, memory: int = 0) -> None:
        self.reader, self.memory = reader, Memory(reader, memory)
        self._letters, self._tables = reader.letters, reader.tables

    def complete(self, text: bytes, count: int) -> Suggestions:
        """Words for the text's unfinished word: exact matches, then near ones, and failing both those one typo away."""
        context, begun = self.reader.split(text)
        found = self._matches(context, begun, Match.EXACTLY, count)
        if len(found) < count:
            found += self._matches(context, begun, Match.NEARLY, count - len(found))
        return self.reader.spell_suggestions(found or self._typos(context, begun)[:count], begun)

    def keypad(self, text: bytes, keys: bytes, count: int, layout: str = "", whole: bool = False) -> Suggestions:
        has_keys = keys_test(self._letters, self._small(keys), layout, whole)
        found = self._best(self.reader.context(text), self._vocabulary, has_keys, count)
        return self.reader.spell_suggestions(found, keys)

    def next_letters(self, text: bytes) -> Suggestions:
        """Their probabilities are in units of 1 / LETTER_CERTAIN."""
        context, begun = self.reader.split(text)
        words = [
            (self._small(word) if isinstance(word, bytes) else self.reader.words[word].text, probability)
            for word, probability in self._matches(context, begun, Match.EXACTLY, LIKELIEST_WORDS)
        ]
        return rank_letters(self.memory, context, self._small(begun), words)

    def _small(self, typed: bytes) -> bytes:
        """A board keeps one byte more than a word can have."""
        return self._letters.fold(typed).text[: MAX_WORD_BYTES + 1]

    def _matches(self, context: Context, begun: bytes, wanted: Match, count: int) -> _Offers:
        typed = plain_word(self._letters, self._small(begun))
        among = self.reader.search(begun) if wanted is Match.EXACTLY else self._vocabulary
        return self._best(context, among, lambda word: match_letters(typed, word) is wanted, count)

    def _best(self, context: Context, among: Iterable[int], accepts: _Test, count: int) -> _Offers:
        words = dict.fromkeys(word for word in among if accepts(self._vocabulary[word]))
        found = dict(self._tables.rank(context, words, NO_SUGGESTION, count))
        return self._with_memory(context, found, words, accepts)[:count]

    def _typos(self, context: Context, begun: bytes) -> _Offers:
        """The memory adds only the words that the model lacks."""
        typed = plain_word(self._letters, self._small(begun)).plain
        found = {
            word: probability
            for word, letters in self._vocabulary.items()
            if (weight := typo_weight(letters.plain, typed)) and not self._tables.is_barred(word, NO_SUGGESTION)
            if (probability := self._tables.probability(context, word) * weight // 8)
        }
        return self._with_memory(context, found, (), lambda word: typo_weight(word.plain, typed))

    def _with_memory(self, context: Context, found: dict[int, int], words: Collection[int], accepts: _Test) -> _Offers:
        """The memory offers its entries of these `words`, and those words that the model lacks and that it `accepts`.

        Of equals, the model's own choice comes first, then the more recent.
        """
        (weights, scale), recalled = self.memory.weights(context), _Offers()
        for entry, weight in weights.items():
            share = weight * (CERTAIN // MODEL_WEIGHT)
            if entry.letters and accepts(plain_word(self._letters, entry.letters)):
                recalled.append((entry.letters, share))
            elif entry.word in words:
                found.pop(entry.word, None)
                recalled.append((entry.word, self._tables.probability(context, entry.word) + share))
        offers = sorted([*found.items(), *recalled], key=lambda offer: -offer[1])
        return [(word, probability * scale >> 8) for word, probability in offers]

    @cached_property
    def _vocabulary(self) -> dict[int, Word]:
        return {word: plain_word(self._letters, folded.text) for word, folded in self.reader.words.items()}
