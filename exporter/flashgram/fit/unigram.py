"""The plain model's vocabulary and its last resort: the commonest words, each with its own frequency.

An image numbers a word by its class and its rank there. Here a class is no more than a shelf for up to 255 words that
are spaced alike, filled in the order of their counts.
"""

from collections import Counter
from itertools import groupby, islice

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.fit.arrays import Floats, Ints
from flashgram.fit.bands import in_256ths
from flashgram.fit.counts import TrigramCounts
from flashgram.fit.lexicon import Lexicon, fits_a_board
from flashgram.fit.options import FitOptions
from flashgram.fit.vocabulary import MAX_WORDS
from flashgram.image.contents import END_ROLE, Contents, WordClass
from flashgram.image.layout import MAX_CLASS_WORDS, MAX_WORD_CODES, UNKNOWN_WORD
from flashgram.image.levels import Level
from flashgram.image.spelling import Codebook, is_capital, learn_codebook, marked
from flashgram.text.corpus.corpus import END, FIRST_WORD, UNKNOWN
from flashgram.text.corpus.prose import Role, role_of
from flashgram.text.privacy.rare_words import least_occurrences

_BYTES_A_WORD = 16
"""Unless --vocab is given, keep one word for every 16 bytes of the budget. Their spelling takes about a third of it."""
_BANDS = 125
"""Words that together make less than 1/125 of the text share one probability."""
_SPACING = Role.GLUE_LEFT | Role.GLUE_RIGHT | Role.STOP
"""The other roles would keep a board from writing some words, and a plain model writes whatever its tables say."""


def fit_unigram(text: TrigramCounts, lexicon: Lexicon, options: FitOptions) -> tuple[Contents, Codebook, Ints]:
    """A model without contexts, the codebook of its spellings, and by a word's id its number in that model."""
    counts = text.occurrences_of(len(lexicon.spellings))
    words, codebook = _commonest_words(counts, lexicon, options)
    shares = counts / counts.sum()
    shares[UNKNOWN] = 1 - shares[[END, *words]].sum()

    roles = {word: role_of(lexicon.spellings[word], lexicon.splitting) & _SPACING for word in words}
    shelves = [(END_ROLE & _SPACING, [END]), (Role.WORD, [UNKNOWN])]
    for role in dict.fromkeys(roles.values()):
        alike = [word for word in words if roles[word] == role]
        shelves += [(role, alike[at : at + MAX_CLASS_WORDS]) for at in range(0, len(alike), MAX_CLASS_WORDS)]

    classes, numbers = [], np.full(len(counts), UNKNOWN_WORD, np.int64)
    for number, (role, members) in enumerate(shelves):
        bands = _bands(members, shares)
        ranked = [word for band, _ in bands for word in band]
        numbers[ranked] = number << 8 | np.arange(len(ranked))
        spellings = [lexicon.spellings[word] for word in ranked]
        classes.append(WordClass(role, spellings, [(len(band), weight) for band, weight in bands]))
    weights = Counter({number: int(255 * shares[members].sum()) for number, (_, members) in enumerate(shelves)})
    return (
        Contents(
            order=options.order,
            splitting=lexicon.splitting,
            missing_types=int(np.count_nonzero(counts[FIRST_WORD:]) - np.count_nonzero(counts[words])),
            classes=classes,
            tables={Level.ROOT: {(0, 0): (+weights).most_common(Level.ROOT.most_entries)}},
            purpose=options.purpose,
            # With all 256 buckets, a context next to never finds the table of another. Only a tiny budget gets fewer.
            buckets=1 if options.order == 2 else min(256, 1 << (options.budget // 32).bit_length()),
        ),
        codebook,
        numbers,
    )


def _commonest_words(counts: Floats, lexicon: Lexicon, options: FitOptions) -> tuple[list[int], Codebook]:
    """The ids of the kept words and of the commonest others, by falling count."""
    storable = np.count_nonzero(counts[FIRST_WORD:] >= least_occurrences(lexicon.splitting, options.rare_words))
    commonest = (FIRST_WORD + np.argsort(-counts[FIRST_WORD:], kind="stable")[:storable]).tolist()
    candidates = (word for word in dict.fromkeys([*lexicon.kept, *commonest]) if fits_a_board(lexicon.spellings[word]))
    most = max(options.words or min(MAX_WORDS, options.budget // _BYTES_A_WORD), len(lexicon.kept))
    spelled = {word: lexicon.spellings[word] for word in islice(candidates, most)}
    if not spelled:
        raise FlashgramError(
            "The text has no word that a board can hold and that occurs twice. "
            "Give it more text or, if it holds no secret, add --rare-words."
        )
    stored = [marked(spelling, lexicon.splitting, is_capital(spelling[0])) for spelling in spelled.values()]
    codebook = learn_codebook(stored)
    # Eight spellings must fit into 255 bytes, even if each needs two more codes to mark a capital.
    codes = dict(zip(spelled, codebook.encode_all(stored), strict=True))
    words = [word for word in spelled if len(codes[word]) < MAX_WORD_CODES - 1 or word in lexicon.kept]
    return sorted(words, key=lambda word: -counts[word]), codebook


def _bands(members: list[int], shares: Floats) -> list[tuple[list[int], int]]:
    """Cut a class into runs of equally likely words, each with its 256ths of the class. The likeliest come first."""
    before = dict(zip(members, np.cumsum(shares[members]) - shares[members], strict=True))
    bands = [list(band) for _, band in groupby(members, lambda word: int(before[word] * _BANDS))]
    weights = in_256ths(np.array([shares[band].sum() + 1e-12 for band in bands])).tolist()
    return sorted(zip(bands, weights, strict=True), key=lambda band: -band[1] / len(band[0]))
