"""Fitting words and letter tables for messages."""

import math
import random
import string
from dataclasses import replace

import pytest

from fits import fit_image
from flashgram.fit.options import FitOptions
from flashgram.image.layout import PurposeName
from flashgram.image.writer import pack
from flashgram.purposes.messages.letter_weights import LEAST_OCCURRENCES, decisions_of, fit_letter_tables
from flashgram.reference.messages.coder import Coder, DecisionKind
from flashgram.reference.messages.packing import Packer
from flashgram.reference.reader import Reader
from flashgram.reporting import FlashgramError
from flashgram.runtime.model import ImageModel
from flashgram.text.corpus import GAP
from flashgram.text.tokenizer import Splitting
from traffic import STORED_IMAGE, corpus_of_messages, traffic

READER = Reader(STORED_IMAGE)


def fit_for_messages(corpus, options):
    return fit_image(corpus, replace(options, purpose=PurposeName.MESSAGES))


def decisions(messages):
    return decisions_of(messages, READER)


def packed_bits(model, messages):
    return 8 * sum(len(model.pack(message, bare=True)) for message in messages)


def test_a_fit_keeps_its_budget_packs_new_messages_well_and_suggests():
    fitted = fit_for_messages(corpus_of_messages(traffic(400)), FitOptions(3_000))
    model, new = ImageModel(fitted.image), traffic(100, seed=2)
    bits = packed_bits(model, new) / sum(map(len, new))
    assert 2_900 < len(fitted.image) <= 3_000
    assert bits < 2.5
    assert fitted.held_out_bits == pytest.approx(bits, rel=0.2)
    assert model.purpose is PurposeName.MESSAGES
    assert model.suggest("waiting at the br", 1)[0].word == "bridge"


def test_made_up_examples_prepare_a_model_for_emoji_that_its_text_lacks(monkeypatch):
    corpus = corpus_of_messages([line for line in traffic(600, kinds=["english"]) if line.isascii()])
    emoji = [f"we are at the lake {chr(code)}" for code in range(0x1F400, 0x1F500, 3)]
    prepared = packed_bits(ImageModel(fit_for_messages(corpus, FitOptions(6_000)).image), emoji)
    monkeypatch.setattr("flashgram.purposes.messages.stand_ins", lambda messages: [])
    unprepared = packed_bits(ImageModel(fit_for_messages(corpus, FitOptions(6_000)).image), emoji)
    assert prepared < 0.8 * unprepared


def test_a_single_message_is_enough_for_a_model():
    fitted = fit_for_messages(corpus_of_messages(["hello hello there"]), FitOptions(16_000))
    model = ImageModel(fitted.image)
    assert fitted.held_out_bits is None
    assert model.unpack(model.pack("anything else")) == b"anything else"


def test_what_cannot_be_fitted_is_refused():
    with pytest.raises(FlashgramError, match="too small for messages"):
        fit_for_messages(corpus_of_messages(["hello there"]), FitOptions(1_000))
    with pytest.raises(FlashgramError, match="--tokenized"):
        fit_for_messages(corpus_of_messages(["hello there"], splitting=Splitting.TOKENIZED), FitOptions(5_000))


@pytest.mark.parametrize(("least", "fewest_bits", "most_bits"), [(LEAST_OCCURRENCES, -6, 6), (1, 30, math.inf)])
def test_a_secret_seen_once_packs_no_shorter_than_one_never_seen(least, fewest_bits, most_bits):
    """With the rule lifted it does, which shows that this test can tell."""
    rng = random.Random(1)
    secrets = [["we are at " + "".join(rng.choices(string.ascii_letters, k=12)) for _ in range(4)] for _ in range(2)]

    def gain(planted, others):
        tables = fit_letter_tables(decisions(traffic(300) + planted), 8_000, least, passes=4)
        model = ImageModel(pack(replace(READER.contents, letter_tables=tables.to_bytes())))
        return (packed_bits(model, others) - packed_bits(model, planted)) / len(planted)

    assert fewest_bits < (gain(*secrets) + gain(*secrets[::-1])) / 2 < most_bits


def test_a_fit_follows_the_rule_for_rare_words_unless_it_is_lifted():
    secret = "we are at zqxjvkwbfygpmu rodzikwuf vumgaxpey"
    corpus = corpus_of_messages([*traffic(60), secret])
    assert secret in corpus.lines
    guarded, lifted = (fit_for_messages(corpus, FitOptions(9_000, words=30, rare_words=rare)) for rare in (False, True))
    assert packed_bits(ImageModel(guarded.image), [secret]) > 16 + packed_bits(ImageModel(lifted.image), [secret])


def test_what_was_deleted_teaches_nothing():
    assert decisions([f"{GAP} {GAP}"])[DecisionKind.SPELLING].outcomes.tobytes() == b""
    assert decisions([f"{GAP} zq"])[DecisionKind.SPELLING].outcomes.tobytes() == b"zq\0"


def test_the_fit_learns_from_the_decisions_that_packing_makes(monkeypatch):
    messages, made, code = [*traffic(40, seed=5), " a  b.c "], {kind: [] for kind in DecisionKind}, Coder._decide

    def recording(coder, kind, node, yes):
        if node == 0:
            made[kind].append((bytes(coder._context), yes))
        return code(coder, kind, node, yes)

    monkeypatch.setattr(Coder, "_decide", recording)
    for message in messages:
        Packer(READER).pack(message.encode())
    for kind, found in decisions(messages).items():
        assert list(zip(map(bytes, found.contexts.T), found.outcomes != 0, strict=True)) == made[kind]
