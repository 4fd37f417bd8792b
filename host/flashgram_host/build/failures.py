"""Put a failed run of PlatformIO into a few lines: the tool's own cause, then the cure where one is known."""

import re
import sys

from flashgram.boards import Board
from flashgram.fit.options import MIN_BUDGET
from flashgram_host.build.project import Sketch
from flashgram_host.build.toolchain import system_can_build

_SEE_ALL = "Add --verbose to see all of PlatformIO's output."
_CAUSE_LINES = 3

_ROUTINE = re.compile(
    r"""^\s*$
    | ^[-=*]{3}                              # rules, "*** [upload] Error 1" and "=== [FAILED] Took 1.2 seconds ==="
    | ^(Processing|Compiling|Archiving|Indexing|Linking|Building|Converting|Uploading|Checking\ size|Retriev\w+)\b
    | ^(CONFIGURATION|PLATFORM|HARDWARE|DEBUG|PACKAGES|LDF|LDF\ Modes|RAM|Flash|AVAILABLE|CURRENT):
    | ^(Verbose\ mode|Found\ \d+\ compatible|Scanning\ dep|Dependency\ Graph|No\ dependencies|Advanced\ Memory)
    | ^(Configuring\ upload|Looking\ for\ upload|Finding\ the\ port|Using\ manually|Auto-detected)
    | ^(\ -\ |\|)                            # the lists of packages and libraries
    | ^(Environment\ +Status|\S+\ +(FAILED|IGNORED)\b)
    | ^\ +File\ "|^Traceback|^\ {4}          # a traceback's frames, and the source that a compiler quotes
    | ^(esptool\S*\ v|dfu-util\ \d|Serial\ port|Connecting|Forcing\ reset|Waiting\ for\ the\ new)
    | ^collect2|avrdude\ done|TIOCMGET|^For\ troubleshooting\ steps
    """,
    re.VERBOSE,
)
_CRASH_FOOTER = "An unexpected error occurred. Further steps"
_IN_THE_SOURCE = re.compile(r":\d+: (fatal )?error:|undefined reference|multiple definition|will not fit|truncated to")
_COMPLAINT = re.compile(r"error|fail|not found|cannot|can't|unable|denied|bad cpu", re.IGNORECASE)


def explain_build_failure(sketch: Sketch, log: str) -> str:
    if excess := _excess_bytes(log):
        return f"the sketch is {excess:,} bytes too large for the {sketch.board.title}. {_to_shrink(sketch, excess)}"
    if re.search(r"HTTPClientError|InternetConnectionError|not connected to the Internet", log):
        has_other_way = system_can_build(sketch.board, sketch.uses_arduino) and "Library Manager" not in log
        offline = ", or install the Debian packages gcc-avr, avr-libc and arduino-core-avr" if has_other_way else ""
        return f"PlatformIO cannot download the compiler or a library. Connect to the internet{offline}."
    cause = _cause(log)
    if sketch.copied_from:  # name the user's file, not the copy
        for copies in (sketch.directory.resolve().joinpath("src").as_posix(), "src"):
            if cause.startswith(copies):
                cause = f"{sketch.copied_from}{cause.removeprefix(copies)}"
                break
    return f"the build failed: {cause}\n{_for_the_code(sketch, cause) or _for_any_tool(log) or _SEE_ALL}"


def explain_upload_failure(board: Board, port: str, log: str) -> str:
    cure = _for_any_tool(log) or _for_an_upload(board, log) or _SEE_ALL
    return f"the upload to {port or board.title} failed: {_cause(log)}\n{cure}"


def _cause(log: str) -> str:
    """A compiler's first error. Of any other tool, its last words, and its first complaint if that came earlier."""
    lines = [line.strip() for line in log.partition(_CRASH_FOOTER)[0].splitlines() if not _ROUTINE.search(line)]
    if first_error := next(filter(_IN_THE_SOURCE.search, lines), None):
        return first_error
    if not lines:  # the tool said nothing, or SCons itself gave up: "*** [firmware.elf] Source `x' not found"
        lines = re.findall(r"^\*\*\* (.*\S)", log, re.MULTILINE)[:1] or ["PlatformIO gave no reason"]
    lines = list(dict.fromkeys(lines))
    earlier, lines = lines[:-_CAUSE_LINES], lines[-_CAUSE_LINES:]
    if first_complaint := next(filter(_COMPLAINT.search, earlier), None):
        lines[0] = first_complaint
    return "\n  ".join(lines)


