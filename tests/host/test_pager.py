"""The input method in sketches, on simulated boards: keys are pressed at their pins, and their screens are read."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

import flashgram
from flashgram.boards import BOARDS
from flashgram.purposes.typing import Typing
from flashgram.reference.consoles import CONSOLE_MEMORY
from flashgram.render.project import write_project
from flashgram.runtime.model import ImageModel
from flashgram_host.link.connection import connect
from flashgram_host.link.ports import open_port
from flashgram_host.link.verify import verify
from host.test_library import (
    FQBNS,
    GUIDE,
    MEGA,
    SIZES,
    UNO,
    example,
    flash_bytes,
    ide,
    read_line,
    run,
    running,
    shelf,
    symbols,
)
from lcd_screen import Lcd
from oled_screen import next_rows
from packing.test_on_boards import heard_at_pin
from sketches import image_of
from small_models import chain_model
from wiring import simulate

__all__ = ["ide", "shelf"]

KEYS, ROW_PINS, COLUMN_PINS = "123456789*0#", (6, 7, 8, 9), (14, 15, 16)


LEFT, SELECT, RIGHT = 7, 8, 9
MESSAGE = "See you at zub tomorrow?"


@pytest.fixture
def install(shelf, tmp_path):
    """Installs a library with a model, and returns one of its examples."""

    def installed(name, image, board, sketch):
        library = write_project(image, ImageModel(image).words, board, tmp_path / name, library=name)
        shutil.unpack_archive(library.archive, shelf / "libraries")
        return example(shelf, sketch, name)

    return installed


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


def test_the_pager_finds_a_spelled_word_again_after_a_reset(ide, install):
    model = ImageModel(image_of(UNO.model_budget(None, library=True, extra_code=Typing.extra_code)), memory=512)
    firmware = ide(install("keypad", model.image, UNO, "KeypadPager"))
    with switched_on(firmware) as pager:
        assert pager.lcd.rows() == ["_", row_of(model.keypad("", "", 3))]
        assert pager.press("525#") == ["52_", row_of(model.keypad("", "52", 3))]
        first = model.keypad("", "52", 3)[1].word
        pager.press("*0")
        assert pager.press("9377")[1] == "* to spell"
        # Spelling by several presses would take the test's own delays for pauses, so each letter is a key's first.
        word = ""
        for letters in ("wxyz", "def", "pqrs", "pqrs"):
            word += next(offer.word for offer in model.next_letters(f"{first} {word}") if offer.word in letters)
        assert word != "wdpp"
        assert pager.press("*9*3*7*7") == [f"{first} {word}_".replace("ä", "ae")[-16:], "Spell, then 0"]
        pager.press("010")
        assert pager.send() == f"{first} {word}."

        model.learn(f"{first} {word}.")
        model.save_memory(eeprom := bytearray(b"\xff" * 1024))
        pager.board.run_for(1)
        assert pager.board.eeprom() == eeprom
        assert ram_bytes(firmware) + pager.board.stack_bytes() < UNO.ram_bytes - 32
        pager.board.reset()
        pager.board.run_for(1)
        assert pager.press("937") == ["937_", row_of(model.keypad("", "937", 3))]
        assert pager.lcd.rows()[1].startswith(f">{word}")
        assert pager.send() == word


def test_the_pager_fits_a_leonardo_with_its_usual_model(ide, install, monkeypatch):
    leonardo = BOARDS["leonardo"]
    monkeypatch.setitem(FQBNS, leonardo.name, "arduino:avr:leonardo")
    image = image_of(leonardo.model_budget(None, library=True, extra_code=Typing.extra_code))
    assert flash_bytes(ide(install("small", image, leonardo, "KeypadPager"), leonardo)) <= leonardo.flash_bytes


def ram_bytes(firmware):
    return sum(map(int, run(["avr-size", firmware.with_suffix(".elf")]).splitlines()[1].split()[1:3]))


class ButtonPager:
    """Its screen shows the option in brackets, those to the right, those to the left, and the message."""

    def __init__(self, board, port):
        self.board, self.port, self.rows, self.presses = board, port, next_rows(port), 0
        while not self.rows:
            self.rows = next_rows(port)

    def press(self, button):
        self.board.press(button)
        self.rows, self.presses = next_rows(self.port), self.presses + 1
        self.board.run_for(0.05)

    def choose(self, option, button):
        for _ in range(60):
            if self.rows[0] == f"[{option}]":
                return self.press(SELECT)
            self.press(button)
        pytest.fail(f"{option} is not on offer")

    def write(self, word):
        for letter in f"{word}_":
            if word in self.rows[2].split():
                return self.choose(word, LEFT)
            self.choose(letter, RIGHT)
        return None


def test_a_message_that_is_typed_with_three_buttons_shows_on_the_other_pager(ide, install):
    """The simulator has only a board's first UART, so the sender uses SoftwareSerial, and the receiver Serial."""
    model = flashgram.load("ready:en-small-1")
    sketch = install("ready", model.image, MEGA, "ButtonPager").read_text()
    software = "#include <SoftwareSerial.h>\nSoftwareSerial link(4, 5);\n"
    firmwares = [
        ide({"Sketch.ino": start + sketch.replace("radio = &beginFlashgramLink(9600)", link)}, MEGA)
        for start, link in ((software, "link.begin(9600); radio = &link"), ("", "radio = &Serial"))
    ]
    with simulate(MEGA, firmwares[0]) as board:
        board.watch(5)
        with open_port(board.port) as port:
            sender = ButtonPager(board, port)
            assert sender.rows[0] == f"[{model.next_letters('')[0].word}]"
            sender.choose("Aa", LEFT)
            sender.choose("S", RIGHT)
            sender.choose("e", RIGHT)
            sender.choose("See", LEFT)
            for word in ("you", "at", "zub", "tomorrow"):
                sender.write(word)
            sender.choose("?", LEFT)
            assert sender.presses < 130
            board.pin_changes()
            sender.choose("Send", LEFT)
            assert " ".join(sender.rows) == f"Sent: {MESSAGE}"
            frame = heard_at_pin(board)
    assert len(frame) < len(MESSAGE)
    with running(firmwares[1], MEGA) as (board, port):
        ButtonPager(board, port)
        for sent, shown in ((frame, f"Received: {MESSAGE}"), (frame[:3] + frame[4:], "Unreadable:")):
            port.write(sent)
            assert " ".join(next_rows(port)).startswith(shown)


