"""A model that makes packets small: word tables and letter tables, fitted to one budget."""

import random
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar

import numpy as np

from flashgram.boards import ExtraCode
from flashgram.fit.fitting import SingleFit, fit_tuned, fit_untuned
from flashgram.fit.material import LeftOut
from flashgram.fit.options import MIN_BUDGET, FitOptions
from flashgram.fit.sources import Basis, Source
from flashgram.image.layout import PurposeName
from flashgram.image.writer import pack
from flashgram.purposes.messages.letter_weights import LEAST_OCCURRENCES, decisions_of, fit_letter_tables
from flashgram.purposes.messages.stand_ins import stand_ins
from flashgram.purposes.purpose import Fitted, Purpose, common_summary
from flashgram.reference.consoles import MessagesConsole
from flashgram.reference.messages.coder import HEADER_BYTES, MOST_WEIGHT_BYTES
from flashgram.reference.messages.failures import MAX_MESSAGE_BYTES
from flashgram.reference.reader import Reader
from flashgram.reporting import FlashgramError, Progress
from flashgram.runtime.model import ImageModel
from flashgram.text.builder import CorpusBuilder
from flashgram.text.corpus import END, GAP, Corpus, sample_corpus, split_corpus
from flashgram.text.privacy.rare_words import NOTE_TOKENS, token_places
from flashgram.text.tokenizer import Splitting, split_prose

_LEAST_WEIGHT_BYTES, _MORE_LETTERS = 200, 1.7
_FEWEST_CHARACTERS, _ENOUGH_CHARACTERS = 8, 300
"""For each byte of weights. Fewer characters cannot fill them, and more would only take longer."""
_MOST_CHARACTERS, _MOST_DRAWN, _TRIAL_CHARACTERS, _TRIAL_TOKENS = 3_000_000, 1_500_000, 250_000, 500_000
_KEPT_REPEATS, _MOST_KEPT_EXAMPLES = 30, 10_000


class Messages(Purpose):
    name = PurposeName.MESSAGES
    refusals: ClassVar[Mapping[Basis, str]] = {
        basis: f"--for messages needs whole messages to learn from. Give them in place of {basis.value}."
        for basis in (Basis.TRAINED_MODEL, Basis.WORD_LIST)
    }
    extra_code = ExtraCode(in_sketch=1_000, in_console=1_500)
    console = MessagesConsole
    trial_command = 'echo "see you at five" | flashgram pack {}'

    def _fit(self, source: Source, options: FitOptions, progress: Progress) -> Fitted:
        image, left_out, bits = _fit_words_and_letters(source, options, progress)
        model = ImageModel(image)
        summary = replace(common_summary(model, left_out), held_out_bits=bits)
        lines = [self.headline(summary)]
        if bits is not None:
            lines += [f"Packing: {bits:.2f} bits a character on held-out messages, without the model's check."]
        if source.basis is Basis.READY_MODEL:
            lines += [
                "This is a new model, and the ready-made one cannot read its packets. Both ends of a link need it."
            ]
        return Fitted(model, summary, lines)


