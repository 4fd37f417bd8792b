from collections import Counter
from itertools import islice

import numpy as np
import pytest
from pytest import approx

from flashgram import FlashgramError
from flashgram.lab.full_model import choose
from flashgram.lab.options import Smoothing
from flashgram.model import Sampling
from flashgram.text.tokenizer import Splitting
from lab_texts import model_of, random_lines

GREEDY = Sampling(temperature=0)


def lines_of(model, prompt, sampling, count):
    return list(islice(model.generate(prompt, sampling), count))


@pytest.mark.parametrize(("temperature", "top_k"), [(1, 0), (0.5, 0), (2, 0), (1, 3), (0.5, 2)])
def test_sampled_frequencies_match_the_distribution(temperature, top_k):
    model, draws = model_of(random_lines(300, types=600)), 3000
    weights = {p.word: p.probability ** (1 / temperature) for p in model.next_words("w0", top_k or 1000)}
    lines = lines_of(model, "w0", Sampling(5, temperature, top_k, length=1), draws)
    seen = Counter(line.words[0] if line.words else None for line in lines)
    assert set(seen) <= set(weights)
    late = set(model.words[254:])  # past the sampler's first block
    for group in [*({word} for word in list(weights)[:6]), late]:
        expected = draws * sum(weights.get(word, 0) for word in group) / sum(weights.values())
        assert abs(sum(seen[word] for word in group) - expected) <= 4 * expected**0.5


@pytest.mark.parametrize("value", [-1, float("nan")])
@pytest.mark.parametrize("name", ["seed", "temperature", "top_k", "length", "tries", "width"])
def test_a_setting_below_zero_is_refused(name, value):
    with pytest.raises(FlashgramError, match="must be 0 or more"):
        lines_of(model_of(random_lines(10)), "", Sampling(**{name: value}), 1)


def test_a_tiny_temperature_is_greedy():
    random = np.random.default_rng(1)
    assert choose(np.array([0.001, 0.003, 0.002]), Sampling(temperature=1e-9), random) == 1


def test_a_seed_fixes_the_lines():
    model = model_of(random_lines(100))
    first, again, other = (lines_of(model, "w1", Sampling(seed), 10) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("smoothing", Smoothing)
@pytest.mark.parametrize("order", [2, 3])
def test_greedy_reports_its_cycle(order, smoothing):
    line = next(model_of(["go on " + "round and again " * 9], order, smoothing).generate("go", GREEDY))
    assert line.words[:4] == ("on", "round", "and", "again")
    assert sorted(line.cycle) == ["again", "and", "round"]
    assert line.words[-3:] == line.cycle
    assert not line.ended


@pytest.mark.parametrize("order", [1, 2, 3, 6, 20])
def test_greedy_follows_the_first_of_next_words_and_its_cycle_is_real(order):
    model = model_of([*random_lines(60), *["w1 w2 " * 30] * 3], order)
    for prompt in ("", "w1", "w5 new", "w9 w3"):
        line = next(model.generate(prompt, GREEDY))
        assert line.ended or line.cycle
        history = prompt.split()
        for word in [*line.words, *line.cycle * 25, *[None] * line.ended]:
            assert model.next_words(" ".join(history), 1)[0].word == word
            history.append(word)


def test_the_length_limit_cuts_a_line():
    model = model_of(["a b c d e"], 2, "mle")
    cut, whole = next(model.generate("", Sampling(length=3))), next(model.generate("", Sampling()))
    assert (cut.continuation, cut.ended, cut.cycle) == ("a b c", False, ())
    assert (whole.continuation, whole.ended) == ("a b c d e", True)


@pytest.mark.parametrize("smoothing", Smoothing)
def test_the_unknown_word_is_never_written(smoothing):
    model = model_of(["a _ _ _ b", "a _ _"], 2, smoothing)
    assert {word for line in lines_of(model, "a", Sampling(), 60) for word in line.words} == {"a", "b"}
    assert {prediction.word for prediction in model.next_words("a _", 9)} <= {"a", "b", None}


def test_maximum_likelihood_after_an_unseen_context():
    model = model_of(["a b c", "d e"], 3, "mle")
    assert next(model.generate("d b", Sampling())).continuation == "c"
    assert model.suggest("d b ", 3) == []
    with pytest.raises(FlashgramError, match="never had this context"):
        model.next_words("d b", 3)


def test_prompts_and_output_are_prose():
    model = model_of(["hello , Berlin . it rains ."], 3, "mle", Splitting.PROSE)
    assert next(model.generate("", GREEDY)).continuation == "Hello, Berlin. It rains."
    line = next(model.generate("HELLO,", GREEDY))
    assert (line.continuation, line.words[0]) == ("Berlin. It rains.", "berlin")


@pytest.mark.parametrize(("text", "word"), [("a pull-", "pull-up"), ("a Ohm’", "Ohm's"), ("a -", "cat")])
def test_a_word_may_go_on_after_a_hyphen_or_an_apostrophe(text, word):
    model = model_of(["a pull-up", "a ohm's", "a - cat", "a a a"], 2, splitting=Splitting.PROSE)
    assert model.suggest(text, 1)[0].word == word


def test_suggestions_complete_the_last_word():
    model = model_of(["the cat .", "the cat .", "the Cairo sun", "the dog", "the ,"], 2, splitting=Splitting.PROSE)
    assert [suggestion.word for suggestion in model.suggest("The ca", 3)] == ["cat", "Cairo"]
    assert [suggestion.word for suggestion in model.suggest("The Ca", 3)] == ["Cat", "Cairo"]
    assert model.suggest("the ca", 1)[0].probability == approx(model.probability("cat", ["the"]))
    for text in ("the ", "", "the cat."):
        assert {suggestion.word for suggestion in model.suggest(text, 99)} == {"the", "cat", "Cairo", "sun", "dog"}
