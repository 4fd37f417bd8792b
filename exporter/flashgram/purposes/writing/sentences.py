"""Cut a text into the sentences that a model for writing learns from."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from unicodedata import category

import numpy as np
from numpy.typing import NDArray

from flashgram.fit.arrays import Floats, Ints
from flashgram.measures.copying import span_hashes
from flashgram.text.corpus.corpus import END, FIRST_WORD, UNKNOWN, Corpus
from flashgram.text.corpus.prose import Role, role_of
from flashgram.text.corpus.sentences import is_abbreviation
from flashgram.text.corpus.split import with_documents
from flashgram.text.corpus.stops import needs_stop

_FRAGMENT_WEIGHT = 0.1
_LONGEST_ASIDE = 40
_REPEATED_SPAN = 6
_EARLY_TOKENS = 4
_QUOTES = frozenset("\"'„‚“”‘’«»‹›¿¡")


class SentenceText:
    """Each line of `corpus` is a sentence or, in verse and chats, a line of the text. None comes twice."""

    def __init__(self, corpus: Corpus) -> None:
        self.roles = np.array(
            [0, 0, *(role_of(word, corpus.splitting) for word in corpus.words[FIRST_WORD:])], np.uint8
        )
        """By id."""
        corpus = _without_asides_and_quotes(_without_abbreviation_dots(corpus))
        corpus = replace(corpus, tokens=np.where(self.roles[corpus.tokens] & Role.MUTED, UNKNOWN, corpus.tokens))
        is_stop = self.roles[corpus.tokens] & Role.STOP > 0
        self.needs_stop = needs_stop(int(is_stop.sum()), int(np.count_nonzero(corpus.tokens == END)))
        if self.needs_stop:
            corpus = _cut_after(corpus, is_stop & ~np.roll(is_stop, -1))
        self.corpus = _without_repeated_lines(corpus)

    def lines(self) -> Iterator[tuple[int, tuple[int, ...]]]:
        """Each line's note, and its words."""
        tokens, ends = self.corpus.tokens.tolist(), np.flatnonzero(self.corpus.tokens == END)
        notes = np.searchsorted(self.corpus.document_starts, ends, side="right") - 1
        for note, (start, end) in zip(notes.tolist(), pairwise([-1, *ends.tolist()]), strict=True):
            yield note, tuple(tokens[start + 1 : end])

    def early_words(self) -> list[int]:
        """Those that stand among the first few of several lines, the commonest there first."""
        tokens, lengths = self.corpus.tokens, line_lengths(self.corpus.tokens)
        starts = np.cumsum(lengths) - lengths
        early = np.concatenate([tokens[starts[lengths > place] + place] for place in range(_EARLY_TOKENS)])
        counts = np.bincount(early, minlength=len(self.roles)) * [word[:1].isalpha() for word in self.corpus.words]
        return list(np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > 1)].tolist())

    def weights(self) -> Floats:
        """For each token. Headings, cells and other fragments count little, so that lines end as sentences do.
        What a template repeats counts about once."""
        tokens = self.corpus.tokens
        has_stop = self.roles[tokens[np.flatnonzero(tokens == END) - 1]] & Role.STOP > 0
        weights = np.where(has_stop | (not self.needs_stop), 1, _FRAGMENT_WEIGHT)
        return np.asarray(np.repeat(weights, line_lengths(tokens)) / _repetitions(tokens), np.float32)


def line_lengths(tokens: Ints) -> Ints:
    """With their ends."""
    return np.diff(np.flatnonzero(tokens == END), prepend=-1)


def _without_abbreviation_dots(corpus: Corpus) -> Corpus:
    """ "Mr. Brown" reads on without its dot. After an initial or a number a dot may mean either, and becomes a gap."""
    tokens = corpus.tokens
    before = np.roll(tokens, 1)
    is_short = np.array([is_abbreviation(word) for word in corpus.spellings])[before]
    is_name = np.array([len(word) > 1 and word.isalpha() for word in corpus.words])[before]
    is_dot = np.array([word == "." for word in corpus.words])[tokens] & is_short & (np.roll(tokens, -1) != END)
    return _keeping(replace(corpus, tokens=np.where(is_dot, UNKNOWN, tokens)), ~(is_dot & is_name))


def _without_asides_and_quotes(corpus: Corpus) -> Corpus:
    """A trigram cannot close what it opens, and a sentence reads on without them."""
    tokens = corpus.tokens
    is_quote = np.array([word in _QUOTES for word in corpus.words])[tokens]
    categories = np.array([category(word) if len(word) == 1 else "" for word in corpus.words])
    opens, closes = (categories == "Ps")[tokens], (categories == "Pe")[tokens]
    kept = ~is_quote
    for start, end in _asides(np.flatnonzero((opens | closes) & kept | (tokens == END)).tolist(), opens, closes):
        kept[start : end + 1] = False
    # Where brackets hold most of the text, they are no asides.
    return _keeping(corpus, kept) if 2 * np.count_nonzero(kept[tokens != END]) > np.count_nonzero(tokens) else corpus


def _asides(places: list[int], opens: NDArray[np.bool_], closes: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
    opened: list[int] = []
    for place in places:
        if opens[place]:
            opened.append(place)
        elif not closes[place]:
            opened.clear()
        elif opened and place - (start := opened.pop()) <= _LONGEST_ASIDE:
            yield start, place


def _cut_after(corpus: Corpus, chosen: NDArray[np.bool_]) -> Corpus:
    cuts = np.flatnonzero(chosen & (np.roll(corpus.tokens, -1) != END)) + 1
    starts = corpus.document_starts + np.searchsorted(cuts, corpus.document_starts)
    return replace(corpus, tokens=np.insert(corpus.tokens, cuts, END), document_starts=starts)


def _without_repeated_lines(corpus: Corpus) -> Corpus:
    lengths = line_lengths(corpus.tokens)
    edges, firsts = [0, *np.cumsum(lengths).tolist()], dict[bytes, int]()
    is_first = [firsts.setdefault(corpus.tokens[a:b].tobytes(), a) == a for a, b in pairwise(edges)]
    return _keeping(corpus, np.repeat(is_first, lengths))


def _keeping(corpus: Corpus, kept: NDArray[np.bool_]) -> Corpus:
    """Lines and documents that are left empty go too."""
    places = np.flatnonzero(kept)
    tokens = corpus.tokens[places]
    places = places[(tokens != END) | (np.r_[END, tokens[:-1]] != END)]
    starts = np.searchsorted(places, corpus.document_starts)
    filled = np.diff(starts, append=len(places)) > 0
    return replace(
        with_documents(corpus, starts[filled], np.flatnonzero(filled)), tokens=corpus.tokens[places], lines=None
    )


def _repetitions(tokens: NDArray[np.int32]) -> Ints:
    """For each token, how often the commonest long span around it occurs."""
    _, spans, counts = np.unique(span_hashes(tokens, _REPEATED_SPAN), return_inverse=True, return_counts=True)
    most = np.ones(len(tokens), np.int64)
    for offset in range(_REPEATED_SPAN):
        covered = most[offset : offset + len(spans)]
        np.maximum(covered, counts[spans], out=covered)
    return most
