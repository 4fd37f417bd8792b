"""Heads, logs, lists and tables go wherever they stand, and whatever people write is still read."""

import re

import pytest

from flashgram import FlashgramError
from flashgram.text.report import Guesswork
from flashgram.text.sources import plaintext
from flashgram.text.tokenizer import Splitting
from vaults import lines_of, read, read_text, write_files

ANIMALS = ["zebra", "okapi", "tapir", "gnu", "heron", "stoat", "vole", "newt"]
PEOPLE = ["Ada", "Ben"]
DEEDS = ["walked far", "slept late", "baked bread", "rain all day", "wrote home", "felt ill", "read", "swam twice"]
ARPA = "\n\\data\\\nngram 1=2\n\n\\1-grams:\n-0.3\tzebra\n-0.3\t</s>\n\n\\end\\\n"


def rows(form):
    return "\n".join(
        form.format(
            n=n, animal=animal, deed=deed, name=ANIMALS[n % 2].title(), person=PEOPLE[n % 2], NAME=PEOPLE[n % 2].upper()
        )
        for n, (animal, deed) in enumerate(zip(ANIMALS, DEEDS, strict=True), 1)
    )


PROSE = [f"The {animal} came to the well, and I {deed}." for animal, deed in zip(ANIMALS, DEEDS, strict=True)]
READ = [line.lower().replace(",", " ,").replace(".", " .") for line in PROSE]
LOGS = [
    "2031-03-04 10:00:0{n} INFO: the {animal} {deed}",
    "2031-03-04T10:00:0{n}.250Z {animal}: {deed}",
    "2031-03-04 10:00:0{n} {animal} {deed}",
    "2031-03-0{n} 10:00:00 Job {n} is done.",
    "Mar  4 10:00:0{n} host {animal}[7]: {deed}",
    "Mar  4 10:00:0{n} host kernel: The {animal} {deed}.",
    "10:00:0{n}.125 -> the {animal} {deed}",
    "[   1{n}.345678] usb: {animal} {deed}",
    '10.0.0.{n} - - [04/Mar/2031:19:1{n}:00 +0000] "GET /{animal} HTTP/1.1" 200 {n}',
    "2031-03-04 10:00:0{n} ERROR {deed}\njava.lang.{name}Exception: no\n\tat org.zoo.Cage.open(Cage.java:{n})",
]
TABLES = [
    "[WARN] the {animal} {deed}",
    "Temperature: 2{n} C, Humidity: 40 %",
    "{animal}\tit {deed}, they say",
    '{n},{animal},"{deed}, they say"',
    "{animal}, {n}.5, it has {deed}",
    "the {animal}     {deed}     in May",
    "{n}.5 {n}7 -0.{n}",
    " word={animal},f=20{n}",
    "{animal}/SM",
    "{animal}a\n{animal}b\n{animal}c\n{animal}d",
]


@pytest.mark.parametrize("form", LOGS + TABLES)
def test_a_file_of_data_is_refused_by_name(tmp_path, form):
    with pytest.raises(FlashgramError, match=r"a\.txt holds next to no prose"):
        read_text(tmp_path, "Animals of the wood\n" + rows(form), "a.txt")
    corpus, report = read(tmp_path)
    assert corpus.words[2:] == ["sentinel"] and "a.txt" in report.warnings[0]


@pytest.mark.parametrize(("form", "name"), [*((form, "a.txt") for form in LOGS + TABLES), *((f, "a.md") for f in LOGS)])
def test_data_goes_from_between_prose(tmp_path, form, name):
    corpus, report = read(write_files(tmp_path, {name: "\n".join([*PROSE, "", rows(form), "", *PROSE])}))
    assert (lines_of(corpus), list(report.guesses)) == (READ * 2, [Guesswork.DATA])


def test_a_bots_readings_leave_a_chat(tmp_path):
    chat = rows("[10:0{n}] Bot: it is {n} degrees warm\n[10:0{n}] Ada: the {animal} {deed}") + "\0"
    assert read_text(tmp_path, chat, "a.txt") == rows("the {animal} {deed}").split("\n")


def test_a_log_may_begin_anywhere_and_a_member_be_named_before_a_chat(tmp_path, monkeypatch):
    monkeypatch.setattr(plaintext, "_BLOCK_ROWS", 40)
    chat = ["[12/03/2031, 10:15] Ada: ask Ben", "[12/03/2031, 10:16] Cy: now"]
    text = [*PROSE * 5, rows(LOGS[0]), *chat, *PROSE * 5, "[12/03/2031, 10:17] Ben: yes"]
    assert read_text(tmp_path, "\n".join(text), "a.txt") == [*READ * 5, "ask <unk>", "now", *READ * 5, "yes"]


def test_a_packer_learns_the_forms_of_signal_reports(tmp_path):
    text = rows("anyone near the {animal}?\nSNR: {n}.5 RSSI: -7{n}\nrelay heard you at 6{n} dBm, 10:00:0{n}")
    assert read(write_files(tmp_path, {"a.txt": text}), keep_lines=True)[0].lines == text.split("\n")