def edited(ide, install, image, script):
    """The lines that a script of editing.h's functions prints."""
    install("words", image, UNO, "PredictiveKeyboard")
    sketch = f"""
        #include <words_model.h>
        #include "editing.h"
        void setup() {{ begin(words_model()); {script} Serial.println("(end)"); }}
        void loop() {{}}"""
    files = {"Sketch.ino": sketch, "editing.h": Path(__file__).with_name("editing.h").read_text()}
    with running(ide(files)) as (_, port):
        return list(iter(lambda: read_line(port), "(end)"))


def test_spelling_by_several_presses_and_keys_of_ones_own(ide, install):
    image = chain_model({None: {"cab": 90, "zoo": 50, "été": 20, "да": 10}}).image
    script = """
        tap("s2*2*20");
        tap("s22*2#");
        tap("s9*6*30111");
        tap("963");
        tap("s8888");
        tap("s88888");
        tap("s9.9.9.9.9.9.9.9.9.9.9.9.9.9.9.9.0");
        keyboard.setLayout("1abcdefé 2ghijkl 3mnopqr 4stuvwxyz'");
        tap("141");
        keyboard.setLayout("<абвг >дежз");
        tap("s>*<");"""
    lines = edited(ide, install, image, script)
    assert lines == ["cab", "a", "zoé?", "zoé", "8", "T", "(full)", "été", "да"]


def test_numbers_signs_a_full_buffer_and_erased_words(ide, install):
    image = chain_model({None: {"cab": 90, "zoo": 50}}).image
    script = """
        tap("s11111111z55550");
        tap("s33331*55550");
        tap("2220101110#");
        tap("222010##");
        tap("222022202220s11111111*2222*3333*z0");
        tap("222022202220s11111111*2222*3333*z0#0");
        tap("22202220222022209660");
        tap("s7*7*70#");
        keyboard.suggest("p");
        Serial.println(keyboard.suggestion(0));
        choose("cab cab cab 1 2 3 0 Send");"""
    assert edited(ide, install, image, script) == [
        *("105", "3.5", "cab.", ""),
        *("cab cab cab(full)", "cab cab cab 123", "cab cab cab cab(full)"),
        *("", "", "cab cab cab(full)"),
    ]


def test_left_right_select_and_scanning(ide, install):
    image = chain_model({None: {"cab": 90, "zoo": 50, "été": 20}}).image
    script = """
        show(-8, 3);
        choose("Aa z zoo , Aa été !");
        choose("c c <- a _ b <- <- 3 : 0 _");
        choose("c cab c cab c cab c cab c cab");
        keyboard.forgetAll();
        editor.clear();
        editor.setScanning(500);
        show(0, 14);
        uint32_t start = millis();
        for (int steps = 0; steps < 5;) steps += editor.scan();
        Serial.println((millis() - start + 50) / 100);
        editor.select();
        Serial.println(editor.finish());"""
    assert edited(ide, install, image, script) == [
        "? . Aa Send <- été zoo cab c z é ' ",
        "Zoo, Été!",
        "3:0",
        "cab cab cab cab(full)",
        "c z cab é ' zoo a b été d e <- f g Send ",
        "25",
        "zoo",
    ]


