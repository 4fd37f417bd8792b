"""Cut a text into the sentences that a model for writing learns from."""

from dataclasses import replace
from itertools import pairwise
from unicodedata import category

import numpy as np
import regex
from numpy.typing import NDArray

from flashgram.fit.arrays import Floats, Ints
from flashgram.image.layout import FIRST_LANGUAGE, SECOND_LANGUAGE
from flashgram.purposes.writing.tagging import Language, language_of
from flashgram.text.corpus.corpus import END, FIRST_WORD, UNKNOWN, Corpus
from flashgram.text.corpus.prose import Role, needs_stop, role_of
from flashgram.text.corpus.sentences import is_abbreviation
from flashgram.text.corpus.split import with_documents
from flashgram.text.privacy.rare_words import run_hashes

_FRAGMENT_WEIGHT = 0.1
_TEMPLATE_TOKENS = 6
_LEAST_LANGUAGE_SHARE, _OWN_USE = 0.03, 0.85
"""A text has a second language if that has the first share of it. A word is a language's own if that language would
have the second share of its uses, were both equally long."""
_LANGUAGES = (*Language, None)
_QUOTES = frozenset("\"'„‚“”‘’«»‹›¡")
_ASIDE = regex.compile(r"\((?:[^()\n]|(?R)){0,40}\)|¿[^?\n]*\?")
"""It is matched against one character for each token, in which every bracket is a round one."""


class SentenceText:
    """Each line of `corpus` is a sentence or, in verse and chats, a line of the text. None comes twice."""

    def __init__(self, corpus: Corpus) -> None:
        roles = np.array([0, 0, *(role_of(word, corpus.splitting) for word in corpus.words[FIRST_WORD:])], np.uint8)
        self.is_word, self.is_stop = roles & Role.PUNCTUATION == 0, roles & Role.STOP > 0
        """Both are indexed by id."""
        corpus = _without_asides_and_quotes(_without_abbreviation_dots(_without_spanish_exclamations(corpus)))
        corpus = replace(corpus, tokens=np.where(roles[corpus.tokens] & Role.MUTED, UNKNOWN, corpus.tokens))
        corpus = _without_stray_marks(corpus, ~self.is_word[corpus.tokens], self.is_stop[corpus.tokens])
        is_stop = self.is_stop[corpus.tokens]
        self.needs_stop = needs_stop(int(is_stop.sum()), int(np.count_nonzero(corpus.tokens == END)))
        self.corpus = _without_repeated_lines(_cut_after(corpus, is_stop) if self.needs_stop else corpus)
        notes = np.split(self.corpus.tokens, self.corpus.document_starts[1:])
        self.languages = [language_of([corpus.words[word] for word in note.tolist()]) for note in notes]
        """The language of each note, or None if it has no tagger."""
        by_token = np.repeat(list(map(_LANGUAGES.index, self.languages)), list(map(len, notes)))
        cells = by_token * len(roles) + self.corpus.tokens
        self._uses = np.bincount(cells, minlength=len(_LANGUAGES) * len(roles)).reshape(len(_LANGUAGES), -1)

    def sentences(self) -> list[tuple[int, ...]]:
        """The lines that are no headings or other fragments."""
        tokens, ends = self.corpus.tokens.tolist(), np.flatnonzero(self.corpus.tokens == END)
        lines = (tuple(tokens[start + 1 : end]) for start, end in pairwise([-1, *ends.tolist()]))
        return [line for line in lines if self.is_stop[line[-1]] or not self.needs_stop]

    def weights(self) -> Floats:
        """What each token counts in the word tables. Fragments count little, so that lines end as sentences do.

        What a template repeats counts about once, however many lines it fills.
        """
        tokens = self.corpus.tokens
        is_whole = self.is_stop[tokens[np.flatnonzero(tokens == END) - 1]] | (not self.needs_stop)
        hashes = run_hashes(tokens + 1, _TEMPLATE_TOKENS)[_TEMPLATE_TOKENS - 1 :]  # without an END, runs cross lines
        _, spans, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        padded = np.pad(counts[spans], _TEMPLATE_TOKENS - 1, constant_values=1)
        repeats = np.max([padded[at : at + len(tokens)] for at in range(_TEMPLATE_TOKENS)], axis=0) if len(spans) else 1
        weights = np.repeat(np.where(is_whole, 1, _FRAGMENT_WEIGHT), line_lengths(tokens))
        return np.asarray(weights / repeats, np.float32)

    def language_of_word(self, word: int) -> Language | None:
        return _LANGUAGES[int(self._uses[:, word].argmax())]

    def language_roles(self) -> dict[int, int]:
        """By id, the role bit of each word that belongs to one of two languages. No line mixes such words."""
        second, first = sorted(self._uses, key=np.sum)[-2:]
        if second.sum() < _LEAST_LANGUAGE_SHARE * first.sum():
            return {}
        shares = [uses / uses.sum() for uses in (first, second)]
        bits = np.dot([FIRST_LANGUAGE, SECOND_LANGUAGE], shares > _OWN_USE * np.sum(shares, axis=0))
        return {word: bit for word, bit in enumerate(bits.tolist()) if bit and self.corpus.words[word][:1].isalpha()}