def _excess_bytes(log: str) -> int:
    if match := re.search(r"program size \((\d+) bytes\) is greater than maximum allowed \((\d+) bytes\)", log):
        return int(match[1]) - int(match[2])
    match = re.search(r"region [`'](?:FLASH|drom0_0_seg|irom0_0_seg)' overflowed by (\d+) bytes", log)
    return int(match[1]) if match else 0


def _to_shrink(sketch: Sketch, excess: int) -> str:
    if not sketch.model_bytes:
        return "Export its library again with a --budget that is so much smaller."
    budget = (sketch.model_bytes - excess - 1) // 100 * 100  # one byte may go to alignment
    if budget < MIN_BUDGET:
        return "No model fits beside this code: shorten it, or take a larger board."
    return f"Export again with --budget {budget}."


def _for_the_code(sketch: Sketch, cause: str) -> str | None:
    if not (missing := re.search(r"fatal error: (\S+): No such file", cause)):
        return None
    if missing[1].startswith("FlashgramSmall"):
        return f"Remove the line #include <{missing[1]}>. Sketches now use Arduino's own Serial and clock."
    if sketch.copied_from:
        return f"Give the folder of the library that has {missing[1]} with --library."
    return f"Add the library that has {missing[1]} to lib_deps in platformio.ini; a folder is written symlink://PATH."


def _for_any_tool(log: str) -> str | None:
    if re.search(r"[Bb]ad CPU type in executable", log):
        return "This tool needs Rosetta. Run `softwareupdate --install-rosetta`, and try again."
    if module := re.search(r"No module named '(\w+)", log):
        package = {"serial": "pyserial", "yaml": "pyyaml"}.get(module[1], module[1])
        return f"Install it with: {sys.executable} -m pip install {package}"
    if re.search(r"avrdude: (command )?not found", log):
        return "Run `sudo apt install avrdude`, or use --toolchain stock."
    if "install Git client" in log or "Git client is not installed" in log:
        return "Install Git. Or, for a Pico W without its WiFi and LED, export with --board pico."
    if "Unknown board ID" in log:
        return "PlatformIO lacks this board. Install its maker's files for PlatformIO, or use --library and the IDE."
    if "Filename too long" in log:
        return "Run `git config --global core.longpaths true`, and turn on long paths in Windows."
    return None


def _for_an_upload(board: Board, log: str) -> str | None:
    if wrong_chip := re.search(r"This chip is (ESP[\w-]+),? not", log):
        return f"Export again for the chip that you have, as in --board {wrong_chip[1].lower()}."
    if re.search(r"Wrong boot mode|Failed to connect to (ESP|Espressif)", log):
        button = "FLASH" if board.mcu == "esp8266" else "BOOT"
        return f"Hold the board's {button} button, tap its reset button, and keep holding until the upload has begun."
    if re.search(r"LIBUSB_ERROR_ACCESS|Cannot open DFU device", log) and sys.platform == "linux":
        return "Install the udev rules for your board, which let you use it without root, and plug it in again."
    if re.search(r"LIBUSB_ERROR_NOT_|Cannot open DFU device", log) and sys.platform == "win32":
        return "Windows lacks its driver. Install the board's package in the Arduino IDE, which brings it along."
    if re.search(r"No DFU capable|No device found on|Couldn't find a board on the selected port|butterfly_recv", log):
        return "Press the board's reset button twice, which starts its bootloader, and try again."
    if re.search(r"not in sync|not responding|timeout communicating|[Ee]xpected signature", log):
        other = {"nano": "nano-old", "nano-old": "nano"}.get(board.name)
        cure = f"Nanos have one of two: export with --board {other}." if other else "Check --board and --port."
        return f"No bootloader of the {board.title} answers. {cure}"
    return None
