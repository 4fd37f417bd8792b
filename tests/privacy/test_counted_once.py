"""Neither a copy of a note nor a second mention may bring a secret into a model."""

import numpy as np
import pytest

from flashgram.text.corpus import GAP
from flashgram.text.report import Guesswork
from vaults import lines_of, read, text_of, write_files

NOTE = "We sowed the beans on Monday.\nThe word for the shed is zebra.\nRain came in the night and filled the tub.\n"
OTHER = "Peas need a fence, and the shed needs a roof."


@pytest.mark.parametrize(
    "name", ["Plan.sync-conflict-20310304-101500-ABCDEFG.md", "Plan (conflicted copy).md", "Plan 2.md", "Old/May.md"]
)
@pytest.mark.parametrize(
    "copy",
    [
        NOTE + "Frost killed one row.",
        "Frost killed one row.\n" + NOTE.replace("The word for the shed is", "Now that code is"),
        NOTE.replace("\n", " ") + "\nFrost killed one row.",
    ],
)
def test_a_near_copy_adds_only_what_is_new(tmp_path, name, copy):
    corpus, report = read(write_files(tmp_path, {"Plan.md": NOTE, name: copy, "Peas.md": OTHER}), keep_lines=True)
    words = " ".join(lines_of(corpus)).split()
    assert [words.count(word) for word in ("zebra", "beans", "frost", "peas")] == [1, 1, 1, 1]
    assert len(corpus.document_starts) == 2 and len(report.guesses[Guesswork.NEAR_COPY]) == 1
    assert [line.lower().split()[0] for line in corpus.lines] == [line.split()[0] for line in lines_of(corpus)]
    assert np.bincount(corpus.tokens)[2:].all()


def test_a_short_note_is_known_by_the_name_of_its_copy(tmp_path):
    notes = {"Shed.md": "The shed word is zebra", "Shed (1).md": "The new word is zebra"}
    assert text_of(write_files(tmp_path, notes)).count("zebra") == 1


def test_notes_from_one_template_stay_apart(tmp_path):
    notes = {f"{day}.md": f"{NOTE}Day {day} was dry." for day in range(9)}
    corpus, report = read(write_files(tmp_path, notes))
    assert len(corpus.document_starts) == 9 and not report.guesses


@pytest.mark.parametrize(
    ("label", "secret"),
    [
        ("Password: swordfish", "Swordfish"),
        ("The password is swordfish, I think.", "swordfish"),
        ("Password: swordfish (since May)", "swordfish"),
        ("Password: `swordfish`", "swordfish"),
        ("Wifi password:\nswordfish", "swordfish"),
        ("---\npassword: swordfish\n---\nHello", "swordfish"),
        ("password:: swordfish", "swordfish"),
        ("Site | Password\n-|-\nBank | swordfish", "swordfish"),
        ("# Passwords\n- Bank: swordfish", "swordfish"),
        ("# Passwords\n- Bank Tiger42", "tiger42"),
        ("Door code: 4711", "4711"),
        ("Passphrase: purple zebra climbs", "purple zebra climbs"),
    ],
)
def test_a_labelled_secret_goes_from_its_other_mentions(tmp_path, label, secret):
    notes = {"a.md": f"I typed {secret} at the bank.", "b.md": label, "c.txt": f"So {secret} again"}
    corpus = read(write_files(tmp_path, notes), keep_lines=True)[0]
    assert not set(secret.lower().split()) & set(corpus.words)
    assert (corpus.lines[0], corpus.lines[-1]) == (f"I typed {GAP} at the bank.", f"So {GAP} again")


@pytest.mark.parametrize("label", ["Password: required", "Password: the usual word", "Set `password: true` there"])
def test_a_common_word_beside_a_label_stays_elsewhere(tmp_path, label):
    sentence = "it is true that the usual one is required"
    assert text_of(write_files(tmp_path, {"a.md": sentence, "b.md": label})).startswith(sentence)
