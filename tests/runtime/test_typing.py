"""The input method, as a program that loads a model sees it."""

import math
import random
import re
from string import ascii_lowercase

import pytest

import flashgram
from flashgram import FlashgramError
from flashgram.image.writer import pack
from flashgram.measures.keystrokes import keystroke_savings
from flashgram.reference.console import Console
from flashgram.reference.consoles import TypingConsole
from flashgram.runtime.model import ImageModel
from flashgram.text.tokenizer import Splitting
from lab_texts import corpus_of
from random_models import random_contents
from sketches import image_of
from small_models import chain_model

FOUR_SWITCHES = "1abcdef 2ghijkl 3mnopqr 4stuvwxyz'"


def model_of(*words, memory=0, **followers):
    """At the start of a line the words are likely in this order."""
    weights = {word: len(words) - place for place, word in enumerate(words)}
    return ImageModel(chain_model({None: weights, **followers}).image, memory)


def words(predictions):
    return [prediction.word for prediction in predictions]


def test_keys_find_whole_and_begun_words_in_context():
    model = model_of("good", "home", "gone", "going", "in", "at", at={"home": 90})
    assert words(model.keypad("", "4663", 5)) == ["good", "home", "gone"]
    assert words(model.keypad("at", "4663", 2)) == words(model.keypad("at ", "4663", 2)) == ["home", "good"]
    assert words(model.keypad("", "46", 9)) == ["good", "home", "gone", "going", "in"]
    assert words(model.keypad("", "46", 9, whole=True)) == ["in"]
    assert model.keypad("at", "", 3) == model.suggest("at ", 3)


@pytest.mark.parametrize(
    ("word", "keys"),
    [
        ("abcdefghijklmnopqrstuvwxyz", "22233344455566677778889999"),
        ("абвгдеёжзийклмноп", "22223333344445555"),
        ("рстуфхцчшщъыьэюя", "6666777788889999"),
        ("αβγδεζηθικλμ", "222333444555"),
        ("νξοπρσςτυφχψωά", "66677778889992"),
        ("їжак", "4324"),
        ("don't", "36618"),
        ("Größe", "47673"),
        ("Łódź", "5639"),
        ("Việt", "8438"),
        ("DL1ABC", "351222"),
    ],
)
def test_letters_lie_on_their_usual_keys(word, keys):
    assert words(model_of(word, "other").keypad("", keys, 3, whole=True)) == [word]


def test_keys_of_ones_own():
    model = model_of("help", "heiß", "yes", "да")
    assert words(model.keypad("", "212", 3, layout=FOUR_SWITCHES)) == ["help", "heiß"]
    assert words(model.keypad("", "2124", 3, layout=FOUR_SWITCHES)) == ["heiß"]
    assert words(model.keypad("", "><", 3, layout="<абвг >ДЕЖ")) == ["да"]
    with pytest.raises(FlashgramError, match=r"no key '5'\. The keys are 1 2 3 4"):
        model.keypad("", "15", 3, layout=FOUR_SWITCHES)
    with pytest.raises(FlashgramError, match="as its name"):
        model.keypad("", "1", 3, layout="abc def")


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("dont", "don't"),
        ("cest", "c'est"),
        ("Kapazita", "Kapazität"),
        ("helo", "hello"),
        ("comite", "committee"),
        ("email", "e-mail"),
        ("etè", "été"),
        ("елка", "ёлка"),
        ("καλημερα", "καλημέρα"),
    ],
)
def test_what_is_forgiven(typed, word):
    assert words(model_of("other", word).suggest(typed, 3)) == [word]


