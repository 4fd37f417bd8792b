"""Build and upload with PlatformIO. A failed run is put into a few lines: the tool's own cause, and then the cure."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from flashgram import FlashgramError
from flashgram.image.layout import MAGIC
from flashgram_host.build.project import Project
from flashgram_host.build.toolchain import Choice, choose_toolchain
from flashgram_host.terminal import say

STACK_BYTES = 450
"""What the library's deepest calls take on an AVR, with an interrupt on top. Writing takes about 300."""
_U8G2_STACK_BYTES = 150
"""A display for U8g2 holds its text, and showSentence() makes a copy of it."""
_FRAME_BUFFER_BYTES = 1024

_CAUSE_LINES = 3
_SUMMARY = re.compile(r"\[FAILED\] Took|An unexpected error occurred. Further steps")
_ROUTINE = re.compile(
    r"""^\s*$ | ^[-=*]{3}                    # rules, and "*** [upload] Error 1"
    | ^(Processing|Compiling|Archiving|Indexing|Linking|Building|Converting|Uploading|Checking\ size|Retriev\w+)\b
    | ^(RAM:|Flash:|AVAILABLE:|CURRENT:|Advanced\ Memory)
    | ^(Configuring\ upload|Looking\ for\ upload|Finding\ the\ port|Using\ manually|Auto-detected)
    | ^\ +File\ "|^Traceback|^\ {4}          # a traceback's frames, and the source that a compiler quotes
    | ^(esptool\S*\ v|dfu-util\ \d|Serial\ port|Connecting|Forcing\ reset|Waiting\ for\ the\ new)
    | ^collect2|avrdude\ done|TIOCMGET|^For\ troubleshooting\ steps
    """,
    re.VERBOSE,
)
_IN_THE_SOURCE = re.compile(r":\d+: (fatal )?error:|undefined reference|multiple definition|will not fit|truncated to")
_COMPLAINT = re.compile(r"error|fail|not found|cannot|can't|unable|denied|bad cpu", re.IGNORECASE)
_CURES = {
    # What the log says, and the cure. The first that matches is given. {0} is the pattern's group.
    r"[Bb]ad CPU type in executable": "This tool needs Rosetta. Run `softwareupdate --install-rosetta`, and try again.",
    r"No module named '(yaml|serial)'": "Install it with: {python} -m pip install py{0}",
    r"No module named '(\w+)": "Install it with: {python} -m pip install {0}",
    r"avrdude: (?:command )?not found": "Run `sudo apt install avrdude`, or use --toolchain stock.",
    r"install Git client|Git client is not": "Install Git. Or, for a Pico W without WiFi and LED, use --board pico.",
    r"Unknown board ID": "PlatformIO lacks this board. Install its maker's files, or use --library and the IDE.",
    r"Filename too long": "Run `git config --global core.longpaths true`, and turn on long paths in Windows.",
    r"This chip is (ESP[\w-]+),? not": "Export again for the chip that you have, as in --board {0}.",
    r"Wrong boot mode|Failed to connect to (?:ESP|Espressif)": (
        "Hold the board's BOOT or FLASH button, tap its reset button, and keep holding until the upload has begun."
    ),
    r"LIBUSB_ERROR_(?:ACCESS|NOT_)|Cannot open DFU device": (
        "Linux needs the board's udev rules. Windows lacks its driver until you install its package in the Arduino IDE."
    ),
    r"No DFU capable|No device found on|Couldn't find a board on the selected port|butterfly_recv": (
        "Press the board's reset button twice, which starts its bootloader, and try again."
    ),
    r"not in sync|not responding|timeout communicating|[Ee]xpected signature": (
        "No bootloader answers. Check --board and --port. Many Nano clones need --board nano-old."
    ),
}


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


def explain_build_failure(project: Project, log: str) -> str:
    if match := re.search(r"program size \((\d+) bytes\) is greater than maximum allowed \((\d+) bytes\)", log):
        return _too_large(project, int(match[1]) - int(match[2]))
    if match := re.search(r"region [`'](?:FLASH|drom0_0_seg|irom0_0_seg)' overflowed by (\d+) bytes", log):
        return _too_large(project, int(match[1]))
    if re.search(r"HTTPClientError|InternetConnectionError|not connected to the Internet", log):
        return (
            "PlatformIO cannot download the compiler or a library. Connect to the internet. "
            "For an AVR board, the Debian packages gcc-avr, avr-libc and arduino-core-avr can replace the compiler."
        )
    cause = _cause(log)
    if project.copied_from:  # name the user's file, not the copy
        copies = re.escape(project.directory.resolve().as_posix())
        cause = re.sub(f"^({copies}/)?src", lambda _: str(project.copied_from), cause)
    if not (missing := re.search(r"fatal error: (\S+): No such file", cause)):
        cure = _cure(log)
    elif project.copied_from:
        cure = f"Give the folder of the library that has {missing[1]} with --library."
    else:
        cure = f"Add the library with {missing[1]} to lib_deps in platformio.ini; a folder is written symlink://PATH."
    return f"the build failed: {cause}\n{cure}"


def explain_upload_failure(place: str, log: str) -> str:
    return f"the upload to {place} failed: {_cause(log)}\n{_cure(log)}"


def _cause(log: str) -> str:
    """A compiler's first error. Of any other tool, its last words, and its first complaint if that came earlier."""
    log = _SUMMARY.split(log.rpartition("Building in release mode")[2])[0]  # the tools run between these two
    lines = list(dict.fromkeys(line.strip() for line in log.splitlines() if not _ROUTINE.search(line)))
    if first_error := next(filter(_IN_THE_SOURCE.search, lines), None):
        return first_error
    if not lines:  # the tool said nothing, or SCons itself gave up: "*** [firmware.elf] Source `x' not found"
        lines = re.findall(r"^\*\*\* (.*\S)", log, re.MULTILINE)[:1] or ["PlatformIO gave no reason"]
    earlier, lines = lines[:-_CAUSE_LINES], lines[-_CAUSE_LINES:]
    lines[0] = next(filter(_COMPLAINT.search, earlier), lines[0])
    return "\n  ".join(lines)


def _too_large(project: Project, excess: int) -> str:
    from flashgram.fit.options import MIN_BUDGET  # slow to import

    cause = f"the sketch is {excess:,} bytes too large for the {project.board.title}."
    budget = (project.model_bytes - excess - 1) // 100 * 100  # one byte may go to alignment
    if not project.model_bytes:
        return f"{cause} Export its library again with a --budget that is so much smaller."
    if budget < MIN_BUDGET:
        return f"{cause} No model fits beside this code: shorten it, or take a larger board."
    return f"{cause} Export again with --budget {budget}."


def _cure(log: str) -> str:
    for pattern, cure in _CURES.items():
        if match := re.search(pattern, log):
            return cure.format(*map(str.lower, match.groups()), python=sys.executable)
    return "Add --verbose to see all of PlatformIO's output."