@pytest.mark.parametrize(
    "form",
    [
        "{n}.\t@",
        "10{n} @",
        "Luke 1:{n} @",
        "1 Kings {n}:1{n} @",
        "Joh 3,{n} @",
        "Day {n}: @",
        "Your Highlight on Location {n}\n\n@\n",
        "@\nPage {n} of 8",
        "Date:\tMarch {n}, 2031 at 9:10:00 PM GMT\nLocation:\tMill Lane\n\n@\n",
        "Mar 4, 2031  5:1{n}:42 PM (Read by you after 1 minute)\n{name}\n@\n",
        "On Tue, Mar {n}, 2031 at 7:15 PM {name} Quill wrote:\n@\n",
        "{n}月5日 10:1{n} {name}: @",
        "1{n}:30 @",
        "[00:0{n}:30] @",
        "2031-03-0{n} 21:30\n@\n",
        "[2031-03-0{n} 09:10:00 PM] @",
        "Sat Mar  {n} 21:30:05 CET 2031: @",
        "March {n}, 2031\n\n@\n",
        "0{n}.03.2031 - @",
        "{name}: @",
        "<{name}> @",
        "Old {name}:\n@\n",
        "{NAME}.\n@\n",
        "{name}\nMar 4, 2031, 7:1{n} PM\n@",
        "{name}\n7:1{n} PM\n@",
        "{name} Quill 7:1{n} PM\n@",
        "{name}\n@\nMar 4, 2031, 7:1{n} PM",
        "Mar 4, 2031  5:1{n}:42 PM\n{name}\n@\n",
        "From: {name}\nSent: Tue, 4 Mar 2031 19:15:0{n} +0100\nSubject: {deed}\n\n@\n",
        "{name} - [04/Mar/2031:19:1{n}] @",
        "A long book on the {animal} (Roe, Ada)\n- Markierung bei Position {n}0 | Hinzugefügt am Dienstag, "
        "{n}. März 2031 20:40:12\n\n@\n==========",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_what_recurs_around_prose_goes(tmp_path, form, name):
    text = rows(form.replace("{name}", "{person}")).replace("@", "{}").format(*PROSE)
    assert [line.removeprefix("<unk> ") for line in read_text(tmp_path, text, name)] == READ  # <Ada> is HTML in a note


@pytest.mark.parametrize(
    "form", ["{person}: ask ada or Ben", "{person}\n7:1{n} PM\nask ada or Ben", "7:1{n} {person} ask ada or Ben"]
)
def test_recurring_names_leave_the_text_too(tmp_path, form):
    text = rows(form).replace(" ada", " Ada", 5)
    assert {line.removeprefix("<unk> ") for line in read_text(tmp_path, text, "a.txt")} == {"ask <unk> or <unk>"}


def test_the_people_in_a_mails_head_leave_its_text(tmp_path):
    mails = rows("From: {person}\nTo: Cyril\nSent: Tue, 4 Mar 2031 19:1{n}:00 +0100\n\nAsk Cyril or Ben.\n")
    assert set(read_text(tmp_path, mails, "a.txt")) == {"ask <unk> or <unk> ."}


def test_a_role_that_is_a_common_word_stays_in_the_speeches(tmp_path):
    play = "KING:\nThe king is here, Ada.\n\nADA:\nLong live the king.\n\n" * 3
    assert read_text(tmp_path, play, "a.txt") == ["the king is here , <unk> .", "long live the king ."] * 3


def test_a_label_of_secrets_is_no_speaker(tmp_path):
    text = "User: ada\nPassword: zebra\nUser: ben\nPassword: okapi\n" + rows("2031-03-0{n} 10:15 - PIN: 471{n}")
    assert not re.search("zebra|okapi|471", " ".join(read_text(tmp_path, text, "a.txt")))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (rows("{animal} {n}00"), "takes a word list"),
        (ARPA, "ARPA"),
        ("{\\rtf1\\ansi zebra}", "not Markdown or plain text"),
        ("BEGIN:VCARD\nFN:Zebra\nEND:VCARD", "not Markdown or plain text"),
        ('window.posts = [\n{"text": "zebra"}]', "JSON"),
    ],
    ids=lambda value: value[:25],
)
def test_other_formats_are_refused_by_name(tmp_path, content, message):
    with pytest.raises(FlashgramError, match=rf"a\.txt .*{message}"):
        read_text(tmp_path, content, "a.txt")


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
        "The {animal} came in at 2:0{n}:09, and {deed}.",
        "the {animal} {deed} and came in at 2:0{n}:09",
        "We met the {animal} on {n} March 2031 at 10:15 and {deed}.",
        "Q: Who {deed}?\nA: The {animal}.",
        "{animal}: it {deed}",
        "ok\n{animal}\nThanks\n{deed}",
        "the {animal} {deed} for 1,00{n} days",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_what_people_write_is_read(tmp_path, form, name):
    text = " ".join(read_text(tmp_path, rows(form), name))
    assert all(part in text for part in ANIMALS + DEEDS)


def test_amounts_stay_even_if_they_count_up(tmp_path):
    assert read_text(tmp_path, "2 eggs\n3 cups of flour\n4 apples", "a.txt") == [
        "2 eggs",
        "3 cups of flour",
        "4 apples",
    ]


def test_a_log_leaves_a_note_and_an_agenda_stays(tmp_path):
    note = "An error came.\n2031-03-04 10:00:01 ERROR: zebra\n- 09:00 Roof: mend it\n- 12:00 Lunch: soup"
    assert read_text(tmp_path, note) == ["an error came .", "09:00 roof : mend it", "12:00 lunch : soup"]


def test_a_note_may_be_all_table(tmp_path):
    assert read_text(tmp_path, "a|b|c\n-|-|-\n" + rows("{animal}|{n}|{deed}"))[3:6] == ["zebra", "1", "walked far"]
