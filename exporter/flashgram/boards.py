"""The boards that flashgram knows, and how many bytes of each a model may take."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from flashgram.reporting import FlashgramError

BAUD_RATE = 115_200

SMALLEST_KERNEL_BYTES = 4_000
"""No program that writes a line takes less flash than this beside its model."""
SMALLEST_CONSOLE_BYTES = 7_500
_SMALLEST_MODEL_BYTES = 1_000

UsbId = tuple[int, int]


class ExtraCode(NamedTuple):
    """The bytes of flash that a purpose's code takes on an AVR, beyond what a board's budgets leave room for."""

    in_sketch: int = 0
    in_console: int = 0
    in_examples: int = 0
    """Code that a sketch may do without. Only a library's default budget leaves room for it."""


NO_EXTRA_CODE = ExtraCode()


@dataclass(frozen=True)
class Board:
    name: str
    """As `--board` takes it; also the name of the PlatformIO environment."""
    title: str
    platform: str
    platformio_id: str
    mcu: str = ""
    flash_bytes: int = 0
    """The largest sketch. This and `ram_bytes` are 0 where they are not known."""
    ram_bytes: int = 0
    budget: int = 0
    """The model's share of the flash beside the console, with a margin for other compiler versions."""
    library_budget: int = 0
    """A smaller share, which leaves room for the user's own code."""
    usb_ids: tuple[UsbId, ...] = ()
    build_flags: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    """Further lines of its PlatformIO environment."""

    @property
    def has_console(self) -> bool:
        return not 0 < self.flash_bytes < SMALLEST_CONSOLE_BYTES + _SMALLEST_MODEL_BYTES

    def model_budget(self, wanted: int | None, *, library: bool, extra_code: ExtraCode = NO_EXTRA_CODE) -> int:
        """The bytes for a model: those wanted, else the board's default. Raises if they cannot fit."""
        default = self.library_budget if library or not self.has_console else self.budget
        room = self.flash_bytes - SMALLEST_KERNEL_BYTES - extra_code.in_sketch
        if self.mcu.startswith("atmega"):  # the budgets of other chips leave room for it anyway
            default -= extra_code.in_sketch + extra_code.in_examples if library else extra_code.in_console
        chip = f"the {self.title} has {self.flash_bytes:,} bytes of flash"
        if (self.flash_bytes and room < _SMALLEST_MODEL_BYTES) or (extra_code.in_sketch and not self.has_console):
            code = "the code of this purpose" if extra_code.in_sketch else "the kernel"
            raise FlashgramError(f"{chip}, too few for {code} and any model. Choose a larger --board.")
        if self.flash_bytes and wanted and wanted > room:
            cure = "a smaller --budget" if default >= wanted else f"--budget {default}"
            raise FlashgramError(
                f"--budget {wanted} cannot fit: {chip}, and the kernel alone takes over {SMALLEST_KERNEL_BYTES:,}. "
                f"Give {cure}{'' if library or self.has_console else ' with --library'}, or a larger --board."
            )
        if not library and not self.has_console:
            raise FlashgramError(f"{chip}, too few for the console. Add --library, and call it from your own program.")
        return default if wanted is None else wanted


