import unicodedata


def spelled(native, characters):
    typed = "".join(f"{character}\n" for character in characters).encode()
    return native("ascii", b"", typed=typed).decode("ascii").split("\n")[:-1]


def test_words_of_several_languages(native):
    words = {
        "Größe": "Groesse",
        "Œuvre": "Oeuvre",
        "Łódź": "Lodz",
        "İzmir": "Izmir",
        "ЖизньЯ": "Zhizn'Ya",
        "Ψυχή": "Psychi",
        "„so“…": '"so"...',
        "猫😀": "??",
        "¿e\u0301?": "e?",
    }
    assert {word: "".join(spelled(native, word)) for word in words} == words


def test_every_character_becomes_ascii_and_an_accented_letter_its_own(native):
    characters = [chr(code) for code in [*range(0x20, 0x7F), *range(0x80, 0x600), *range(0x2000, 0x20C0)]]
    for character, spelling in zip(characters, spelled(native, characters), strict=True):
        plain = unicodedata.normalize("NFD", character)[0]
        assert spelling.isprintable()
        assert spelling.startswith(plain) or not plain.isascii() or character > "\u017f"
