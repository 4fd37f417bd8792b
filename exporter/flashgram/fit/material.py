"""What a fit learns from: the counts of a text, its words, and which of those may be stored."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Floats, Ints, largest_by_key, look_up
from flashgram.fit.counts import TrigramCounts, added, without_documents
from flashgram.fit.options import FitOptions
from flashgram.image.layout import MAX_WORD_BYTES, PurposeName, unknown_context
from flashgram.image.spelling import is_capital, marked
from flashgram.reporting import FlashgramError
from flashgram.text.corpus import END, UNKNOWN
from flashgram.text.privacy.rare_words import is_exempt
from flashgram.text.prose import Role, role_of
from flashgram.text.tokenizer import Splitting, fold, spelled_words

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_KEPT_SHARE, _ALL_KEPT_SHARE = 2e-4, 0.02
"""The share of the text that one kept word is made to take, and the most for all of them together."""
_LEAST_PHRASE_USES = 8


@dataclass(frozen=True)
class LeftOut:
    """What was not stored, whatever the budget."""

    seen_once: int
    seen_once_share: float
    """Of the text's tokens."""
    too_long: list[str]
    """Those that could have been stored otherwise, commonest first."""
    private_pairs_share: float = 0
    """Of the text's pairs of neighbouring tokens, those that only one note holds."""


@dataclass(frozen=True, eq=False)
class Material:
    """A word is known by its id, which is its index in `spellings` and `storable`."""

    counts: TrigramCounts
    spellings: Sequence[str]
    splitting: Splitting
    storable: NDArray[np.bool_]
    is_private: bool
    """Whether the privacy rule holds, so that a model stores only what the text repeats."""
    kept: Sequence[int] = ()
    """The words that the model always holds."""
    extra_roles: Mapping[int, int] = field(default_factory=dict)
    """Bits of a word's role that its spelling does not show."""
    kinds: Mapping[int, int] = field(default_factory=dict)
    """A number for each word's part of speech. Words of two kinds never share a class."""
    needs_stop: bool = True
    unlisted_types: int = 0
    """How many more words the source had, which have no id."""

    @cached_property
    def unknown_ranks(self) -> Ints:
        """A word that is left out still shows its last letter as a context. This is each word's number for that."""
        tokenized = self.splitting is Splitting.TOKENIZED
        words = self.spellings if tokenized else map(fold, self.spellings)
        return np.array([unknown_context(word.encode(), tokenized) & 255 for word in words], np.int32)

    def per_word(self, column: Floats) -> Floats:
        """A column of the counts, summed for each word."""
        return np.bincount(self.counts.w, column, len(self.spellings))

    def roles(self, ids: Ints) -> Ints:
        roles = [role_of(self.spellings[i], self.splitting) | self.extra_roles.get(i, 0) for i in ids.tolist()]
        return np.array(roles, np.int64)

    def left_out(self) -> LeftOut:
        counts, occurrences = self.counts, self.per_word(self.counts.occurrences)
        is_left = ~self.storable
        is_left[[END, UNKNOWN, *self.kept]] = False
        commonest = (word for word in np.argsort(-occurrences, kind="stable").tolist() if self.storable[word])
        return LeftOut(
            seen_once=int(is_left.sum()),
            seen_once_share=float(is_left.sum() / occurrences.sum()),
            too_long=[self.spellings[word] for word in commonest if _is_too_long(self.spellings[word])],
            private_pairs_share=self.is_private * float(np.average(counts.support(2) < 1, weights=counts.occurrences)),
        )


class WordIds:
    """Looks up a word's id whatever its capitals, and gives a new word the next free id."""

    def __init__(self, spellings: Sequence[str], splitting: Splitting) -> None:
        self.spellings, self._key = list(spellings), str if splitting is Splitting.TOKENIZED else fold

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {self._key(word): number for number, word in enumerate(self.spellings)}

    def of(self, word: str, respell: bool = False) -> int:
        number = self._ids.setdefault(self._key(word), len(self.spellings))
        if respell or number == len(self.spellings):
            self.spellings[number : number + 1] = [word]
        return number


