"""Cut a text into the sentences that a model for writing learns from, and weigh them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from flashgram.fit.counts import Floats, Ints
from flashgram.text.corpus.corpus import END, FIRST_WORD, UNKNOWN, Corpus
from flashgram.text.corpus.prose import Role, role_of
from flashgram.text.corpus.sentences import is_abbreviation

_LEAST_STOPPED = 0.35
"""With a smaller share of its tokens in sentences that end in a stop, a text is verse or a chat."""
_FRAGMENT = 0.2
_QUESTION, _QUESTION_MARKS = 0.1, ("?", "？", "؟")
"""By the end of a sentence, a trigram has forgotten whether it began a question. So it should begin few."""
_SHORTEST_SENTENCE = 4
_LONGEST_ASIDE = 40
_REPEATED_SPAN = 6
_QUOTE = regex.compile(r"[\p{Pi}\p{Pf}\"'„‚¿¡]$")
_OPENING, _CLOSING = regex.compile(r"\p{Ps}$"), regex.compile(r"\p{Pe}$")


class SentenceText:
    def __init__(self, corpus: Corpus) -> None:
        roles = np.array([0, 0, *(role_of(word, corpus.splitting) for word in corpus.words[FIRST_WORD:])], np.uint8)
        self._is_stop = roles & Role.STOP > 0
        self._is_question_mark = np.array([word in _QUESTION_MARKS for word in corpus.words])
        corpus = _without_asides_and_quotes(_without_abbreviation_dots(corpus))
        corpus = replace(corpus, tokens=np.where(roles[corpus.tokens] & Role.MUTED, UNKNOWN, corpus.tokens))
        cut = _cut_after(corpus, self._is_stop[corpus.tokens] & ~self._is_stop[np.roll(corpus.tokens, -1)])
        self.needs_stop = bool(np.mean(_in_lines_ending(cut, self._is_stop)) >= _LEAST_STOPPED)
        self.corpus = _without_repeated_lines(cut if self.needs_stop else corpus)

    def weights(self, part: Corpus) -> Floats:
        """For each token of a part of `corpus`."""
        weights = 1 / _repetitions(part.tokens)
        if self.needs_stop:
            lengths = line_lengths(part.tokens)
            is_whole = _in_lines_ending(part, self._is_stop) & (np.repeat(lengths, lengths) > _SHORTEST_SENTENCE)
            at_edge = (part.tokens == END) | (np.roll(part.tokens, 1) == END)
            weights *= np.where(is_whole, 1, np.where(at_edge, _FRAGMENT**3, _FRAGMENT))
            weights[_in_lines_ending(part, self._is_question_mark)] *= _QUESTION
        return weights.astype(np.float32)


def _in_lines_ending(corpus: Corpus, is_wanted: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each token, whether its line ends in one of the wanted words."""
    ends = np.flatnonzero(corpus.tokens == END)
    return np.repeat(is_wanted[corpus.tokens[ends - 1]], line_lengths(corpus.tokens))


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
    is_quote, opens, closes = (
        np.array([bool(pattern.match(word)) for word in corpus.words])[tokens]
        for pattern in (_QUOTE, _OPENING, _CLOSING)
    )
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
    sources = None if corpus.document_sources is None else corpus.document_sources[filled]
    return replace(
        corpus, tokens=corpus.tokens[places], document_starts=starts[filled], document_sources=sources, lines=None
    )


def _repetitions(tokens: Ints) -> Floats:
    """For each token, how often the commonest long span around it occurs: a template's, whatever was filled in."""
    if len(tokens) < _REPEATED_SPAN:
        return np.ones(len(tokens))
    hashes = np.zeros(len(tokens) - _REPEATED_SPAN + 1, np.uint64)
    for offset in range(_REPEATED_SPAN):
        hashes = (hashes + tokens[offset : offset + len(hashes)].astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    _, spans, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    most = np.ones(len(tokens))
    for offset in range(_REPEATED_SPAN):
        covered = most[offset : offset + len(hashes)]
        np.maximum(covered, counts[spans], out=covered)
    return most
