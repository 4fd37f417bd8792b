"""The Arduino class and its example, on a simulated Uno."""

import shutil

import flashgram
from flashgram.boards import BOARDS
from flashgram.render.examples import example_sketch
from flashgram_host.link.ports import open_port
from lcd_screen import LIBRARIES, Lcd
from sketches import build, read_until
from wiring import simulate

CARDS = {"Ohm": "The unit of resistance.", "Volt": "The unit of voltage.", "Voltmeter": "It measures volts."}
ASKING = """
    if (!cards.ask("What is a zebra?") && cards.ask("what are OHMS")) cards.printAnswer(Serial);
    for (uint8_t found = cards.suggest("vol"), i = 0; i < found; i++) cards.printSuggestion(Serial, i);
    cards.askSuggestion(1);
    cards.printAnswer(Serial);
    Serial.println();
"""


def test_a_press_shows_a_topic_and_the_next_its_answer(tmp_path):
    (tmp_path / "cards.csv").write_text("".join(f"{topic},{answer}\n" for topic, answer in CARDS.items()))
    project = flashgram.export(tmp_path / "cards.csv", tmp_path / "board", purpose="answers").directory
    before, wait, after = example_sketch("FlashCards").partition("    waitForPress();\n    cards.seed")
    (project / "src/main.cpp").write_text(f"#include <Arduino.h>\n{before}Serial.begin(115200);{ASKING}{wait}{after}")
    shutil.copytree(LIBRARIES / "LiquidCrystal", project / "lib/LiquidCrystal")
    with simulate(BOARDS["uno"], build(project).firmware.hex) as board:
        lcd, shown = Lcd(board), []
        with open_port(board.port) as port:
            assert read_until(port, b"\n") == b"The unit of resistance.VoltVoltmeterIt measures volts.\r\n"
            for _ in range(2 * len(CARDS)):
                board.run_for(0.2)
                board.press(7)
                board.run_for(0.2)
                shown.append(" ".join(lcd.rows()).strip())
    assert dict(zip(shown[::2], shown[1::2], strict=True)) == CARDS
