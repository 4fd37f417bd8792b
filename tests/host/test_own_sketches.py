"""`build`, `sim` and `flash` on what users write themselves around an exported library."""

import json
import re
import shutil
import signal
import subprocess
import zipfile
from pathlib import Path

import pytest

from flashgram import FlashgramError
from flashgram.boards import BOARDS, SMALLEST_KERNEL_BYTES
from flashgram.model import Sampling
from flashgram.render.project import write_project
from flashgram.runtime.model import ImageModel
from flashgram_host.build.project import open_sketch
from flashgram_host.link.ports import open_port
from flashgram_host.simulator.simavr import simulate
from lcd_screen import LIBRARIES
from sketches import FLASHGRAM, flashgram, image_of, read_until

SKETCH = """#include <Flashgram.h>
#include <notes_model.h>
Flashgram writer;
void setup() { Serial.begin(115200); writer.begin(notes_model()); recite(); }
void recite() { writer.printLine(Serial); }
void loop() {}
"""


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")


@pytest.fixture
def library(tmp_path):
    return write_project(image_of(3_000), (), BOARDS["nano"], tmp_path / "Zoë's library", library="notes").directory


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def first_line(firmware):
    with simulate(BOARDS["nano"], firmware, realtime=False) as board, open_port(board.port) as port:
        return read_until(port, b"\r\n").decode().strip()


def built_hex(*arguments):
    result = flashgram("build", *arguments, "--json")
    assert result.returncode == 0, result.stderr
    return Path(json.loads(result.stdout)["hex"])


def expected_line():
    return next(ImageModel(image_of(3_000)).generate("", Sampling())).continuation


def test_sim_runs_an_example_and_leaves_the_library_as_it_was(library):
    files = set(library.rglob("*"))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job, and so its children, would ignore it
    with subprocess.Popen([FLASHGRAM, "sim", library / "examples/TypingConsole"], stdout=subprocess.PIPE) as process:
        try:
            with open_port(process.stdout.readline().decode().strip()) as port:
                assert read_until(port, b"\r\n").startswith(b"flashgram: type")
        finally:
            process.send_signal(signal.SIGINT)
    assert (process.returncode, set(library.rglob("*"))) == (0, files)


def test_a_sketch_as_notepad_saves_it_with_a_second_library(library, tmp_path):
    text = "\ufeff#include <Greeter.h>\n" + SKETCH.replace("recite(); }", "greet(); recite(); }")
    write(
        tmp_path,
        {
            "Poet/Poet.ino": text.replace("\n", "\r\n"),
            "libraries/Greeter/Greeter.h": "#include <Arduino.h>\n#include <Word.h>\nvoid greet();\n",
            "libraries/Greeter/Greeter.cpp": '#include "Greeter.h"\nvoid greet() { Serial.print(WORD); }\n',
            "libraries/notes_model/src/Flashgram.h": "#error an older export\n",
            "libraries/Word/src/Word.h": '#define WORD "Hello: "\n',
        },
    )
    assert first_line(built_hex(tmp_path / "Poet/Poet.ino")) == f"Hello: {expected_line()}"


def test_a_platformio_project_with_the_library_in_lib_deps(library, tmp_path):
    configuration = f"[env]\nplatform = atmelavr\nframework = arduino\nlib_deps = symlink://{library}\n"
    environments = "[env:big]\nboard = megaatmega2560\n[env:small]\nboard = nanoatmega328new\n"
    project = write(tmp_path / "Zoë's own", {"platformio.ini": configuration + environments, "src/main.ino": SKETCH})
    assert open_sketch(project / "platformio.ini").environment == "big"
    assert open_sketch(project, board="nano").environment == "small"
    with pytest.raises(FlashgramError, match=r"only big \(Arduino Mega 2560\), small"):
        open_sketch(project, environment="tiny")
    assert first_line(built_hex(project, "-e", "small")) == expected_line()
    assert [path.name for path in project.glob("src/*")] == ["main.ino"]


def test_which_library_and_board_a_sketch_gets(library, tmp_path):
    installed = tmp_path / "home/Arduino/libraries"
    with zipfile.ZipFile(library / "notes_model.zip") as archive:
        archive.extractall(installed)
    sketch = write(tmp_path / "elsewhere/Poet", {"Poet.ino": SKETCH})

    def chosen(*arguments, **options):
        opened = open_sketch(*arguments, **options)
        return opened.libraries, opened.board.name

    assert chosen(sketch) == ((installed / "notes_model",), "uno")
    assert chosen(sketch, libraries=[library]) == ((library,), "nano")
    assert chosen(library / "examples/Console", board="mega") == ((library,), "mega")


