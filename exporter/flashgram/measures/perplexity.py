"""Perplexity, for any model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from flashgram.model import LanguageModel
from flashgram.text.corpus.corpus import END, UNKNOWN, Corpus
from flashgram.text.corpus.tokenizer import tokenize


@dataclass(frozen=True)
class Evaluation:
    tokens: int
    """Line ends count as tokens."""
    unknown_tokens: int
    zero_tokens: int
    """Tokens of probability zero, which make both perplexities infinite."""
    perplexity: float
    adjusted_perplexity: float
    """An unknown word costs P(unknown) / (training types that the model lacks + 1), so vocabularies compare."""


def evaluate(model: LanguageModel, corpus: Corpus) -> Evaluation:
    probabilities = model.probabilities(corpus)
    known = set(model.words)
    is_unknown = np.array([word not in known for word in corpus.words])
    is_unknown[END] = False
    unknown = int(is_unknown[corpus.tokens].sum())
    with np.errstate(divide="ignore"):
        cost = -np.log(probabilities).mean()
    adjustment = unknown * np.log(model.missing_types + 1) / len(probabilities)
    zeros = int((probabilities == 0).sum())
    return Evaluation(len(probabilities), unknown, zeros, float(np.exp(cost)), float(np.exp(cost + adjustment)))


@dataclass(frozen=True)
class UnknownShare:
    """How much of a text a model does not know."""

    of_tokens: float
    of_words: float
    """Not counting gaps, punctuation and line ends, which even gibberish has in common with the model."""

    @property
    def spoils_perplexity(self) -> bool:
        """All unknown words are one outcome, and an easy one: so the figure would say nothing about the text."""
        return self.of_tokens > 1 / 2 or self.of_words > 3 / 4


def unknown_share(model: LanguageModel, corpus: Corpus) -> UnknownShare:
    counts = np.bincount(corpus.tokens, minlength=len(corpus.words))
    return _unknown_share(model, corpus.words[UNKNOWN:], counts[UNKNOWN:], int(counts[END]))


def unknown_share_of_line(model: LanguageModel, text: str) -> UnknownShare:
    words = tokenize(text, model.splitting)
    return _unknown_share(model, words, [1] * len(words), lines=1)


def _unknown_share(model: LanguageModel, types: Sequence[str], counts: ArrayLike, lines: int) -> UnknownShare:
    known, tokens = set(model.words), np.asarray(counts, np.int64)
    unknown = tokens * [word not in known for word in types]
    is_word = np.array([any(map(str.isalnum, word)) for word in types], np.bool_)
    return UnknownShare(unknown.sum() / (tokens.sum() + lines), unknown[is_word].sum() / max(1, tokens[is_word].sum()))


@dataclass(frozen=True)
class Step:
    word: str | None
    """None is the end of the line."""
    probability: float
    supplier: str
    known: bool


def score_line(model: LanguageModel, text: str) -> list[Step]:
    words, known = tokenize(text, model.splitting), {None, *model.words}
    histories = (words[max(0, i - model.order) : i] for i in range(len(words) + 1))
    return [
        Step(word, model.probability(word, history), model.supplier(word, history), word in known)
        for word, history in zip([*words, None], histories, strict=True)
    ]
