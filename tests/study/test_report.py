import json
from dataclasses import replace
from functools import partial
from html.parser import HTMLParser
from urllib.parse import unquote

import numpy as np
import pytest
from pytest import approx
from typer.testing import CliRunner

from flashgram import FlashgramError
from flashgram.fit.fitting import fit_untuned
from flashgram.fit.options import FitOptions
from flashgram.lab.study import orders
from flashgram.lab.study.boards import STUDIED_BOARDS, compare_boards
from flashgram.lab.study.report import render_report, run_study
from flashgram.measures.perplexity import evaluate
from flashgram.runtime.model import ImageModel
from flashgram.second_core import on_second_core
from flashgram.text.corpus import split_corpus
from flashgram.text.report import ReadReport
from flashgram.text.tokenizer import Splitting
from flashgram_host.app import make_app
from lab_texts import corpus_of, model_of, random_lines

AWKWARD = ["</script><video>", "<!--", "$\\frac{$", '"&amp;{{7*7}}', "世界"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text, self.scripts = [], [], "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        if self.cdata_elem == "script":
            self.scripts.append(data)
        else:
            self.text += data


@pytest.fixture(autouse=True)
def few_lines(monkeypatch):
    monkeypatch.setattr(orders, "LINES", 10)


def page_of(lines, splitting=Splitting.TOKENIZED):
    study = run_study(corpus_of(lines, splitting), ReadReport(files=1, rows=len(lines)))
    return study, Page(render_report(study))


def test_the_command_writes_one_page_whose_words_stay_text(tmp_path):
    text = "\n".join(random_lines(200))
    for word, awkward in zip(("w0 ", "w3 ", "w1 ", "w2 ", "w10 "), AWKWARD, strict=True):
        text = text.replace(word, awkward + " ")
    (tmp_path / "diary.txt").write_text(text, "utf-8")
    command = ["study", f"{tmp_path}/diary.txt", "--tokenized", "-o", f"{tmp_path}/a.html", "--prompt", "<audio>"]
    result = CliRunner().invoke(make_app(), [*command, "--json"], catch_exceptions=False)
    html = (tmp_path / "a.html").read_text("utf-8")
    page, figures = Page(html), json.loads(result.stdout)

    assert all(word in page.text for word in [*AWKWARD, "<audio>"])
    assert not {"video", "audio"} & set(page.tags)
    assert (page.tags.count("script"), page.tags.count("section"), page.tags.count("svg")) == (1, 6, 10)
    [download] = [link for link in page.links if not link.startswith("#")]
    assert (
        json.loads(page.scripts[0]) == json.loads(unquote(download.removeprefix("data:application/json,"))) == figures
    )
    assert [row["order"] for row in figures["orders"]] == list(range(20))
    assert f"Recommended: order {figures['recommendation']['order']}" in page.text
    assert "samples it" not in page.text
    assert "diary" not in html

    CliRunner().invoke(make_app(), command, catch_exceptions=False)
    assert (tmp_path / "a.html").read_text("utf-8") == html


def test_a_large_corpus_is_sampled_and_the_page_says_so(monkeypatch):
    lines = random_lines(300)
    monkeypatch.setattr("flashgram.lab.study.report.SAMPLE_TOKENS", 500)
    study, page = page_of(lines)
    assert 450 < study.training_tokens + study.held_out_tokens <= 500
    assert study.corpus.tokens == sum(len(line.split()) for line in lines)
    assert "samples it" in page.text


@pytest.mark.parametrize("lines", [["a", "a"], ["1", "2 3"], ["a b c d e f g h i"] * 30, ["_ a _", "_ _ b", "_"]])
def test_tiny_and_repetitive_texts_have_a_report(lines):
    study, page = page_of(lines)
    assert all(1 <= figures.perplexity < 1000 for figures in study.orders)
    assert page.tags.count("section") == 6
    assert "nan" not in page.text.split()


@pytest.mark.parametrize("lines", [["one line"], ["_", "_ _"]])
def test_too_little_text_is_refused(lines):
    with pytest.raises(FlashgramError, match="Give it more text"):
        page_of(lines)


def test_with_nltks_words_the_page_says_why_no_board_is_shown():
    study, page = page_of(random_lines(20), Splitting.NLTK)
    assert study.boards.models == []
    assert "cannot split prompts as NLTK does" in page.text


def test_the_boards_come_out_alike_from_a_second_process_and_where_none_starts(monkeypatch):
    work = partial(compare_boards, *split_corpus(corpus_of(random_lines(50))), "w3", 1)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert on_second_core(work)() == work()
    monkeypatch.setattr("sys.executable", "")
    assert on_second_core(work)() is None


def test_board_figures_are_those_of_the_packed_images():
    lines = random_lines(600, types=30)
    training, held_out = split_corpus(corpus_of(lines))
    figures = compare_boards(training, held_out, "w3", 1)
    assert sorted(name for model in figures.models for name in model.boards) == sorted(STUDIED_BOARDS)
    [uno] = [model for model in figures.models if "uno" in model.boards]
    image = fit_untuned(training, FitOptions(uno.budget)).image
    assert uno.model_bytes == len(image)
    assert uno.perplexity == approx(evaluate(ImageModel(image), held_out).adjusted_perplexity, rel=1e-3)
    assert uno.perplexity != uno.pruned_perplexity == approx(uno.perplexity, rel=0.05)
    assert figures.word_classes


def test_words_new_to_training_play_no_part_in_the_board_figures():
    lines = ["a b", "a b c", "b a"]
    whole = corpus_of([*lines, "a new"])
    training = replace(corpus_of(lines), words=whole.words, spellings=whole.spellings)
    figures = compare_boards(training, whole, "", 1)
    last = ImageModel(fit_untuned(training, FitOptions(figures.models[-1].budget)).image)
    for model, perplexity in ((model_of(lines), figures.full_perplexity), (last, figures.models[-1].perplexity)):
        known = np.delete(model.probabilities(whole), -2)
        assert perplexity == approx(np.exp(-np.log(known).mean()), rel=1e-3)
