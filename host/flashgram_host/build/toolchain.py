"""Which compiler PlatformIO uses: its stock platform's, which it downloads, or the system's, with no network.

For the system's, PlatformIO gets a private core folder that holds a small platform named like the stock one,
so the same platformio.ini builds either way.
"""

import json
import shutil
import subprocess
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from flashgram import FlashgramError
from flashgram.boards import Board, find_board, platformio_folder
from flashgram.disk import cache_folder, digest_of, scratch_folder

CLOCK_HZ = 16_000_000
_PLATFORM = "atmelavr"
_ARDUINO_HARDWARE = Path("/usr/share/arduino/hardware")
_SYSTEM_BOARDS = {
    # By PlatformIO's id: the board's macro, its pin layout in Arduino's core, and its bootloader's protocol and speed.
    "uno": ("UNO", "standard", "arduino", 115_200),
    "nanoatmega328new": ("NANO", "eightanaloginputs", "arduino", 115_200),
    "nanoatmega328": ("NANO", "eightanaloginputs", "arduino", 57_600),
    "leonardo": ("LEONARDO", "leonardo", "avr109", 57_600),
    "megaatmega2560": ("MEGA2560", "mega", "wiring", 115_200),
    "attiny85": ("ATTINYX5", "", "", 0),
}


class Choice(str, Enum):
    AUTO = "auto"
    STOCK = "stock"
    SYSTEM = "system"


class Toolchain(NamedTuple):
    description: str
    variables: dict[str, str]
    """With these in its environment, PlatformIO uses this toolchain."""


def choose_toolchain(board: Board, choice: Choice = Choice.AUTO, *, uses_arduino: bool = True) -> Toolchain:
    """`AUTO` takes the stock platform if it is installed, else the system's tools, and else downloads the stock one."""
    # Arduino's core lacks the ATtiny85, so for that chip the system builds only plain C.
    is_supported = board.platformio_id in _SYSTEM_BOARDS and not (uses_arduino and board.mcu == "attiny85")
    arduino = arduino_core() if is_supported else None
    if arduino and (choice is Choice.SYSTEM or (choice is Choice.AUTO and not _stock_is_installed())):
        core = _private_core(arduino)
        folders = {"CORE": core, "PLATFORMS": core / "platforms", "PACKAGES": core / "packages"}
        variables = {f"PLATFORMIO_{name}_DIR": str(folder) for name, folder in folders.items()}
        return Toolchain("the system's avr-gcc and Arduino core", variables)
    if choice is not Choice.SYSTEM:
        return Toolchain(f"PlatformIO's stock {board.platform} platform", {})
    if not is_supported:
        raise FlashgramError(f"the system's toolchain cannot build this for the {board.title}. Use --toolchain stock.")
    raise FlashgramError(
        "this system has no avr-gcc with an Arduino core. "
        "Run `sudo apt install gcc-avr avr-libc arduino-core-avr avrdude`, or use --toolchain stock."
    )


def arduino_core() -> Path | None:
    """Where a Linux distribution has put the Arduino AVR core, if it also has the compiler."""
    headers = sorted(_ARDUINO_HARDWARE.glob("*/avr/cores/arduino/Arduino.h"))
    return headers[0].parents[2] if headers and shutil.which("avr-gcc") else None


def _stock_is_installed() -> bool:
    wanted = {"platforms_dir": _PLATFORM, "packages_dir": f"toolchain-{_PLATFORM}"}
    return all(any(platformio_folder(option).glob(f"{name}*/.piopm")) for option, name in wanted.items())


def _private_core(arduino: Path) -> Path:
    from platformio import __version__
    from platformio.dependencies import get_core_dependencies

    scons_version = get_core_dependencies()["tool-scons"].lstrip("~^")
    platform = f"platforms/{_PLATFORM}"
    documents = {
        "appstate.json": {
            "last_version": __version__,  # on any other, PlatformIO goes online to upgrade the folder
            "settings": {"enable_telemetry": False, "check_platformio_interval": 100_000},
        },
        "packages/tool-scons/package.json": {"name": "tool-scons", "version": scons_version},
        "packages/tool-scons/.piopm": _package_record("tool", "tool-scons", scons_version),
        f"{platform}/.piopm": _package_record("platform", _PLATFORM, "1.0.0"),
        f"{platform}/platform.json": {
            "name": _PLATFORM,
            "title": "AVR with the system's toolchain",
            "version": "1.0.0",
            "frameworks": {"arduino": {"script": "builder/arduino.py"}},
            "arduino_core": str(arduino),
        },
        **{f"{platform}/boards/{name}.json": _board_manifest(name) for name in _SYSTEM_BOARDS},
    }
    files = {name: json.dumps(document).encode() for name, document in documents.items()}
    files["packages/tool-scons/scons.py"] = b"from SCons.Script import main\nmain()\n"
    for script in sorted(Path(__file__).parent.glob("system-platform/builder/*.py")):
        files[f"{platform}/builder/{script.name}"] = script.read_bytes()
    return cached_folder("platformio", files)


def _package_record(kind: str, name: str, version: str) -> object:
    return {"type": kind, "name": name, "version": version, "spec": {"owner": "platformio", "name": name}}


def _board_manifest(name: str) -> object:
    board, (macro, variant, protocol, speed) = find_board(name), _SYSTEM_BOARDS[name]
    return {
        "name": board.title,
        "vendor": "Arduino",
        "url": "",
        "frameworks": ["arduino"],
        "build": {
            "mcu": board.mcu,
            "f_cpu": "8000000L" if name == "attiny85" else f"{CLOCK_HZ}L",
            "variant": variant,
            "extra_flags": f"-DARDUINO_AVR_{macro}",
            "hwids": [[f"0x{number:04X}" for number in usb_id] for usb_id in board.usb_ids],
        },
        "upload": {
            "maximum_size": board.flash_bytes,
            "maximum_ram_size": board.ram_bytes,
            "protocol": protocol,
            "speed": speed,
            "use_1200bps_touch": name == "leonardo",
        },
    }


def cached_folder(name: str, files: dict[str, bytes], *commands: list[str]) -> Path:
    """A folder with these files, in which these commands have run. It is made on first use, and then kept."""
    root = cache_folder()
    folder = root / f"{name}-{digest_of(repr((files, commands)).encode(), 12)}"
    if not folder.is_dir():
        root.mkdir(parents=True, exist_ok=True)
        with scratch_folder(root) as scratch:
            draft = scratch / name
            for file, contents in files.items():
                (draft / file).parent.mkdir(parents=True, exist_ok=True)
                (draft / file).write_bytes(contents)
            for command in commands:
                subprocess.run(command, cwd=draft, capture_output=True, check=True)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # otherwise another process made it meanwhile
                    raise
    return folder
