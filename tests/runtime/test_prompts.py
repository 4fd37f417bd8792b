"""A board splits and folds a prompt as the training text was."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flashgram.model import Sampling
from flashgram.text.tokenizer import Splitting, split_prose
from small_models import chain_model, reciting

CHARACTERS = "aZ09äÄßкКαΣệ猫のกั่नस्,.'-_!(—“。😀\u0301:/&·+#%°ıİ❤\ufe0f\u200d👍🏽🇩🇪\U000e0067𠀀𝑥"
MODEL = chain_model({word: {} for word in ["a", *(f"a{character}" for character in CHARACTERS)]})


def after(model, text):
    return next(model.generate(text, Sampling(temperature=0))).continuation


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.text(CHARACTERS + "  \t\u00a0\u3000", max_size=20))
def test_tokens_are_those_of_the_training_text(text):
    typed = MODEL._encoded(text)
    tokens = [token.decode() for token in MODEL.reader.letters.tokens(typed)]
    if set(typed.decode()) <= set(CHARACTERS + " \u00a0\u3000"):  # normalizing may compose a letter that it lacks
        assert tokens == split_prose(text)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.text("aä1..:'-+ ", max_size=12))
def test_dots_and_signs_join_as_in_the_training_text(text):
    typed = text.encode()
    tokens = [token.decode() for token in MODEL.reader.letters.tokens(typed)]
    assert tokens == split_prose(text)


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        ("Äpfel", "äPFEL"),
        ("süß", "SÜß"),
        ("süß", "su\u0308ß"),
        ("Кот", "КОТ"),
        ("việt", "VIỆT"),
        ("GitHub", "github"),
        ("don't", "Don’t"),
        ("3.14", "pi = 3.14"),
        ("end", "x" * 5000 + " end" + " " * 500),
        ("end", "the—end"),
        ("end", "“end"),
        ("猫", "我的猫"),
        ("12:30", "at 12:30"),
        ("C++", "in c++"),
        ("students'", "the students’"),
        ("e.g.", "as (E.g."),
        ("col·lecció", "COL·LECCIÓ"),
        ("👍🏽", "good👍🏽"),
        ("🇩🇪", "from 🇩🇪"),
        ("ışık", "ışık"),
        ("ikinci-sınıf", "İkinci-sınıf"),
    ],
)
def test_any_way_of_typing_a_word_finds_it(word, typed):
    assert after(reciting("start", word, "found"), typed) == "found"


def test_the_board_itself_folds_a_curly_apostrophe():
    reader = reciting("don't", "stop").reader
    assert reader.context("DON’T".encode()) == reader.context(b"don't") == (0, 0x200)


def test_tokenized_text_prefers_the_same_case_and_falls_back_to_any():
    model = chain_model({"us": {"them": 255}, "US": {"navy": 255}, "Navy": {"ships": 255}}, Splitting.TOKENIZED)
    assert [model.next_words(text, 1)[0].word for text in ("us", "US", "Us")] == ["them", "navy", "them"]
    assert [guess.word for guess in model.suggest("N", 3)] == ["Navy"]


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("we d", ["don't", "do"]),
        ("we don'", ["don't"]),
        ("WE DO", ["DON'T", "DO"]),
        ("we x", []),
        ("we ", ["don't", "do"]),
        ("we.", ["we"]),
    ],
)
def test_suggestions_complete_the_unfinished_word(text, best):
    model = chain_model({"we": {".": 130, "don't": 80, "do": 40}, ".": {"we": 250}})
    assert [guess.word for guess in model.suggest(text, len(best) or 3)] == best


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["hello", ",", "world", "."], "Hello, world."),
        (["der", "Käse", "!", "übel", "NASA", "iPhone"], "Der Käse! Übel NASA iPhone"),
        (["кот", "спит", "дома"], "Кот спит дома"),
        (["猫", "在", "家", "。"], "猫在家。"),
    ],
)
def test_output_reads_as_prose(words, line):
    assert next(reciting(*words).generate("", Sampling())).continuation == line


def test_tokenized_output_keeps_its_spaces_and_case():
    assert after(reciting("a", ",", "<unk>", ".", "b", splitting=Splitting.TOKENIZED), "") == "a , <unk> . b"
