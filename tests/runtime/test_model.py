"""A packed image holds just the model that was put into it."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

from flashgram.image.layout import END_WORD, UNKNOWN_WORD, Level
from flashgram.image.reader import open_image
from flashgram.image.writer import pack
from flashgram.measures.keystrokes import Typist
from flashgram.runtime.model import ImageModel
from flashgram.text.prose import Role, role_of
from flashgram.text.tokenizer import Splitting, fold
from lab_texts import corpus_of, outcomes
from random_models import random_contents

SEEDS = range(12)


def formula(contents, a, b, w):
    """The formula of docs/internals/method.md, from the tables before packing."""

    def mix(table, entry, lower):
        return dict(table).get(entry, 0) / 256 + (1 - sum(q for _, q in table) / 256) * lower

    def table(level, *context):
        return contents.tables[level].get(context, [])

    p = mix(table(Level.ROOT, 0, 0), w >> 8, 1 / len(contents.classes))
    p = mix(table(Level.CLASSES_AFTER_CLASS, 0, b >> 8), w >> 8, p)
    p = mix(table(Level.CLASSES_AFTER_TWO_CLASSES, a >> 8, b >> 8), w >> 8, p)
    p = mix(table(Level.CLASSES_AFTER_WORD, 0, b), w >> 8, p)
    p *= [weight / 256 / size for size, weight in contents.classes[w >> 8].bands for _ in range(size)][w & 255]
    p = mix(table(Level.WORDS_AFTER_WORD, 0, b), w, p)
    return mix(table(Level.WORDS_AFTER_TWO_WORDS, a, b), w, p)


def with_trigram(contents, table):
    """At the start of a line, and no other."""
    return replace(contents, tables=contents.tables | {Level.WORDS_AFTER_TWO_WORDS: {(0, 0): table}})


def names_of(contents):
    name = str if contents.splitting is Splitting.TOKENIZED else fold
    words = {
        c << 8 | rank: name(word)
        for c, members in enumerate(contents.classes)
        for rank, word in enumerate(members.spellings)
    }
    return words | {END_WORD: None, UNKNOWN_WORD: "unheard-of-0"}


def histories(model, seed):
    rng = random.Random(seed)
    return [[], ["unheard-of"], *(rng.choices(model.words, k=rng.randint(1, 3)) for _ in range(6))]


@pytest.mark.parametrize("seed", SEEDS)
def test_probabilities_are_the_formulas(seed):
    contents = random_contents(seed, contexts=20)
    model, names = ImageModel(pack(contents)), names_of(contents)
    words = [word for word in names if word != END_WORD]
    pairs = [
        *contents.tables[Level.WORDS_AFTER_TWO_WORDS],
        *(
            (words[-1], b)
            for _, b in contents.tables[Level.WORDS_AFTER_WORD] | contents.tables[Level.CLASSES_AFTER_WORD]
        ),
    ]
    pairs = [(a, b) for a, b in pairs if a in words and b in words] + [(END_WORD, END_WORD), (END_WORD, words[-1])]
    for a, b in pairs:
        history = [names[word] for word in (a, b) if word != END_WORD]
        for w in list(names)[:: 1 + len(names) // 40]:
            assert model.probability(names[w], history) == pytest.approx(formula(contents, a, b, w), rel=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_spellings_survive_packing(seed):
    contents = random_contents(seed)
    assert ImageModel(pack(contents)).classes == [word_class.spellings for word_class in contents.classes[2:]]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_distribution_sums_to_one_and_gives_every_word_a_chance(seed):
    model = ImageModel(pack(random_contents(seed)))
    for history in histories(model, seed):
        each = [model.probability(word, history) for word in [*model.words, None, "unheard-of"]]
        assert math.fsum(each) == pytest.approx(1, abs=1e-12)
        assert min(each) > 0
        assert model.distribution(history) == pytest.approx(each[:-2])


@pytest.mark.parametrize("seed", SEEDS)
def test_scoring_a_text_agrees_with_scoring_each_word(seed):
    model = ImageModel(pack(random_contents(seed, contexts=200)))
    lines = [" ".join([*history, "Unheard", "unheard-of", *history]) for history in histories(model, seed)]
    each = [model.probability(word, history) for line in lines for word, history in outcomes(line)]
    assert model.probabilities(corpus_of(lines)) == pytest.approx(each)


@pytest.mark.parametrize("seed", SEEDS)
def test_next_words_are_the_likeliest_of_all(seed):
    model = ImageModel(pack(random_contents(seed)))
    for history in histories(model, seed):
        best = sorted((model.probability(word, history) for word in [*model.words, None]), reverse=True)[:5]
        listed = model.next_words(" ".join(history), 5)
        assert [prediction.probability for prediction in listed] == pytest.approx(best, abs=1e-8)


@pytest.mark.parametrize("seed", SEEDS)
def test_suggestions_are_the_likeliest_completions_and_the_keystroke_count_uses_them(seed):
    model = ImageModel(pack(random_contents(seed, words=300)))
    keyboard, name = Typist(model), str if model.splitting is Splitting.TOKENIZED else fold
    offered = [word for word in model.words if not role_of(word, model.splitting) & Role.PUNCTUATION]
    for history, word in zip(
        histories(model, seed), (word for word in offered[::7] if word.isalpha() and word < "\u3000"), strict=False
    ):
        saved = 0
        for typed in reversed(range(len(word))):
            listed = model.suggest(" ".join([*history, word[:typed]]), 3)
            rivals = [model.probability(other, history) for other in offered if other.startswith(word[:typed])]
            exact = [guess.probability for guess in listed[: len(rivals)]]  # forgiven matches may follow
            assert exact == pytest.approx(sorted(rivals)[::-1][:3], abs=1e-8)
            saved = len(word) - typed if word in [name(guess.word) for guess in listed] else saved
        assert keyboard.keys_saved(word, model.distribution(history)) == saved


def test_the_census_counts_every_byte_and_entry():
    contents = with_trigram(random_contents(2, words=300, contexts=20), [(0x200, 9), (0, 1)])
    image = pack(contents)
    opened = open_image(image)
    assert sum(opened.sizes().values()) == len(image)
    listed = [word for table in contents.tables[Level.WORDS_AFTER_WORD].values() for word, _ in table]
    assert list(map(sum, opened.listed_words())) == [2, len(listed) - listed.count(0x100)]  # the unknown word is none
    trigram = image.rindex(bytes([2, 0, 9, 0, 0, 10]))
    assert (opened.part_at(4), opened.part_at(trigram)) == ("the header and index", "the trigram tables")


def test_distribution_is_in_the_order_of_words():
    contents = with_trigram(random_contents(1, words=50, contexts=1), [(0x200, 250)])
    model = ImageModel(pack(contents))
    assert model.words[np.argmax(model.distribution([]))] == names_of(contents)[0x200]