def _fit_words_and_letters(
    source: Source, options: FitOptions, progress: Progress
) -> tuple[bytes, LeftOut, float | None]:
    """The source is a text that was read with `keep_lines`, or a ready-made model, perhaps with such a text."""
    if options.budget < (least := MIN_BUDGET + HEADER_BYTES + _LEAST_WEIGHT_BYTES):
        raise FlashgramError(f"--budget {options.budget} is too small for messages. Give at least {least}.")
    corpus = source.text and _as_packed(source.text)
    characters = sum(map(len, corpus.lines or [])) if corpus else 0
    public = [*options.keep] * min(_KEPT_REPEATS, _MOST_KEPT_EXAMPLES // max(1, len(options.keep)))
    letter_share = min(0.2, 0.2 * (options.budget / 19_000) ** -0.55)  # measured: a large budget gives them less
    if ready := source.ready:
        letter_share = max(letter_share, len(ready.reader.contents.letter_tables) / len(ready.image))
        enough = min(_MOST_DRAWN, int(_ENOUGH_CHARACTERS * letter_share * options.budget))
        public += _drawn_messages(ready, max(enough // 4, enough - characters))
    useful = min(max(1000, (characters + sum(map(len, public))) // _FEWEST_CHARACTERS), MOST_WEIGHT_BYTES)
    kept = [" ".join(packed_words(entry)) for entry in options.keep]

    def for_words(share: float) -> FitOptions:
        budget = options.budget - HEADER_BYTES - min(useful, int(share * options.budget))
        return replace(options, budget=max(MIN_BUDGET, budget), keep=kept)

    def with_letters(words: SingleFit, text: Corpus | None, most_characters: int) -> bytes:
        """The letter tables get all the room that the words have left, as far as they can use it."""
        size = min(options.budget - len(words.image) - HEADER_BYTES, useful)
        messages, places = _examples(text, min(most_characters, _ENOUGH_CHARACTERS * size), public)
        decisions = decisions_of(messages, Reader(words.image), places)
        tables = fit_letter_tables(decisions, size, 1 if options.rare_words else LEAST_OCCURRENCES, passes=3)
        return pack(replace(words.contents, letter_tables=tables.to_bytes()), words.codebook)

    bits: dict[float, float] = {}  # on held-out messages, by the letters' share; numbers and codes need a larger one
    if corpus and not ready:
        training, held_out = split_corpus(sample_corpus(corpus, _TRIAL_TOKENS))
        new = [line for line in held_out.lines or [] if GAP not in line and len(line) < MAX_MESSAGE_BYTES // 4]
        for share in (letter_share, _MORE_LETTERS * letter_share) if new else ():
            with suppress(FlashgramError):  # the training part may have no word to store
                trial = ImageModel(with_letters(fit_untuned(training, for_words(share)), training, _TRIAL_CHARACTERS))
                bits[share] = 8 * sum(map(len, trial.pack_all(new, bare=True))) / sum(map(len, new))
    letter_share = min(bits, key=bits.__getitem__, default=letter_share)
    words, _ = fit_tuned(replace(source, text=corpus), for_words(letter_share), progress)
    progress("Learning letters", 0, 1)
    image = with_letters(words, corpus, _MOST_CHARACTERS)
    progress("Learning letters", 1, 1)
    return image, words.material.left_out(), bits.get(letter_share)


def packed_words(message: str) -> list[str]:
    """The tokens that the packer finds: signs stay as typed, and a full stop joins nothing."""
    return split_prose(message.replace(".", " . ").replace(GAP, f" {GAP} ")) or [GAP]


def _as_packed(corpus: Corpus) -> Corpus:
    """The same documents in the packer's tokens."""
    if corpus.lines is None or corpus.splitting is not Splitting.PROSE:
        raise FlashgramError("--for messages learns from messages as they were typed. Leave out --tokenized.")
    builder = CorpusBuilder(Splitting.PROSE)
    builder.add(map(packed_words, corpus.lines), divisible=False, source=0)
    packed = builder.finish()
    starts = packed.line_edges[corpus.line_edges.searchsorted(corpus.document_starts)]
    return replace(corpus, words=packed.words, spellings=packed.spellings, tokens=packed.tokens, document_starts=starts)


def _examples(text: Corpus | None, characters: int, public: list[str]) -> tuple[list[str], np.ndarray]:
    """Messages from all through the text, then public and made-up ones, with their places for the privacy rule."""
    own, places = list[str](), np.zeros(0, np.int64)
    if text and (lines := text.lines):
        count = max(1, len(lines) * characters // max(characters, sum(map(len, lines))))
        chosen = np.arange(count) * len(lines) // count
        own, places = [lines[number] for number in chosen], token_places(text)[text.tokens == END][chosen]
    public = [*public, *stand_ins(own)]
    return own + public, np.r_[places, places.max(initial=0) + NOTE_TOKENS * np.arange(1, len(public) + 1)]


def _drawn_messages(model: ImageModel, characters: int) -> list[str]:
    """Random bytes unpack to just such text as the model expects, with its capitals, spaces and unknown words."""
    generator = random.Random(1)
    packets = [generator.randbytes(16) for _ in range(characters // 50)]  # each gives about 50 characters
    return [message.decode(errors="ignore") for message in model.unpack_all(packets, bare=True) if message]
