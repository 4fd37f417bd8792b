"""Fit words and letter tables to one budget, so that packets are smallest."""

import math
import random
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.fit.arrays import Ints
from flashgram.fit.counts import count_corpus
from flashgram.fit.fitted import Fitted
from flashgram.fit.fitting import fit_tuned
from flashgram.fit.hill_climbing import HillClimber
from flashgram.fit.lexicon import lexicon_of
from flashgram.fit.material import material_of
from flashgram.fit.options import MIN_BUDGET, FitOptions
from flashgram.fit.plan import first_plan
from flashgram.fit.ready_source import ReadySource
from flashgram.fit.single_fit import QUICK, SingleFit, fit_within_budget
from flashgram.fit.sources import Source, TextSource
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
from flashgram.text.privacy.rare_words import NOTE_TOKENS, least_occurrences, token_places

_LEAST_WEIGHT_BYTES = 200
_CHARACTERS_A_WEIGHT_BYTE = 8  # a text has nothing to teach more weights than that
_ENOUGH_FOR_A_WEIGHT_BYTE = 300  # characters; more would only take longer
_TUNING_TOKENS = 1_000_000
_TRIAL_CHARACTERS, _SCORED_CHARACTERS, _MOST_CHARACTERS = 250_000, 100_000, 3_000_000
_MOST_DRAWN, _DRAWN_PACKET_BYTES, _CHARACTERS_A_PACKET = 1_500_000, 16, 50
_KEPT_REPEATS, _MOST_KEPT_EXAMPLES = 30, 10_000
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


class _Examples(NamedTuple):
    """What the letter model learns from."""

    messages: list[str]
    places: Ints
    """Of each message, so that the privacy rule can tell the notes apart."""