OTHER_EEPROMS = """
    #define ARDUINO_ARCH_RENESAS
    #include <FlashgramKeyboard.h>
    #include <poems_model.h>
    uint8_t flash[2048], memory[256];
    int erases;
    bool isWornOut;
    FlashgramKeyboard keyboard;
    void program(int address, const void *bytes, size_t size) {
        erases++;
        if (!isWornOut) memcpy(flash + address, bytes, size);
    }
    struct {  // as on an Uno R4
        uint8_t read(int address) { return flash[address]; }
        void write(int address, uint8_t byte) { program(address, &byte, 1); }
        template <class T> void put(int address, const T &block) { program(address, &block, sizeof block); }
        int begin() { return 0; }
        int end() { return length(); }
        uint16_t length() { return sizeof flash; }
    } inBlocks;
    struct {  // as on an ESP or a Pico
        uint8_t copy[2048];
        size_t size;
        void begin(size_t) { memcpy(copy, flash, size = sizeof flash); }
        uint8_t read(int address) { return copy[address]; }
        void write(int address, uint8_t byte) { copy[address] = byte; }
        bool commit() { program(0, copy, size); return !isWornOut; }
        size_t length() { return size; }
    } inRam;
    template <class Eeprom> void saveAndReport(Eeprom &eeprom) {
        erases = 0;
        Serial.print(keyboard.save(eeprom) ? "saved " : "failed ");
        Serial.print(erases);
        inRam.size = 0;
        keyboard.forgetAll();
        keyboard.load(eeprom);
        keyboard.suggest("Q");
        Serial.print(' ');
        Serial.println(keyboard.suggestion(0));
    }
    template <class Eeprom> void tryOut(Eeprom &eeprom) {
        memset(flash, 0xFF, sizeof flash);
        keyboard.forgetAll();
        isWornOut = false;
        const char *words[] = {"Quito", "Qatar", "Quebec"};
        for (const char *word : words) {
            keyboard.learn(word);
            saveAndReport(eeprom);
            isWornOut = word[1] == 'a';
        }
    }
    void setup() {
        Serial.begin(115200);
        keyboard.begin(poems_model());
        keyboard.useMemory(memory);
        tryOut(inBlocks);
        tryOut(inRam);
    }
    void loop() {}"""


def test_eeproms_in_flash_are_begun_committed_and_erased_once_a_block(ide):
    with running(ide({"Sketch.ino": OTHER_EEPROMS}, MEGA), MEGA) as (_, port):
        lines = [read_line(port) for _ in range(6)]
    assert lines == [
        *("saved 2 Quito", "saved 1 Qatar", "failed 1 Qatar"),
        *("saved 1 Quito", "saved 1 Qatar", "failed 1 Qatar"),
    ]


def test_the_manuals_sketch_links_only_what_it_calls(ide):
    sketch = re.search(r"```cpp\n(.*?)```", GUIDE.with_name("typing.md").read_text("utf-8"), re.DOTALL)[1]
    model = ImageModel(image_of(SIZES["notes"]), memory=512)
    model.learn("meet me at Zoe's")
    with running(firmware := ide({"Sketch.ino": sketch})) as (_, port):
        assert read_line(port) == model.keypad("see you at ", "963", 3)[0].word == "Zoe's"
    assert not re.search("malloc|sf3|console|transfer|key_in_layout", symbols(firmware))
    forgetful = re.sub(r".*(useMemory|learn).*", "", sketch)
    assert "offer_memory" in symbols(firmware)
    assert "offer_memory" not in symbols(ide({"Sketch.ino": forgetful}))


def test_the_console_leaves_an_uno_its_room(built):
    project, firmware = built("uno").project, built("uno").firmware
    with simulate(UNO, firmware.hex, realtime=False) as board, connect(board.port) as link:
        rows = re.findall(r"^\| `/\w+.*?` \| `(.*?)` \|", GUIDE.with_name("typing.md").read_text("utf-8"), re.MULTILINE)
        assert [link.ask(row.encode()).startswith(b"error") for row in rows] == [False] * 3
        verify(link, project.model, 1000)
        assert firmware.ram_bytes + board.stack_bytes() <= 800 + CONSOLE_MEMORY
    assert firmware.flash_bytes - len(project.model.image) <= UNO.flash_bytes - 19_000 - 512
