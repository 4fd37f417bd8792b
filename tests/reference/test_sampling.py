"""What is sampled has the documented distribution."""

from collections import Counter
from itertools import islice, pairwise

import pytest

from flashgram import FlashgramError
from flashgram.corpus.prose import Role
from flashgram.corpus.tokenizer import Splitting
from flashgram.image.contents import END_ROLE, Contents, WordClass
from flashgram.image.writer import pack
from flashgram.model import Sampling
from flashgram.reference.model import ImageModel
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


def test_frequencies_match_the_tables_at_every_level():
    classes = [WordClass(END_ROLE, [""], [(1, 256)]), WordClass(Role.MUTED, [""], [(1, 256)])]
    classes += [WordClass(Role.WORD, ["a", "b", "c"], [(1, 128), (2, 128)])]
    classes += [WordClass(Role.WORD, [word], [(1, 256)]) for word in "def"]
    contents = Contents(
        *(3, Splitting.PROSE, 0, classes),
        words_after_two_words={(0, 0): [(0x201, 8)]},
        words_after_word={0: [(0x300, 6), (0x200, 2)]},
        classes_after_word={0: [(4, 16)]},
        classes_after_two_classes={(0, 0): [(2, 24), (3, 8)]},
        classes_after_class={0: [(5, 60), (2, 20)]},
    )
    # Escapes count an eighth in word tables, a quarter in the next two, and nothing in a class's row.
    to_bigram = 31 / (8 + 31)
    to_word_row = to_bigram * 31 / (8 + 31)
    to_pair_row = to_word_row * 60 / (16 + 60)
    to_class_row = to_pair_row * 56 / (32 + 56)
    first_class = to_pair_row * 24 / 88 + to_class_row * 20 / 80
    head = sum(r * r // 256 < 128 for r in range(255)) / 255
    weights = {
        "a": to_bigram * 2 / 39 + first_class * head,
        "b": 8 / 39 + first_class * (1 - head) / 2,
        "c": first_class * (1 - head) / 2,
        "d": to_bigram * 6 / 39 + to_pair_row * 8 / 88,
        "e": to_word_row * 16 / 76,
        "f": to_class_row * 60 / 80,
    }
    seen = first_words(ImageModel(pack(contents)))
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
    contents = Contents(2, Splitting.PROSE, 0, classes, words_after_word={0: [(0x200, 40)]}, root=[(1, 150), (3, 100)])
    assert first_words(ImageModel(pack(contents)), 1, temperature=0) == {"common": 1}


def test_nothing_that_looks_broken_is_sampled():
    marks = {"(": 50, '"': 30, ",": 40, ".": 40, None: 40} | dict.fromkeys("abcdefghijklmnopqrstuvwxy", 2)
    model = chain_model(dict.fromkeys(marks, marks))
    for line in islice(model.generate("", Sampling()), 300):
        assert len(line.words) >= 3
        assert not {"(", '"'} & set(line.words)
        assert line.words[0].isalpha() and (line.words[-1] != "," or not line.ended)
        assert all(b != w and (b + w).strip(".,") for b, w in pairwise(line.words))


def test_a_line_ends_at_the_first_stop_past_a_quarter_of_the_length():
    model = chain_model({None: {"a": 255}, "a": {"b": 255}, "b": {".": 255}, ".": {"a": 255}})
    line = next(model.generate("", Sampling(length=20)))
    assert (line.continuation, line.ended) == ("A b. A b.", True)


def test_the_length_limit_cuts_a_line():
    line = next(reciting(*"abcde").generate("", Sampling(length=4)))
    assert (line.continuation, line.ended, line.cycle) == ("A b c d", False, ())


@pytest.mark.parametrize("settings", [{"top_k": 9}, {"temperature": 11}, {"length": 256}, {"seed": 2**32}])
def test_settings_that_a_board_cannot_take_are_refused(settings):
    with pytest.raises(FlashgramError, match="A board takes"):
        next(FOUR_WORDS.generate("", Sampling(**settings)))
