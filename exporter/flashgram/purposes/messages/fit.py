"""Fit words and letter tables to one budget, so that packets are smallest."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.fit.counts import count_corpus
from flashgram.fit.fitted import Fitted
from flashgram.fit.fitting import fit_tuned
from flashgram.fit.hill_climbing import HillClimber
from flashgram.fit.lexicon import lexicon_of
from flashgram.fit.material import material_of
from flashgram.fit.options import MIN_BUDGET, FitOptions
from flashgram.fit.plan import first_plan
from flashgram.fit.single_fit import QUICK, SingleFit, fit_within_budget
from flashgram.fit.sources import TextSource
from flashgram.fit.vocabulary import MAX_WORDS, rank_words, typical_size
from flashgram.image.writer import pack
from flashgram.progress import Progress, silent
from flashgram.purposes.messages.decisions import decisions_of
from flashgram.purposes.messages.letter_weights import LEAST_OCCURRENCES, fit_letter_tables
from flashgram.purposes.messages.stand_ins import stand_ins
from flashgram.runtime.model import ImageModel
from flashgram.runtime.packets import MAX_MESSAGE_BYTES
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.messages.letter_coder import HEADER_BYTES, MOST_WEIGHT_BYTES
from flashgram.text.corpus.builder import UNKNOWN_MARK, CorpusBuilder
from flashgram.text.corpus.corpus import END, GAP, Corpus
from flashgram.text.corpus.split import sample_corpus, split_corpus
from flashgram.text.corpus.tokenizer import Splitting, split_prose
from flashgram.text.privacy.rare_words import least_occurrences

_LEAST_WEIGHT_BYTES = 200
_CHARACTERS_A_WEIGHT_BYTE = 8  # a text has nothing to teach more weights than that
_ENOUGH_FOR_A_WEIGHT_BYTE = 300  # characters; more would only take longer
_TUNING_TOKENS = 1_000_000
_TRIAL_CHARACTERS, _SCORED_CHARACTERS, _MOST_CHARACTERS = 250_000, 100_000, 3_000_000
_TRIAL_PASSES, _FINAL_PASSES = 2, 3
_TRIALS = 6
_STAGE = "Sharing the budget between words and letters"


@dataclass(frozen=True)
class FittedForMessages(Fitted):
    held_out_bits: float | None
    """Bits a character of bare packets, by the best trial, on messages that it had not seen. None if too few."""


class _Split(NamedTuple):
    weight_bytes: int
    words: int | None


def fit_for_messages(corpus: Corpus, options: FitOptions, progress: Progress = silent) -> FittedForMessages:
    """The corpus was read with `keep_lines`."""
    if corpus.lines is None or corpus.splitting is not Splitting.PROSE:
        raise FlashgramError("--for messages learns from messages as they were typed. Leave out --tokenized.")
    if options.budget < (least := MIN_BUDGET + HEADER_BYTES + _LEAST_WEIGHT_BYTES):
        raise FlashgramError(f"--budget {options.budget} is too small for messages. Give at least {least}.")
    messages = corpus.lines
    corpus = _as_packed(corpus, messages)
    split, bits = _SplitSearch(corpus, options, progress).run()
    fitted = None
    if split.words != options.words:
        with suppress(FlashgramError):  # the whole text's words may take more room than the trial's
            fitted = fit_tuned(TextSource(corpus), _word_options(options, split), progress)
    fitted = fitted or fit_tuned(
        TextSource(corpus), _word_options(options, split._replace(words=options.words)), progress
    )
    progress("Learning letters", 0, 1)
    examples = _examples(
        messages, min(_MOST_CHARACTERS, _ENOUGH_FOR_A_WEIGHT_BYTE * (options.budget - len(fitted.image)))
    )
    tables = _letter_tables(fitted, examples, options, _useful_bytes(messages), _FINAL_PASSES)
    progress("Learning letters", 1, 1)
    contents = replace(fitted.contents, letter_tables=tables)
    image = pack(contents, fitted.codebook)
    return FittedForMessages(**vars(replace(fitted, image=image, contents=contents)), held_out_bits=bits)


def packed_words(message: str) -> list[str]:
    """The tokens that the packer finds: signs stay as typed, and a full stop joins nothing."""
    words = split_prose(message.replace(".", " . ").replace(GAP, f" {GAP} "))
    return [UNKNOWN_MARK if word == GAP else word for word in words] or [UNKNOWN_MARK]


def _as_packed(corpus: Corpus, messages: list[str]) -> Corpus:
    """The same documents in the packer's tokens."""
    builder = CorpusBuilder(Splitting.PROSE)
    builder.add(map(packed_words, messages), divisible=False, source=0)
    packed = builder.finish()
    first_lines = np.searchsorted(np.flatnonzero(corpus.tokens == END), corpus.document_starts)
    starts = np.r_[0, np.flatnonzero(packed.tokens == END) + 1][first_lines]
    return replace(
        packed,
        document_starts=starts,
        document_sources=corpus.document_sources,
        document_files=corpus.document_files,
        lines=messages,
    )


