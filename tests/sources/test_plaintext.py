import textwrap

import pytest

from flashgram.text.corpus import END
from vaults import read, read_text, write_files

STORY = (
    "The miller had kept the old wheel turning for longer than anyone in the valley could remember, and he saw no "
    "reason to stop. ‘Is it not too slow?’ asked Dr. Finch, who had come up from the town with a book of figures under "
    "his arm. ‘It is as fast as the river,’ said the miller. So the wheel went on turning through the whole of that "
    "wet summer, and the flour was _very_ fine."
)


@pytest.mark.parametrize("width", [40, 60, 72, 100, 1000])
@pytest.mark.parametrize("between", ["\n\n", "\n"])
def test_a_book_gives_the_same_sentences_however_it_is_wrapped(tmp_path, width, between):
    lines = read_text(tmp_path, between.join(["CHAPTER ONE", *[textwrap.fill(STORY, width)] * 2]), "book.txt")
    assert [" ".join(line.split()[:3]) for line in lines] == [
        "chapter one",
        *["the miller had", "‘ is it", "‘ it is", "so the wheel"] * 2,
    ]
    assert lines[-1].endswith("the flour was very fine .")


def test_lines_that_are_not_wrapped_stay_apart(tmp_path):
    rows = [f"the sensor in room {number} sent no reading today" for number in range(9)]
    assert read_text(tmp_path, "\n".join(rows), "log.txt") == rows


def test_list_items_in_wrapped_text_stay_apart(tmp_path):
    text = textwrap.fill(STORY, 60) + "\n- flour\n- water"
    assert read_text(tmp_path, text, "book.txt")[-2:] == ["flour", "water"]


def test_a_word_or_address_broken_at_a_hyphen_is_joined(tmp_path):
    text = textwrap.fill(STORY, 60) + "\n\nAll this, as the people of the town will tell you, is well-\nknown."
    text += "\n\nThe whole story can be read at https://example.org/ada-\nlovelace/diary today."
    known, address = read_text(tmp_path, text, "book.txt")[-2:]
    assert known.endswith("is well-known .") and address.endswith("read at <unk> today .")


def test_gutenberg_licence_is_left_out(tmp_path):
    text = "Terms.\n*** START OF THE PROJECT GUTENBERG ***\nA tale.\n*** END OF THE PROJECT GUTENBERG\nTerms."
    assert read_text(tmp_path, text, "book.txt") == ["a tale ."]


def test_sentences_in_other_languages(tmp_path):
    text = "Am 3. Mai kam z. B. Regen. Über Nacht fror es. 下雨了。天冷。"
    assert read_text(tmp_path, text, "a.txt") == [
        "am 3 . mai kam z . b . regen .",
        "über nacht fror es .",
        "下 雨 了 。",
        "天 冷 。",
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [
            "The wheel goes round. The water falls and runs",
            "Along the stones and underneath the little bridge",
            "Where all day long the miller and his sons",
            "Watch clouds come slowly up behind the ridge.",
        ],
        [
            "the wheel goes round and the water falls",
            "along the stones and under the bridge",
            "where all day long the heron calls",
            "and clouds come up behind the ridge.",
        ],
        ["On my way. Be there at 5", "ok", "Did you eat? I did not. Bring bread", "sure thing", "see you"],
    ],
    ids=["verse", "small verse", "messages"],
)
def test_verse_and_messages_keep_their_lines(tmp_path, rows):
    assert read(write_files(tmp_path, {"a.txt": "\n".join(rows * 2)}))[0].tokens.tolist().count(END) == 2 * len(rows)


def test_verse_within_a_book_keeps_its_lines(tmp_path):
    text = "\n\n".join([textwrap.fill(STORY, 60), "  Round and round\n  the wheel goes", "1. Flour"])
    assert read_text(tmp_path, text, "book.txt")[-3:] == ["round and round", "the wheel goes", "flour"]


FORTUNES = [
    "A goat has eaten better argu-\nments. It knows all arguments.\n\t\t-- Odile",
    "Boats leave early.",
    "Rain\nfalls",
]


@pytest.mark.parametrize("marks", [("%", "%", "%"), ("%", "%%", "%"), ("%%", "%", "%%"), ("% ", "%", "%\n%%\nx\n%%")])
def test_each_fortune_is_one_line(tmp_path, marks):
    text = "".join(f"{fortune}\n{mark}\n" for fortune, mark in zip(FORTUNES, marks, strict=True))
    assert read(write_files(tmp_path, {"quips": text}) / "quips", keep_lines=True)[0].lines == [
        "A goat has eaten better arguments. It knows all arguments. -- Odile",
        "Boats leave early.",
        "Rain falls",
    ]


def test_entities_in_posts(tmp_path):
    assert read_text(tmp_path, "tea &amp; toast, it&#39;s R&D&copy", "a.txt") == ["tea & toast , it's r&d&copy"]