def test_exact_matches_come_first_and_other_letters_are_not_forgiven():
    model = model_of("we'll", "well", "wall", "welt")
    assert words(model.suggest("wel", 9)) == ["well", "welt", "we'll"]
    assert model.suggest("wel", 9)[2].probability == pytest.approx(model.probability("we'll", []))
    assert words(model.suggest("wel", 2)) == ["well", "welt"]


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        *[(typed, "the") for typed in ("hte", "teh", "thw", "rhe", "tthe", "thee")],
        *[(typed, "want") for typed in ("wnat", "qant", "wsnt", "ant", "wnt", "xwant", "wantt")],
        *[(typed, "tomorrow") for typed in ("otmo", "tomp", "omor", "tmorrow", "tomorrwo")],
        ("helpp", "help"),
        ("Grsöe", "Größe"),
        ("пирвет", "привет"),
        ("Zeo", "Zoë"),
    ],
)
def test_one_typo_is_forgiven(typed, word):
    model = model_of("the", "want", "help", "tomorrow", "Größe", "привет", memory=128)
    model.learn("Zoë")
    assert words(model.suggest(typed, 3)) == [word]


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        *(("Tomo", "Tomorrow"), ("see you TOM", "TOMORROW"), ("T", "Tomorrow"), ("Tmorrow", "Tomorrow")),
        *(("Dont", "Don't"), ("DONT", "DON'T"), ("lon", "London"), ("McD", "McDonald"), ("Ip", "IPhone")),
        *(
            ("Ét", "Été"),
            ("ÉT", "ÉTÉ"),
            ("Прив", "Привет"),
            ("ПРИВЕ", "ПРИВЕТ"),
            ("Qu", "Quokka"),
            ("Hi. qu", "quokka"),
        ),
    ],
)
def test_a_suggestion_keeps_the_capitals_that_were_typed(typed, word):
    model = model_of("tomorrow", "don't", "London", "mcdonald", "iPhone", "été", "привет", memory=128)
    model.learn("quokka")
    assert words(model.suggest(typed, 3)) == [word]
    assert "tomorrow" in words(model.keypad(typed, "866", 3) + model.next_words(typed, 9))


@pytest.mark.parametrize("console", [Console, TypingConsole])
def test_each_console_keeps_them_too(console):
    replies = console(model_of("tomorrow").image).feed(b"/suggest Tomo\n/suggest TOmo\n/suggest tomo\n")
    assert re.findall(rb"(?i)tomorrow", replies) == [b"Tomorrow", b"TOMORROW", b"tomorrow"]


def test_a_swap_is_a_likelier_typo_than_a_wrong_letter():
    model = model_of("hee", "hate", "the")
    assert words(model.suggest("hte", 3)) == ["hate", "the", "hee"]


@pytest.mark.parametrize("typed", ["wntaa", "xx", "tmo", "2025", "ht"])
def test_two_typos_too_few_letters_and_digits_are_not_forgiven(typed):
    assert model_of("the", "want", "tomorrow", "2024").suggest(typed, 3) == []


def test_letters_are_ranked_by_the_words_that_they_lead_to():
    model = model_of("the", "to", "tea", "don't", "at", at={"tea": 200})
    assert words(model.next_letters("t"))[:3] == words(model.next_letters("T"))[:3] == ["h", "o", "e"]
    assert words(model.next_letters("at t"))[0] == "e"
    assert [words(model.next_letters(text))[0] for text in ("", "to", "don")] == ["t", " ", "'"]
    for text in ("", "t", "qqq", "x" * 60):
        letters = model.next_letters(text)
        chances = [letter.probability for letter in letters]
        assert sorted(words(letters)) == sorted(" " * bool(text) + "'" + ascii_lowercase)
        assert chances == sorted(chances, reverse=True)
        assert sum(chances) == pytest.approx(1, abs=0.01)


def test_the_letters_of_an_unknown_word_follow_the_models_spellings_and_the_memory():
    model = model_of("quiet", "quick", "liquid", "привет", memory=128)
    assert [words(model.next_letters(text))[0] for text in ("sq", "squ", "Зап", "ПРИ")] == ["u", "i", "р", "в"]
    assert set(words(model.next_letters("Зорб"))[:7]) == set("привет ")
    model.learn("Iraqi Iraqi Zoë")
    assert [words(model.next_letters(text))[0] for text in ("iraq", "zo", "Chlo")] == ["i", "ë", "ë"]


def test_a_new_word_is_learned_once_and_forgotten():
    model = model_of("you", "see", memory=128)
    model.learn("see Zoë, DL1ABC and zoë at 1234.\nsee ZOË")
    assert words(model.suggest("zoe", 3)) == words(model.keypad("", "963", 3)) == ["ZOË"]
    assert words(model.suggest("see d", 3)) == ["DL1ABC"]
    assert model.suggest("12", 3) == []
    model.forget("Zoë")
    assert (model.suggest("z", 3), words(model.suggest("d", 3))) == ([], ["DL1ABC"])
    model.forget()
    assert model.suggest("", 9) == model_of("you", "see").suggest("", 9)


