import json
import random
import re
import unicodedata

from flashgram.boards import BOARDS
from flashgram.render.examples import choose_examples
from sketches import image_of

BLOCKS = [*range(0xC0, 0x2B0), *range(0x370, 0x530), *range(0x1E00, 0x2000)]
LETTERS = [letter for letter in map(chr, BLOCKS) if unicodedata.category(letter) in ("Lu", "Ll", "Lt", "Lo")]
TEXTS = {
    "Größe, Œuvre, Łódź, İzmir, Việt, Azərbaycan": "Groesse, Oeuvre, Lodz, Izmir, Viet, Azerbaycan",
    "ЖизньЯ борщ Їжак ґанок Љубав Ўсё": "Zhizn'Ya borshch Yizhak ganok Ljubav Use",
    "Άλλη μέρα, η Ψυχή με ἀρχή": "Alli mera, i Psychi me archi",
    "10 μF, 10\xa0µF, 5 kΩ, 5 k\u2126, 3 μΩ, μερικά μF": "10 uF, 10 uF, 5 kOhm, 5 kOhm, 3 uOhm, merika uF",
    "η = 0.9, β, ΔV, 2πf": "eta = 0.9, beta, DeltaV, 2pif",
    "5–7, −3, 3·4, 1½, 10¹², 10⁻⁶, 10₂, ±1, 20 °C": "5-7, -3, 3*4, 1 1/2, 10^12, 10^-6, 10_2, +/-1, 20 degC",
    "a ≠ b ≤ c, a =\u0338 b": "a != b <= c, a =? b",
    "„so“… ¿e\u0301?": '"so"... e?',
    "猫😀\U000100e4": "???",
}


def spelled(native, texts, table=""):
    typed = "".join(f"{text}\n" for text in texts).encode()
    return native("ascii", table.encode(), typed=typed).decode("ascii").split("\n")[:-1]


def test_words_units_and_numbers_keep_their_meaning(native):
    assert spelled(native, TEXTS) == list(TEXTS.values())


def test_every_letter_has_a_spelling_in_its_case_and_an_accented_one_that_of_its_base(native):
    spellings = dict(zip(LETTERS, spelled(native, [f"αα{letter}" for letter in LETTERS]), strict=True))
    for letter, spelling in spellings.items():
        spelling, base = spelling.removeprefix("aa"), unicodedata.normalize("NFD", letter)[0]
        assert spelling and "?" not in spelling, letter
        assert spelling.startswith(base) or not base.isascii(), letter
        assert not (spelling[0].isupper() and letter.islower()), letter
        assert not (spelling[0].islower() and letter.isupper()), letter


def test_broken_utf8_is_survived(native):
    assert native("ascii", b"", typed="10µF".encode("latin-1")) == b"10?F"
    noise = random.Random(1).randbytes(5000)
    assert native("ascii", b"", typed=noise).isascii()


def test_a_small_boards_own_table_spells_the_models_letters_as_the_whole_one_does(native):
    words = ["größe", "łódź", "ґанок", "μέρα", "μf", "–", "việt"]
    sketches, _ = choose_examples(image_of(3000).ljust(11_000), words, BOARDS["uno"], "notes")
    table = re.search(r'SPELLINGS\[\] FG_ROM = (".*");', sketches["examples/KeypadPager/KeypadPager.ino"].decode())
    texts = [*words, *map(str.upper, words)]
    assert spelled(native, [*texts, "ж"], json.loads(table[1])) == [*spelled(native, texts), "?"]
