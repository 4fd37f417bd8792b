"""Build and upload with PlatformIO."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from flashgram import FlashgramError
from flashgram.image.layout import MAGIC
from flashgram_host.build.failures import explain_build_failure, explain_upload_failure
from flashgram_host.build.project import Project
from flashgram_host.build.toolchain import Choice, choose_toolchain
from flashgram_host.terminal import say

STACK_BYTES = 450
"""What the library's deepest calls take on an AVR, with an interrupt on top. Writing takes about 300."""
_U8G2_STACK_BYTES = 150
"""A display for U8g2 holds its text, and showSentence() makes a copy of it."""
_FRAME_BUFFER_BYTES = 1024


class Firmware(NamedTuple):
    elf: Path
    hex: Path
    """What is uploaded: a .bin or .uf2 file on boards that take no HEX."""
    flash_bytes: int
    ram_bytes: int
    """Variables only, without the stack."""


class Builder:
    """Runs PlatformIO on one project. If `verbose`, all of its output is shown."""

    def __init__(self, project: Project, tools: Choice = Choice.AUTO, verbose: bool = False) -> None:
        toolchain = choose_toolchain(project.board, tools, uses_arduino=project.uses_arduino)
        say(f"Building for the {project.board.title} with {toolchain.description}.")
        for library in project.libraries:
            say(f"Using the library {library}.")
        self._project, self._verbose = project, verbose
        self._builds = project.directory.resolve() / ".pio" / "build"
        self.variables = {
            **os.environ,
            **toolchain.variables,
            "PLATFORMIO_BUILD_DIR": str(self._builds),
            "PLATFORMIO_SETTING_ENABLE_TELEMETRY": "false",
            "PLATFORMIO_DISABLE_UPGRADE_CHECK": "true",
            "PLATFORMIO_NO_ANSI": "true",
            "PYTHONIOENCODING": "utf-8",
        }
        if set(str(self._builds)) & set("'\";"):
            self.variables["PLATFORMIO_EXTRA_SCRIPTS"] = f"pre:{Path(__file__).with_name('relative_ino.py')}\n"

    def add_flags(self, flags: str) -> None:
        """They come on top of the project's own build_flags."""
        self.variables["PLATFORMIO_BUILD_FLAGS"] = f"{self.variables.get('PLATFORMIO_BUILD_FLAGS', '')} {flags}".strip()

    def build(self) -> Firmware:
        succeeded, log = self._run()
        if not succeeded:
            if "region `text'" in log:  # an AVR's flash is full. The linker may not say by how much, so let it finish
                self.add_flags("-Wl,--defsym=__TEXT_REGION_LENGTH__=0x400000")
                _, log = self._run()
            raise FlashgramError(explain_build_failure(self._project, log))
        # A project's script may give the program another name, so take the newest.
        folder = self._builds / self._project.environment
        elf = max(folder.glob("*.elf"), key=os.path.getmtime, default=folder / "firmware.elf")
        suffixes = (".uf2",) if self._project.board.mcu == "rp2040" else (".hex", ".uf2", ".bin")
        uploaded = next(filter(Path.exists, map(elf.with_suffix, suffixes)), elf)
        # PlatformIO misses most of a Pico's sections, the model among them. Half of a UF2 file goes into flash.
        flash_bytes = uploaded.stat().st_size // 2 if uploaded.suffix == ".uf2" else _used("Flash", log)
        if self._project.board.ram_bytes and elf.is_file():
            _warn_if_stack_is_short(self._project.board.ram_bytes - _used("RAM", log), elf.read_bytes())
        return Firmware(elf, uploaded, flash_bytes, _used("RAM", log))

    def upload(self, port: str) -> None:
        """Without a port, the uploader looks for the board."""
        succeeded, log = self._run("--target", "upload", *(["--upload-port", port] if port else []))
        if not succeeded:
            raise FlashgramError(explain_upload_failure(port or self._project.board.title, log))

    def _run(self, *task: str) -> tuple[bool, str]:
        log = ""
        with subprocess.Popen(
            [sys.executable, "-m", "platformio", "run", "--environment", self._project.environment, *task],
            cwd=self._project.directory,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process:
            for line in process.stdout or ():
                log += line
                if self._verbose:
                    say(line.rstrip())
        return process.returncode == 0, log


def _used(memory: str, log: str) -> int:
    match = re.search(rf"^{memory}:.*\(used (\d+) bytes", log, re.MULTILINE)
    return int(match[1]) if match else 0


def _warn_if_stack_is_short(left: int, elf: bytes) -> None:
    """The stack would then overwrite the sketch's variables. The ELF file names all that was linked."""
    needed = STACK_BYTES + _U8G2_STACK_BYTES * (b"u8g2_" in elf)
    cure = "Shrink your arrays, put texts in F(), or take a board with more RAM."
    if b"Adafruit_SSD1306" in elf:
        left = max(left - _FRAME_BUFFER_BYTES, 0)
        cure = f"That counts the {_FRAME_BUFFER_BYTES:,} that Adafruit_SSD1306 takes at 128x64; U8g2 takes fewer."
    if MAGIC in elf and left < needed:
        say(
            f"warning: this sketch leaves {left:,} bytes of RAM, and flashgram needs up to {needed} for its stack, "
            f"so it may hang or print nothing. {cure}"
        )
