"""A library holds the examples that its model and board can run."""

from dataclasses import replace
from pathlib import PurePosixPath

import pytest

from flashgram.boards import BOARDS
from flashgram.exporting.render.examples import NEEDS, runnable_examples
from flashgram.firmware import firmware_files
from flashgram.ready import ready_model
from sketches import image_of

FOR_MESSAGES = ready_model("ready:en-small-1").image


def names(board):
    return {PurePosixPath(path).stem for path in runnable_examples(FOR_MESSAGES, board, "notes")}


@pytest.mark.parametrize("sketch", [name for name in firmware_files("examples") if name.endswith(".ino")])
def test_each_example_says_what_it_needs(sketch):
    assert NEEDS.search(firmware_files("examples")[sketch].decode())


def test_the_purpose_decides():
    assert {"Console", "MessagesConsole", "PackedLines"} <= names(BOARDS["mega"])
    assert not {"WritingConsole", "LcdSentence", "TypingConsole"} & names(BOARDS["mega"])


def test_the_board_decides_where_its_sizes_are_known():
    mega = BOARDS["mega"]
    assert names(replace(mega, flash_bytes=len(FOR_MESSAGES) + 1000)) == names(replace(mega, ram_bytes=512)) == set()
    assert names(replace(mega, flash_bytes=0, ram_bytes=0)) == names(mega)


def test_a_keypad_needs_its_pins():
    def has_keypad(board):
        return any("KeypadPager" in path for path in runnable_examples(image_of(3000), BOARDS[board], "notes"))

    assert has_keypad("mega") and not has_keypad("esp8266")
