"""Build and upload with PlatformIO."""

import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from flashgram import FlashgramError
from flashgram_host.build.failures import explain_build_failure, explain_upload_failure
from flashgram_host.build.project import Sketch
from flashgram_host.build.toolchain import Toolchain

Echo = Callable[[str], None]
"""Takes each line of PlatformIO's output as it comes."""

_AVR_OVERFLOW = "region `text'"
_ENDLESS_FLASH = "-Wl,--defsym=__TEXT_REGION_LENGTH__=0x400000"


@dataclass(frozen=True)
class Firmware:
    elf: Path
    hex: Path
    """What is uploaded: a .bin or .uf2 file on boards that take no HEX."""
    flash_bytes: int
    ram_bytes: int
    """Variables only, without the stack."""


def build(sketch: Sketch, toolchain: Toolchain, echo: Echo | None = None, flags: Sequence[str] = ()) -> Firmware:
    """`flags` are added to the project's own build_flags."""
    succeeded, log = _run(sketch, toolchain, [], echo, flags)
    if not succeeded:
        if _AVR_OVERFLOW in log:  # the linker does not always say by how much, so let it finish
            _, log = _run(sketch, toolchain, [], None, [*flags, _ENDLESS_FLASH])
        raise FlashgramError(explain_build_failure(sketch, log))
    # A project's script may give the program another name.
    programs = _build_folder(sketch).glob("*.elf")
    elf = max(programs, key=lambda path: path.stat().st_mtime, default=_build_folder(sketch) / "firmware.elf")
    suffixes = (".uf2",) if sketch.board.uf2_board_id else (".hex", ".uf2", ".bin")
    uploads = (elf.with_suffix(suffix) for suffix in suffixes)
    uploaded = next(filter(Path.exists, uploads), elf)
    # PlatformIO misses most of a Pico's sections, the model among them. Half of a UF2 file is what goes into flash.
    flash_bytes = uploaded.stat().st_size // 2 if uploaded.suffix == ".uf2" else _used("Flash", log)
    return Firmware(elf, uploaded, flash_bytes, _used("RAM", log))


def upload(
    sketch: Sketch, toolchain: Toolchain, port: str, echo: Echo | None = None, flags: Sequence[str] = ()
) -> None:
    """Without a port, the uploader looks for the board."""
    arguments = ["--target", "upload", *(["--upload-port", port] if port else [])]
    succeeded, log = _run(sketch, toolchain, arguments, echo, flags)
    if not succeeded:
        raise FlashgramError(explain_upload_failure(sketch.board, port, log))


def _run(
    sketch: Sketch, toolchain: Toolchain, arguments: list[str], echo: Echo | None, flags: Sequence[str]
) -> tuple[bool, str]:
    variables = toolchain.environment() | {"PLATFORMIO_BUILD_DIR": str(_build_folder(sketch).parent)}
    if flags:
        variables["PLATFORMIO_BUILD_FLAGS"] = " ".join([variables.get("PLATFORMIO_BUILD_FLAGS", ""), *flags]).strip()
    if set(str(sketch.directory.resolve())) & set("'\";"):
        variables["PLATFORMIO_EXTRA_SCRIPTS"] = f"pre:{Path(__file__).with_name('relative_ino.py')}\n"
    lines = []
    with subprocess.Popen(
        [sys.executable, "-m", "platformio", "run", "--environment", sketch.environment, *arguments],
        cwd=sketch.directory,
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


def _build_folder(sketch: Sketch) -> Path:
    return sketch.directory.resolve() / ".pio" / "build" / sketch.environment


def _used(memory: str, log: str) -> int:
    match = re.search(rf"^{memory}:.*\(used (\d+) bytes", log, re.MULTILINE)
    return int(match[1]) if match else 0
