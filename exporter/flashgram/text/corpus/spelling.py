"""The capitals that each word has inside a sentence."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from flashgram.text.corpus.corpus import END, FIRST_WORD
from flashgram.text.corpus.sentences import is_abbreviation
from flashgram.text.corpus.tokenizer import fold

_SLICE = 1 << 20
_ENDING = 3
_LONGEST_ACRONYM = 5


def with_dotless_i(spelled: list[str]) -> list[str]:
    """Turkish "Irmak" is "ırmak" at the start of a sentence, if the text has that word and has no "irmak"."""
    dotless = {word for word in spelled if "ı" in word}
    if not dotless:
        return spelled
    known = set(spelled)

    def respelled(word: str) -> str:
        small = fold(word.replace("I", "ı"))
        return small if small in dotless and fold(word) not in known else word

    return [respelled(word) if "I" in word else word for word in spelled]


def usual_spellings(spelled: list[str], tokens: NDArray[np.int32]) -> dict[str, str]:
    """Each folded word's spelling. `tokens` are ids into `spelled`, where "The" and "the" are still apart."""
    telling = _count_telling_uses(spelled, tokens).tolist()
    forms = defaultdict(list)
    for word, count in zip(spelled[FIRST_WORD:], telling[FIRST_WORD:], strict=True):
        forms[fold(word)].append((count, word))
    # At a tie the form with fewer capitals wins, since small letters sort last.
    best = {word: max(counted) for word, counted in forms.items()}
    endings = Counter((word[-_ENDING:], form.istitle()) for word, (count, form) in best.items() if count)
    return {word: form if count else _guess(word, form, endings) for word, (count, form) in best.items()}


def _guess(word: str, form: str, endings: Counter[tuple[str, bool]]) -> str:
    """For a word seen only at the start of sentences, in headings or in shouting."""
    if form[1:] != word[1:]:
        shouted = form.isupper() and form.replace("'", "").isalpha() and len(form) > _LONGEST_ACRONYM
        return word if shouted else form
    # It keeps its capital if words that end like it nearly always have one, as German nouns in -ung do.
    capitals, others = endings[word[-_ENDING:], True], endings[word[-_ENDING:], False]
    return form if len(word) >= 2 * _ENDING and capitals >= 3 * (others + 1) else word


def _count_telling_uses(spelled: list[str], tokens: NDArray[np.int32]) -> NDArray[np.int64]:
    """How often each form stands where its case shows how the word is spelled.

    That is after a word, a comma, or a title such as "Dr.". A capital counts only in a line that is not in Title Case,
    and not in shouting.
    """
    continues = np.array([word[:1].isalpha() or word in (",", ";") for word in spelled])
    is_dot = np.array([word == "." for word in spelled])
    is_title = np.array([word.istitle() and len(word) > 1 and is_abbreviation(word) for word in spelled])
    small = np.array([word.islower() for word in spelled])
    # Title Case leaves only short words small.
    small_and_long = small & np.array([len(word) > 3 for word in spelled])
    capital = np.array([word[:1].isupper() for word in spelled])
    shouted = np.array([word.isupper() and len(word) > 1 for word in spelled])
    counts = np.zeros(len(spelled), np.int64)
    for part in _whole_lines(tokens):
        before, after = np.roll(part, 1), np.roll(part, -1)
        lengths = np.diff(np.flatnonzero(part == END), prepend=-1)
        starts = np.cumsum(lengths) - lengths
        smalls, longs, capitals = (np.add.reduceat(flag[part] * 1, starts) for flag in (small, small_and_long, capital))
        in_sentence = np.repeat((smalls >= capitals - 1) & (smalls > 0) | (longs > 1), lengths)
        shouting = shouted[part] & (shouted[before] | shouted[after])
        counts += np.bincount(
            part[
                (continues[before] | is_dot[before] & is_title[np.roll(part, 2)])
                & (small[part] | in_sentence & ~shouting)
            ],
            minlength=len(counts),
        )
    return counts


def _whole_lines(tokens: NDArray[np.int32]) -> Iterator[NDArray[np.int32]]:
    ends = np.flatnonzero(tokens == END) + 1
    cuts = np.unique(ends[np.searchsorted(ends, np.arange(_SLICE, len(tokens), _SLICE))])
    return (part for part in np.split(tokens, cuts) if len(part))
