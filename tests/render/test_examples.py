"""A library holds the examples that its model and board can run, and says why the others are missing."""

import re
from dataclasses import replace
from pathlib import PurePosixPath
from zipfile import ZipFile

import pytest

from flashgram.boards import BOARDS
from flashgram.image.layout import PurposeName
from flashgram.ready import ready_model
from flashgram.render.examples import choose_examples
from flashgram.render.project import write_project
from sketches import image_of

UNO, MEGA = BOARDS["uno"], BOARDS["mega"]
FOR_MESSAGES = ready_model("ready:en-small-1").image


def chosen(image, board, text=""):
    sketches, notes = choose_examples(image, text.split(), board, "notes")
    return {PurePosixPath(path).stem: sketch.decode() for path, sketch in sketches.items()}, "\n".join(notes)


def for_writing(size):
    return image_of(3000, purpose=PurposeName.WRITING).ljust(size)


def test_the_purpose_decides_and_the_notes_name_the_other_kinds():
    sketches, notes = chosen(FOR_MESSAGES, MEGA)
    assert {"Console", "MessagesConsole", "PackedLines"} <= sketches.keys()
    assert not {"WritingConsole", "LcdSentence", "TypingConsole"} & sketches.keys()
    assert "FlashgramMessagesConsole console;" in sketches["MessagesConsole"]
    assert "fitted for messages" in notes and "--for writing" in notes and "--for messages" not in notes


def test_the_board_decides_where_its_sizes_are_known():
    assert not chosen(FOR_MESSAGES, replace(MEGA, flash_bytes=len(FOR_MESSAGES) + 1000))[0]
    assert not chosen(FOR_MESSAGES, replace(MEGA, ram_bytes=512))[0]
    assert chosen(FOR_MESSAGES, replace(MEGA, flash_bytes=0, ram_bytes=0)) == chosen(FOR_MESSAGES, MEGA)
    assert "ButtonPager is left out: it needs a larger --board" in chosen(FOR_MESSAGES, UNO)[1]
    assert "KeypadPager is left out: the ESP8266 NodeMCU has too few pins" in chosen(FOR_MESSAGES, BOARDS["esp8266"])[1]


@pytest.mark.parametrize("text", ["plain words", "простые слова", "απλές λέξεις"])
def test_the_budget_that_is_named_keeps_the_example_and_a_larger_one_does_not(text):
    budget = int(re.search(r"OledSentence is left out.*--budget (\d+)", chosen(for_writing(16_000), UNO, text)[1])[1])
    assert "OledSentence" in chosen(for_writing(budget), UNO, text)[0]
    assert "OledSentence" not in chosen(for_writing(budget + 100), UNO, text)[0]


@pytest.mark.parametrize(
    ("text", "board", "font"),
    [
        ("größe " * 50 + "μf", MEGA, "6x10_tf"),
        ("напряжение и ток led", MEGA, "5x8_t_cyrillic"),
        ("напряжение и ток led", UNO, "5x8_t_cyrillic"),
        ("τάση και ρεύμα", MEGA, "unifont_t_greek"),
        ("napięcie i prąd płyną przez opornik", MEGA, "6x12_te"),
        ("napięcie i prąd płyną przez opornik", UNO, "6x10_tf"),  # the larger font does not fit
        ("điện áp và dòng điện", MEGA, "unifont_t_vietnamese1"),
    ],
)
def test_the_font_has_the_models_letters(text, board, font):
    assert f"setFont(u8g2_font_{font});" in chosen(for_writing(6000), board, text)[0]["OledSentence"]


def test_the_kernels_licence_goes_with_it_even_from_a_clone_that_pip_has_built(tmp_path, monkeypatch):
    (tmp_path / "flashgram.egg-info").mkdir()
    (tmp_path / "flashgram.egg-info/PKG-INFO").write_text("Name: flashgram\nVersion: 1.0.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    with ZipFile(write_project(FOR_MESSAGES, (), UNO, tmp_path / "library", library="notes").archive) as archive:
        notice = archive.read("notes_model/LICENSE.txt")
    assert b"MIT License" in notice and b"Permission is hereby granted" in notice
    project = write_project(FOR_MESSAGES, (), UNO, tmp_path / "project").directory
    assert (project / "lib/flashgram/LICENSE.txt").read_bytes() == notice
