import io
import math
import random
import sys

import numpy as np
import pytest
from pytest import approx

from flashgram import FlashgramError
from flashgram.lab import arpa, storage
from flashgram.lab.options import Smoothing
from flashgram.text.tokenizer import Splitting
from lab_texts import corpus_of, model_of, outcomes, random_lines


def saved(model):
    file = io.BytesIO()
    storage.write_model(model, file)
    return file.getvalue()


def loaded(tmp_path, data):
    (tmp_path / "model").write_bytes(data)
    return storage.load_model(tmp_path / "model")


@pytest.mark.parametrize("smoothing", Smoothing)
@pytest.mark.parametrize("order", [0, 1, 3, 20])
def test_a_model_survives_its_file(tmp_path, order, smoothing):
    model = model_of([*random_lines(30), "Grüße 世界 _"], order, smoothing, Splitting.PROSE)
    again, test = loaded(tmp_path, saved(model)), corpus_of(random_lines(9, seed=2))
    assert (again.words, again.spellings, again.splitting) == (model.words, model.spellings, model.splitting)
    assert again.smoother == model.smoother
    assert again.probabilities(test).tolist() == model.probabilities(test).tolist()
    assert saved(again) == saved(model)


def test_numpy_reads_the_file_without_pickle():
    archive = np.load(io.BytesIO(saved(model_of(["a b a"], 2))), allow_pickle=False)
    assert archive["counts_1"].tolist() == [1, 0, 2, 1]


def test_damage_is_named_or_harmless(tmp_path):
    data, generator = saved(model_of(random_lines(10), 2)), random.Random(1)
    for length in (60, len(data) // 2, len(data) - 1):
        with pytest.raises(FlashgramError, match="is damaged"):
            loaded(tmp_path, data[:length])
    refused = 0
    for place in generator.sample(range(len(data)), 600):
        changed = bytearray(data)
        changed[place] ^= 1 << generator.randrange(8)
        try:
            assert saved(loaded(tmp_path, changed)) == data
        except FlashgramError:
            refused += 1
    assert refused > 400


def test_foreign_and_missing_files_are_named(tmp_path):
    archive = io.BytesIO()
    np.savez(archive, weights=np.zeros(3))
    for data in (b"", b"some notes\n", archive.getvalue()):
        with pytest.raises(FlashgramError, match="is not a flashgram model"):
            loaded(tmp_path, data)
    with pytest.raises(FlashgramError, match="does not exist"):
        storage.load_model(tmp_path / "missing")


def test_a_newer_format_is_named(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", 2)
        data = saved(model_of(["a"]))
    with pytest.raises(FlashgramError, match=r"format 2.*Upgrade"):
        loaded(tmp_path, data)


def assert_kenlm_agrees(tmp_path, model, lines):
    if sys.version_info >= (3, 13):
        pytest.skip("kenlm does not compile for this Python")
    import kenlm

    with (tmp_path / "model.arpa").open("wb") as file:
        arpa.write_arpa(model, file)
    theirs = kenlm.Model(str(tmp_path / "model.arpa"))
    for line in lines:
        ours = [math.log10(model.probability(word, history)) for word, history in outcomes(line)]
        assert [score for score, _, _ in theirs.full_scores(line)] == approx(ours, abs=1e-5)


@pytest.mark.parametrize("smoothing", ["absolute", "kneser-ney", "modified-kneser-ney"])
@pytest.mark.parametrize("order", [2, 3, 5])
def test_kenlm_reads_the_arpa_file_and_scores_alike(tmp_path, monkeypatch, order, smoothing):
    monkeypatch.setattr(arpa, "_LINES_AT_ONCE", 50)
    lines = [*random_lines(150), "w1 _ größer w2"]
    test = [*lines[-5:], *random_lines(30, seed=2), "w1 new größer", "new"]
    assert_kenlm_agrees(tmp_path, model_of(lines, order, smoothing), test)


def test_arpa_of_a_text_with_its_own_unk(tmp_path):
    lines = [line.replace("w3", "<unk>") for line in random_lines(100)]
    assert_kenlm_agrees(tmp_path, model_of(lines), lines[:20])


def test_arpa_of_lines_shorter_than_the_order(tmp_path):
    assert_kenlm_agrees(tmp_path, model_of(["a", "b", "a"], 20), ["a b a", "b"])


def test_arpa_unigrams_sum_to_one():
    file = io.BytesIO()
    arpa.write_arpa(model_of(["a b a"], 1), file)
    rows = [line.split("\t") for line in file.getvalue().decode().splitlines() if "\t" in line]
    assert [word for _, word in rows] == ["<s>", "</s>", "<unk>", "a", "b"]
    assert sum(10 ** float(score) for score, _ in rows) == approx(1)


@pytest.mark.parametrize(
    ("line", "order", "smoothing", "message"),
    [("a", 2, "laplace", "back-off"), ("a", 0, "absolute", "back-off"), ("<s> a", 2, "absolute", "reserves <s>")],
)
def test_what_has_no_arpa_form_is_refused(line, order, smoothing, message):
    with pytest.raises(FlashgramError, match=message):
        arpa.write_arpa(model_of([line], order, smoothing), io.BytesIO())
