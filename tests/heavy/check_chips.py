"""Exported projects on chips whose Arduino cores are not at hand, with a stand-in for those. Run `make test-chips`."""

import os
import re
import select
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest

from flashgram import export
from flashgram.boards import BOARDS
from flashgram.image.layout import PurposeName
from flashgram.render.project import write_project
from flashgram.runtime.model import ImageModel
from flashgram_host.link import connection
from flashgram_host.link.verify import verify
from sketches import image_of

ROOT = Path(__file__).parents[2]
STAND_INS = Path(__file__).with_name("chips")
WORDS = 2_000
WARNINGS = "-Wall -Wextra -Wshadow -Werror"
LANGUAGES = {".c": "-std=c99 -pedantic -Wconversion", ".cpp": "-std=gnu++11 -fno-exceptions -fno-rtti"}
QEMU = "-display none -monitor none -serial stdio -kernel a.out"


class Chip(NamedTuple):
    compiler: str
    flash: int
    ram: int
    emulator: str


CHIPS = {
    "pico": Chip(
        "arm-none-eabi-gcc -mcpu=cortex-m0plus -mthumb",
        0x1000_0000,
        0x2000_0000,
        "node rp2040.js firmware.bin",
    ),
    "uno-r4": Chip(
        "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb", 0, 0x2000_0000, f"qemu-system-arm -M mps2-an386 {QEMU}"
    ),
    "esp32-c3": Chip(
        "riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -DESP32",
        0x8000_0000,
        0x8100_0000,
        f"qemu-system-riscv32 -M virt -bios none {QEMU}",
    ),
    "esp8266": Chip(
        "xtensa-lx106-elf-gcc -mlongcalls -mtext-section-literals -DESP8266",
        0x5000_0000,
        0x6000_0000,
        f"qemu-system-xtensa -M sim -cpu lx106 -semihosting -icount 0 {QEMU}",
    ),
    # GCC builds only the stand-ins and links. See `compile_for_esp32`.
    "esp32": Chip(
        "xtensa-lx106-elf-gcc -mlongcalls -mtext-section-literals -DESP32",
        0x5000_0000,
        0x6000_0000,
        f"qemu-system-xtensa -M sim -cpu sample_controller -semihosting -icount 0 {QEMU}",
    ),
}


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def compile_project(board, image, folder):
    """The objects of the console, the model and every file of the kernel."""
    project = write_project(image, (), BOARDS[board], folder / "project").directory
    options = f"{WARNINGS} -Os -ffreestanding -ffunction-sections -fdata-sections".split()
    sources = [
        project / "src/main.cpp",
        *project.glob("lib/flashgram/*.c"),
        STAND_INS / "bare.cpp",
        STAND_INS / f"{'xtensa' if 'xtensa' in CHIPS[board].compiler else board}.cpp",
    ]
    assert {path.name for path in ROOT.glob("firmware/src/*/*.c")} < {path.name for path in sources}
    for source in sources:
        includes = ("-I", STAND_INS, "-I", project / "lib/flashgram")
        arguments = [*options, *LANGUAGES[source.suffix].split(), *includes, source]
        if board == "esp32" and source.parent != STAND_INS:
            compile_for_esp32(arguments, folder / f"{source.stem}.o")
        else:
            run(*CHIPS[board].compiler.split(), *arguments, "-c", cwd=folder)
    return sorted(folder.glob("*.o"))


def compile_for_esp32(arguments, target):
    """Debian has no GCC for this chip, but LLVM knows its instructions.

    Register windows are off, since the stand-in cannot handle their overflow, and QEMU's processor lacks `mul32high`.
    Each constant is put before its function, as GNU's linker would misplace LLVM's section of constants.
    """
    code = run("clang-22", "--target=xtensa-none-elf", "-DESP32", *arguments, "-w", "-S", "-emit-llvm", "-o", "-")
    code = run(
        "llc-22", "-mcpu=esp32", "-mattr=-windowed,-mul32high", "-function-sections", "-data-sections", input=code
    )
    code = re.sub(r"((?:\t\.literal.*\n)+)((?:\t\.(?:text|section).*\n)+)", r"\2\1", code)
    code = re.sub(r"\t\.literal (\S+), (.*)", r".p2align 2\n\1: .long \2", code).replace(".literal_position", "")
    run("llvm-mc-22", "-triple=xtensa", "-mcpu=esp32", "-filetype=obj", "-o", target, input=code)


class Pipes:
    """The emulator's UART, as a Link's port."""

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


def words_that_agree(board, objects, image, folder):
    chip = CHIPS[board]
    places = f"-Wl,--gc-sections,--defsym=FLASH={chip.flash},--defsym=RAM={chip.ram}"
    run(*chip.compiler.split(), "-nostdlib", places, "-T", STAND_INS / "bare.ld", *objects, "-lgcc", cwd=folder)
    run(tool(board, "objcopy"), "-O", "binary", "a.out", "firmware.bin", cwd=folder)
    shutil.copy(STAND_INS / "rp2040.js", folder)
    environment = os.environ | {"NODE_PATH": str(ROOT / "build/chips/node_modules")}
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(chip.emulator.split(), cwd=folder, env=environment, **pipes) as emulator:
        try:
            with patch.multiple(connection, _GREETING_SECONDS=300, _SILENCE_SECONDS=300):
                return verify(connection.Link(Pipes(emulator), "the emulator"), ImageModel(image), WORDS).words
        finally:
            emulator.kill()


def tool(board, name):
    return CHIPS[board].compiler.split()[0].replace("gcc", name)


@pytest.mark.parametrize("purpose", PurposeName, ids=lambda purpose: purpose.value)
@pytest.mark.parametrize("board", CHIPS)
def test_each_console_keeps_its_model_in_flash_and_agrees_with_the_reference(board, purpose, tmp_path):
    if purpose in (PurposeName.PLAIN, PurposeName.ANSWERS):  # these need real notes
        options = {"plain": True} if purpose is PurposeName.PLAIN else {"purpose": purpose}
        image = export(ROOT / "examples/vault", tmp_path / "export", **options).model.image
    else:
        image = image_of(20_000, purpose=purpose)
    objects = compile_project(board, image, tmp_path)
    listing = run(tool(board, "size"), "-A", *objects).splitlines()
    sections = [(line.split()[0], int(line.split()[1])) for line in listing if line.startswith(".")]
    # An ESP8266 copies even its constants into RAM.
    in_ram = (".data", ".sdata", ".rodata") if board == "esp8266" else (".data", ".sdata")
    assert max(size for _, size in sections) == len(image)
    assert sum(size for name, size in sections if name.startswith(in_ram)) < 256
    assert words_that_agree(board, objects, image, tmp_path) >= WORDS


@pytest.mark.parametrize("board", ["pico", "esp8266"])
def test_so_does_a_model_of_over_a_megabyte_and_no_watchdog_minds(board, tmp_path):
    image = image_of(1_200_000)
    assert len(image) > 1 << 20
    assert words_that_agree(board, compile_project(board, image, tmp_path), image, tmp_path) >= WORDS
