"""The pins that the examples take on each board, against those that the board needs for itself."""

import re
import subprocess
from pathlib import Path

import pytest

from flashgram.render.examples import NEEDS, example_sketch

FIRMWARE = Path(__file__).parents[2] / "firmware"
WIRED = [path.stem for path in sorted(FIRMWARE.glob("examples/*/*.ino")) if "FLASHGRAM_PIN(" in path.read_text("utf-8")]


def preprocessed(folder, macros, text):
    for header in ("Arduino.h", "SoftwareSerial.h"):
        (folder / header).write_text("#define A0 14\n#define A1 15\n#define A2 16\n")
    command = [
        "g++",
        "-E",
        "-P",
        "-xc++",
        "-I.",
        f"-I{FIRMWARE / 'src'}",
        *(f"-D{name}" for name in macros.split()),
        "-",
    ]
    return subprocess.run(command, input=f"#include <Arduino.h>\n{text}", cwd=folder, capture_output=True, text=True)


def pins_of(example):
    """Source text that leaves the example's pins between two marks."""
    sketch = example_sketch(example)
    pins = re.findall(r"FLASHGRAM_PIN\(.*?\)", sketch) + ["FLASHGRAM_LINK_PINS"] * ("FlashgramLink.h" in sketch)
    return "".join(re.findall(r"#include <Flashgram(?:Pins|Link).h>\n", sketch)) + f"@ {', '.join(pins)} @"


@pytest.mark.parametrize(
    ("board", "macros", "usable", "i2c"),
    [
        ("uno", "__AVR__ ARDUINO_AVR_UNO", range(2, 20), [18, 19]),
        ("esp8266", "ESP8266 ARDUINO_ESP8266_NODEMCU_ESP12E", [0, 2, 4, 5, *range(12, 17)], [4, 5]),
        ("esp32", "ESP32 ARDUINO_ESP32_DEV", [4, 13, 14, 18, 19, 21, 22, 23, 25, 26, 27, 32, 33], [21, 22]),
        ("esp32-s3", "ESP32 ARDUINO_ESP32S3_DEV", [1, 2, *range(4, 19), 21], [8, 9]),
        ("esp32-c3", "ESP32 ARDUINO_ESP32C3_DEV", [0, 1, *range(3, 8), 10], [8, 9]),
    ],
)
def test_each_examples_pins_are_free_and_serve_one_part(tmp_path, board, macros, usable, i2c):
    for example in WIRED:
        if board not in (NEEDS.search(sketch := example_sketch(example))["boards"] or "").split():
            pins = list(map(int, preprocessed(tmp_path, macros, pins_of(example)).stdout.split("@")[1].split(",")))
            assert set(pins) <= set(usable), example
            pins += i2c * ("U8g2lib.h" in sketch)
            assert len(set(pins)) == len(pins), example


@pytest.mark.parametrize(
    "macros", ["ARDUINO_WISCORE_RAK4631_BOARD", "ESP32 ARDUINO_NANO_ESP32", "ESP32 ARDUINO_heltec_wifi_lora_32_V3"]
)
def test_on_any_other_board_the_compiler_stops_and_says_why(tmp_path, macros):
    assert len(WIRED) >= 5
    for example in WIRED:
        result = preprocessed(tmp_path, macros, pins_of(example))
        assert result.returncode and "No pins are known for this board" in result.stderr


def test_a_sketch_may_choose_the_links_pins(tmp_path):
    result = preprocessed(tmp_path, "ESP32", "#define FLASHGRAM_LINK_PINS 6, 7\n#include <FlashgramLink.h>")
    assert not result.returncode and "SERIAL_8N1, 6, 7" in result.stdout