# A line of one word names PlatformIO's platform for the rows below it. The columns are the fields of `Board`: name,
# platformio_id, mcu, flash_bytes, ram_bytes, budget, library_budget and title. PlatformIO's own platform has no Pico W,
# so that takes the one which the Arduino-Pico core's manual names.
_TABLE = """
atmelavr
  uno          uno                 atmega328p    32256    2048    19000    16000  Arduino Uno
  nano         nanoatmega328new    atmega328p    30720    2048    17400    14400  Arduino Nano
  nano-old     nanoatmega328       atmega328p    30720    2048    17400    14400  Arduino Nano with the old bootloader
  leonardo     leonardo            atmega32u4    28672    2560    13000    10000  Arduino Leonardo
  mega         megaatmega2560      atmega2560   253952    8192   237000   200000  Arduino Mega 2560
  attiny85     attiny85            attiny85       8192     512        0     2000  ATtiny85
renesas-ra
  uno-r4       uno_r4_minima       ra4m1        245760   32768   160000   100000  Arduino Uno R4 Minima
  uno-r4-wifi  uno_r4_wifi         ra4m1        245760   32768   160000   100000  Arduino Uno R4 WiFi
atmelmegaavr
  nano-every   nano_every          atmega4809    48640    6144    31000    24000  Arduino Nano Every
nordicnrf52
  nrf52840     nano33ble           nrf52840     983040  262144   800000   500000  Arduino Nano 33 BLE
  rak4631      wiscore_rak4631     nrf52840     815104  248832   700000   400000  RAKwireless RAK4631
espressif8266
  esp8266      nodemcuv2           esp8266     1044464   81920   700000   500000  ESP8266 NodeMCU
espressif32
  esp32        esp32dev            esp32       3145728  327680  2000000  1000000  ESP32 development board
  esp32-s3     esp32-s3-devkitc-1  esp32s3     3145728  327680  2000000  1000000  ESP32-S3 development board
  esp32-c3     esp32-c3-devkitm-1  esp32c3     3145728  327680  2000000  1000000  ESP32-C3 development board
raspberrypi
  pico         pico                rp2040      2097152  270336  1500000  1000000  Raspberry Pi Pico
https://github.com/maxgerhardt/platform-raspberrypi.git
  pico-w       rpipicow            rp2040      2093056  262144  1500000  1000000  Raspberry Pi Pico W
"""
# Other common boards, which need a --budget. Each row has a largest sketch, and the PlatformIO ids that share it. A
# partition table or a bootloader may allow less. However large its flash, an ESP8266 runs code from its first megabyte.
_OTHER_BOARDS = """
atmelavr
      1024  attiny13
      2048  attiny24 attiny25 attiny2313
      4096  attiny44 attiny45
      6012  digispark-tiny
      8192  attiny84 attiny88 ATmega8 ATmega88 gemma trinket3 trinket5
     14336  nanoatmega168 pro8MHzatmega168 pro16MHzatmega168
     16384  attiny167 ATmega16 ATmega168 ATmega168P
     28672  micro miniatmega328 sparkfun_promicro8 sparkfun_promicro16 feather32u4 itsybitsy32u4_5V yun
     30720  pro8MHzatmega328 pro16MHzatmega328 diecimilaatmega328 lilypadatmega328
     32768  ATmega32 ATmega328 ATmega328P ATmega328PB
     65536  ATmega644P
    126976  megaatmega1280
    131072  ATmega1284P
    253952  megaADK
    262144  ATmega2560
atmelmegaavr
      4096  ATtiny412
      8192  ATtiny814
     16384  ATtiny1614 ATtiny1616
     32768  ATtiny3216
     48640  uno_wifi_rev2
     49152  ATmega4808 ATmega4809
atmelsam
    262144  zero zeroUSB mkrzero mkrwifi1010 nano_33_iot seeed_xiao adafruit_feather_m0 adafruit_qt_py_m0
    524288  due dueUSB adafruit_feather_m4
espressif32
   4194304  esp32doit-devkit-v1 nodemcu-32s az-delivery-devkit-v4 esp32cam esp-wrover-kit featheresp32 lolin32 lolin_d32
   4194304  lolin_s2_mini lolin_c3_mini m5stack-core-esp32 m5stick-c seeed_xiao_esp32c3 esp32-s2-saola-1
   4194304  esp32-c3-devkitc-02 ttgo-t-beam ttgo-lora32-v21 wemos_d1_mini32
   8388608  seeed_xiao_esp32s3 heltec_wifi_lora_32_V2 heltec_wifi_lora_32_V3
  16777216  arduino_nano_esp32 lolin_s3
espressif8266
   1044464  d1_mini d1_mini_pro esp12e esp01_1m huzzah nodemcu
nordicnrf52
    524288  bbcmicrobit_v2
    815104  adafruit_feather_nrf52840
   1048576  nrf52840_dk
raspberrypi
   2097152  nanorp2040connect
ststm32
     65536  bluepill_f103c8
    262144  blackpill_f401cc
    524288  blackpill_f411ce nucleo_f401re nucleo_f411re
teensy
     63488  teensylc
    262144  teensy31
   1048576  teensy36
   2031616  teensy40
   8126464  teensy41
"""
# Together these save 1,600 bytes of flash, which the budgets count on. PlatformIO passes only -Wl flags to the linker,
# which is why relaxation is asked for twice.
_SMALL_CODE = (
    *("-mrelax", "-Wl,--relax", "-mcall-prologues", "-mstrict-X"),
    *("-fno-gcse", "-fno-move-loop-invariants", "-fira-algorithm=priority"),
    *("-fno-tree-ter", "-fno-tree-pre", "-fno-tree-scev-cprop", "-fno-tree-loop-ivcanon", "-fno-tree-loop-im"),
)
_SMALL_SEND_BUFFER = ("-DSERIAL_TX_BUFFER_SIZE=8",)
"""Saves 48 bytes of RAM. The kernel is fast enough to keep the wire busy without them."""
_LARGE_PARTITION = ("board_build.partitions = huge_app.csv",)
"""An ESP32's largest sketch is set by its partition table, and the usual one allows only 1.25 MB."""
_SMALLEST_MODULE = ("board_upload.flash_size = 4MB",)
"""PlatformIO's ESP32-S3 has 8 MB, and a module with 4 would not boot a build for that."""


