"""Exported libraries, built as PlatformIO and the Arduino IDE build them, and run in the simulator."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from platformio.package.manifest.parser import ManifestParserFactory

from flashgram.boards import BOARDS
from flashgram.image.layout import PurposeName
from flashgram.model import Sampling
from flashgram.render.project import write_project
from flashgram.runtime.model import ImageModel
from flashgram_host.build.toolchain import Choice, choose_toolchain
from flashgram_host.link.connection import connect
from flashgram_host.link.ports import open_port
from flashgram_host.link.verify import verify
from lcd_screen import LIBRARIES, Lcd
from oled_screen import next_picture, next_rows
from sketches import image_of, read_for, read_until
from wiring import simulate

UNO, MEGA = BOARDS["uno"], BOARDS["mega"]
FQBNS = {"uno": "arduino:avr:uno", "mega": "arduino:avr:mega:cpu=atmega2560"}
GUIDE = Path(__file__).parents[2] / "docs" / "sketch.md"
SIZES = {"notes": UNO.library_budget, "poems": 3_000, "prose": 6_000}

TWO_MODELS = {
    "Sketch.ino": """
        #include <Flashgram.h>
        #include <notes_model.h>
        #include <poems_model.h>
        static_assert(sizeof(fg_state) <= (sizeof(fg_address) > 2 ? 65 : 64), "the kernel's state has grown");
        void recite();
        Flashgram notes;
        void setup() { Serial.begin(115200); notes.begin(notes_model()); notes.printLine(Serial); recite(); }
        void loop() {}""",
    "recite.cpp": """
        #include <poems_model.h>
        #include <notes_model.h>
        #include <Flashgram.h>
        void recite() { Flashgram poems; poems.begin(poems_model()); poems.printLine(Serial); }""",
}


def model_of(name):
    purpose = PurposeName.WRITING if name == "prose" else PurposeName.TYPING
    return ImageModel(image_of(SIZES[name], purpose=purpose))


def first_line(name, prompt=""):
    return next(model_of(name).generate(prompt, Sampling())).continuation


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    """Exported libraries, and in `libraries` the same as the IDE installs them from their zip files."""
    folder = tmp_path_factory.mktemp("shelf")
    for name in SIZES:
        library = write_project(model_of(name).image, model_of(name).words, UNO, folder / name, library=name)
        with zipfile.ZipFile(library.archive) as archive:
            archive.extractall(folder / "libraries")
    shutil.copytree(LIBRARIES, folder / "libraries", dirs_exist_ok=True)
    (folder / "cache").mkdir()
    return folder


def write_files(folder, files):
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def run(command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.fixture
def ide(shelf, tmp_path_factory):
    def compile_sketch(sketch, board=UNO):
        if isinstance(sketch, dict):
            sketch = write_files(tmp_path_factory.mktemp("sketch") / "Sketch", sketch) / "Sketch.ino"
        output = tmp_path_factory.mktemp("build")
        options = {
            "-hardware": "/usr/share/arduino/hardware",
            "-tools": "/usr/bin",
            "-libraries": shelf / "libraries",
            "-fqbn": FQBNS[board.name],
            "-build-path": output,
            "-build-cache": shelf / "cache",
            "-warnings": "all",
            "-prefs": "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__",
        }
        arguments = [f"{option}={value}" for option, value in options.items()]
        log = run(["arduino-builder", "-compile", "-hardware=/usr/share/arduino-builder", *arguments, sketch])
        assert not re.search(r"(?im)^.*(_model|\.ino).*warning|^warning.*librar", log), log
        return output / f"{sketch.name}.hex"

    return compile_sketch


def example(shelf, name, model="notes"):
    return shelf / f"libraries/{model}_model/examples" / name / f"{name}.ino"


@contextmanager
def running(firmware, board=UNO):
    with simulate(board, firmware, realtime=False) as simulation, open_port(simulation.port) as port:
        yield simulation, port


def read_line(port):
    return read_until(port, b"\r\n").decode().removesuffix("\r\n")


def symbols(firmware):
    return run(["avr-nm", firmware.with_suffix(".elf")])


def flash_bytes(firmware):
    return sum(map(int, run(["avr-size", firmware.with_suffix(".elf")]).splitlines()[1].split()[:2]))


def test_the_console_example(ide, shelf):
    with simulate(UNO, ide(example(shelf, "Console")), realtime=False) as board, connect(board.port) as link:
        assert verify(link, model_of("notes"), 200).words >= 200


def test_the_button_example(ide, shelf):
    with running(ide(example(shelf, "ButtonLine", "prose"))) as (board, port):
        assert read_line(port) == "Press the button."
        assert read_for(port, 0.2) == b""
        board.set_pin("D", 2, high=False)
        words = re.findall(r"\w+", read_line(port).lower())
    assert words
    assert set(words) <= set(model_of("prose").words)


def test_the_keyboard_example(ide, shelf):
    suggestions = [guess.word for guess in model_of("notes").suggest("k", 3)]
    with running(ide(example(shelf, "PredictiveKeyboard"))) as (_, port):
        read_line(port)
        port.write(b"k")
        assert read_line(port) == "k_  [1] {}  [2] {}  [3] {}".format(*suggestions)
        port.write(b"\bK2,\xc3\xa4\b1.")
        while not (line := read_line(port)).startswith("Sent"):
            pass
        following = model_of("notes").suggest(f"{suggestions[1]},", 1)[0].word
        assert line == f"Sent: {suggestions[1].capitalize()}, {following}"


@pytest.mark.parametrize("board", [UNO, MEGA], ids=["uno", "mega"])
def test_two_models_and_several_includers_in_the_ide(ide, board):
    with running(ide(TWO_MODELS, board), board) as (_, port):
        assert [read_line(port), read_line(port)] == [first_line("notes"), first_line("poems")]


def test_two_models_and_several_includers_from_lib_deps(shelf, tmp_path):
    write_files(tmp_path / "src", TWO_MODELS)
    (tmp_path / "platformio.ini").write_text(
        "[env:uno]\nplatform = atmelavr\nboard = uno\nframework = arduino\n"
        f"lib_deps =\n  symlink://{shelf / 'notes'}\n  file://{shelf / 'poems' / 'poems_model.zip'}\n"
    )
    environment = os.environ | choose_toolchain(UNO, Choice.SYSTEM).variables
    run([sys.executable, "-m", "platformio", "run"], cwd=tmp_path, env=environment)
    with running(tmp_path / ".pio/build/uno/firmware.hex") as (_, port):
        assert [read_line(port), read_line(port)] == [first_line("notes"), first_line("poems")]


@pytest.mark.parametrize("board", [UNO, MEGA], ids=["uno", "mega"])
def test_a_library_that_is_not_called_costs_no_flash(ide, board):
    empty = "void setup() {}\nvoid loop() {}\n"
    included = ide({"Sketch.ino": f"#include <notes_model.h>\n#include <Flashgram.h>\n{empty}"}, board)
    assert flash_bytes(included) == flash_bytes(ide({"Sketch.ino": empty}, board))


def test_the_released_manuals_programs_still_run(ide, shelf, released):
    with running(ide({"Sketch.ino": (released / "first_sketch.ino").read_text()})) as (_, port):
        assert read_line(port).removeprefix("The").strip() == first_line("notes", "The")
    source = shelf / "notes/src"
    run(["cc", "-std=c99", f"-I{source}", "plain.c", *source.glob("*.c")], cwd=released)
    assert run([released / "a.out"]).strip() == first_line("notes", "the voltage")


def test_whole_sentences_are_those_of_generate(ide):
    model = model_of("prose")
    word = next(word for word in model.words[20:] if word.isalpha())
    sketch = f"""
        #include <Flashgram.h>
        #include <prose_model.h>
        Flashgram writer;
        void setup() {{
            Serial.begin(115200);
            writer.begin(prose_model());
            writer.setTries(5);
            writer.setWidth(60);
            Serial.println(writer.setAbout("nonesuch"));
            writer.setAbout("{word}");
            writer.printSentence(Serial);
            writer.setWidth(2);
            Serial.println(writer.printSentence(Serial));
            writer.setAbout("");
            writer.startSentence("What is a nonesuch?");
            Serial.println(writer.wasOffTopic());
        }}
        void loop() {{}}"""
    expected = next(model.generate("", Sampling(tries=5, width=60, about=word))).continuation
    with running(ide({"Sketch.ino": sketch})) as (_, port):
        assert [read_line(port) for _ in range(4)] == ["0", expected, "0", "1"]


def test_the_lcd_example_shows_whole_sentences_in_ascii(ide, shelf):
    firmware = ide(example(shelf, "LcdSentence", "prose"))
    words = {word.replace("ä", "ae") for word in model_of("prose").words}
    with simulate(UNO, firmware, realtime=False) as board:
        lcd, shown = Lcd(board), set()
        with open_port(board.port):
            board.run_for(0.5)
            assert lcd.rows() == ["Press the", "button."]
            for _ in range(8):
                board.press(7)
                board.run_for(1)
                shown.add(" ".join(lcd.rows()).strip())
    assert len(shown) > 1
    for sentence in shown:
        assert sentence[0].isupper() and sentence.endswith(".")
        assert set(sentence[:-1].lower().split()) <= words


def test_a_display_wraps_at_words_keeps_punctuation_with_them_and_turns_the_page(ide):
    sketch = """
        #include <Flashgram.h>
        #include <notes_model.h>
        struct Log {
            void clear() { Serial.print('#'); }
            void setCursor(uint8_t column, uint8_t row) { Serial.print('@'); Serial.print(column); Serial.print(row); }
            void write(uint8_t byte) { Serial.write(byte); }
        } screen;
        FlashgramDisplay<Log> display(screen, 8, 2);
        void setup() {
            Serial.begin(115200);
            display.setPause(1);
            display.print("süß öde");
            display.print(", abc defg");
            display.println(". abcdefghij");
            Serial.println(display.overflowed());
            display.clear();
            display.useAscii();
            display.println("Größe é Жук");
            Serial.println(display.overflowed());
        }
        void loop() {}"""
    with running(ide({"Sketch.ino": sketch})) as (_, port):
        assert read_line(port) == "@00süß@40öde,@01abc#@00defg.@01abcdefgh#@00ij1"
        assert read_line(port) == "#@00Groesse@01e@21Zhuk0"


def test_the_oled_example_shows_a_new_sentence_at_each_press(ide, shelf):
    with running(ide(example(shelf, "OledSentence", "prose"))) as (board, port):
        assert [next_rows(port) for _ in range(3)] == [["Press"], ["Press the"], ["Press the button."]]
        shown = []
        for _ in range(8):
            board.press(7)
            shown.append(next_rows(port))
            board.run_for(0.2)
    assert len({" ".join(rows) for rows in shown}) > 1
    for rows in shown:
        assert max(map(len, rows)) <= 128 // 6 and rows[-1].endswith(".")
        assert set(re.findall(r"\w+", " ".join(rows).lower())) <= set(model_of("prose").words)


OLED_SKETCH = """
    #include <Flashgram.h>
    #include <%s>
    #include <notes_model.h>
    %s
    FlashgramDisplay<decltype(oled)> display(oled);
    void setup() {
        oled.begin();
        %s
        display.setPause(1);
        display.print("Größe 5–7 μF an jedem Widerstand\\n\\nfallen");
        display.flush();
        display.hold();
        display.clear();
        for (uint8_t row = 0; row <= display.rows(); row++) display.println(row);
        display.flush();
    }
    void loop() {}"""
U8G2_FONT = "oled.setFont(u8g2_font_6x10_tf);"


@pytest.mark.parametrize(
    ("parts", "first_row", "height"),
    [
        (("U8g2lib.h", "U8G2_SSD1306_128X64_NONAME_1_HW_I2C oled(U8G2_R0);", U8G2_FONT), "Größe 5-7 uF an jedem", 10),
        (("Adafruit_SSD1306.h", "Adafruit_SSD1306 oled(128, 64);", ""), "Groesse 5-7 uF an", 8),
    ],
    ids=["U8g2", "Adafruit"],
)
def test_a_screen_of_pixels_gets_rows_by_its_font_and_one_picture_a_call(ide, parts, first_row, height):
    second_row = "Widerstand" if first_row.endswith(" jedem") else "jedem Widerstand"
    with running(ide({"Sketch.ino": OLED_SKETCH % parts})) as (_, port):
        assert next_picture(port) == {(0, 0): first_row, (0, height): second_row}
        assert next_picture(port) == {(0, 0): first_row, (0, height): second_row, (0, 3 * height): "fallen"}
        assert next_rows(port) == [str(row) for row in range(64 // height)]
        assert next_picture(port) == {(0, 0): str(64 // height)}


def test_an_adafruit_screen_is_measured_for_a_line_and_not_for_each_character(ide):
    printing = 'display.println(F("A line of many characters")); Serial.println(oled.measurements);'
    sketch = OLED_SKETCH % ("Adafruit_SSD1306.h", "Adafruit_SSD1306 oled(128, 64);", f"display.hold(); {printing}")
    with running(ide({"Sketch.ino": sketch})) as (_, port):
        assert 0 < int(read_line(port)) <= 10


def guides_program(language):
    """With the tests' own model for writing."""
    return re.search(rf"```{language}\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)[1].replace("notes_", "prose_")


def first_sentence():
    return next(model_of("prose").generate("", Sampling())).continuation


def test_the_guides_first_sketch_runs_without_console_heap_or_floats(ide):
    firmware = ide({"Sketch.ino": guides_program("cpp")})
    with running(firmware) as (_, port):
        assert read_line(port) == first_sentence() != read_line(port)
    assert "prose_model" in symbols(firmware)
    assert not re.search("malloc|sf3|console|suggest", symbols(firmware))
    assert b"/help" not in firmware.with_suffix(".elf").read_bytes()


def test_the_guides_c_program_runs_without_arduino(shelf, tmp_path):
    (tmp_path / "main.c").write_text(guides_program("c"))
    source = shelf / "prose/src"
    flags = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{source}"]
    run(["cc", *flags, "main.c", *source.glob("*.c")], cwd=tmp_path)
    assert run([tmp_path / "a.out"]).strip() == first_sentence()


def test_both_manifests_and_the_keywords_describe_the_library(shelf):
    library = shelf / "poems"
    manifest = json.loads((library / "library.json").read_text())
    properties = ManifestParserFactory.new_from_file(str(library / "library.properties")).as_dict()
    assert (properties["name"], properties["version"]) == (manifest["name"], manifest["version"])
    keywords = dict(line.split("\t") for line in (library / "keywords.txt").read_text().splitlines())
    assert keywords["Flashgram"] == "KEYWORD1"
    assert {"poems_model", "begin", "printLine", "nextWord", "suggest", "poll"} <= keywords.keys()
