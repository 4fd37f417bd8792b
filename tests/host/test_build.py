import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from platformio.project.config import ProjectConfig

from flashgram import FlashgramError
from flashgram.boards import BOARDS, SMALLEST_CONSOLE_BYTES, find_board
from flashgram.image.layout import PurposeName
from flashgram.purposes import PURPOSES
from flashgram.render.project import write_project
from flashgram_host.build.pio import Builder, explain_build_failure
from flashgram_host.build.project import open_project
from flashgram_host.build.toolchain import Choice, choose_toolchain
from flashgram_host.simulator import simavr
from sketches import build, flashgram, image_of

ROOT = Path(__file__).parents[2]
UNO = BOARDS["uno"]
COMPILER_MARGIN = 512


@pytest.fixture
def small(tmp_path):
    return write_project(image_of(3_000), (), UNO, tmp_path / "small").directory


@pytest.mark.parametrize("purpose", PurposeName, ids=lambda purpose: purpose.value)
@pytest.mark.parametrize("name", ["uno", "leonardo", "mega"])
def test_each_console_leaves_a_margin_beside_the_default_budget(tmp_path, name, purpose):
    """The Nanos have the Uno's chip, and so its code. The linker shortens fewer calls beside a large model."""
    image = image_of(17_000 if name == "uno" else 3_000, purpose=purpose)
    code_bytes = build(write_project(image, (), BOARDS[name], tmp_path).directory).firmware.flash_bytes - len(image)
    for board in (board for board in BOARDS.values() if board.mcu == BOARDS[name].mcu):
        budget = board.model_budget(None, library=False, extra_code=PURPOSES[purpose].extra_code)
        assert SMALLEST_CONSOLE_BYTES < code_bytes <= board.flash_bytes - budget - COMPILER_MARGIN


def test_the_last_releases_full_model_for_writing_still_fits_an_uno(third_release):
    folder = third_release / "writing"
    image = (folder / "model.bin").read_bytes()
    assert flashgram("export", folder / "model.bin", "-o", folder).returncode == 0
    assert (folder / "model.bin").read_bytes() == image
    assert len(image) < build(folder).firmware.flash_bytes <= UNO.flash_bytes


@pytest.mark.parametrize("name", ["uno", "mega"])
def test_a_full_model_fits(built, name):
    board, console = BOARDS[name], built(name)
    assert 0.98 * board.budget < len(console.project.model.image) <= board.budget
    assert console.firmware.flash_bytes <= board.flash_bytes - COMPILER_MARGIN


def test_no_statement_holds_a_string_too_long_for_a_newer_compiler(built):
    """avr-gcc 14 refuses a string of 32 KB or more, even for the assembler; 5.4 takes it."""
    source = built("mega").project.directory / "lib/flashgram/notes_model.c"
    code = subprocess.check_output(["avr-gcc", "-mmcu=atmega2560", "-E", "-P", source], text=True)
    assert len(code) > BOARDS["mega"].budget
    assert max(map(len, code.split(";"))) < 1 << 15


def test_build_reports_the_sizes_of_the_real_files(built):
    result = flashgram("build", built("uno").project.directory, "--json")
    report = json.loads(result.stdout)
    sizes = subprocess.check_output(["avr-size", report["elf"]], text=True).splitlines()[1]
    text, data, bss = map(int, sizes.split()[:3])
    assert (report["flash_bytes"], report["ram_bytes"]) == (text + data, data + bss)
    assert Path(report["hex"]).read_text().startswith(":")
    assert "the system's avr-gcc" in result.stderr


@pytest.mark.parametrize("own_bytes", [UNO.flash_bytes - UNO.budget + more for more in (0, 6_000)])
def test_an_outgrown_flash_names_the_budget_that_fits(tmp_path, own_bytes):
    write_project(image_of(UNO.budget), (), UNO, tmp_path)
    (tmp_path / "src/main.cpp").write_text(
        "#include <Arduino.h>\n#include <notes_model.h>\n"
        f"const char own[{own_bytes}] PROGMEM = {{1}};\n"
        "void setup() { PORTB = pgm_read_byte(own + PINB) + fg_byte(notes_model().start); }\nvoid loop() {}\n"
    )
    with pytest.raises(FlashgramError, match="too large for the Arduino Uno") as error:
        build(tmp_path)
    budget = int(re.search(r"--budget (\d+)", str(error.value))[1])
    write_project(bytes(budget), (), UNO, tmp_path)
    (tmp_path / "model.bin").write_bytes(image_of(3_000))
    assert UNO.flash_bytes - 150 < build(tmp_path).firmware.flash_bytes <= UNO.flash_bytes


def test_a_picos_flash_is_counted_in_its_uf2_file_since_platformio_misses_the_model(tmp_path, monkeypatch):
    project = open_project(write_project(image_of(3_000), (), BOARDS["pico"], tmp_path).directory)
    (folder := tmp_path / ".pio/build/pico").mkdir(parents=True)
    (folder / "firmware.uf2").write_bytes(bytes(3_000 * 512))  # each block carries 256 bytes
    monkeypatch.setattr(Builder, "_run", lambda *_: (True, "Flash: [    ] 2.4% (used 51356 bytes from 2097152 bytes)"))
    assert Builder(project, Choice.STOCK).build().flash_bytes == 3_000 * 256


