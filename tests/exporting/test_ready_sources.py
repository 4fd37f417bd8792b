"""A new model from a ready-made one, with one's own names, phrases and text."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import flashgram
from flashgram.ready import ready_model, ready_model_of
from flashgram.runtime.stacked_tables import StackedModel
from traffic import traffic

READY = "ready:en-small-1"
SMALL = flashgram.load(READY)
PHRASES = ["Please call Siobhan.", "I need my inhaler", "This is KD9XYZ, over", "Yes, please", "Thank you Tadeusz"]
OTHERS = [line for line in traffic(200, kinds=["english"]) if line.isascii()]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("flashgram.fit.sources._FEWEST_DRAWN", 200_000)
    monkeypatch.setattr("flashgram.purposes.messages._MOST_DRAWN", 400_000)
    Path("keep.txt").write_text("\ufeff" + "\r\n".join([*PHRASES, "Anna, Wojtek, Chidi  # the family"]), "utf-8")


def offered(model, text):
    return [offer.word.lower() for offer in model.suggest(text, 3)]


def assert_it_offers_the_phrases(model):
    for phrase in PHRASES:
        words = phrase.split()
        for count in range(1, len(words)):
            assert words[count].strip(".,").lower() in offered(model, " ".join(words[:count]) + " ")


def test_drawn_trigrams_follow_the_model():
    a, b, w = StackedModel(SMALL.reader).draw_trigrams(200_000)
    words = [None, "", *SMALL.words]
    for history in (["i", "am"], ["do", "you"]):
        drawn = w[(a == words.index(history[0])) & (b == words.index(history[1]))]
        for word, times in Counter(drawn[drawn != 1].tolist()).most_common(3):
            expected = len(drawn) * SMALL.probability(words[word], history)
            assert times == pytest.approx(expected, abs=3 * np.sqrt(expected))


def test_phrases_are_offered_and_packed_small_by_a_model_without_the_label():
    exported = flashgram.export(READY, "out", keep="keep.txt", library=True)
    model = exported.model
    assert_it_offers_the_phrases(model)
    assert 2 * len(model.pack(PHRASES[2], bare=True)) <= len(SMALL.pack(PHRASES[2], bare=True))
    assert sum(map(len, model.pack_all(OTHERS, bare=True))) < 1.06 * sum(map(len, SMALL.pack_all(OTHERS, bare=True)))
    assert model.suggest("thanks and ple", 1)[0].word == "please"  # a phrase's capital respells nothing
    assert set(model.words) - set(SMALL.words) <= set(
        Path("keep.txt").read_text("utf-8").lower().replace(",", " ").replace(".", " ").split()
    )
    assert model.pack_printable("hi").startswith("~z0")
    assert set(ready_model(READY).credits) <= set(Path("out/CREDITS.txt").read_text("utf-8").splitlines())


def test_the_folder_repeats_a_new_model_and_the_name_alone_gives_the_very_bytes():
    Path("ban.txt").write_text("beer")
    flashgram.export(READY, "out")
    first = flashgram.export("out/model.bin", "out", purpose="typing", ban="ban.txt", budget=9000).model
    assert SMALL.knows("beer") and not first.knows("beer")
    assert first.purpose == "typing" and len(first.image) <= 9000
    assert flashgram.export(None, "out").model.image == first.image
    assert ready_model_of(flashgram.export(READY, "out").model.image)
    assert ready_model_of(flashgram.export(None, "out", purpose="messages", budget=16_000).model.image)


def test_a_text_beside_it_teaches_what_it_repeats_and_no_more():
    Path("notes").mkdir()
    for number, line in enumerate(
        ["We row to Skerryvore.", "Can we row to Skerryvore at six?", "He is in jail.\n" * 9]
    ):
        Path(f"notes/{number}.txt").write_text(line)
    model = flashgram.export([READY, "notes"], "out", purpose="typing").model
    assert "skerryvore" in offered(model, "We row to ")
    assert model.probability("jail", ["is", "in"]) < 0.02
    lifted = flashgram.export(None, "out", rare_words=True).model
    assert "jail" in offered(lifted, "He is in ")


def test_phrases_are_kept_beside_an_ordinary_text():
    assert_it_offers_the_phrases(
        flashgram.export([flashgram.Text(OTHERS)], "out", purpose="typing", keep="keep.txt").model
    )
