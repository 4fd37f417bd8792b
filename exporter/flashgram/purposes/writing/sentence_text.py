"""Cut a text into the sentences that a model for writing learns from.

The rules are regular expressions over a string with one sign for each token: "w" for a word, "t" for a title such as
"Mr", "." for a stop, "," for another mark, and "(", ")" and '"' for every kind of bracket and quote.
"""

from collections import Counter
from dataclasses import replace
from itertools import chain, pairwise
from unicodedata import category

import numpy as np
import regex

from flashgram.fit.arrays import Floats, Ints
from flashgram.image.layout import FIRST_LANGUAGE, SECOND_LANGUAGE
from flashgram.image.phrases import Phrase
from flashgram.purposes.writing.grammar import Language, language_of
from flashgram.text.corpus import END, UNKNOWN, Corpus, with_documents
from flashgram.text.prose import Role, is_abbreviation, needs_stop, role_of

_FRAGMENT_WEIGHT = 0.1
"""A line without a stop counts this little in the word tables, so that their lines end as sentences do."""
_TEMPLATE_TOKENS = 5
"""Lines that begin with so many equal tokens, as those of a template do, count as one line together."""
_LEAST_LANGUAGE_SHARE = 0.03
"""A text has a second language if that is at least this long, compared with the first."""
_OWN_SHARE = 0.85
"""A word belongs to a language that would have this share of its uses, if both languages were equally long."""
_LANGUAGES = (*Language, None)
_SIGNS = {**dict.fromkeys("\"'„‚“”‘’«»‹›¡", '"'), "¿": "¿"}
_BRACKETS = {"Ps": "(", "Pe": ")"}
"""By Unicode's category."""
_LEFT_OUT = (
    r"\((?:[^()\n]|(?R)){0,40}\)|¿[^.\n]*\.",  # an aside or a Spanish question, since a model cannot close either
    r'"|(?<=t)\.(?!\n)',  # a quote, or the dot of "Mr."
    r"(?<=\.)[.,]+|,+(?=[.,])",  # all but one of several marks in a row
)
_SENTENCE, _LINE = r"[^.,\n][^.\n]*\.?", r"[^.,\n][^\n]*"


class SentenceText:
    """Each line of `corpus` is a sentence or, in verse and chats, a line of the text. None comes twice."""

    def __init__(self, corpus: Corpus) -> None:
        roles = np.array([role_of(word, corpus.splitting) for word in corpus.words], np.uint8)
        self.is_word, self.is_stop = roles & Role.PUNCTUATION == 0, roles & Role.STOP > 0
        """Both are indexed by id."""
        self.corpus, self.needs_stop = _cut_into_lines(_without_spanish_exclamations(corpus), roles)
        tokens = self.corpus.tokens
        self.occurrences, self.edges = self.corpus.occurrences, self.corpus.line_edges
        notes = np.split(tokens, self.corpus.document_starts[1:])
        self.languages = [language_of([corpus.words[word] for word in note.tolist()]) for note in notes]
        """The language of each document, or None if it has no tagger."""
        by_token = np.repeat(list(map(_LANGUAGES.index, self.languages)), list(map(len, notes)))
        self._uses = np.zeros((len(_LANGUAGES), len(roles)))
        np.add.at(self._uses, (by_token, tokens), 1)

    def lines(self) -> list[Phrase]:
        tokens = self.corpus.tokens.tolist()
        return [tuple(tokens[start : end - 1]) for start, end in pairwise(self.edges.tolist())]

    def is_whole(self, line: Phrase) -> bool:
        """Whether the line is more than a heading or another fragment."""
        return bool(self.is_stop[line[-1]]) or not self.needs_stop

    def weights(self) -> Floats:
        """What each token counts in the word tables."""
        lines = self.lines()
        alike = Counter(line[:_TEMPLATE_TOKENS] for line in lines)
        weights = [(1 if self.is_whole(line) else _FRAGMENT_WEIGHT) / alike[line[:_TEMPLATE_TOKENS]] for line in lines]
        return np.repeat(np.array(weights, np.float32), np.diff(self.edges))

    def language_of_word(self, word: int) -> Language | None:
        return _LANGUAGES[int(self._uses[:, word].argmax())]

    def language_roles(self) -> dict[int, int]:
        """By id, the role bit of each word that belongs to one of two languages. No line mixes such words."""
        second, first = sorted(self._uses, key=np.sum)[-2:]
        if second.sum() < _LEAST_LANGUAGE_SHARE * first.sum():
            return {}
        shares = [uses / uses.sum() for uses in (first, second)]
        bits = np.dot([FIRST_LANGUAGE, SECOND_LANGUAGE], shares > _OWN_SHARE * np.sum(shares, axis=0))
        return {word: bit for word, bit in enumerate(bits.tolist()) if bit and self.corpus.words[word][:1].isalpha()}


def _cut_into_lines(corpus: Corpus, roles: Ints) -> tuple[Corpus, bool]:
    """The new lines, and whether they were cut at stops. Symbols and other muted tokens become gaps."""
    signs = np.array(["\n", *map(_sign, corpus.spellings[1:], roles[1:].tolist())])[corpus.tokens]
    places = np.arange(len(signs))
    for pattern in _LEFT_OUT:
        kept = np.ones(len(places), np.bool_)
        for found in regex.finditer(pattern, "".join(signs[places].tolist())):
            kept[found.start() : found.end()] = False
        if kept.mean() > 0.25:  # where brackets hold most of the text, they are no asides
            places = places[kept]

    text, tokens = "".join(signs[places].tolist()), corpus.tokens[places]
    words = np.where(roles[tokens] & Role.MUTED, UNKNOWN, tokens).tolist()
    has_stops = needs_stop(text.count("."), text.count("\n"))
    first_places: dict[Phrase, int] = {}
    for found in regex.finditer(_SENTENCE if has_stops else _LINE, text):
        first_places.setdefault((*words[found.start() : found.end()], END), found.start())

    documents = corpus.documents_at(places[list(first_places.values())])
    documents, first_lines = np.unique(documents, return_index=True)
    corpus = with_documents(corpus, np.cumsum([0, *map(len, first_places)])[first_lines], documents)
    return replace(corpus, tokens=np.fromiter(chain(*first_places), np.int32), lines=None), has_stops


def _sign(spelling: str, role: int) -> str:
    if role & Role.MUTED:
        return _SIGNS.get(spelling) or _BRACKETS.get(category(spelling[0]), "w")
    if role & Role.PUNCTUATION:
        return "." if role & Role.STOP else ","
    return "t" if len(spelling) > 1 and spelling.isalpha() and is_abbreviation(spelling) else "w"


def _without_spanish_exclamations(corpus: Corpus) -> Corpus:
    """The start of a sentence cannot know that its end will need a "¡", so exclamations become statements."""
    if not {"¡", "!"} <= set(corpus.words):
        return corpus
    mark = corpus.words.index("!")
    if "." in corpus.words:
        return replace(corpus, tokens=np.where(corpus.tokens == mark, corpus.words.index("."), corpus.tokens))
    return replace(corpus, spellings=[*corpus.spellings[:mark], ".", *corpus.spellings[mark + 1 :]])
