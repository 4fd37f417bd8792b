"""Put a failed run of PlatformIO into a few lines: the tool's own cause, then the cure where one is known."""

import re
import sys

from flashgram.boards import Board
from flashgram_host.build.project import Project
from flashgram_host.build.toolchain import system_can_build

_SEE_ALL = "Add --verbose to see all of PlatformIO's output."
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
    r"No module named '(\w+)": "Install it with: {python} -m pip install {0}",
    r"avrdude: (?:command )?not found": "Run `sudo apt install avrdude`, or use --toolchain stock.",
    r"install Git client|Git client is not": "Install Git. Or, for a Pico W without WiFi and LED, use --board pico.",
    r"Unknown board ID": "PlatformIO lacks this board. Install its maker's files, or use --library and the IDE.",
    r"Filename too long": "Run `git config --global core.longpaths true`, and turn on long paths in Windows.",
    r"This chip is (ESP[\w-]+),? not": "Export again for the chip that you have, as in --board {0}.",
    r"Wrong boot mode|Failed to connect to (?:ESP|Espressif)": (
        "Hold the board's {button} button, tap its reset button, and keep holding until the upload has begun."
    ),
    r"LIBUSB_ERROR_(?:ACCESS|NOT_)|Cannot open DFU device": "{usb}",
    r"No DFU capable|No device found on|Couldn't find a board on the selected port|butterfly_recv": (
        "Press the board's reset button twice, which starts its bootloader, and try again."
    ),
    r"not in sync|not responding|timeout communicating|[Ee]xpected signature": "No bootloader answers. {bootloader}",
}
_USB_CURES = {
    "linux": "Install the udev rules for your board, which let you use it without root, and plug it in again.",
    "win32": "Windows lacks its driver. Install the board's package in the Arduino IDE, which brings it along.",
}


def explain_build_failure(project: Project, log: str) -> str:
    if match := re.search(r"program size \((\d+) bytes\) is greater than maximum allowed \((\d+) bytes\)", log):
        return _too_large(project, int(match[1]) - int(match[2]))
    if match := re.search(r"region [`'](?:FLASH|drom0_0_seg|irom0_0_seg)' overflowed by (\d+) bytes", log):
        return _too_large(project, int(match[1]))
    if re.search(r"HTTPClientError|InternetConnectionError|not connected to the Internet", log):
        has_other_way = system_can_build(project.board, project.uses_arduino) and "Library Manager" not in log
        offline = ", or install the Debian packages gcc-avr, avr-libc and arduino-core-avr" if has_other_way else ""
        return f"PlatformIO cannot download the compiler or a library. Connect to the internet{offline}."
    cause = _cause(log)
    if project.copied_from:  # name the user's file, not the copy
        copies = re.escape(project.directory.resolve().as_posix())
        cause = re.sub(f"^({copies}/)?src", lambda _: str(project.copied_from), cause)
    if not (missing := re.search(r"fatal error: (\S+): No such file", cause)):
        cure = _cure(project.board, log)
    elif project.copied_from:
        cure = f"Give the folder of the library that has {missing[1]} with --library."
    else:
        cure = f"Add the library with {missing[1]} to lib_deps in platformio.ini; a folder is written symlink://PATH."
    return f"the build failed: {cause}\n{cure}"


def explain_upload_failure(board: Board, port: str, log: str) -> str:
    return f"the upload to {port or board.title} failed: {_cause(log)}\n{_cure(board, log)}"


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


def _cure(board: Board, log: str) -> str:
    other = {"nano": "nano-old", "nano-old": "nano"}.get(board.name)
    details = {
        "python": sys.executable,
        "button": "FLASH" if board.mcu == "esp8266" else "BOOT",
        "usb": _USB_CURES.get(sys.platform, _SEE_ALL),
        "bootloader": f"Nanos have one of two: export with --board {other}." if other else "Check --board and --port.",
    }
    for pattern, cure in _CURES.items():
        if match := re.search(pattern, log):
            return cure.format(*map(str.lower, match.groups()), **details)
    return _SEE_ALL
