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

from flashgram.text.corpus import END, FIRST_WORD, Corpus, with_documents, without_unused_words
from flashgram.text.privacy.rare_words import run_hashes

_SHINGLE = 4
_FEWEST_SHARED = 4
_MOST_GROWTH = 10
"""A short text may be quoted whole in a far longer one, which is no copy of it."""
_MOST_COPIES = 5
"""A shingle that more notes repeat is from a template or a stock phrase, and is no sign of a copy."""
_MOST_SHINGLES = 1 << 22
"""Of a longer text, a sample is compared."""

Tokens = NDArray[np.int32]


def without_near_copies(corpus: Corpus, names: Sequence[PurePath]) -> tuple[Corpus, list[int]]:
    """The corpus, and which of the named files that it was read from are copies."""
    if len(set(names)) == 1:
        return corpus, []
    files = corpus.document_files
    texts = np.split(corpus.tokens, corpus.document_starts[1:][np.diff(files) > 0])
    originals = _originals_by_content(texts) | _originals_by_name(texts, names)
    if not originals:
        return corpus, []

    roots = np.arange(len(texts))  # the first version of each text
    for copy in sorted(originals):
        roots[copy] = roots[originals[copy]]
    occurrences = corpus.occurrences
    is_repeated = [np.zeros(np.count_nonzero(text == END), np.bool_) for text in texts]
    for root in set(roots[list(originals)]):
        family = np.flatnonzero(roots == root)
        repeated = _repeated_lines([texts[member] for member in family], occurrences)
        for copy, lines in zip(family[1:], repeated, strict=True):
            is_repeated[copy] = lines

    # The other lines of a copy move into the last document of its root.
    documents = corpus.documents_at(corpus.line_edges[:-1])
    last_documents = np.searchsorted(files, roots, side="right") - 1
    documents = np.minimum(documents, last_documents[files[documents]])
    kept = np.flatnonzero(~np.concatenate(is_repeated))
    order = kept[np.argsort(documents[kept], kind="stable")]
    return without_unused_words(_with_lines(corpus, order, documents[order])), sorted(originals)


def _originals_by_content(texts: list[Tokens]) -> dict[int, int]:
    """For each copy, the earlier text in which half of the shingles of the shorter of the two first stood."""
    count, limit = len(texts), np.uint64((2**64 - 1) // (1 + sum(map(len, texts)) // _MOST_SHINGLES))
    # A key has a shingle in its high bits and the number of a text in its low ones, so that one sort orders both.
    hashes = (run_hashes(text, _SHINGLE) for text in texts)
    keys = np.concatenate([own[own <= limit] // (2 * count) * count + number for number, own in enumerate(hashes)])
    shingles, holders = np.divmod(np.unique_counts(keys).values.astype(np.int64), count)
    _, firsts, counts = np.unique(shingles, return_index=True, return_counts=True)
    is_distinctive = np.repeat(counts <= 1 + _MOST_COPIES, counts)
    sizes = np.bincount(holders[is_distinctive], minlength=count)
    pairs, shared = np.unique_counts((holders * count + np.repeat(holders[firsts], counts))[is_distinctive])
    copies, originals = np.divmod(pairs, count)
    shorter, longer = np.sort([sizes[copies], sizes[originals]], axis=0)
    is_near = (copies > originals) & (shared >= _FEWEST_SHARED) & (2 * shared >= shorter)
    is_near &= longer <= _MOST_GROWTH * shorter
    nearest_last = np.flatnonzero(is_near)[np.argsort(shared[is_near], kind="stable")]
    return dict(zip(copies[nearest_last].tolist(), originals[nearest_last].tolist(), strict=True))


def _originals_by_name(texts: list[Tokens], names: Sequence[PurePath]) -> dict[int, int]:
    """Apps name a copy by adding to its original's name. Two such notes need only share most of their words."""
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


def _with_lines(corpus: Corpus, lines: NDArray[np.intp], documents: NDArray[np.intp]) -> Corpus:
    """Only these lines, in this order, and each in one of the `documents`."""
    ends = corpus.line_edges[1:]
    lengths = np.diff(ends, prepend=0)[lines]
    new_ends = np.cumsum(lengths)
    tokens = corpus.tokens[np.repeat(ends[lines] - new_ends, lengths) + np.arange(new_ends[-1])]
    corpus = replace(corpus, tokens=tokens, lines=corpus.lines and [corpus.lines[line] for line in lines])
    kept_documents, first_lines = np.unique(documents, return_index=True)
    return with_documents(corpus, (new_ends - lengths)[first_lines], kept_documents)
