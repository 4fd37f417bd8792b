"""The commands as a user runs them, on simulated boards."""

import json
import os
import re
import select
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from prompt_toolkit.document import Document

from flashgram import FlashgramError
from flashgram.boards import BOARDS
from flashgram.image.reader import open_image
from flashgram.render.project import write_project
from flashgram.runtime.model import ImageModel
from flashgram_host.build.pio import STACK_BYTES
from flashgram_host.build.project import open_sketch
from flashgram_host.build.toolchain import CLOCK_HZ
from flashgram_host.link.chat import local_console
from flashgram_host.link.connection import connect
from flashgram_host.link.editor import TerminalChat
from flashgram_host.link.ports import open_port
from flashgram_host.link.verify import verify
from flashgram_host.simulator import bench
from flashgram_host.simulator.simavr import simulate
from sketches import FLASHGRAM, build, flashgram, image_of, read_until

UNO = BOARDS["uno"]


@pytest.fixture(scope="module")
def default_export(tmp_path_factory):
    """What a new user gets: a model for writing, on an Uno."""
    folder = tmp_path_factory.mktemp("default") / "board"
    flashgram("export", Path(__file__).parents[2] / "examples/vault", "-o", folder).check_returncode()
    return folder


def test_verify_passes_on_the_default_export(default_export):
    result = flashgram("verify", default_export, "--sim", "--words", 1_500, "--json")
    assert json.loads(result.stdout)["words"] >= 1_500, result.stderr


def test_a_full_mega_reads_far_and_keeps_its_strings_and_pins(built, tmp_path):
    directory = shutil.copytree(built("mega").project.directory, tmp_path / "mega")
    sketch = directory / "src/main.cpp"
    proof = """pinMode(13, OUTPUT); digitalWrite(13, HIGH);
        Serial.println(PORTB == _BV(7) && DDRB == _BV(7) ? F("pin 13 is high") : F("wrong pin"));"""
    sketch.write_text(sketch.read_text().replace("console.begin(", f"{proof} console.begin("))
    mega = build(directory)
    with simulate(mega.project.board, mega.firmware.hex, realtime=False) as board:
        with open_port(board.port) as port:
            assert read_until(port, b"\r\n") == b"pin 13 is high\r\n"
        with connect(board.port) as link:
            assert verify(link, mega.project.model, 1_000).words >= 1_000


def test_one_changed_table_byte_fails_verify_which_says_where(built, tmp_path):
    directory = shutil.copytree(built("uno").project.directory, tmp_path / "uno")
    header = directory / "lib/flashgram/notes_model.h"
    before, *rows = header.read_text().split("\nFG_ROW(")
    first, rest = rows[600].split(",", 1)
    rows[600] = f"{int(first) ^ 1},{rest}"
    header.write_text("\nFG_ROW(".join([before, *rows]))
    offset = 600 * (rows[0].count(",") + 1)
    result = flashgram("verify", directory, "--sim")
    assert result.returncode == 1
    section = open_image(built("uno").project.model.image).part_at(offset)
    assert f"damaged model: it first differs at byte {offset}, in {section}" in result.stderr
    assert "is not as the last export meant to write it" in flashgram("build", directory).stderr


@pytest.mark.parametrize("name", ["uno", "nano-old", "mega"])
def test_flash_a_blank_board_through_its_bootloader_then_chat(tmp_path, name):
    write_project(image_of(3_000), (), BOARDS[name], tmp_path)
    with simulate(BOARDS[name], None, bootloader=True) as board:
        flashed = flashgram("flash", tmp_path, "--port", board.port)
        assert "answers with this model" in flashed.stdout, flashed.stderr
        replies = flashgram("chat", tmp_path, "--port", board.port, stdin="/seed 4\nba\n").stdout
    assert replies == flashgram("chat", tmp_path, "--reference", stdin="/seed 4\nba\n").stdout != ""


def test_chat_in_a_pipe_gives_what_generate_gives(built):
    project = built("uno").project
    prompt = f"{project.model.words[7].upper()}\t{project.model.words[8]}"
    generated = json.loads(flashgram("generate", project.directory, prompt, "--seed", 9, "--json").stdout)
    result = flashgram("chat", project.directory, "--sim", stdin=f"\ufeff/seed 9\r\n{prompt}")
    assert (result.returncode, result.stdout.splitlines()[1:]) == (0, [generated[0]["continuation"]])