def line_lengths(tokens: Ints) -> Ints:
    """The number of tokens in each line, its END included."""
    return np.diff(np.flatnonzero(tokens == END), prepend=-1)


def _without_spanish_exclamations(corpus: Corpus) -> Corpus:
    """The start of a sentence cannot know that its end will need a "¡", so exclamations become statements."""
    if not {"¡", "!"} <= set(corpus.words):
        return corpus
    mark = corpus.words.index("!")
    if "." in corpus.words:
        return replace(corpus, tokens=np.where(corpus.tokens == mark, corpus.words.index("."), corpus.tokens))
    return replace(corpus, spellings=[*corpus.spellings[:mark], ".", *corpus.spellings[mark + 1 :]])


def _without_abbreviation_dots(corpus: Corpus) -> Corpus:
    """ "Mr. Brown" reads on without its dot. After an initial or a number a dot may mean either, and becomes a gap."""
    tokens = corpus.tokens
    before = np.roll(tokens, 1)
    is_short = np.array([is_abbreviation(word) for word in corpus.spellings])[before]
    is_name = np.array([len(word) > 1 and word.isalpha() for word in corpus.words])[before]
    is_dot = np.array([word == "." for word in corpus.words])[tokens] & is_short & (np.roll(tokens, -1) != END)
    return _keeping(replace(corpus, tokens=np.where(is_dot, UNKNOWN, tokens)), ~(is_dot & is_name))


def _without_asides_and_quotes(corpus: Corpus) -> Corpus:
    """A model cannot close what it opens, and a sentence reads on without them. A Spanish question goes too."""
    tokens, brackets = corpus.tokens, {"Ps": "(", "Pe": ")"}
    signs = ["w" if len(word) != 1 or word in _QUOTES else brackets.get(category(word), word) for word in corpus.words]
    signs[END] = "\n"
    kept = ~np.array([word in _QUOTES for word in corpus.words])[tokens]
    for aside in _ASIDE.finditer("".join([signs[token] for token in tokens.tolist()])):
        kept[aside.start() : aside.end()] = False
    # Where brackets hold most of the text, they are no asides.
    return _keeping(corpus, kept) if 4 * np.count_nonzero(kept[tokens != END]) > np.count_nonzero(tokens) else corpus


def _without_stray_marks(corpus: Corpus, is_mark: NDArray[np.bool_], is_stop: NDArray[np.bool_]) -> Corpus:
    """Drop each mark that begins a line or follows a stop, and each comma or the like that stands before a mark."""
    is_stray = np.roll(is_stop | (corpus.tokens == END), 1) | (~is_stop & np.roll(is_mark, -1))
    return _keeping(corpus, ~(is_mark & is_stray))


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
    documents = with_documents(corpus, starts[filled], np.flatnonzero(filled))
    return replace(documents, tokens=corpus.tokens[places], lines=None)