def material_of(
    counts: TrigramCounts,
    spellings: Sequence[str],
    splitting: Splitting,
    options: FitOptions,
    occurrences: Floats | None = None,
) -> Material:
    """Add the words of --keep. `occurrences` are those of each word in the whole text, if the counts are of a part."""
    if splitting is Splitting.NLTK:
        raise FlashgramError("A board cannot split prompts as NLTK does. Train the model without --nltk to export it.")
    ids, entries = WordIds(spellings, splitting), [spelled_words(entry, splitting) for entry in options.keep]
    for word in chain(*entries):
        if not fits_a_board(word):
            raise FlashgramError(f"cannot keep '{word}': a board's words have at most {MAX_WORD_BYTES} bytes.")
    # A word that stands alone is spelled as given. A phrase may begin with a capital, so it respells no word.
    runs = [[ids.of(word, respell=len(words) == 1) for word in words] for words in entries]

    if occurrences is None:
        occurrences = np.bincount(counts.w, counts.occurrences)
    is_private = not is_exempt(splitting, options.rare_words)
    storable = np.ones(len(ids.spellings), np.bool_)
    storable[np.flatnonzero(occurrences == 1)] = not is_private
    material = Material(counts, ids.spellings, splitting, storable, is_private, list(dict.fromkeys(chain(*runs))))
    if not material.kept or options.purpose is PurposeName.PLAIN:  # a plain model shows the text's own counts
        return material
    return _with_uses_of_kept_words(material, [run for run in runs if len(run) > 1])


def _with_uses_of_kept_words(material: Material, phrases: list[list[int]]) -> Material:
    """A kept word that is rare in the text is made to stand where rare words do, and to be followed as they are.

    That is no evidence of how it is used, so it is muted: it is suggested, but never written into a line.
    """
    counts, kept = material.counts, np.array(material.kept)
    uses = max(1, int(counts.count.sum() * min(_KEPT_SHARE, _ALL_KEPT_SHARE / len(kept))))
    in_phrase = np.isin(kept, list(chain(*phrases)))  # these have a place already
    muted = kept[material.per_word(counts.count)[kept] < np.where(in_phrase, 1, uses)]
    counts = added(counts, *(counts.in_place_of_rare(column, np.repeat(muted, uses)) for column in ("w", "b")))
    if phrases:
        counts = added(counts, _phrase_rows(counts, phrases, max(_LEAST_PHRASE_USES, 2 * uses)))
    return replace(material, counts=counts, extra_roles=dict.fromkeys(muted.tolist(), int(Role.MUTED)))


def _phrase_rows(counts: TrigramCounts, phrases: list[list[int]], uses: int) -> TrigramCounts:
    """Each phrase is a line that occurs so often. After its first word, each word also outdoes the text's likeliest."""
    lines = ([END, END, *phrase, END] for phrase in phrases)
    a, b, w = np.array([line[at : at + 3] for line in lines for at in range(len(line) - 2)], np.int64).T
    rows = added(without_documents(a, b, w, uses))
    contexts, likeliest = largest_by_key(counts.a.astype(np.int64) << 32 | counts.b, counts.count)
    rival = look_up(contexts, likeliest, rows.a.astype(np.int64) << 32 | rows.b, 0) * (rows.b != END) * (rows.w != END)
    # However much they weigh, they are few occurrences, so the discount leaves room for other words.
    return without_documents(rows.a, rows.b, rows.w, _LEAST_PHRASE_USES, (rows.count + rival) / _LEAST_PHRASE_USES)


def fits_a_board(spelling: str) -> bool:
    """Short enough, and nothing in it that a terminal would obey."""
    return not _CONTROL_CHARACTER.search(spelling) and not _is_too_long(spelling)


def _is_too_long(spelling: str) -> bool:
    """With the marks for its capitals, in a class that gives its first letter the wrong case."""
    if 2 * len(spelling.encode()) < MAX_WORD_BYTES:  # even with a mark for every letter
        return False
    return len(marked(spelling, Splitting.TOKENIZED, not is_capital(spelling[0]))) - 1 > MAX_WORD_BYTES