def test_in_a_pipe_notices_and_errors_are_no_results(built):
    result = flashgram("chat", built("uno").project.directory, "--reference", stdin="/length 1\n\n/nonsense\n")
    assert (result.returncode, len(result.stdout.splitlines())) == (1, 2)
    assert re.fullmatch(r"\(length\)\nerror: .*\n", result.stderr)


def test_a_library_can_be_tried_like_a_project(tmp_path):
    write_project(image_of(3_000), (), UNO, tmp_path, library="poems")
    files = set(tmp_path.rglob("*"))
    assert "agree" in flashgram("verify", tmp_path, "--sim", "--words", 50).stdout
    assert set(tmp_path.rglob("*")) == files


def test_sim_prints_a_port_and_chat_names_another_model_on_it(built, tmp_path):
    write_project(image_of(3_000), (), UNO, tmp_path)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job, and so its children, would ignore it
    with subprocess.Popen([FLASHGRAM, "sim", built("uno").project.directory], stdout=subprocess.PIPE) as process:
        try:
            result = flashgram("chat", tmp_path, "--port", process.stdout.readline().decode().strip())
        finally:
            process.send_signal(signal.SIGINT)
    assert (process.returncode, result.returncode) == (0, 1)
    assert "runs another model" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("build missing", "does not exist"),
        ("chat . --sim --reference", "only one of"),
        ("chat . --sim", "the simulator has no Arduino Leonardo"),
        ("flash . --port missing", "there is no port"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, monkeypatch, arguments, message):
    write_project(image_of(3_000), (), BOARDS["leonardo"], tmp_path)
    monkeypatch.chdir(tmp_path)
    result = flashgram(*arguments.split())
    assert (result.returncode, result.stdout) == (1, "")
    assert re.fullmatch(f"error: .*{message}.*\n", result.stderr)


@pytest.mark.parametrize(("text", "replaced"), [("ba ", 0), ("ba k", 1), ("(ku", 2), ("da, ka\u0308", 3)])
def test_suggestions_replace_the_unfinished_word(built, text, replaced):
    model = built("uno").project.model
    completions = TerminalChat(local_console(model), model).get_completions(Document(text), None)
    expected = [(guess.word, -replaced) for guess in model.suggest(text, 3)]
    assert [(completion.text, completion.start_position) for completion in completions] == expected != []


