"""Every kind of model takes words and histories by one rule."""

import json

import pytest

import flashgram
from flashgram import FlashgramError
from flashgram.model import Prediction, Predictions
from flashgram.text.tokenizer import Splitting
from small_models import chain_model


@pytest.fixture(params=[("project", 0), ("project", 256), ("trained.model", 0)], ids=str)
def model(request, released):
    return flashgram.load(released / request.param[0], request.param[1])


def test_words_are_read_as_in_a_prompt(model):
    assert model.probability("Voltage", ["The"]) == model.probability("voltage", ["the"])
    assert model.probability("voltage", ["the"]) > model.probability("voltage", ["thx"])
    assert model.probability(None, ("It", "works.")) == model.probability(None, ["it", "works", "."])
    likeliest = model.next_words("The", 1)[0].word.lower()
    assert model.supplier(likeliest.upper(), ["The"]) == model.supplier(likeliest, ["the"]) in ("2-gram", "3-gram")
    assert model.distribution(["The"]).tolist() == model.distribution(["the"]).tolist()


def test_a_string_is_no_history_and_a_phrase_is_no_word(model):
    for call in (model.probability, model.supplier, lambda _, history: model.distribution(history)):
        with pytest.raises(FlashgramError, match="list of words"):
            call("voltage", "the")
    with pytest.raises(FlashgramError, match="several words"):
        model.probability("the voltage", [])


def test_capitals_count_in_tokenized_text():
    model = chain_model({"The": {"cat": 200}, "the": {"dog": 200}}, Splitting.TOKENIZED)
    assert model.probability("cat", ["The"]) > 0.5 > model.probability("cat", ["the"])


def test_every_list_of_predictions_shows_as_a_table(model):
    for predictions in (model.next_words("The", 3), model.suggest("The vo", 1), model.keypad("The ", "86", 1)):
        assert predictions._repr_html_().count("<tr>") == 1 + len(predictions) > 1


def test_predictions_are_lists_and_their_words_stay_text():
    rows = [Prediction("<b>", 0.25), Prediction(None, 0.5)]
    predictions = Predictions(rows)
    assert (predictions, repr(predictions), json.dumps(Predictions())) == (rows, repr(rows), "[]")
    assert "<td>&lt;b&gt;</td><td>25.000%</td>" in predictions._repr_html_()
    assert "end of the line" in predictions._repr_html_()


def test_every_model_ranks_the_next_letters(model):
    assert model.next_letters("The volt")[0].word == "a"
    assert model.next_letters("The Voltage")[0].word == " "
    assert " " not in [letter.word for letter in model.next_letters("The ")]
