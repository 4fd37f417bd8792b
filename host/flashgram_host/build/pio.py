"""Build and upload with PlatformIO."""

import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from flashgram import FlashgramError
from flashgram.boards import Board
from flashgram.image.layout import MAGIC
from flashgram_host.build.failures import explain_build_failure, explain_upload_failure
from flashgram_host.build.project import Project
from flashgram_host.build.toolchain import Toolchain

Echo = Callable[[str], None] | None
"""Takes each line of PlatformIO's output as it comes."""

STACK_BYTES = 450
"""What the library's deepest calls take on an AVR, with an interrupt on top. Writing takes about 300."""
_U8G2_STACK_BYTES = 150
"""A display for U8g2 holds its text, and showSentence() makes a copy of it."""
_FRAME_BUFFER_BYTES = 1024
_ENDLESS_FLASH = "-Wl,--defsym=__TEXT_REGION_LENGTH__=0x400000"


@dataclass(frozen=True)
class Firmware:
    elf: Path
    hex: Path
    """What is uploaded: a .bin or .uf2 file on boards that take no HEX."""
    flash_bytes: int
    ram_bytes: int
    """Variables only, without the stack."""


def build(project: Project, toolchain: Toolchain, echo: Echo = None, flags: Sequence[str] = ()) -> Firmware:
    """`flags` are added to the project's own build_flags."""
    succeeded, log = _run(project, toolchain, [], echo, flags)
    if not succeeded:
        if "region `text'" in log:  # an AVR's flash is full. The linker may not say by how much, so let it finish
            _, log = _run(project, toolchain, [], None, [*flags, _ENDLESS_FLASH])
        raise FlashgramError(explain_build_failure(project, log))
    # A project's script may give the program another name.
    programs = _build_folder(project).glob("*.elf")
    elf = max(programs, key=lambda path: path.stat().st_mtime, default=_build_folder(project) / "firmware.elf")
    suffixes = (".uf2",) if project.board.uf2_board_id else (".hex", ".uf2", ".bin")
    uploads = (elf.with_suffix(suffix) for suffix in suffixes)
    uploaded = next(filter(Path.exists, uploads), elf)
    # PlatformIO misses most of a Pico's sections, the model among them. Half of a UF2 file is what goes into flash.
    flash_bytes = uploaded.stat().st_size // 2 if uploaded.suffix == ".uf2" else _used("Flash", log)
    return Firmware(elf, uploaded, flash_bytes, _used("RAM", log))


def lack_of_ram(board: Board, firmware: Firmware) -> str | None:
    """The cause and the cure, if so little RAM is left that the stack may overwrite the sketch's variables."""
    program = firmware.elf.read_bytes() if firmware.elf.is_file() else b""  # it names all that was linked
    left, needed = board.ram_bytes - firmware.ram_bytes, STACK_BYTES + _U8G2_STACK_BYTES * (b"u8g2_" in program)
    cure = "Shrink your arrays, put texts in F(), or take a board with more RAM."
    if b"Adafruit_SSD1306" in program:
        left = max(left - _FRAME_BUFFER_BYTES, 0)
        cure = f"That counts the {_FRAME_BUFFER_BYTES:,} that Adafruit_SSD1306 takes at 128x64; U8g2 takes fewer."
    if not board.ram_bytes or MAGIC not in program or left >= needed:
        return None
    return (
        f"this sketch leaves {left:,} bytes of RAM, and flashgram needs up to {needed} for its stack, "
        f"so it may hang or print nothing. {cure}"
    )


def upload(project: Project, toolchain: Toolchain, port: str, echo: Echo = None, flags: Sequence[str] = ()) -> None:
    """Without a port, the uploader looks for the board."""
    arguments = ["--target", "upload", *(["--upload-port", port] if port else [])]
    succeeded, log = _run(project, toolchain, arguments, echo, flags)
    if not succeeded:
        raise FlashgramError(explain_upload_failure(project.board, port, log))


def _run(project: Project, toolchain: Toolchain, task: list[str], echo: Echo, flags: Sequence[str]) -> tuple[bool, str]:
    variables = toolchain.environment() | {"PLATFORMIO_BUILD_DIR": str(_build_folder(project).parent)}
    if flags:
        variables["PLATFORMIO_BUILD_FLAGS"] = " ".join([variables.get("PLATFORMIO_BUILD_FLAGS", ""), *flags]).strip()
    if set(str(project.directory.resolve())) & set("'\";"):
        variables["PLATFORMIO_EXTRA_SCRIPTS"] = f"pre:{Path(__file__).with_name('relative_ino.py')}\n"
    lines = []
    with subprocess.Popen(
        [sys.executable, "-m", "platformio", "run", "--environment", project.environment, *task],
        cwd=project.directory,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            lines.append(line)
            if echo:
                echo(line.rstrip())
    return process.returncode == 0, "".join(lines)


def _build_folder(project: Project) -> Path:
    return project.directory.resolve() / ".pio" / "build" / project.environment


def _used(memory: str, log: str) -> int:
    match = re.search(rf"^{memory}:.*\(used (\d+) bytes", log, re.MULTILINE)
    return int(match[1]) if match else 0