def test_between_two_libraries_beside_a_sketch_nothing_is_guessed(library, tmp_path):
    shutil.copytree(library, tmp_path / "older")
    with pytest.raises(FlashgramError, match=r"several libraries have notes_model.h. Choose with --library"):
        open_sketch(write(tmp_path / "Poet", {"Poet.ino": SKETCH}))


def test_a_missing_library_is_named_with_the_users_own_file(tmp_path):
    sketch = write(tmp_path / "Poet", {"Poet.ino": "// A poet\n#include <poems_model.h>\nvoid setup() {}\n"})
    cause, cure = flashgram("build", sketch).stderr.splitlines()[1:]
    assert cause.startswith(f"error: the build failed: {sketch}/Poet.ino:2:")
    assert cure == "Give the folder of the library that has poems_model.h with --library."


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        (".", {}, "holds no sketch"),
        ("notes.md", {}, "is no sketch"),
        ("Poet", {"environment": "uno"}, "--environment is for a PlatformIO project"),
        ("Poet", {"libraries": [Path("missing")]}, "missing is no folder"),
        ("Poet", {"board": "unoo"}, "Did you mean uno"),
    ],
)
def test_mistakes(tmp_path, name, options, message):
    write(tmp_path, {"notes.md": "A note.", "Poet/Poet.ino": SKETCH})
    with pytest.raises(FlashgramError, match=message):
        open_sketch(tmp_path / name, **options)


@pytest.mark.parametrize(
    ("more", "warning"),
    [
        ("volatile char own[100];", None),
        ("volatile char own[1500];", "Shrink your arrays"),
        ("#include <Adafruit_SSD1306.h>\nAdafruit_SSD1306 oled(128, 64);\nvolatile char own[100];", "U8g2"),
    ],
)
def test_build_says_when_too_little_ram_is_left_for_the_stack(library, tmp_path, more, warning):
    use = "own[0]++; oled.print(own[1]);" if "oled" in more else "own[0]++;"
    sketch = write(tmp_path / "Poet", {"Poet.ino": SKETCH.replace("void loop() {", f"{more}\nvoid loop() {{ {use}")})
    result = flashgram("build", sketch, "--library", LIBRARIES / "Adafruit_SSD1306")
    said = re.findall(r"warning: this sketch leaves \d+ bytes of RAM, .*", result.stderr)
    assert result.returncode == 0, result.stderr
    assert [warning in line for line in said] == ([True] if warning else [])


def test_an_attiny85_writes_through_the_plain_c_api(tmp_path):
    tiny = BOARDS["attiny85"]
    image = image_of(tiny.library_budget)
    library = write_project(image, (), tiny, tmp_path / "tiny", library="notes").directory
    program = """
        #include <avr/sleep.h>
        #include "notes_model.h"
        int main(void) {
            fg_state state;
            char word[FG_WORD_SIZE];
            if (fg_open(&state, notes_model()) != FG_OK) return 1;
            fg_prompt(&state, "ba");
            while (fg_next(&state, word) == FG_OK)
                for (char *letter = word; *letter; letter++) EEARL = *letter;  /* the register that `trace` records */
            sleep_mode();
        }"""
    report = json.loads(flashgram("build", write(tmp_path, {"main.c": program}) / "main.c", "--json").stdout)
    with simulate(tiny, report["hex"]) as board:
        marks, stack_bytes = board.trace(max_cycles=10_000_000), board.stack_bytes()
    expected = next(ImageModel(image).generate("ba", Sampling())).continuation
    assert bytes(byte for _, byte in marks).decode().strip() == expected != ""
    assert SMALLEST_KERNEL_BYTES < report["flash_bytes"] - len(image) < tiny.flash_bytes - tiny.library_budget - 500
    assert report["ram_bytes"] + stack_bytes < tiny.ram_bytes - 100
    assert "no room for the console" in flashgram("build", library).stderr
    assert "with a programmer" in flashgram("flash", tmp_path / "main.c").stderr
