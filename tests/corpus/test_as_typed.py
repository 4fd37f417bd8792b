"""Text comes back from its tokens as it was typed."""

import pytest

from flashgram.text.corpus import END
from flashgram.text.prose import is_abbreviation, join_words
from flashgram.text.tokenizer import Splitting, split_prose
from vaults import read, read_text, write_files


@pytest.mark.parametrize(
    "line",
    [
        "We meet at 12:30, or 1:05:30 later: soon.",
        "Use C++, C# and/or R&D at 50% of 20°C.",
        "The students' books are goin' home.",
        "She said \"hello there\" and 'yes' to the cats' toys.",
        "“Stop,” she said, ‘the dogs’ and (more).",
        "Er sagte „guten Tag“ und »bis bald«.",
        "La col·lecció és tranquil·la.",
        "Good 👍🏽 from 🇩🇪 and 👩‍🌾 with ❤️ or 🏳️‍🌈 today.",
        "It works, e.g. in the U.S. and z.B. here.",
        "Işık geldi. İyi ki bu ışık iyi, ve İzmir güzel.",
    ],
)
def test_a_line_comes_back(tmp_path, line):
    corpus = read(write_files(tmp_path, {"a.md": line}))[0]
    assert join_words([corpus.spellings[word] for word in corpus.tokens if word != END], Splitting.PROSE) == line


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("‘The students’ books’ or ‘cats’, 'no' 5'", "‘ the students' books ' or ‘ cats ' , ' no ' 5 '"),
        ("Irmak ırmak, IŞIK İYİ, Iaşi, I Intel", "ırmak ırmak , ışık iyi , iaşi , i intel"),
        ("See Node.js. Or plan b.", "see node.js . or plan b ."),
    ],
)
def test_tokens(tmp_path, line, tokens):
    assert read_text(tmp_path, line) == [tokens]


def test_signs_stand_alone_where_no_word_holds_them():
    assert split_prose("+5 a: 1 #1 / ok😀.") == ["+", "5", "a", ":", "1", "#", "1", "/", "ok", "😀", "."]


def test_abbreviations():
    assert [word for word in ("Dr", "bzw", "B", "3", "no", "end", "2020") if is_abbreviation(word)] == [
        "Dr",
        "bzw",
        "B",
        "3",
    ]