def test_recent_frequent_and_fitting_words_are_favoured():
    model = model_of("to", "from", memory=256)
    for line, best in [("Ada", "Ada"), ("Abel", "Abel"), ("Ada\nAda\nAlf", "Ada"), ("to Amy\nfrom Ann", "Ada")]:
        model.learn(line)
        assert words(model.suggest("A", 1)) == [best]
    assert words(model.suggest("to A", 1) + model.suggest("from A", 1)) == ["Amy", "Ann"]


@pytest.mark.parametrize(
    "line",
    ["Please call Siobhan.", "Thank you Oluwaseun", "I am at the ford", "Where are the goats?", "I need insulin"],
)
def test_a_line_that_was_learned_once_helps_the_next_time(line):
    model, (*before, last) = flashgram.load("ready:en-small-1", memory=1024), line.rstrip(".?").split()
    text = " ".join([*before, ""])
    assert last not in words(model.suggest(text, 3))
    model.learn(f"{line}\nSee you there at six\nWe have found a dry hut")
    assert last in words(model.suggest(text, 3))
    model.save_memory(eeprom := bytearray(1024))
    model.forget()
    model.load_memory(eeprom)
    assert last in words(model.keypad(text, "", 3))


def test_a_word_of_the_model_rises_and_its_probability_is_the_models():
    model = ImageModel(image_of(6000), memory=512)
    word = model.suggest("k", 8)[-1].word
    model.learn(f"{word}\nKzz\n" * 30)
    assert set(words(model.suggest("k", 2))) == {word, "Kzz"}
    for offer in model.suggest("k", 5):
        assert offer.probability == pytest.approx(model.probability(offer.word, []), rel=1e-4)


@pytest.mark.parametrize(("memory", "kept"), [(128, 15), (129, 16), (65_535, 600)])
def test_the_oldest_words_make_room(memory, kept):
    model, names = model_of("a", memory=memory), [f"Q{number:04}" for number in range(600)]
    model.learn(" ".join(names))
    assert sorted(words(model.suggest("Q", 2000))) == names[-kept:]


def test_a_word_that_is_used_often_outlasts_newer_ones_but_not_for_ever():
    model, names = model_of("a", memory=128), [f"Q{number:04}" for number in range(30)]
    model.learn(" ".join(["Zoe"] * 30 + ["Zak"] + names[:17]))
    assert words(model.suggest("Z", 3)) == ["Zoe"]
    model.learn(" ".join(names[17:]))
    assert model.suggest("Z", 3) == []


def test_words_that_a_full_stop_joins_are_learned_apart():
    model = model_of("a", "node.js", memory=128)
    model.learn("Quito.Quebec node.js")
    assert sorted(words(model.suggest("", 9))) == ["Quebec", "Quito", "a", "node.js"]


def test_without_a_memory_learning_and_saving_are_refused():
    model = model_of("a")
    for call, argument in ((model.learn, "Zoe"), (model.save_memory, bytearray(128)), (model.load_memory, bytes(128))):
        with pytest.raises(FlashgramError, match=r"no memory.*memory=1024"):
            call(argument)
    with pytest.raises(FlashgramError, match="128 to 65,535 bytes"):
        model_of("a", memory=127)


@pytest.mark.parametrize("seed", range(6))
def test_probabilities_sum_to_one_and_count_the_whole_line(seed):
    image, rng = pack(random_contents(seed, words=150)), random.Random(seed)
    model, plain = ImageModel(image, rng.choice([128, 4096])), ImageModel(image)
    line = rng.choices([*rng.choices(model.words, k=20), "qzx", "Zoë"], k=60)
    for history in (line[:length] for length in (0, 1, 60, 30, 31)):
        known = [model.probability(word, history) for word in model.words]
        assert math.fsum(
            [*known, model.probability(None, history), model.probability("qzx", history)]
        ) == pytest.approx(1)
        assert model.distribution(history) == pytest.approx(known)
        assert known[:9] == [ImageModel(image, model.memory).probability(word, history) for word in model.words[:9]]
    rare = min(filter(str.isalpha, model.words), key=lambda word: plain.probability(word, []) + (word > "\u0900"))
    assert model.probability(rare, [rare, *line[:5]]) > plain.probability(rare, line[:5])
    assert model.suggest("", 5) == plain.suggest("", 5)