def fit_for_messages(source: Source, options: FitOptions, progress: Progress = silent) -> FittedForMessages:
    """The source is a text that was read with `keep_lines`, or a ready-made model, perhaps with such a text."""
    if options.budget < (least := MIN_BUDGET + HEADER_BYTES + _LEAST_WEIGHT_BYTES):
        raise FlashgramError(f"--budget {options.budget} is too small for messages. Give at least {least}.")
    kept, own = options.keep, source.own if isinstance(source, ReadySource) else source
    options = replace(options, keep=[" ".join(packed_words(entry)) for entry in kept])
    corpus = _as_packed(own.text) if own and own.text else None
    if own:
        own = copy(own)
        own.text = corpus
    if isinstance(source, ReadySource):
        teacher, source, bits = source.model, replace(source, own=own), None
        letter_share = len(teacher.reader.contents.letter_tables) / len(teacher.image)
        weight_bytes = max(_typical_weight_bytes(options.budget), int(letter_share * options.budget))
        split, most_bytes = _Split(min(weight_bytes, MOST_WEIGHT_BYTES), options.words), MOST_WEIGHT_BYTES
    else:
        assert corpus
        teacher, source, most_bytes = None, TextSource(corpus), _useful_bytes(corpus.lines or [])
        split, bits = _SplitSearch(corpus, options, progress).run()
    fitted = None
    if split.words != options.words:
        with suppress(FlashgramError):  # the whole text's words may take more room than the trial's
            fitted = fit_tuned(source, _word_options(options, split), progress)
    fitted = fitted or fit_tuned(source, _word_options(options, split._replace(words=options.words)), progress)

    progress("Learning letters", 0, 1)
    characters = min(_MOST_CHARACTERS, _ENOUGH_FOR_A_WEIGHT_BYTE * (options.budget - len(fitted.image)))
    public = [*kept] * min(_KEPT_REPEATS, _MOST_KEPT_EXAMPLES // max(1, len(kept)))
    if teacher:
        own_characters = sum(map(len, corpus.lines or [])) if corpus else 0
        public += _drawn_messages(teacher, max(characters // 4, min(characters, _MOST_DRAWN) - own_characters))
    tables = _letter_tables(fitted, _examples(corpus, characters, public), options, most_bytes, _FINAL_PASSES)
    progress("Learning letters", 1, 1)
    contents = replace(fitted.contents, letter_tables=tables)
    image = pack(contents, fitted.codebook)
    return FittedForMessages(**vars(replace(fitted, image=image, contents=contents)), held_out_bits=bits)


def packed_words(message: str) -> list[str]:
    """The tokens that the packer finds: signs stay as typed, and a full stop joins nothing."""
    words = split_prose(message.replace(".", " . ").replace(GAP, f" {GAP} "))
    return [UNKNOWN_MARK if word == GAP else word for word in words] or [UNKNOWN_MARK]


def _as_packed(corpus: Corpus) -> Corpus:
    """The same documents in the packer's tokens."""
    if (messages := corpus.lines) is None or corpus.splitting is not Splitting.PROSE:
        raise FlashgramError("--for messages learns from messages as they were typed. Leave out --tokenized.")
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
        self._examples = _examples(training, _TRIAL_CHARACTERS, [])
        lexicon = lexicon_of(corpus.spellings, corpus.splitting, options.keep)
        least = least_occurrences(corpus.splitting, options.rare_words)
        self._material = material_of(count_corpus(training), lexicon, least)
        self._ranking = rank_words(self._material, options.words or typical_size(options.budget))
        whole = [line for line in held_out.lines or [] if GAP not in line and len(line.encode()) <= MAX_MESSAGE_BYTES]
        self._scored = [whole[number] for number in _spread(whole, _SCORED_CHARACTERS)]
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


def _examples(corpus: Corpus | None, characters: int, public: list[str]) -> _Examples:
    """Each of the `public` messages, and each made-up one, counts as a note of its own."""
    own, places = list[str](), np.zeros(0, np.int64)
    if corpus and corpus.lines:
        chosen = _spread(corpus.lines, characters)
        own, places = [corpus.lines[number] for number in chosen], token_places(corpus)[corpus.tokens == END][chosen]
    public = [*public, *stand_ins(own)]
    return _Examples(own + public, np.r_[places, places.max(initial=0) + NOTE_TOKENS * np.arange(1, len(public) + 1)])


def _drawn_messages(model: ImageModel, characters: int) -> list[str]:
    """Random bytes unpack to just such text as the model expects, with its capitals, spaces and unknown words."""
    generator = random.Random(1)
    packets = [generator.randbytes(_DRAWN_PACKET_BYTES) for _ in range(characters // _CHARACTERS_A_PACKET)]
    return [message.decode(errors="ignore") for message in model.unpack_all(packets, bare=True) if message]


def _letter_tables(
    fit: Fitted | SingleFit, examples: _Examples, options: FitOptions, most_bytes: int, passes: int
) -> bytes:
    """They get all the room that the words have left, as far as they can use it."""
    size = min(options.budget - len(fit.image) - HEADER_BYTES, most_bytes)
    least = 1 if options.rare_words else LEAST_OCCURRENCES
    decisions = decisions_of(examples.messages, Reader(fit.image), examples.places)
    return fit_letter_tables(decisions, size, least, passes).to_bytes()


def _typical_weight_bytes(budget: int) -> int:
    """Where the search starts. Letters earn a fifth of a small budget, and less of a large one."""
    return int(budget * min(0.2, 0.2 * (budget / 19_000) ** -0.55))


def _useful_bytes(messages: Sequence[str]) -> int:
    return _scaled(sum(map(len, messages)), 1 / _CHARACTERS_A_WEIGHT_BYTE, 5 * _LEAST_WEIGHT_BYTES, MOST_WEIGHT_BYTES)


def _spread(messages: list[str], characters: int) -> list[int]:
    """The numbers of messages from all through the list, with about so many characters at most."""
    count = len(messages) * characters // max(characters, sum(map(len, messages))) or len(messages[:1])
    return [number * len(messages) // count for number in range(count)]


def _scaled(number: int, factor: float, least: int, most: int) -> int:
    return max(least, min(most, round(number * factor)))
