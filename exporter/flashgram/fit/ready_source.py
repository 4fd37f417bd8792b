"""A ready-made model as a source of counts, alone or beside the user's own text.

Its training text is not at hand, so lines are drawn from its tables, and those are counted.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from flashgram.fit.arrays import distinct, look_up
from flashgram.fit.counts import TrigramCounts, added, without_documents
from flashgram.fit.lexicon import lexicon_of
from flashgram.fit.options import FitOptions
from flashgram.fit.plan import LITTLE_TEXT, Plan, first_plan
from flashgram.fit.sources import Basis, Counted, Source
from flashgram.runtime.model import ImageModel
from flashgram.runtime.stacked_tables import StackedModel
from flashgram.text.corpus.corpus import FIRST_WORD, UNKNOWN
from flashgram.text.corpus.tokenizer import fold
from flashgram.text.privacy.rare_words import is_exempt

_FEWEST_TOKENS, _MOST_TOKENS, _TOKENS_A_BYTE = 800_000, 3_000_000, 20
_FEW_LINES_FACTOR = 3
_CHANCE_GAIN = 1.0
"""An n-gram that was drawn a few times too often gains up to so many nats a byte, and is not worth an entry."""
_EVEN_TOKENS, _LEAST_SHARE, _MOST_SHARE = 50_000, 0.05, 0.8
"""Without weights, the model counts like a text of so many tokens, and the user's own gets between these shares."""


@dataclass
class ReadySource(Source):
    model: ImageModel
    own: Source | None
    place: int
    """Of the model among the sources, and so among `FitOptions.weights`."""
    banned: Collection[str]
    """Those of the model's spellings that are left out."""
    basis = Basis.READY_MODEL

    def counted(self, options: FitOptions) -> Counted:
        contents = self.model.reader.contents
        spellings = [word for word_class in contents.classes for word in word_class.spellings]
        ids = np.array([UNKNOWN if word in self.banned else number for number, word in enumerate(spellings)])
        tokens = int(np.clip(_TOKENS_A_BYTE * len(self.model.image), _FEWEST_TOKENS, _MOST_TOKENS))
        a, b, w = ids[StackedModel(self.model.reader).draw_trigrams(tokens)]
        # Each word occurs twice more, with next to no weight, or the rarest would be left out as secrets.
        nowhere = np.full(len(ids), UNKNOWN)
        each_word = without_documents(nowhere, nowhere, ids, np.full(len(ids), 2))
        each_word.count[:] = 0.1
        counts = added(without_documents(a, b, w, np.ones(len(w))), each_word)
        if self.own:
            counts = added(counts, self._own_counts(self.own, counts, spellings, options))
        lexicon = lexicon_of(spellings, contents.splitting, options.keep)
        return Counted(counts, None, replace(lexicon, unlisted_types=contents.missing_types))

    def first_plan(self, counts: TrigramCounts, options: FitOptions) -> Plan:
        """The model's words keep their share of the bytes, and a larger budget has room for a quarter more of them."""
        plan, contents = first_plan(counts, options), self.model.reader.contents
        growth = min(1.25, options.budget / (len(self.model.image) - len(contents.letter_tables)))
        words = options.words or max(plan.words, int(growth * len(self.model.words)))
        return replace(plan, words=words, least_multiplier=_CHANCE_GAIN)

    def _own_counts(
        self, own: Source, drawn: TrigramCounts, spellings: list[str], options: FitOptions
    ) -> TrigramCounts:
        """Weighed to their share. Their new words are added to `spellings`."""
        weights = list(options.weights)
        tokens = len(own.text.tokens) if own.basis is Basis.TEXT and own.text else _EVEN_TOKENS / 2
        share = min(max(tokens / (tokens + _EVEN_TOKENS), _LEAST_SHARE), _MOST_SHARE)
        if weights:
            share = 1 - weights.pop(self.place) / sum(options.weights)
        counts, _, lexicon = own.counted(replace(options, keep=(), weights=weights))

        known = set(map(fold, spellings))
        spellings += [word for word in lexicon.spellings if fold(word) not in known]
        numbers = {fold(word): number for number, word in enumerate(spellings)}
        ids = np.array([*range(FIRST_WORD), *(numbers[fold(word)] for word in lexicon.spellings[FIRST_WORD:])])
        counts = TrigramCounts(ids[counts.a], ids[counts.b], ids[counts.w], counts.columns)
        counts.count[:] *= share / (1 - share) * drawn.count.sum() / counts.count.sum()
        is_public = is_exempt(lexicon.splitting, options.rare_words)
        if tokens < LITTLE_TEXT:  # the discount would take nearly all of what a few lines say
            storable = is_public | (counts.support(3) >= 1)
            for evidence in (*map(counts.document_frequency, (1, 2, 3)), counts.occurrences):
                evidence[storable] = _FEW_LINES_FACTOR * counts.occurrences[storable]
        if not is_public:
            _hide_among(drawn, counts, len(spellings))
        return counts


def _hide_among(drawn: TrigramCounts, own: TrigramCounts, types: int) -> None:
    """An n-gram that was drawn may be stored. If only one note has it too, that must not make it stand out."""
    for order in (2, 3):
        drawn_keys, own_keys = (
            ((order - 2) * rows.a * np.int64(types) + rows.b) * types + rows.w for rows in (drawn, own)
        )
        keys, places = distinct(drawn_keys)
        most = look_up(keys, np.bincount(places, drawn.count), own_keys, np.inf)
        own.count[:] = np.where(own.support(order) < 1, np.minimum(own.count, most / 2), own.count)