def test_on_a_terminal_tab_takes_the_boards_suggestion(built):
    project = built("uno").project
    word = project.model.suggest("K", 3)[0].word
    keyboard, terminal = os.openpty()

    def wait_for(text):
        screen, deadline = b"", time.monotonic() + 60
        while text.encode() not in screen:
            assert time.monotonic() < deadline, screen
            if select.select([keyboard], [], [], 0.1)[0]:
                screen += os.read(keyboard, 4096)

    environment = os.environ | {"TERM": "xterm", "COLUMNS": "1000", "PROMPT_TOOLKIT_NO_CPR": "1"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen([FLASHGRAM, "chat", project.directory, "--sim"], env=environment, **streams) as process:
        try:
            wait_for("\x1b[?2004h")  # the line editor is ready
            os.write(keyboard, b"K")
            wait_for(word)
            os.write(keyboard, b"\t\r")
            wait_for(local_console(project.model)(word.encode()).decode().splitlines()[0] + "\r\n")
            os.write(keyboard, b"/quit\r")
            assert process.wait(30) == 0
        finally:
            process.kill()
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize(("typed", "taken"), [("k", "{}"), ("K", "{Capital}"), ("k ", "{}"), ("k,", " {}")])
def test_a_taken_suggestion_keeps_the_capital_and_gets_its_space(typed, taken):
    model = ImageModel(image_of(3_000))
    word = model.suggest(typed, 1)[0].word
    first = next(TerminalChat(local_console(model), model).get_completions(Document(typed), None))
    assert first.text == taken.format(word, Capital=word.capitalize())


def test_the_simulator_counts_cycles_and_stack_exactly(built, tmp_path):
    directory = shutil.copytree(built("uno").project.directory, tmp_path / "uno")
    (directory / "src/main.cpp").write_text("""
        #include <Arduino.h>
        #include <avr/sleep.h>
        #define MARK(value) asm volatile("out 0x1E, %0" : : "r"((char)value))
        #define SERIES(name) for (const char *letter = name "\\n"; *letter; letter++) MARK(*letter)
        #define TIME(cycles, end) asm volatile("out 0x1E, %0\\n.rept " #cycles "\\nnop\\n.endr\\nout 0x1E, %1" \\
                                               : : "r"((char)1), "r"((char)end))
        __attribute__((noinline)) void deep() { volatile char frame[300]; frame[0] = frame[299]; }
        int main() {
            SERIES("nothing"); TIME(0, 2);
            SERIES("a"); TIME(1000, 2); TIME(200, 2); TIME(50, 3);
            deep();
            sleep_enable(); sleep_cpu();
        }""")
    firmware = build(directory).firmware.hex
    assert bench.time_sketch(UNO, firmware) == {"a": bench.Timing(count=2, mean_cycles=625, worst_cycles=1000)}
    with simulate(UNO, firmware) as board:
        board.trace(max_cycles=100_000)
        assert board.stack_bytes() == 306  # two return addresses, the frame pointer and the frame


def test_bench_keeps_the_uno_within_its_targets(built):
    report = json.loads(flashgram("bench", built("uno").project.directory, "--json").stdout)
    assert 100 < report["cycles_per_word"] < min(1_600, report["baseline_cycles_per_word"])
    assert report["cycles_per_word"] < report["worst_cycles_per_word"] <= 7_000
    assert report["worst_suggestion_cycles"] <= 500_000
    assert 50 < report["stack_bytes"] <= STACK_BYTES <= UNO.ram_bytes - report["ram_bytes"]
    assert report["model_bytes"] == len(image_of(UNO.budget))


def test_bench_times_the_sentences_of_the_default_export(default_export):
    report = json.loads(flashgram("bench", default_export, "--json").stdout)
    assert 100 < report["cycles_per_word"] < 1_600
    assert 1_000 < report["series"]["choosing a sentence"]["worst_cycles"] <= CLOCK_HZ / 10
    assert 50 < report["stack_bytes"] <= STACK_BYTES


def test_chat_with_a_simulated_sketch_that_has_no_console_says_so(tmp_path):
    write_project(image_of(3_000), (), UNO, tmp_path)
    (tmp_path / "src/main.cpp").write_text("#include <Arduino.h>\nvoid setup() {}\nvoid loop() {}\n")
    assert "this sketch has no console. Run `flashgram sim DIR`" in flashgram("chat", tmp_path, "--sim").stderr


@pytest.mark.parametrize(("release", "name", "version"), [("released", "project", 1), ("second_release", "writing", 2)])
def test_a_released_project_still_flashes_and_chats_but_writes_other_lines(request, release, name, version):
    project = request.getfixturevalue(release) / name
    with simulate(UNO, None, bootloader=True) as board:
        flashed = flashgram("flash", project, "--port", board.port)
        assert "answers with this model" in flashed.stdout, flashed.stderr
        info, reply = flashgram("chat", project, "--port", board.port, stdin="/info\nThe\n").stdout.splitlines()
        assert "another version of flashgram" in flashgram("verify", project, "--port", board.port).stderr
    assert f"format={version}" in info
    assert reply


@pytest.mark.parametrize(("release", "name"), [("released", "library"), ("second_release", "messages/model.bin")])
def test_a_released_model_verifies_on_todays_kernel(request, release, name):
    result = flashgram("verify", request.getfixturevalue(release) / name, "--sim", "--words", 50)
    assert "agree" in result.stdout, result.stderr


def test_a_ready_made_model_stands_for_an_export():
    on_board = flashgram("chat", "ready:en-small-1", "--sim", stdin="/pack See you\n")
    assert "for the Arduino Uno" in on_board.stderr
    assert on_board.stdout == flashgram("chat", "ready:en-small-1", stdin="/pack See you\n").stdout != ""
    assert open_sketch(Path("ready:en-small-1"), board="pico").board is BOARDS["pico"]


def test_a_bare_model_gets_a_board_that_holds_it(tmp_path):
    (tmp_path / "kept.bin").write_bytes(image_of(UNO.budget + 1_000))
    assert open_sketch(tmp_path / "kept.bin").board is BOARDS["mega"]
    with pytest.raises(FlashgramError, match=f"has room for {UNO.budget:,} beside the console. Give a larger --board"):
        open_sketch(tmp_path / "kept.bin", board="uno")