def test_header_and_kernel_of_different_versions_do_not_compile(small):
    kernel = small / "lib/flashgram/fg_layout.h"
    kernel.write_text(re.sub(r"FG_FORMAT_VERSION \d+", "FG_FORMAT_VERSION 99", kernel.read_text()))
    with pytest.raises(FlashgramError, match=r"notes_model.h has format version \d+, and this kernel reads another"):
        build(small)


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("Platform Manager: Installing atmelavr\nHTTPClientError: ", "cannot download.*gcc-avr"),
        ("ld: firmware.elf section `.text' will not fit\nld: region `FLASH' overflowed by 100 bytes", "100 bytes too"),
        ("Error: The program size (90000 bytes) is greater than maximum allowed (32256 bytes)", "No model fits"),
        ("UnknownBoard: Unknown board ID 'wiscore_rak4631'", "Install its maker's files"),
        ("Compiling\nsrc/main.cpp:3:1: error: 'x' was not declared\n*** Error 1", "main.cpp:3:1: error"),
    ],
)
def test_failures_of_other_toolchains_are_explained(small, log, message):
    assert re.search(message, explain_build_failure(open_project(small), log))


def test_the_arduino_core_is_compiled_once_and_no_model_is_kept_with_it(tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("PLATFORMIO_BUILD_CACHE_DIR")
    core = Path(choose_toolchain(UNO, Choice.SYSTEM).variables["PLATFORMIO_CORE_DIR"])
    for name in "ab":
        directory = write_project(image_of(3_000), (), UNO, tmp_path / name).directory
        for source in directory.glob("lib/flashgram/fg_*.c"):
            source.unlink()
        (directory / "src/main.cpp").write_text("#include <notes_model.h>\nint main() { return notes_model().size; }")
        Builder(open_project(directory), Choice.SYSTEM, verbose=True).build()
        log = capsys.readouterr().err.splitlines()
    compiled = [line for line in log if line.startswith("Compiling")]
    assert any("notes_model" in line for line in compiled) and not any("Framework" in line for line in compiled)
    assert not any(b"notes_model" in path.read_bytes() for path in core.glob("compiled/*/*"))


def test_the_stock_platform_is_used_once_it_is_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("PLATFORMIO_CORE_DIR", str(tmp_path))
    for package in ("platforms/atmelavr", "packages/toolchain-atmelavr"):
        assert "system's" in choose_toolchain(UNO).description
        (tmp_path / package).mkdir(parents=True)
        (tmp_path / package / ".piopm").touch()
    assert not choose_toolchain(UNO).variables
    assert flashgram("toolchain", "--toolchain", "auto").stdout == f"{tmp_path}\n"
    assert "system's" in choose_toolchain(UNO, Choice.SYSTEM).description


def test_telemetry_is_off_either_way(small, monkeypatch):
    monkeypatch.setenv("PLATFORMIO_SETTING_ENABLE_TELEMETRY", "true")
    for choice in Choice:
        assert Builder(open_project(small), choice).variables["PLATFORMIO_SETTING_ENABLE_TELEMETRY"] == "false"


def test_without_system_tools(tmp_path, monkeypatch):
    assert "stock" in choose_toolchain(BOARDS["esp32"]).description
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("FLASHGRAM_CACHE", str(tmp_path))
    assert "stock atmelavr" in choose_toolchain(UNO).description
    with pytest.raises(FlashgramError, match="no avr-gcc"):
        choose_toolchain(UNO, Choice.SYSTEM)
    with pytest.raises(FlashgramError, match=r"no simulator.*--reference"):
        simavr.require_simulator(UNO)


def test_an_edited_configuration_decides_board_and_port(small):
    configuration = small / "platformio.ini"
    edited = configuration.read_text().replace("env:uno", "env:desk").replace("= uno", "= nanoatmega328")
    configuration.write_text(edited + "upload_port = COM9\n")
    project = open_project(small)
    assert (project.environment, project.board, project.upload_port) == ("desk", BOARDS["nano-old"], "COM9")


def test_a_board_outside_the_table(tmp_path):
    write_project(image_of(3_000), (), find_board("teensy40", 3_000), tmp_path)
    board = open_project(tmp_path).board
    assert (board.platform, board.platformio_id) == ("teensy", "teensy40")


@pytest.mark.parametrize(
    ("file", "contents", "message"),
    [
        ("model.bin", None, "not an export"),
        ("model.bin", b"FLGM", "damaged"),
        ("platformio.ini", None, "is missing"),
        ("platformio.ini", b"board = uno", "cannot read"),
        ("platformio.ini", b"", "names no platform"),
    ],
)
def test_a_broken_export_gets_one_line(small, file, contents, message):
    (small / file).unlink()
    if contents is not None:
        (small / file).write_bytes(contents)
    with pytest.raises(FlashgramError, match=rf"\A.*{message}.*\Z"):
        assert open_project(small).model


@pytest.mark.parametrize("name", [name for name, board in BOARDS.items() if board.has_console])
def test_the_repositorys_environments_are_those_of_exports(tmp_path, name):
    write_project(bytes(64), (), BOARDS[name], tmp_path)
    exported, ours = (
        ProjectConfig(str(folder / "platformio.ini")).items(env=name, as_dict=True) for folder in (tmp_path, ROOT)
    )
    del ours["extra_scripts"]
    assert exported == ours
    assert (ours["monitor_speed"], ours["monitor_echo"], ours["monitor_eol"]) == (115_200, True, "CRLF")


def test_plain_pio_builds_an_export_that_has_been_moved(built, tmp_path):
    original = built("uno")
    shutil.copytree(original.project.directory, tmp_path / "moved", ignore=shutil.ignore_patterns(".pio"))
    core = flashgram("toolchain").stdout.strip()
    pio_run = [sys.executable, "-m", "platformio", "run"]
    subprocess.run(pio_run, cwd=tmp_path / "moved", env=os.environ | {"PLATFORMIO_CORE_DIR": core}, check=True)
    assert (tmp_path / "moved/.pio/build/uno/firmware.hex").read_bytes() == original.firmware.hex.read_bytes()
