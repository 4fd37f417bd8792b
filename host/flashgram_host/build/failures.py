"""Put a failed run of PlatformIO into a few lines: the tool's own cause, then the cure where one is known."""

import re
import sys

from flashgram_host.build.project import Project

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
