"""Fit words and letter tables to one budget, so that packets are smallest."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.fit.fitted import Fitted
from flashgram.fit.fitting import fit_tuned, fit_untuned
from flashgram.fit.options import MIN_BUDGET, FitOptions
from flashgram.fit.single_fit import SingleFit
from flashgram.fit.sources import TextSource
from flashgram.fit.vocabulary import MAX_WORDS
from flashgram.image.writer import pack
from flashgram.progress import Progress, silent
from flashgram.purposes.messages.letter_weights import LEAST_OCCURRENCES, fit_letter_tables
from flashgram.purposes.messages.questions import questions_of
from flashgram.purposes.messages.recipes import RECIPES
from flashgram.purposes.messages.stand_ins import stand_ins
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.messages.letter_coder import HEADER_BYTES, MOST_WEIGHT_BYTES
from flashgram.runtime.reference.messages.packing import MAX_MESSAGE_BYTES, Packer
from flashgram.text.corpus.builder import UNKNOWN_MARK, CorpusBuilder
from flashgram.text.corpus.corpus import END, GAP, Corpus
from flashgram.text.corpus.split import sample_corpus, split_corpus
from flashgram.text.corpus.tokenizer import Splitting, split_prose

_LEAST_WEIGHT_BYTES = 200
_CHARACTERS_A_WEIGHT_BYTE = 8  # a text has nothing to teach more weights than that
_TUNING_TOKENS = 1_000_000
_TRIAL_CHARACTERS, _SCORED_CHARACTERS, _FINAL_CHARACTERS = 400_000, 50_000, 3_000_000
_TRIALS = 6
_WORTH_A_STEP = 0.999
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
    image = _with_letter_tables(fitted, _spread(messages, _FINAL_CHARACTERS), options, passes=4)
    progress("Learning letters", 1, 1)
    contents = replace(fitted.contents, letter_tables=Reader(image).contents.letter_tables)
    return FittedForMessages(**vars(replace(fitted, image=image, contents=contents)), held_out_bits=bits)


def _as_packed(corpus: Corpus, messages: list[str]) -> Corpus:
    """The same text in the tokens that the packer finds: signs stay as typed, and a full stop joins nothing."""

    def words_of(message: str) -> list[str]:
        words = split_prose(message.replace(".", " . ").replace(GAP, f" {GAP} "))
        return [UNKNOWN_MARK if word == GAP else word for word in words] or [UNKNOWN_MARK]

    builder = CorpusBuilder(Splitting.PROSE)
    builder.add(map(words_of, messages), divisible=False, source=0)
    packed = builder.finish()
    first_lines = np.searchsorted(np.flatnonzero(corpus.tokens == END), corpus.document_starts)
    starts = np.r_[0, np.flatnonzero(packed.tokens == END) + 1][first_lines]
    return replace(packed, document_starts=starts, document_sources=corpus.document_sources, lines=messages)


class _SplitSearch:
    """Steps the number of words, then the letter tables' size, for as long as held-out packets shrink."""

    def __init__(self, corpus: Corpus, options: FitOptions, progress: Progress) -> None:
        self._options, self._progress = options, progress
        self._training, held_out = split_corpus(sample_corpus(corpus, _TUNING_TOKENS))
        self._lessons = _spread(self._training.lines or [], _TRIAL_CHARACTERS)
        whole = [line for line in held_out.lines or [] if GAP not in line and len(line.encode()) <= MAX_MESSAGE_BYTES]
        self._scored = _spread(whole, _SCORED_CHARACTERS)
        self._most_bytes = min(_useful_bytes(corpus.lines or []), options.budget - HEADER_BYTES - MIN_BUDGET)
        self._bits: dict[_Split, float] = {}
        self._words, self._is_full = 0, False
        first_guess = _Split(_typical_weight_bytes(options.budget), options.words)
        self._best = self._with_bytes(first_guess, 1)

    def run(self) -> tuple[_Split, float | None]:
        if not self._scored or math.isinf(self._try(self._best)):
            return self._best, None
        if self._is_full:  # otherwise words and letters both have all the room that they can use
            bits, self._best = self._bits[self._best], self._best._replace(words=self._words)
            self._bits = {self._best: bits}
            if not self._options.words:
                self._climb(self._with_words, 1.4)
            self._climb(self._with_bytes, 1.6)
        self._progress(_STAGE, _TRIALS, _TRIALS)
        return self._best, self._bits[self._best]

    def _with_bytes(self, split: _Split, factor: float) -> _Split:
        return split._replace(weight_bytes=_scaled(split.weight_bytes, factor, _LEAST_WEIGHT_BYTES, self._most_bytes))

    def _with_words(self, split: _Split, factor: float) -> _Split:
        return split._replace(words=_scaled(split.words or 1, factor, 1, MAX_WORDS))

    def _climb(self, step: Callable[[_Split, float], _Split], factor: float) -> None:
        start = self._best
        for direction in (factor, 1 / factor):
            while self._try(neighbour := step(self._best, direction)) < _WORTH_A_STEP * self._bits[self._best]:
                self._best = neighbour
            if self._best != start:
                return

    def _try(self, split: _Split) -> float:
        """Bits a character, or infinity if the words do not fit."""
        if split not in self._bits:
            self._progress(_STAGE, min(len(self._bits), _TRIALS - 1), _TRIALS)
            options = _word_options(self._options, split)
            try:
                fit = fit_untuned(self._training, options)
            except FlashgramError:
                return math.inf
            self._words, self._is_full = fit.plan.words, len(fit.image) > 0.95 * options.budget
            packer = Packer(Reader(_with_letter_tables(fit, self._lessons, self._options, passes=2)))
            size = sum(len(packer.pack(message.encode(), bare=True)) for message in self._scored)
            self._bits[split] = 8 * size / sum(map(len, self._scored))
        return self._bits[split]


def _word_options(options: FitOptions, split: _Split) -> FitOptions:
    return replace(options, budget=options.budget - HEADER_BYTES - split.weight_bytes, words=split.words)


def _with_letter_tables(fit: Fitted | SingleFit, messages: list[str], options: FitOptions, passes: int) -> bytes:
    """They get all the room that the words have left, as far as they can use it."""
    size = min(options.budget - len(fit.image) - HEADER_BYTES, _useful_bytes(messages))
    questions = questions_of([*messages, *stand_ins(messages)], Reader(fit.image))
    tables = fit_letter_tables(questions, RECIPES, size, 1 if options.rare_words else LEAST_OCCURRENCES, passes)
    return pack(replace(fit.contents, letter_tables=tables.to_bytes()), fit.codebook)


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
