"""Near copies of a note, as a sync conflict or a second export of a chat leaves them.

What a copy repeats must not count twice, or a secret that was written once would be stored. So a copy loses the lines
that it repeats, edited or not, and its other lines join its original. Texts are compared by their shingles, which are
hashes of a few tokens in a row (Broder, "On the resemblance and containment of documents").
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from flashgram.text.corpus.corpus import END, FIRST_WORD, Corpus, without_unused_words
from flashgram.text.corpus.split import with_documents
from flashgram.text.privacy.rare_words import run_hashes

_SHINGLE = 4
_FEWEST_SHARED = 4
_MOST_GROWTH = 10
"""A short text may be quoted whole in a far longer one, which is no copy of it."""
_MOST_COPIES = 5
"""What more notes repeat is a template or a figure of speech, and shows no likeness."""
_MOST_SHINGLES = 1 << 22
"""Of a longer text, a sample is compared."""

Tokens = NDArray[np.int32]


def without_near_copies(corpus: Corpus, starts: Sequence[int], names: Sequence[PurePath]) -> tuple[Corpus, list[int]]:
    """The corpus, and which texts are copies. Each text has a start among the tokens, and its file's name."""
    if len(set(names)) == 1:
        return corpus, []
    texts = np.split(corpus.tokens, starts[1:])
    originals = _originals_by_content(texts) | _originals_by_name(texts, names)
    if not originals:
        return corpus, []

    roots = list(range(len(texts)))
    families: dict[int, list[int]] = {}
    for copy, original in sorted(originals.items()):
        roots[copy] = roots[original]
        families.setdefault(roots[copy], [roots[copy]]).append(copy)
    occurrences = np.bincount(corpus.tokens)
    is_repeated = [np.zeros(np.count_nonzero(text == END), np.bool_) for text in texts]
    for family in families.values():
        for copy, lines in zip(
            family[1:], _repeated_lines([texts[member] for member in family], occurrences), strict=True
        ):
            is_repeated[copy] = lines
    return _rearranged(corpus, starts, roots, np.concatenate(is_repeated)), sorted(originals)


def _shingles_up_to(limit: np.uint64, text: Tokens) -> NDArray[np.uint64]:
    starts = range(0, len(text), _MOST_SHINGLES)
    slices = (run_hashes(text[start : start + _MOST_SHINGLES], _SHINGLE) for start in starts)
    found = np.sort(np.concatenate([hashes[hashes <= limit] for hashes in slices]))
    return np.concatenate([found[:1], found[1:][found[1:] != found[:-1]]])  # several times faster than np.unique


def _originals_by_content(texts: list[Tokens]) -> dict[int, int]:
    """For each copy, the earlier text in which half of the shingles of the shorter of the two first stood."""
    limit = np.uint64((2**64 - 1) // (1 + sum(map(len, texts)) // _MOST_SHINGLES))
    sets = [_shingles_up_to(limit, text) for text in texts]
    holders = np.repeat(np.arange(len(texts)), [len(shingles) for shingles in sets])
    _, firsts, kinds, counts = np.unique(
        np.concatenate(sets), return_index=True, return_inverse=True, return_counts=True
    )
    is_telling = counts[kinds] <= 1 + _MOST_COPIES
    sizes = np.bincount(holders[is_telling], minlength=len(texts))
    pairs, shared = np.unique((holders * len(texts) + holders[firsts][kinds])[is_telling], return_counts=True)
    copies, originals = np.divmod(pairs, len(texts))
    shorter, longer = np.sort([sizes[copies], sizes[originals]], axis=0)
    is_near = (copies > originals) & (shared >= _FEWEST_SHARED) & (2 * shared >= shorter)
    is_near &= longer <= _MOST_GROWTH * shorter
    nearest_last = np.flatnonzero(is_near)[np.argsort(shared[is_near], kind="stable")]
    return dict(zip(copies[nearest_last].tolist(), originals[nearest_last].tolist(), strict=True))


def _originals_by_name(texts: list[Tokens], names: Sequence[PurePath]) -> dict[int, int]:
    """Apps name a copy by adding to its original's name. Then less proof will do: most of the words of each."""
    stems = [str(name.parent / name.stem) for name in names]
    places = {stem: place for place, stem in enumerate(stems)}
    originals = {}
    for place, stem in enumerate(stems):
        for other in (places[stem[:end]] for end, sign in enumerate(stem) if sign in " .-_(" and stem[:end] in places):
            words, others = set(texts[place].tolist()), set(texts[other].tolist())
            if 3 * len(words & others) >= 2 * max(len(words), len(others)):
                originals[max(place, other)] = min(place, other)
    return originals


def _line_sums(values: NDArray[np.bool_], text: Tokens) -> NDArray[np.int64]:
    return np.asarray(np.diff(np.cumsum(values)[text == END], prepend=0))


def _repeated_lines(family: list[Tokens], occurrences: NDArray[np.int64]) -> Iterator[NDArray[np.bool_]]:
    """For each copy, the lines that mostly stood in an earlier version.

    However much a line was edited, it counts too if it has a word that stood there once, and in no other note, beside
    the same neighbour as there.
    """
    is_own = np.bincount(np.concatenate(family), minlength=len(occurrences)) == occurrences
    is_own[:FIRST_WORD] = False
    shingles = np.zeros(0, np.uint64)
    rare_pairs: set[tuple[int, int]] = set()
    for before, copy in pairwise(family):
        shingles = np.union1d(shingles, run_hashes(before, _SHINGLE))
        is_rare = (is_own & (np.bincount(before, minlength=len(occurrences)) == 1)).tolist()
        rare_pairs |= {(a, b) for a, b in pairwise(before.tolist()) if END not in (a, b) and (is_rare[a] or is_rare[b])}
        is_seen = np.isin(run_hashes(copy, _SHINGLE), shingles)
        has_rare_pair = np.array([pair in rare_pairs for pair in pairwise([END, *copy.tolist()])])
        yield (_line_sums(is_seen, copy) > _line_sums(~is_seen, copy)) | (_line_sums(has_rare_pair, copy) > 0)


def _rearranged(corpus: Corpus, starts: Sequence[int], roots: list[int], is_dropped: NDArray[np.bool_]) -> Corpus:
    """Without the dropped lines, and with the others of each text in the last document of its root."""
    ends = np.flatnonzero(corpus.tokens == END) + 1
    text_of_line = np.searchsorted(starts, ends) - 1
    last_documents = np.searchsorted(corpus.document_starts, [*starts[1:], len(corpus.tokens)]) - 1
    root_of_line = np.array(roots)[text_of_line]
    own_documents = np.searchsorted(corpus.document_starts, ends) - 1
    documents = np.where(root_of_line == text_of_line, own_documents, last_documents[root_of_line])
    order = np.flatnonzero(~is_dropped)[np.argsort(documents[~is_dropped], kind="stable")]

    lengths = np.diff(ends, prepend=0)[order]
    new_ends = np.cumsum(lengths)
    tokens = corpus.tokens[np.repeat(ends[order] - new_ends, lengths) + np.arange(new_ends[-1])]
    kept_documents, first_lines = np.unique(documents[order], return_index=True)
    corpus = replace(corpus, tokens=tokens, lines=corpus.lines and [corpus.lines[line] for line in order.tolist()])
    return without_unused_words(with_documents(corpus, (new_ends - lengths)[first_lines], kept_documents))
