"""Tables of cards, glossaries and fortunes, whose entries come out exactly as they were written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import flashgram
from flashgram import FlashgramError
from flashgram.image.answers import read_cards
from flashgram.image.reader import Image
from flashgram.purposes.answers import Deck
from flashgram.purposes.answers.definitions import Wording
from flashgram.purposes.answers.topics import Topic

CARDS = ["Ohm: The unit of resistance, named after Georg Ohm.", "Gold: 79", 'Why "iOS"? It’s a name. Just that.']
FORTUNES = [
    "You will meet a tall, dark stranger. Run.",
    "Why did the hen cross the road? Nobody asked her.",
    "Rule one: never explain a joke (e.g. this one).",
    "A day without sunshine is, you know, night. -- Anonymous",
    "Tomorrow is another day!",
]


def listed(folder, name, text):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    made = flashgram.export(folder / name, folder / "board", purpose="answers")
    return made.listings[-1].read_text("utf-8").splitlines()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Ohm,"The unit of resistance, named after Georg Ohm."\nGold,79\n"Why ""iOS""?",{}\n'),
        (
            "excel.csv",
            "\ufeffsep=;\r\nMy cards;;\r\n;;\r\nQuestion;Answer;\r\nOhm;The unit of resistance, named after Georg Ohm.;"
            '\r\nGold;79;\r\n"Why ""iOS""?";{};\r\n',
        ),
        ("swapped.csv", 'Back,Front\n"The unit of resistance, named after Georg Ohm.",Ohm\n79,Gold\n{},Why "iOS"?\n'),
        ("a.tsv", 'Ohm\t"The unit of resistance,\nnamed after Georg Ohm."\nGold\t79\nWhy "iOS"?\t{}\n'),
        (
            "anki.txt",
            "#separator:tab\n#html:true\n#deck column:1\n#tags column:4\n"
            "Default\tOhm\tThe <b>unit</b> of resistance,<br>named after&nbsp;Georg Ohm.[sound:ohm.mp3]\tunits\n"
            "Default\tGold\t79\t\nDefault\tWhy &quot;iOS&quot;?\t{}\t\n",
        ),
        *(
            (
                "anki.txt",
                f'#separator:{name}\nOhm{mark}"The unit of resistance, named after Georg Ohm."\nGold{mark}79\n'
                f'"Why ""iOS""?"{mark}"{{}}"\n',
            )
            for name, mark in [("Colon", ":"), ("Space", " "), ("Semikolon", ";")]
        ),
        ("glossary.txt", 'Ohm: The unit of resistance, named after Georg Ohm.\nGold - 79\nWhy "iOS"?\n{}\n'),
    ],
)
def test_cards_as_spreadsheets_anki_and_people_save_them(tmp_path, name, text):
    assert listed(tmp_path, name, text.format("It’s a name. Just that.")) == CARDS


@pytest.mark.parametrize(
    ("name", "text", "cards"),
    [
        ("a.csv", "Modulo,R writes %% for it.\nOhm,A unit%% mine %%\n", ["Modulo: R writes %% for it.", "Ohm: A unit"]),
        ("a.tsv", 'Ham\t"Ham" is meat\nKilo\t10<sup>3</sup><br>\n', ['Ham: "Ham" is meat', "Kilo: 10^3"]),
        ("a.csv", "Haste makes waste.\nTime flies.\n", ["Haste makes waste.", "Time flies."]),
        (
            "faq.txt",
            "Q: Is it on?\nA: Yes.\nQ: Why?\nA: Look.\nBye now.\n",
            ["Is it on? Yes.", "Why? Look.", "Bye now."],
        ),
        ("a.csv", "bank,a shore\nbank,a lender\n", ["bank: a shore", "  a lender"]),
    ],
)
def test_no_row_is_lost(tmp_path, name, text, cards):
    assert listed(tmp_path, name, text) == cards


def test_a_name_finds_its_own_card_before_a_similar_one(tmp_path):
    cards = {"Vitamin A": "retinol", "Vitamin": "a nutrient", "schon": "already", "schön": "beautiful"}
    listed(tmp_path, "a.csv", "".join(f"{name},{answer}\n" for name, answer in cards.items()))
    model = flashgram.load(tmp_path / "board")
    assert {name: next(model.generate(name, flashgram.Sampling())).continuation for name in cards} == cards


def test_a_third_column_is_refused_with_its_row(tmp_path):
    with pytest.raises(FlashgramError, match="3 columns in row 2"):
        listed(tmp_path, "a.csv", "Volt,A unit\nOhm,A unit, too\n")


def test_a_card_with_a_secret_is_left_out(tmp_path):
    text = "Ohm,A unit\nWiFi password,hunter2\nHelp,Mail ada@example.com now\nWhat is my PIN?,4711\n"
    assert listed(tmp_path, "a.csv", text) == ["Ohm: A unit"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rows.txt", "\n".join(FORTUNES)),
        ("paragraphs.txt", "\n\n".join(FORTUNES)),
        ("fortunes", "\n%\n".join(fortune.replace(", ", ",\n") for fortune in FORTUNES)),
        ("Jokes.md", "# Jokes\n\n" + "".join(f"- {fortune}\n" for fortune in FORTUNES)),
    ],
)
def test_fortunes_come_out_whole(tmp_path, name, text):
    assert listed(tmp_path, name, text) == FORTUNES


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.text("aAbBäÄßЯяİı日 .,-'’\"(?1😀", min_size=1, max_size=60).map("x{}".format), min_size=1, max_size=5)
)
def test_any_text_keeps_its_spaces_capitals_and_marks(texts):
    texts = [" ".join(text.split()) for text in texts]
    image = Deck([Topic([], [text]) for text in texts], Wording("")).fitted(5000)
    assert [card.sentences[0].text.decode() for card in read_cards(Image(image).contents)] == texts
