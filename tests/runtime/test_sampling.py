"""What is sampled has the documented distribution."""

from collections import Counter
from functools import cache
from itertools import islice, pairwise

import numpy as np
import pytest

from flashgram import FlashgramError
from flashgram.image.layout import END_ROLE, Contents, Level, WordClass
from flashgram.image.writer import pack
from flashgram.model import Sampling
from flashgram.runtime.model import ImageModel
from flashgram.text.prose import Role
from flashgram.text.tokenizer import Splitting
from sketches import image_of
from small_models import chain_model, reciting

DRAWS = 20_000
CRITICAL = {3: 16.3, 5: 20.5}  # chi-square at p = 0.001, by degrees of freedom
FOUR_WORDS = chain_model({None: {"a": 128, "b": 64, "c": 42, "d": 21}})


def first_words(model, draws=DRAWS, **settings):
    return Counter(line.words[0] for line in islice(model.generate("", Sampling(length=1, **settings)), draws))


def chi_square(seen, weights):
    assert seen.keys() <= weights.keys()
    expected = {word: seen.total() * weight / sum(weights.values()) for word, weight in weights.items()}
    return sum((seen[word] - count) ** 2 / count for word, count in expected.items())


@cache
def fitted():
    return ImageModel(image_of(6000))


def excess_distance(seen, due):
    """The total variation between draws and their due shares, less what as many perfect draws would show."""
    words, draws = list(due), seen.total()
    assert seen.keys() <= due.keys()
    shares = np.array(list(due.values())) / sum(due.values())
    perfect = np.random.default_rng(1).multinomial(draws, shares, 20) / draws
    noise = np.abs(perfect - shares).sum(axis=1).mean() / 2
    return np.abs(np.array([seen[word] for word in words]) / draws - shares).sum() / 2 - noise


@pytest.mark.parametrize("top_k", [0, 5])
@pytest.mark.parametrize("temperature", [0.1, 0.3, 0.7, 1, 1.5, 4])
@pytest.mark.parametrize("context", [slice(0, 0), slice(3, 5), slice(200, 201)], ids=["start", "common", "rare"])
def test_a_draw_follows_the_reported_model_to_the_power_of_one_over_the_temperature(context, temperature, top_k):
    model = fitted()
    history = model.words[context]
    reported = {word: model.probability(word, history) for word in model.words if word != "."}
    likeliest = sorted(reported, key=reported.get, reverse=True)[: top_k or None]
    lines = model.generate(" ".join(history), Sampling(temperature=temperature, top_k=top_k, length=1))
    seen = Counter(line.words[0] for line in islice(lines, 3000))
    assert excess_distance(seen, {word: reported[word] ** (1 / temperature) for word in likeliest}) < 0.03
    if not top_k and 0.3 <= temperature <= 1.5:
        assert excess_distance(seen, {word: reported[word] ** (0.5 / temperature) for word in likeliest}) > 0.03


def test_every_level_is_drawn_from_as_it_is_reported():
    classes = [WordClass(END_ROLE, [""], [(1, 256)]), WordClass(Role.MUTED, [""], [(1, 256)])]
    classes += [WordClass(Role.WORD, ["a", "b", "c"], [(1, 128), (2, 128)])]
    classes += [WordClass(Role.WORD, [word], [(1, 256)]) for word in "def"]
    tables = [[(0x201, 28)], [(0x300, 26), (0x200, 12)], [(4, 46)], [(2, 54), (3, 18)], [(5, 60), (2, 20)], [(4, 99)]]
    at_the_start = {level: {(0, 0): table} for level, table in zip(Level, tables, strict=True)}
    model = ImageModel(pack(Contents(3, Splitting.PROSE, 0, classes, at_the_start)))
    seen, weights = first_words(model), {word: model.probability(word, []) for word in "abcdef"}
    assert chi_square(seen, weights) < CRITICAL[5]
    assert chi_square(seen, weights | {"c": 1.2 * weights["c"]}) > CRITICAL[5]


