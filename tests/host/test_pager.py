"""The input method in sketches, on a simulated Uno: keys are pressed at its pins, and the LCD is read from them."""

import re
from contextlib import contextmanager

from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.typing.typing_console import CONSOLE_MEMORY
from flashgram_host.link.connection import connect
from flashgram_host.link.ports import open_port
from flashgram_host.link.verify import verify
from flashgram_host.simulator.simavr import simulate
from host.test_library import GUIDE, SIZES, UNO, example, ide, model_of, read_line, running, shelf, symbols
from lcd_screen import Lcd
from sketches import image_of

__all__ = ["ide", "shelf"]

KEYS, ROW_PINS, COLUMN_PINS = "123456789*0#", (6, 7, 8, 9), (14, 15, 16)


class Pager:
    def __init__(self, board, lcd, port):
        self.board, self.lcd, self.port = board, lcd, port

    def press(self, keys, seconds=0.15):
        for key in keys:
            row, column = divmod(KEYS.index(key), 3)
            self.board.press(ROW_PINS[row], COLUMN_PINS[column], seconds)
        return self.lcd.rows()

    def send(self):
        self.press("0", seconds=1)
        return read_line(self.port)


@contextmanager
def switched_on(firmware):
    with simulate(UNO, firmware, realtime=False) as board:
        lcd = Lcd(board)
        with open_port(board.port) as port:
            board.run_for(0.5)
            yield Pager(board, lcd, port)


def row_of(predictions):
    return (">" + " ".join(prediction.word for prediction in predictions)).replace("ä", "ae")[:16].rstrip()


def test_the_pager_finds_a_spelled_word_again_after_a_reset(ide, shelf):
    model = ImageModel(image_of(SIZES["notes"]), memory=512)
    with switched_on(ide(example(shelf, "KeypadPager"))) as pager:
        assert pager.lcd.rows() == ["_", row_of(model.keypad("", "", 3))]
        assert pager.press("525#") == ["52_", row_of(model.keypad("", "52", 3))]
        first = model.keypad("", "52", 3)[1].word
        pager.press("*0")
        assert pager.press("9377")[1] == "* to spell"
        # Spelling by several presses would take the test's own delays for pauses, so each letter is a key's first.
        assert pager.press("*9*3*7*7") == [f"{first} wdpp_".replace("ä", "ae")[-16:], "Spell, then 0"]
        pager.press("010")
        assert pager.send() == f"{first} wdpp."

        model.learn("wdpp")
        model.learn(f"{first} wdpp.")
        model.save_memory(eeprom := bytearray(b"\xff" * 1024))
        assert pager.board.eeprom() == eeprom
        pager.board.reset()
        pager.board.run_for(1)
        assert pager.press("937") == ["937_", row_of(model.keypad("", "937", 3))]
        assert pager.lcd.rows()[1].startswith(">wdpp")
        assert pager.send() == "wdpp"
        assert pager.board.stack_bytes() < 600


EDITING = """
    #include <FlashgramEditor.h>
    #include <notes_model.h>
    FlashgramKeyboard keyboard;
    uint8_t memory[128];
    char message[16];
    FlashgramEditor editor(keyboard, message);
    void type(const char *keys) {
        editor.clear();
        for (; *keys; keys++) {
            if (*keys == '0') editor.take();
            else if (*keys == '*') editor.next();
            else if (*keys == '#') editor.erase();
            else if (*keys == 's') editor.spell();
            else if (*keys == '.') delay(1100);
            else editor.press(*keys);
        }
        Serial.println(editor.finish());
    }
    void setup() {
        Serial.begin(115200);
        keyboard.begin(notes_model());
        keyboard.useMemory(memory);
        type("s999999999666330111");
        type("963");
        type("s22222222.2*22#0s30#");
        type("s9.9.9.9.9.9.9.9.9.9.9.9.9.9.9.9.990963");
        keyboard.forget("zoe");
        Serial.println(keyboard.suggest("Zoe"));
        keyboard.setLayout("1abcdefé 2ghijkl 3mnopqr 4stuvwxyz");
        type("s1111111*1111111*440");
        type("114");
        keyboard.forgetAll();
        keyboard.suggest("");
        Serial.println(keyboard.perMille(0));
    }
    void loop() {}"""


def test_spelling_by_several_presses_and_keys_of_ones_own(ide):
    with running(ide({"Sketch.ino": EDITING})) as (_, port):
        lines = [read_line(port) for _ in range(8)]
    chance = int(1000 * model_of("notes").suggest("", 1)[0].probability)
    assert lines == ["Zoe?", "Zoe", "aa", "w" * 15, "0", "éét", "éét", str(chance)]


def test_the_manuals_sketch_links_only_what_it_calls(ide):
    sketch = re.search(r"```cpp\n(.*?)```", GUIDE.with_name("typing.md").read_text("utf-8"), re.DOTALL)[1]
    model = ImageModel(image_of(SIZES["notes"]), memory=512)
    model.learn("meet me at Zoe's")
    with running(firmware := ide({"Sketch.ino": sketch})) as (_, port):
        assert read_line(port) == model.keypad("see you at ", "963", 3)[0].word == "Zoe's"
    assert not re.search("malloc|sf3|console|transfer|key_in_layout", symbols(firmware))
    forgetful = re.sub(r".*(useMemory|learn).*", "", sketch)
    assert "recall" in symbols(firmware)
    assert "recall" not in symbols(ide({"Sketch.ino": forgetful}))


def test_the_console_leaves_an_uno_its_room(built):
    project, firmware = built("uno").project, built("uno").firmware
    with simulate(UNO, firmware.hex, realtime=False) as board, connect(board.port) as link:
        rows = re.findall(r"^\| `/\w+.*?` \| `(.*?)` \|", GUIDE.with_name("typing.md").read_text("utf-8"), re.MULTILINE)
        assert [link.ask(row.encode()).startswith(b"error") for row in rows] == [False] * 3
        verify(link, project.model, 1000)
        assert firmware.ram_bytes + board.stack_bytes() <= 640 + CONSOLE_MEMORY
    assert firmware.flash_bytes - len(project.model.image) <= UNO.flash_bytes - 22_000 - 512
