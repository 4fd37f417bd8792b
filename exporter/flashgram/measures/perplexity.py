"""Perplexity, for any model."""

from dataclasses import dataclass

import numpy as np

from flashgram.corpus.corpus import END, Corpus
from flashgram.corpus.tokenizer import tokenize
from flashgram.model import LanguageModel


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