def test_neighbouring_seeds_draw_independently():
    seen = Counter(next(FOUR_WORDS.generate("", Sampling(seed, length=1))).words[0] for seed in range(4000))
    assert chi_square(seen, {"a": 128, "b": 64, "c": 42, "d": 21}) < CRITICAL[3]


@pytest.mark.parametrize("temperature", [0.5, 1, 2])
def test_top_k_samples_the_likeliest_words_at_the_temperature(temperature):
    weights = {word: FOUR_WORDS.probability(word, []) ** (1 / temperature) for word in "abcd"}
    assert chi_square(first_words(FOUR_WORDS, 4000, top_k=4, temperature=temperature), weights) < CRITICAL[3]
    assert first_words(FOUR_WORDS, 200, top_k=2, temperature=temperature).keys() == {"a", "b"}


def test_each_step_of_temperature_flattens_the_choice():
    shares = [first_words(FOUR_WORDS, 2500, temperature=t)["a"] / 2500 for t in (0, 0.3, 0.5, 0.7, 1, 1.5, 3)]
    assert shares[0] == 1
    assert all(cooler > warmer + 0.03 for cooler, warmer in pairwise(shares))


@pytest.mark.parametrize(("lead", "period"), [(0, 1), (0, 2), (3, 3), (7, 5), (20, 2), (2, 30)])
def test_greedy_decoding_stops_at_a_cycle_and_names_it(lead, period):
    words = [f"w{number}" for number in range(lead + period)]
    model = chain_model({b: {w: 200} for b, w in pairwise([None, *words, words[lead]])})
    line = next(model.generate("", Sampling(temperature=0, length=255)))
    assert not line.ended
    assert sorted(line.cycle) == sorted(words[lead:])
    assert len(line.words) <= (lead + period + 2 if lead + period < 7 else 3 * (lead + period))


def test_greedy_takes_the_likeliest_word_and_not_the_heaviest_entry():
    classes = [WordClass(END_ROLE, [""], [(1, 256)]), WordClass(Role.MUTED, [""], [(1, 256)])]
    classes += [WordClass(Role.WORD, [word], [(1, 256)]) for word in ("stored", "common")]
    tables = {Level.WORDS_AFTER_WORD: {(0, 0): [(0x200, 40)]}, Level.ROOT: {(0, 0): [(1, 150), (3, 100)]}}
    contents = Contents(2, Splitting.PROSE, 0, classes, tables)
    assert first_words(ImageModel(pack(contents)), 1, temperature=0) == {"common": 1}


def test_nothing_that_looks_broken_is_sampled():
    marks = {"(": 50, '"': 30, ",": 40, ".": 40, None: 40} | dict.fromkeys("abcdefghijklmnopqrstuvwxy", 2)
    model = chain_model(dict.fromkeys(marks, marks))
    for line in islice(model.generate("", Sampling()), 300):
        assert not {"(", '"'} & set(line.words)
        assert line.words[0].isalpha() and (line.words[-1] != "," or not line.ended)
        assert all((b + w).strip(".,") for b, w in pairwise(line.words))


@pytest.mark.parametrize("settings", [{}, {"temperature": 0}, {"temperature": 0.5}, {"temperature": 2}, {"top_k": 2}])
def test_a_reply_never_opens_with_a_full_stop(settings):
    model = chain_model({None: {"a": 255}, "a": {".": 240, None: 10, "b": 5}, "b": {".": 255}, ".": {None: 255}})
    lines = islice(model.generate("a", Sampling(**settings)), 50)
    assert {line.words[0] for line in lines} <= {"a", "b"}


def test_the_length_limit_cuts_a_line():
    line = next(reciting(*"abcde").generate("", Sampling(length=4)))
    assert (line.continuation, line.ended, line.cycle) == ("A b c d", False, ())


@pytest.mark.parametrize("settings", [{"top_k": 9}, {"temperature": 11}, {"length": 256}, {"seed": 2**32}])
def test_settings_that_a_board_cannot_take_are_refused(settings):
    with pytest.raises(FlashgramError, match="A board takes"):
        next(FOUR_WORDS.generate("", Sampling(**settings)))
