"""The pins that the examples take on each board, against those that the board needs for itself."""

import subprocess
from pathlib import Path

import pytest

from flashgram.boards import BOARDS

SOURCES = Path(__file__).parents[2] / "firmware" / "src"
PROGRAM = """
#include <initializer_list>
#include <stdio.h>
#include "FlashgramPins.h"
using namespace FlashgramPins;
template <class Pins> void print(const Pins &pins) { for (int pin : pins) printf("%d ", pin); puts(""); }
int main() {
    print(BUTTONS);
    print(std::initializer_list<int>{LONE_BUTTON});
    print(std::initializer_list<int>{LCD_RS, LCD_E, LCD_D4, LCD_D5, LCD_D6, LCD_D7});
    print(std::initializer_list<int>{LINK_RX, LINK_TX});
#ifdef FLASHGRAM_HAS_KEYPAD_PINS
    print(KEYPAD_ROWS);
    print(KEYPAD_COLUMNS);
#endif
}"""


@pytest.mark.parametrize(
    ("board", "macros", "usable", "i2c"),
    [
        ("uno", "__AVR__", range(2, 20), [18, 19]),
        ("esp8266", "ESP8266", [0, 2, 4, 5, *range(12, 17)], [4, 5]),
        ("esp32", "ESP32 CONFIG_IDF_TARGET_ESP32", [4, 13, 14, 18, 19, 21, 22, 23, 25, 26, 27, 32, 33], [21, 22]),
        ("esp32-s3", "ESP32 CONFIG_IDF_TARGET_ESP32S3", [1, 2, *range(4, 19), 21], [8, 9]),
        ("esp32-c3", "ESP32 CONFIG_IDF_TARGET_ESP32C3", [0, 1, *range(3, 8), 10], [8, 9]),
    ],
)
def test_the_pins_are_free_and_parts_that_go_together_share_none(tmp_path, board, macros, usable, i2c):
    (tmp_path / "Arduino.h").write_text("#include <stdint.h>\nenum { A0 = 14, A1, A2 };\n")
    (tmp_path / "main.cpp").write_text(PROGRAM)
    defined = [f"-D{macro}" for macro in macros.split()]
    subprocess.run(["g++", "-I.", f"-I{SOURCES}", *defined, "main.cpp"], cwd=tmp_path, check=True)
    lines = subprocess.check_output([tmp_path / "a.out"], text=True).splitlines()
    buttons, lone_button, lcd, link, *keypad = ([int(pin) for pin in line.split()] for line in lines)
    keys = [pin for pins in keypad for pin in pins]
    assert bool(keys) == BOARDS[board].has_keypad_pins
    assert {*buttons, *lone_button, *lcd, *link, *keys} <= set(usable)
    for together in ([*buttons, *link, *i2c], [*lcd, buttons[0]], [*lcd, *keys]):
        assert len(set(together)) == len(together)
