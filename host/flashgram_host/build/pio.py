"""Build and upload with PlatformIO, and put its failures into a line or two."""

import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from flashgram import FlashgramError
from flashgram.fit.fitting import MIN_BUDGET
from flashgram_host.build.project import Project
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


def build(project: Project, toolchain: Toolchain, echo: Echo | None = None) -> Firmware:
    succeeded, log = _run(project, toolchain, [], echo)
    if not succeeded:
        if _AVR_OVERFLOW in log:  # the linker does not always say by how much, so let it finish
            _, log = _run(project, toolchain, [], None, PLATFORMIO_BUILD_FLAGS=_ENDLESS_FLASH)
        raise FlashgramError(explain_build_failure(project, log))
    elf = _build_folder(project) / "firmware.elf"
    uploads = (elf.with_suffix(suffix) for suffix in (".hex", ".uf2", ".bin"))
    return Firmware(elf, next(filter(Path.exists, uploads), elf), _used("Flash", log), _used("RAM", log))


def upload(project: Project, toolchain: Toolchain, port: str, echo: Echo | None = None) -> None:
    succeeded, log = _run(project, toolchain, ["--target", "upload", "--upload-port", port], echo)
    if not succeeded:
        raise FlashgramError(explain_upload_failure(project, port, log))


def _run(
    project: Project, toolchain: Toolchain, arguments: list[str], echo: Echo | None, **variables: str
) -> tuple[bool, str]:
    lines = []
    with subprocess.Popen(
        [sys.executable, "-m", "platformio", "run", "--environment", project.environment, *arguments],
        cwd=project.directory,
        env={**toolchain.environment(), "PLATFORMIO_BUILD_DIR": str(_build_folder(project).parent), **variables},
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


def explain_build_failure(project: Project, log: str) -> str:
    if excess := _excess_bytes(log):
        budget = (len(project.model.image) - excess - 1) // 100 * 100  # one byte may go to alignment
        cure = f"Export again with --budget {budget}."
        if budget < MIN_BUDGET:
            cure = "No model fits beside this code: shorten it, or take a larger board."
        return f"the sketch is {excess:,} bytes too large for the {project.board.title}. {cure}"
    if re.search(r"HTTPClientError|InternetConnectionError|not connected to the Internet", log):
        offline = ", or install the Debian packages gcc-avr, avr-libc and arduino-core-avr" if project.board.avr else ""
        return f"PlatformIO cannot download the compiler or a library. Connect to the internet{offline}."
    return f"the build failed: {_first_error(log)}\nAdd --verbose to see all of PlatformIO's output."


def _excess_bytes(log: str) -> int:
    if match := re.search(r"program size \((\d+) bytes\) is greater than maximum allowed \((\d+) bytes\)", log):
        return int(match[1]) - int(match[2])
    match = re.search(r"region [`'](?:FLASH|drom0_0_seg)' overflowed by (\d+) bytes", log)
    return int(match[1]) if match else 0


def explain_upload_failure(project: Project, port: str, log: str) -> str:
    if re.search(r"avrdude: (command )?not found", log):
        return "this system has no avrdude. Run `sudo apt install avrdude`, or use --toolchain stock."
    if re.search(r"not in sync|not responding|timeout communicating|[Ee]xpected signature", log):
        other = {"nano": "nano-old", "nano-old": "nano"}.get(project.board.name)
        cure = f"Nanos have one of two bootloaders: try --board {other}." if other else "Check --board and --port."
        return f"no bootloader of an {project.board.title} answers on {port}. {cure}"
    return f"the upload to {port} failed: {_first_error(log)}\nAdd --verbose to see all of PlatformIO's output."


def _first_error(log: str) -> str:
    lines = log.strip().splitlines() or ["PlatformIO gave no reason"]
    complaint = re.compile(
        r"error:|will not fit|truncated to fit|undefined reference|multiple definition|not found|Unknown\w+:",
        re.IGNORECASE,
    )
    return next(filter(complaint.search, lines), lines[-1]).strip()