def _ids(vendor: int, *products: int) -> tuple[UsbId, ...]:
    return tuple((vendor, product) for product in products)


def _arduino(*products: int) -> tuple[UsbId, ...]:
    return _ids(0x2341, *products) + _ids(0x2A03, *products)


ESPRESSIF_NATIVE_USB: UsbId = (0x303A, 0x1001)
"""The USB port inside an ESP32-S3 or ESP32-C3. Their boards may have this, a serial chip, or both."""
_WCH_CHIPS, _FTDI_CHIPS = _ids(0x1A86, 0x7523, 0x5523, 0x55D3, 0x55D4), _ids(0x0403, 0x6001, 0x6015)
_SERIAL_CHIPS = (*_WCH_CHIPS, *_FTDI_CHIPS, (0x10C4, 0xEA60), (0x067B, 0x2303))
"""The CH340 and its kin, FTDI's chips, the CP210x and the PL2303. A clone may carry any of them."""
_USB_IDS = {
    "uno": _arduino(0x0001, 0x0043, 0x006A, 0x0243) + _SERIAL_CHIPS,
    "leonardo": _arduino(0x8036, 0x0036),
    "mega": _arduino(0x0010, 0x0042, 0x0210, 0x0242) + _SERIAL_CHIPS,
    "uno-r4": _ids(0x2341, 0x0069, 0x0369),
    "uno-r4-wifi": _ids(0x2341, 0x1002, 0x006D),
    "nano-every": _ids(0x2341, 0x0058),
    "nrf52840": _ids(0x2341, 0x805A, 0x005A, 0x015A, 0x025A),
    "rak4631": _ids(0x239A, 0x8029, 0x0029, 0x002A, 0x802A),
    **dict.fromkeys(("nano", "nano-old", "esp8266", "esp32"), _SERIAL_CHIPS),
    **dict.fromkeys(("esp32-s3", "esp32-c3"), (ESPRESSIF_NATIVE_USB, *_SERIAL_CHIPS)),
    **dict.fromkeys(("pico", "pico-w"), _ids(0x2E8A, 0x00C0, 0x000A, 0xF00A)),
}
BOOTLOADER_USB_IDS = (*_arduino(0x0036), (0x2341, 0x005A), *_ids(0x239A, 0x0029, 0x002A))
"""Under these, a board's bootloader has the port, and not its sketch."""


def _rows(table: str) -> Iterator[list[str]]:
    """The words of each row, with its platform in front."""
    for row in table.strip().splitlines():
        if not row.startswith(" "):
            platform = row
        else:
            yield [platform, *row.split()]


def _board(platform: str, name: str, platformio_id: str, mcu: str, *rest: str) -> Board:
    flash_bytes, ram_bytes, budget, library_budget = map(int, rest[:4])
    return Board(
        *(name, " ".join(rest[4:]), platform, platformio_id, mcu, flash_bytes, ram_bytes, budget, library_budget),
        usb_ids=_USB_IDS.get(name, ()),
        build_flags=_SMALL_CODE * (platform == "atmelavr") + _SMALL_SEND_BUFFER * (mcu in ("atmega328p", "atmega2560")),
        options=_LARGE_PARTITION * (platform == "espressif32") + _SMALLEST_MODULE * (name == "esp32-s3"),
    )