def test_learned_words_outlast_a_new_export():
    old, new = ImageModel(image_of(6000), memory=128), model_of("Zoe", "b", memory=128)
    old.learn(f"Zoe {old.words[-1]} Quito")
    old.save_memory(eeprom := bytearray(b"\xff" * 128))
    assert new.load_memory(eeprom)
    assert sorted(words(new.suggest("", 9))) == sorted(["Quito", "Zoe", "b", old.words[-1]])
    for foreign in (bytes(128), b"\xff" * 128, eeprom.replace(b"fg\1", b"fg\2"), eeprom.replace(b"Q", b"q")):
        assert not new.load_memory(foreign)
    assert words(new.suggest("Q", 3)) == ["Quito"]


def test_a_save_of_the_first_version_stays_readable():
    model = model_of("a", memory=128)
    assert model.load_memory(bytes.fromhex("6667010001005a6fc3ab0000f8df9fe1").ljust(128, b"\xff"))
    assert words(model.suggest("Z", 3)) == ["Zoë"]


@pytest.mark.parametrize(("release", "place"), [("second_release", "quay"), ("third_release", "noon")])
def test_what_a_release_saved_loads_and_is_saved_again_around_other_data(request, release, place):
    model, eeprom = model_of("a", memory=128), bytearray((request.getfixturevalue(release) / "eeprom.bin").read_bytes())
    eeprom[300:308] = eeprom[1016:] = b"settings"
    assert model.load_memory(eeprom)
    assert set(words(model.suggest("", 9))) == {"Zorblat", "a", "at", "meet", place}
    model.forget("Zorblat")
    model.save_memory(eeprom)
    model.forget()
    assert model.load_memory(eeprom)
    assert set(words(model.suggest("", 9))) == {"a", "at", "meet", place}
    assert (eeprom.count(b"settings"), eeprom.count(b"Zorblat")) == (2, 0)


@pytest.mark.parametrize("size", [1024, 1001, 4096])
def test_a_save_touches_only_the_bytes_that_its_words_need(size):
    model, eeprom = model_of("a", memory=512), bytearray(b"U" * size)
    for count in range(1, 50):
        model.learn(f"Q{count:04}")
        model.save_memory(eeprom)
        needed = 9 + 8 * count
        assert len(eeprom.rstrip(b"U")) <= max(128, 2 * needed) + needed
        assert size - eeprom.count(b"U") <= 3 * needed  # with a place that the second save has left
        assert (other := model_of("a", memory=512)).load_memory(eeprom)
        assert len(other.suggest("Q", 99)) == count
    model.forget()
    model.save_memory(eeprom)
    assert not re.search(rb"Q\d", eeprom)


@pytest.mark.parametrize("unwanted", ["Secret", None])
def test_forgotten_words_leave_the_storage(unwanted):
    model, eeprom = model_of("a", memory=256), bytearray(b"\xff" * 256)
    for line in ("Secret", "Quito Quebec Qatar"):
        model.learn(line)
        model.save_memory(eeprom)
    assert eeprom.count(b"Secret") == 2
    model.forget(unwanted)
    model.save_memory(eeprom)
    assert not re.search(b"Se|ec?re|et", eeprom)
    for at in range(len(eeprom)):
        model.forget()
        assert model.load_memory(eeprom[:at] + bytes([eeprom[at] ^ 1 << at % 8]) + eeprom[at + 1 :])
        assert sorted(words(model.suggest("", 9))) == (["Qatar", "Quebec", "Quito", "a"] if unwanted else ["a"])


def test_a_small_storage_keeps_new_words_before_the_models_own():
    model = ImageModel(image_of(6000), memory=1024)
    model.learn(" ".join(["Quito", *model.words[-100:]]))
    model.save_memory(eeprom := bytearray(128))
    model.forget()
    assert model.load_memory(eeprom)
    assert words(model.suggest("Q", 1)) == ["Quito"]


def test_hidden_words_cost_keys_and_a_memory_saves_some():
    image = chain_model({None: {"abc": 200}}, Splitting.TOKENIZED).image

    def saved(lines, memory=0):
        return keystroke_savings(ImageModel(image, memory), corpus_of(lines, Splitting.TOKENIZED)).with_context

    assert saved(["abc", "abc unknown ."]) == 6 / 16
    assert saved(["abc", "abc unknown <unk>"]) == 6 / 24
    assert (saved(["Quito", "Quito ."]), saved(["Quito", "Quito ."], memory=128)) == (0, 5 / 12)