class _SplitSearch:
    """Steps the number of words, then the letter tables' size, for as long as held-out packets shrink."""

    def __init__(self, corpus: Corpus, options: FitOptions, progress: Progress) -> None:
        self._options, self._progress = options, progress
        training, held_out = split_corpus(sample_corpus(corpus, _TUNING_TOKENS))
        self._examples = _examples(training.lines or [], _TRIAL_CHARACTERS)
        lexicon = lexicon_of(corpus.spellings, corpus.splitting, options.keep)
        least = least_occurrences(corpus.splitting, options.rare_words)
        self._material = material_of(count_corpus(training), lexicon, least)
        self._ranking = rank_words(self._material, options.words or typical_size(options.budget))
        whole = [line for line in held_out.lines or [] if GAP not in line and len(line.encode()) <= MAX_MESSAGE_BYTES]
        self._scored = _spread(whole, _SCORED_CHARACTERS)
        self._useful_bytes = _useful_bytes(corpus.lines or [])
        self._is_full = False
        first_guess = self._with_bytes(_Split(_typical_weight_bytes(options.budget), options.words), 1)
        self._search = HillClimber(first_guess, self._trial, _TRIALS)

    def run(self) -> tuple[_Split, float | None]:
        search = self._search
        if not self._scored or math.isinf(search.cost(search.best)):
            return search.best, None
        best = search.best
        if self._is_full:  # otherwise words and letters both have all the room that they can use
            if not self._options.words:
                search.climb(self._with_words, 1.4)
            search.climb(self._with_bytes, 1.6)
            best = self._with_words(search.best, 1)  # left open, their number would be tuned for perplexity
        self._progress(_STAGE, _TRIALS, _TRIALS)
        return best, search.cost(search.best)

    def _with_bytes(self, split: _Split, factor: float) -> _Split:
        most = min(self._useful_bytes, self._options.budget - HEADER_BYTES - MIN_BUDGET)
        return split._replace(weight_bytes=_scaled(split.weight_bytes, factor, _LEAST_WEIGHT_BYTES, most))

    def _with_words(self, split: _Split, factor: float) -> _Split:
        words = split.words or typical_size(_word_options(self._options, split).budget)
        return split._replace(words=_scaled(words, factor, 1, MAX_WORDS))

    def _trial(self, split: _Split) -> float:
        """Bits a character, or infinity if the words do not fit."""
        self._progress(_STAGE, len(self._search.costs), _TRIALS)
        options = _word_options(self._options, split)
        try:
            plan = first_plan(self._material.counts, options)
            fit = fit_within_budget(self._material, self._ranking, plan, options, QUICK)
        except FlashgramError:
            return math.inf
        self._is_full = len(fit.image) > 0.95 * options.budget
        tables = _letter_tables(fit, self._examples, self._options, self._useful_bytes, _TRIAL_PASSES)
        model = ImageModel(pack(replace(fit.contents, letter_tables=tables), fit.codebook))
        return 8 * sum(map(len, model.pack_all(self._scored, bare=True))) / sum(map(len, self._scored))


def _word_options(options: FitOptions, split: _Split) -> FitOptions:
    return replace(options, budget=options.budget - HEADER_BYTES - split.weight_bytes, words=split.words)


def _examples(messages: list[str], characters: int) -> list[str]:
    messages = _spread(messages, characters)
    return [*messages, *stand_ins(messages)]


def _letter_tables(
    fit: Fitted | SingleFit, messages: list[str], options: FitOptions, most_bytes: int, passes: int
) -> bytes:
    """They get all the room that the words have left, as far as they can use it."""
    size = min(options.budget - len(fit.image) - HEADER_BYTES, most_bytes)
    least = 1 if options.rare_words else LEAST_OCCURRENCES
    return fit_letter_tables(decisions_of(messages, Reader(fit.image)), size, least, passes).to_bytes()


def _typical_weight_bytes(budget: int) -> int:
    """Where the search starts. Letters earn a fifth of a small budget, and less of a large one."""
    return int(budget * min(0.2, 0.2 * (budget / 19_000) ** -0.55))


def _useful_bytes(messages: Sequence[str]) -> int:
    return _scaled(sum(map(len, messages)), 1 / _CHARACTERS_A_WEIGHT_BYTE, 5 * _LEAST_WEIGHT_BYTES, MOST_WEIGHT_BYTES)


def _spread(messages: list[str], characters: int) -> list[str]:
    """Messages from all through the list, with about so many characters at most."""
    count = len(messages) * characters // max(characters, sum(map(len, messages)))
    return [messages[number * len(messages) // count] for number in range(count)] or messages[:1]


def _scaled(number: int, factor: float, least: int, most: int) -> int:
    return max(least, min(most, round(number * factor)))
