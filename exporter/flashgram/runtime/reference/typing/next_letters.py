"""The next letter. The twin of fg_next_letters.c.

Each of the likeliest completions gives its probability to its own next letter. What is left, for the rarer and the
unknown words, is shared out by a letter trigram. That is counted afresh in a sample of the model's and the memory's
spellings, so it takes no bytes of the image, suits any alphabet, and learns.
"""

from string import ascii_lowercase

from flashgram.image.layout import CERTAIN, LETTER_BYTES, UNKNOWN_WORD, Context
from flashgram.image.letters import LETTER
from flashgram.runtime.reference.reader import NO_SUGGESTION, Suggestions
from flashgram.runtime.reference.typing.memory import Memory
from flashgram.text.corpus.tokenizer import Kind

LETTER_CERTAIN = 1 << 15
MAX_LETTERS = 40
LIKELIEST_WORDS = 12

_SAMPLED_WORDS = 128
_A_LETTER_FITS = 24  # in 256ths: about how often an unknown word has a given letter in a given place
_LEAST_UNLISTED = 32  # the trigram gets at least one part in so many
_ANYWHERE, _AFTER_SAME_LETTER, _AFTER_SAME_TWO = 1, 32, 256  # what a letter in the sample counts
_GREEK = b"\xce"  # in UTF-8, Latin letters sort before this byte, and all other scripts after it
_MOST_WEIGHT = 0xFFFF
_ALWAYS_LISTED = [letter.encode() for letter in ascii_lowercase + "'"]

_Weights = dict[bytes, int]


def rank_letters(memory: Memory, context: Context, begun: bytes, words: Suggestions) -> Suggestions:
    """`begun` is the unfinished word and `words` are its likeliest completions, all in small letters."""
    reader, typed = memory.reader, LETTER.findall(begun)
    unlisted = reader.tables.probability(context, UNKNOWN_WORD) // 2
    for _ in typed:
        unlisted = unlisted * _A_LETTER_FITS >> 8
    if len(words) == LIKELIEST_WORDS:
        unlisted += words[-1][1] * LIKELIEST_WORDS  # the rarer words

    # Turn the probabilities into parts of LETTER_CERTAIN. A board halves them first, to stay within 32 bits.
    halves = [probability // 2 for _, probability in words]
    whole = sum(halves) + max(unlisted // 2, sum(halves) // _LEAST_UNLISTED + 1)
    shift = max(0, (CERTAIN // 2).bit_length() - whole.bit_length())
    parts = [(half << shift) // ((whole << shift) // LETTER_CERTAIN + 1) for half in halves]

    known = [folded.text for word, folded in reader.words.items() if not reader.tables.is_barred(word, NO_SUGGESTION)]
    learned = [reader.letters.fold(entry.letters).text for entry in memory.entries if entry.letters]
    counts = _count(known[:: len(reader.words) // _SAMPLED_WORDS + 1] + learned, typed)
    unlisted_part, total = LETTER_CERTAIN - sum(parts), sum(counts.values())
    weights = {letter: count * unlisted_part // total for letter, count in counts.items()}
    for (word, _), part in zip(words, parts, strict=True):
        letters = _letters(word)
        _add(weights, letters[min(len(typed), len(letters) - 1)], part)
    for letter in _ALWAYS_LISTED:
        _add(weights, letter, 0)
    return [
        (letter, weight)
        for letter, weight in _heaviest_first(weights)
        if letter.isascii() or reader.letters.kind_at(letter) in (Kind.LETTER, Kind.MARK)
    ]


def _count(sample: list[bytes], typed: list[bytes]) -> _Weights:
    """Letters are told apart by their last bytes here, and 0 stands before a word's start."""
    counts: _Weights = {}
    *_, typed_before_last, typed_last = 0, 0, *(letter[-1] for letter in typed)
    for word in sample:
        if typed and (word < _GREEK) != (typed[0] < _GREEK):  # no word goes on in another script
            continue
        before_last = last = 0
        for letter in _letters(word)[: None if typed else 1]:  # for a first letter, only first letters count
            weight = _AFTER_SAME_TWO if before_last == typed_before_last else _AFTER_SAME_LETTER
            _add(counts, letter, weight if last == typed_last else _ANYWHERE)
            before_last, last = last, letter[-1]
    return counts


def _letters(word: bytes) -> list[bytes]:
    """With the space that ends it."""
    return [*LETTER.findall(word.partition(b" ")[0]), b" "]


def _add(weights: _Weights, letter: bytes, weight: int) -> None:
    """Digits and most signs are left out. In a full list, a new letter replaces the lightest if it weighs more."""
    letter = letter[:1] if letter[:1].isascii() else letter
    if letter not in (b" ", *_ALWAYS_LISTED) and not 1 < len(letter) <= LETTER_BYTES:
        return
    if letter not in weights and len(weights) == MAX_LETTERS:
        lightest, least = _heaviest_first(weights)[-1]
        if weight <= least:
            return
        del weights[lightest]
    weights[letter] = min(weights.get(letter, 0) + weight, _MOST_WEIGHT)


def _heaviest_first(weights: _Weights) -> Suggestions:
    return sorted(weights.items(), key=lambda item: (-item[1], item[0]))