BOARDS = {row[1]: _board(*row) for row in _rows(_TABLE)}


def listed_board(name: str) -> Board | None:
    """The table's board of this name or PlatformIO id, in any spelling: "Uno R4" is uno-r4."""
    plain = _plain(name)
    return next((board for board in BOARDS.values() if plain in map(_plain, (board.name, board.platformio_id))), None)


def find_board(name: str, budget: int | None = None) -> Board:
    """A board of the table or, given a budget, any PlatformIO board as ID or PLATFORM:ID. It needs no network."""
    match = re.fullmatch(r"(?:(\w[\w-]*):)?(\w[\w.+-]*)", name, re.ASCII)
    platform, board_id = match.groups() if match else (None, name)
    if (listed := listed_board(board_id)) and platform in (None, listed.platform):
        return listed
    others = _other_boards()
    if not platform and board_id not in others:
        board_id = next((other for other in others if other.lower() == board_id.lower()), board_id)
    known_platform, flash_bytes = others.get(board_id, (None, 0))
    if not (platform := platform or known_platform):
        raise FlashgramError(
            f"unknown board '{name}'.{_suggestion(name, list(others))} Choose from {', '.join(BOARDS)}, "
            "or give any PlatformIO board as --board PLATFORM:ID with --budget BYTES."
        )
    flash_bytes = flash_bytes if platform == known_platform else 0
    board = Board(re.sub(r"[^\w-]", "_", board_id), board_id, platform, board_id, flash_bytes=flash_bytes)
    if platform == "espressif32" and not 0 < flash_bytes < BOARDS["esp32"].flash_bytes:
        # A Nano ESP32 is flashed into the partition table that it has, which is as roomy.
        options = () if board_id == "arduino_nano_esp32" else _LARGE_PARTITION
        board = replace(board, flash_bytes=BOARDS["esp32"].flash_bytes, options=options)
    if budget is None:
        board.model_budget(None, library=True)  # no use asking for a budget if nothing fits
        flash = f" It has {flash_bytes:,} bytes of flash for the model and all code." if flash_bytes else ""
        raise FlashgramError(f"{board_id} has no default budget, so give --budget BYTES.{flash}")
    return replace(board, budget=budget, library_budget=budget)


def platformio_folder(option: str) -> Path:
    """One of the user's own, by the name of its option in PlatformIO."""
    from platformio.project.config import ProjectConfig

    return Path(ProjectConfig(os.devnull).get("platformio", option))


def _other_boards() -> dict[str, tuple[str, int]]:
    """The platform and largest sketch, by PlatformIO's id, of the common boards and of all that are installed."""
    boards = {}
    for path in sorted(platformio_folder("platforms_dir").glob("*/boards/*.json")):
        platform = path.parents[1].name.partition("@")[0]  # a second version's folder is PLATFORM@VERSION
        with suppress(OSError, ValueError, KeyError, TypeError):  # a broken board must not hide the others
            boards[path.stem] = platform, int(json.loads(path.read_bytes())["upload"]["maximum_size"])
    return boards | {name: (platform, int(size)) for platform, size, *ids in _rows(_OTHER_BOARDS) for name in ids}


def _plain(name: str) -> str:
    return re.sub(r"[ _-]", "", name.lower())


def _suggestion(name: str, other_ids: list[str]) -> str:
    """Up to three names that are spelled much like this one, or whose boards' titles are."""
    spellings = {_plain(other): other for other in other_ids}
    for board in BOARDS.values():
        titles = (board.title, board.title.removeprefix("Arduino "), f"arduino {board.name}")
        spellings |= {_plain(spelling): board.name for spelling in (*titles, board.name, board.platformio_id)}
    if _plain(name) in spellings:
        return f" Did you mean {spellings[_plain(name)]}?"
    near = dict.fromkeys(spellings[spelling] for spelling in get_close_matches(_plain(name), spellings, n=3))
    return f" Did you mean {' or '.join(near)}?" if near else ""
