"""Perplexity, for any model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from flashgram.model import LanguageModel
from flashgram.text.corpus import UNKNOWN, Corpus
from flashgram.text.tokenizer import tokenize


class Evaluation(NamedTuple):
    tokens: int
    """Line ends count as tokens."""
    unknown_tokens: int
    zero_tokens: int
    """Tokens of probability zero, which make both perplexities infinite."""
    perplexity: float
    """NaN if most of the text is unknown. All unknown words are one easy outcome, so the figure would say nothing."""
    adjusted_perplexity: float
    """An unknown word costs P(unknown) / (training types that the model lacks + 1), so vocabularies compare."""


class Step(NamedTuple):
    word: str | None
    """None is the end of the line."""
    probability: float
    supplier: str
    known: bool


def evaluate(model: LanguageModel, corpus: Corpus) -> Evaluation:
    return _evaluation(model, corpus.words[UNKNOWN:], corpus.occurrences[UNKNOWN:], model.probabilities(corpus))


def score_line(model: LanguageModel, text: str) -> tuple[list[Step], Evaluation]:
    words, known, steps = tokenize(text, model.splitting), {None, *model.words}, []
    for place, word in enumerate([*words, None]):
        history = words[max(0, place - model.order) : place]
        steps.append(Step(word, model.probability(word, history), model.supplier(word, history), word in known))
    return steps, _evaluation(model, words, [1] * len(words), [step.probability for step in steps])


def _evaluation(model: LanguageModel, types: Sequence[str], counts: ArrayLike, probabilities: ArrayLike) -> Evaluation:
    """`counts` has one for each of the `types`, and `probabilities` one for each token."""
    known, counts, tokens = set(model.words), np.asarray(counts), np.size(probabilities)
    unknown = counts * [word not in known for word in types]
    # Even gibberish has gaps, punctuation and line ends in common with the model, so words are also counted alone.
    is_word = np.array([any(map(str.isalnum, word)) for word in types], np.bool_)
    is_spoiled = unknown.sum() > tokens / 2 or unknown[is_word].sum() > counts[is_word].sum() * 3 / 4
    with np.errstate(divide="ignore"):
        cost = np.nan if is_spoiled else -np.log(probabilities).mean()
    adjusted = cost + unknown.sum() * np.log(model.missing_types + 1) / tokens
    zeros = tokens - int(np.count_nonzero(probabilities))
    return Evaluation(tokens, int(unknown.sum()), zeros, float(np.exp(cost)), float(np.exp(adjusted)))
