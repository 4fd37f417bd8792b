"""Exported projects on chips whose Arduino cores are not at hand, with a stand-in for those. Run `make test-chips`."""

import os
import select
import subprocess
from pathlib import Path

import pytest

from flashgram.boards import BOARDS
from flashgram.exporting.render.project import write_project
from flashgram.image.purpose import PurposeName
from flashgram.runtime.model import ImageModel
from flashgram_host.link.connection import Link, Patience
from flashgram_host.link.verify import verify
from sketches import image_of

ROOT = Path(__file__).parents[2]
STAND_INS = Path(__file__).with_name("chips")
WORDS = 2_000
WARNINGS = "-Wall -Wextra -Wshadow -Werror"
LANGUAGES = {".c": "-std=c99 -pedantic -Wconversion", ".cpp": "-std=gnu++11 -fno-exceptions -fno-rtti"}
COMPILERS = {
    "pico": "arm-none-eabi-gcc -mcpu=cortex-m0plus -mthumb",
    "uno-r4": "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb",
    "esp32-c3": "riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -DESP32",
    "esp8266": "xtensa-lx106-elf-gcc -mlongcalls -DESP8266",
}


def run(*command, cwd=None):
    result = subprocess.run(command, capture_output=True, text=True, cwd=cwd)
    assert result.returncode == 0, result.stderr
    return result.stdout


def compile_project(board, image, folder, *more):
    """The objects of the console, the model and every file of the kernel."""
    project = write_project(image, (), BOARDS[board], folder / "project").directory
    options = f"{COMPILERS[board]} {WARNINGS} -Os -ffreestanding -ffunction-sections -fdata-sections".split()
    sources = [project / "src/main.cpp", *project.glob("lib/flashgram/*.c"), *more]
    assert {path.name for path in ROOT.glob("firmware/src/*/*.c")} < {path.name for path in sources}
    for source in sources:
        includes = ("-I", STAND_INS, "-I", project / "lib/flashgram")
        run(*options, *LANGUAGES[source.suffix].split(), *includes, "-c", source, cwd=folder)
    return sorted(folder.glob("*.o"))


@pytest.mark.parametrize("purpose", PurposeName, ids=lambda purpose: purpose.value)
@pytest.mark.parametrize("board", ["uno-r4", "esp32-c3", "esp8266"])
def test_it_compiles_without_a_warning_and_keeps_the_model_out_of_ram(board, purpose, tmp_path):
    image = image_of(20_000, purpose=purpose)
    objects = compile_project(board, image, tmp_path)
    listing = run(COMPILERS[board].split()[0].replace("gcc", "size"), "-A", *objects)
    sections = [line.split()[:2] for line in listing.splitlines() if line.startswith(".")]
    # An ESP8266 copies even its constants into RAM.
    in_ram = (".data", ".sdata", ".rodata") if board == "esp8266" else (".data", ".sdata")
    assert max(int(size) for _, size in sections) == len(image)
    assert sum(int(size) for name, size in sections if name.startswith(in_ram)) < 256


class Pipes:
    """The emulator's UART, as a Link's channel."""

    def __init__(self, process):
        self._input, self._output = process.stdin.fileno(), process.stdout.fileno()

    @property
    def in_waiting(self):
        return 4096 if select.select([self._output], [], [], 0)[0] else 0

    def read(self, size):
        data = os.read(self._output, size) if select.select([self._output], [], [], 0.05)[0] else None
        assert data != b"", "the emulator has stopped"
        return data or b""

    def write(self, data):
        os.write(self._input, data)


def test_an_rp2040_with_a_model_of_over_a_megabyte_agrees_with_the_reference(tmp_path):
    image = image_of(1_200_000)
    assert len(image) > 1 << 20
    assert words_that_agree_on_an_rp2040(image, tmp_path) >= WORDS


@pytest.mark.parametrize("purpose", PurposeName, ids=lambda purpose: purpose.value)
def test_each_console_agrees_there_with_a_small_model(purpose, tmp_path):
    assert words_that_agree_on_an_rp2040(image_of(20_000, purpose=purpose), tmp_path) >= WORDS


def words_that_agree_on_an_rp2040(image, tmp_path):
    objects = compile_project("pico", image, tmp_path, STAND_INS / "rp2040.cpp")
    linking = ("-nostdlib", "-Wl,--gc-sections", "-T", STAND_INS / "rp2040.ld", *objects, "-lgcc")
    run(*COMPILERS["pico"].split(), *linking, cwd=tmp_path)
    run("arm-none-eabi-objcopy", "-O", "binary", "a.out", "firmware.bin", cwd=tmp_path)
    command = ["node", STAND_INS / "rp2040.js", tmp_path / "firmware.bin"]
    environment = os.environ | {"NODE_PATH": str(ROOT / "build/chips/node_modules")}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as emulator:
        link = Link(Pipes(emulator), "the emulator", Patience(start=300, silence=300))
        return verify(link, ImageModel(image), WORDS).words
