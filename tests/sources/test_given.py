"""Text in memory as a source, and the titles of notes."""

from pathlib import Path

import pytest

from flashgram.text.sources.options import Text, as_sources
from flashgram.text.sources.reader import ReadOptions, read_corpus
from vaults import lines_of, read, write_files


@pytest.mark.parametrize(
    ("given", "lines"),
    [
        ("the cat sat on the mat", ["the cat sat on the mat"]),
        ("tea\nmilk", ["tea", "milk"]),
        (["the cat sat", "", "the dog ran"], ["the cat sat", "the dog ran"]),
        (["tea\n", "milk\r\n"], ["tea", "milk"]),
        (Text("Käse"), ["käse"]),
        (Text(["Mail ada@example.org %% zebra %%", "Password: okapi"]), ["mail <unk>", "password : <unk>"]),
        (Text("Use `zebra` here", "Note.md"), ["use <unk> here"]),
    ],
)
def test_strings_that_cannot_be_names_are_text(given, lines):
    assert lines_of(read_corpus(as_sources(given), ReadOptions())[0]) == lines


@pytest.mark.parametrize(
    "given",
    [["My Old Notes"], ["My Notes", "Old notes", "New notes"], ["all that I ever wrote.txt"], [Path("a b c d e")]],
)
def test_a_mistyped_name_is_no_text(given):
    assert as_sources(given) == list(map(str, given))


def test_titles_hold_the_words_that_the_text_holds(tmp_path):
    notes = {"bean-soup.md": "---\ntitle: A Quick Zebra\n---\nA bean makes quick soup.", "Tea (hot).md": "Tea (green)."}
    corpus, _ = read(write_files(tmp_path, notes))
    assert [[corpus.words[word] for word in title] for title in corpus.titles] == [
        ["tea"],
        ["bean", "soup", "a", "quick"],
    ]
