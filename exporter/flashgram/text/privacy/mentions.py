"""A secret that its label gave away in one place is deleted wherever else it stands."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from flashgram.text.corpus.corpus import END, GAP, UNKNOWN, Corpus, without_unused_words
from flashgram.text.privacy.ban import BanList


def without_mentions(corpus: Corpus, secrets: Sequence[str]) -> Corpus:
    if not (bans := BanList(secrets)):
        return corpus
    is_suspect = np.array(list(map(bans.may_start_in_word, corpus.words)))
    ends = np.flatnonzero(corpus.tokens == END)
    tokens, typed = corpus.tokens.copy(), corpus.lines and list(corpus.lines)
    for line in np.unique(np.searchsorted(ends, np.flatnonzero(is_suspect[tokens]))).tolist():
        ids = tokens[ends[line - 1] + 1 if line else 0 : ends[line]]
        ids[[GAP in word for word in bans.applied(corpus.words[word] for word in ids)]] = UNKNOWN
        if typed:
            [typed[line]] = bans.applied([typed[line]])
    return without_unused_words(replace(corpus, tokens=tokens, lines=typed))
