"""Logs, lists and tables are refused by name, and whatever people write is still read."""

import pytest

from flashgram import FlashgramError
from flashgram.text.corpus.tokenizer import Splitting
from vaults import read, read_text, write_files

ANIMALS = ["zebra", "okapi", "tapir", "gnu", "heron", "stoat", "vole", "newt"]
DEEDS = ["walked far", "slept late", "baked bread", "rain all day", "wrote home", "felt ill", "read", "swam twice"]
ARPA = "\n\\data\\\nngram 1=2\n\n\\1-grams:\n-0.3\tzebra\n-0.3\t</s>\n\n\\end\\\n"


def rows(form):
    return "\n".join(
        form.format(n=n, animal=animal, deed=deed, name=ANIMALS[n % 2].title())
        for n, (animal, deed) in enumerate(zip(ANIMALS, DEEDS, strict=True), 1)
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (rows("2031-03-04 10:00:0{n} INFO: the {animal} {deed}"), "a log"),
        (rows("2031-03-04T10:00:0{n}.250Z {animal}: {deed}"), "a log"),
        (rows("2031-03-04 10:00:0{n} {animal} {deed}"), "a log"),
        (rows("Mar  4 10:00:0{n} host {animal}[7]: {deed}"), "a log"),
        (rows("[10:0{n}] {name}: it is {n} degrees warm"), "a log"),
        (rows("10:00:0{n}.125 -> the {animal} {deed}"), "a log"),
        (rows("[WARN] the {animal} {deed}"), "a log"),
        (rows("10:0{n} {name} {deed}"), "a chat in a form that is not understood"),
        (rows("{name}\nMar 4, 2031, 7:1{n} PM\n{deed}"), "a chat in a form that is not understood"),
        (rows("From: {name}\nSent: Tue, 4 Mar 2031 19:15:0{n} +0100\n\n{deed}"), "a chat in a form"),
        (rows("{name}\n7:1{n} PM\n{deed}"), "a chat in a form"),
        (rows("{name}\n{deed}\nMar 4, 2031, 7:1{n} PM"), "a chat in a form"),
        (rows("{animal} - [04/Mar/2031:19:1{n}] {deed}"), "a log"),
        (rows("Temperature: 2{n} C, Humidity: 40 %"), "table"),
        (rows("{animal}\tit {deed}, they say"), "is a table"),
        ("Animals of the wood\n" + rows('{n},{animal},"{deed}, they say"'), "is a table"),
        (rows("{animal}, {n}.5, it has {deed}"), "is a table"),
        (rows("the {animal}     {deed}     in May"), "table of data"),
        (rows("{n}.5 {n}7 -0.{n}"), "table of data"),
        (rows("{animal} = {n}x"), "word list|table of data"),
        (rows(" word={animal},f=20{n}"), "is a table"),
        ("8\n" + rows("{animal}/SM"), "a list"),
        ("\n".join(a + b for a in ANIMALS for b in ANIMALS), "a list"),
        (rows("{animal} {n}00"), "is a word list"),
        (ARPA, "ARPA"),
        ("{\\rtf1\\ansi zebra}", "not Markdown or plain text"),
        ("BEGIN:VCARD\nFN:Zebra\nEND:VCARD", "not Markdown or plain text"),
    ],
    ids=lambda value: value[:25],
)
def test_data_is_refused_by_name(tmp_path, content, message):
    with pytest.raises(FlashgramError, match=rf"a\.txt .*({message})"):
        read_text(tmp_path, content, "a.txt")
    corpus, report = read(tmp_path)
    assert corpus.words[2:] == ["sentinel"] and "a.txt" in report.warnings[0]


def test_an_arpa_file_is_no_tokenized_text(tmp_path):
    with pytest.raises(FlashgramError, match="ARPA"):
        read(write_files(tmp_path, {"a.arpa": ARPA}) / "a.arpa", splitting=Splitting.TOKENIZED)


@pytest.mark.parametrize(
    "form",
    [
        "The {animal} {deed}, and so did I.",
        "The {animal} {deed};\n\tand so did I",
        "The {animal} {deed}.\n\t\t-- A. Nobody (19{n}0)\n%",
        "{animal} {deed} at 10:1{n}",
        "{n}. the {animal} {deed}",
        "- {deed}\n- {animal}",
        "{n}:1{n} And the {animal} {deed}.",
        "1{n}:30 {deed} with the {animal}",
        "2031-03-0{n} 21:30\nToday the {animal} {deed}.\n",
        "2031-03-0{n} 21:30 The {animal} {deed}",
        "{name}: the {animal} {deed}",
        "the {animal} {deed} for 1,00{n} days",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_what_people_write_is_read(tmp_path, form, name):
    text = " ".join(read_text(tmp_path, rows(form), name))
    assert all(part in text for part in ANIMALS + DEEDS)


def test_a_log_leaves_a_note_and_an_agenda_stays(tmp_path):
    note = "An error came.\n2031-03-04 10:00:01 ERROR: zebra\n- 09:00 Roof: mend it\n- 12:00 Lunch: soup"
    assert read_text(tmp_path, note) == ["an error came .", "09:00 roof : mend it", "12:00 lunch : soup"]


def test_a_note_may_be_all_table(tmp_path):
    assert read_text(tmp_path, "a|b|c\n-|-|-\n" + rows("{animal}|{n}|{deed}"))[3:6] == ["zebra", "1", "walked far"]
