import json
import math
import os
import stat

import pytest
from pytest import approx
from typer.testing import CliRunner

import flashgram
from flashgram import FlashgramError
from flashgram.lab.study import orders
from flashgram_host.app import make_app

LINES = ["The cat sat on the mat.", "The dog sat on the cat.", "A dog doesn't sit."]


def run(*arguments):
    return CliRunner().invoke(make_app(), list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(orders, "LINES", 5)
    (tmp_path / "notes.txt").write_text("\n".join(LINES), "utf-8")
    return tmp_path / "notes.txt"


def test_every_public_name_is_there():
    assert all(callable(getattr(flashgram, name)) for name in flashgram.__all__)


def test_a_string_a_list_and_a_file_train_the_same_model(notes):
    for number, source in enumerate([notes, LINES, "\n".join(LINES), flashgram.Text(notes.read_bytes())]):
        flashgram.train(source, f"{number}.model")
    assert len({path.read_bytes() for path in notes.parent.glob("*.model")}) == 1


def test_counts_are_those_of_the_text():
    model = flashgram.train(LINES)
    assert [model.count(words) for words in ("The", "the cat", "sat on the", "cat the", "zebra")] == [4, 2, 2, 0, 0]
    with pytest.raises(FlashgramError, match="from 1 to 3 words"):
        model.count("the cat sat on")


def test_capitals_change_no_probability_and_a_string_is_no_history():
    model = flashgram.train(LINES, order=2, smoothing="mle")
    assert model.probability("Cat", ["The"]) == model.probability("cat", ["the"]) == 0.5
    assert model.supplier("Cat", ["The"]) == "2-gram"
    assert (model.distribution(["The"]) == model.distribution(["the"])).all()
    with pytest.raises(FlashgramError, match="list of words"):
        model.probability("cat", "the")


def test_the_next_letter_has_the_probability_of_the_words_that_it_leads_to():
    def letters(text, **options):
        return {offer.word: offer.probability for offer in flashgram.train(LINES, **options).next_letters(text)}

    after_the = letters("The ", order=2, smoothing="mle")
    assert [after_the[letter] for letter in "cmd"] == approx([0.5, 0.25, 0.25])
    assert [next(iter(letters(text))) for text in ("the cat", "a dog doesn", "the unsa")] == [" ", "'", "t"]
    assert sum(letters("the d").values()) == approx(1)


def test_perplexity_is_that_of_the_formula_and_of_the_command(notes):
    assert flashgram.perplexity(flashgram.train("a b a b a b a\n", order=1, smoothing="mle"), "a b\n") == approx(
        (4 / 8 * 3 / 8 * 1 / 8) ** (-1 / 3)
    )
    assert flashgram.perplexity(flashgram.train(LINES, smoothing="mle"), "The mat sat on a dog.") == math.inf
    figure = flashgram.perplexity(flashgram.train(LINES[:2], "model"), notes)
    assert figure == approx(json.loads(run("eval", "model", notes, "--json"))["perplexity"])
    with pytest.raises(FlashgramError, match="unknown to the model"):
        flashgram.perplexity(flashgram.load("model"), "Ganz andere Wörter stehen hier drin")


def test_holding_out_gives_every_line_to_one_part():
    lines = [f"This is line {word} of the text." for word in "abcdefghijklmnopqrst"]
    training, held_out = (flashgram.train(part) for part in flashgram.hold_out(lines, 0.25))
    assert (training.count("this is line"), held_out.count("this is line")) == (15, 5)
    assert all(training.count(f"line {word}") + held_out.count(f"line {word}") == 1 for word in "abcdefghijklmnopqrst")


def test_a_study_of_lines_is_returned_and_shown_in_a_frame(notes):
    report = flashgram.study(LINES)
    assert report.figures.corpus.lines == 3
    assert "<section" in report.html and "<section" not in report._repr_html_()
    assert list(notes.parent.iterdir()) == [notes]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_user_can_read_files_with_all_the_words(notes):
    commands = [("train", notes, "-o", "model"), ("arpa", "model", "-o", "arpa"), ("study", notes, "-o", "study")]
    for command in commands:
        output = notes.with_name(command[-1])
        output.touch()
        output.chmod(0o644)
        run(*command)
        assert output.stat().st_size and stat.S_IMODE(output.stat().st_mode) == 0o600
