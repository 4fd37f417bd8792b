"""The boards that flashgram knows, and how many bytes of each a model may take."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import NamedTuple

from flashgram.boards.others import other_boards
from flashgram.errors import FlashgramError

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


class Avr(NamedTuple):
    """What it takes to build for an AVR board, upload to it and simulate it without PlatformIO's registry."""

    macro: str
    variant: str = ""
    """The pin layout in Arduino's AVR core; none for a chip that this core lacks."""
    bootloader: str = ""
    upload_protocol: str = ""
    upload_speed: int = 0
    native_usb: bool = False
    clock_hz: int = 16_000_000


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
    uf2_board_id: str = ""
    """For a bootloader that appears as a drive: the Board-ID in its INFO_UF2.TXT."""
    has_dfu: bool = False
    """Whether its bootloader speaks USB's own upload protocol, and so shows no serial port."""
    build_flags: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    """Further lines of its PlatformIO environment."""
    avr: Avr | None = None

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
        if extra_code.in_sketch and not self.has_console:
            raise FlashgramError(f"{chip}, too few for the code of this purpose. Choose a larger --board.")
        if self.flash_bytes and room < _SMALLEST_MODEL_BYTES:
            raise FlashgramError(f"{chip}, too few for the kernel and any model. Choose a larger --board.")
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
_AVRS = {
    "uno": Avr("ARDUINO_AVR_UNO", "standard", "optiboot", "arduino", 115_200),
    "nano": Avr("ARDUINO_AVR_NANO", "eightanaloginputs", "optiboot", "arduino", 115_200),
    "nano-old": Avr("ARDUINO_AVR_NANO", "eightanaloginputs", "atmegaboot", "arduino", 57_600),
    "leonardo": Avr("ARDUINO_AVR_LEONARDO", "leonardo", "caterina", "avr109", 57_600, native_usb=True),
    "mega": Avr("ARDUINO_AVR_MEGA2560", "mega", "stk500v2", "wiring", 115_200),
    "attiny85": Avr("ARDUINO_AVR_ATTINYX5", clock_hz=8_000_000),
}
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


def _read_table() -> Iterator[Board]:
    for row in _TABLE.strip().splitlines():
        if not row.startswith(" "):
            platform = row
            continue
        name, platformio_id, mcu, *sizes, title = row.split(maxsplit=7)
        flash_bytes, ram_bytes, budget, library_budget = map(int, sizes)
        yield Board(
            *(name, title, platform, platformio_id, mcu, flash_bytes, ram_bytes, budget, library_budget),
            usb_ids=_USB_IDS.get(name, ()),
            uf2_board_id="RPI-RP2" if mcu == "rp2040" else "",
            has_dfu=name == "uno-r4",
            build_flags=_SMALL_CODE * (name in _AVRS) + _SMALL_SEND_BUFFER * (mcu in ("atmega328p", "atmega2560")),
            options=_LARGE_PARTITION * (platform == "espressif32") + _SMALLEST_MODULE * (name == "esp32-s3"),
            avr=_AVRS.get(name),
        )


BOARDS = {board.name: board for board in _read_table()}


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
    others = other_boards()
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
    board = replace(board, budget=budget or 0, library_budget=budget or 0)
    if platform == "espressif32" and not 0 < flash_bytes < BOARDS["esp32"].flash_bytes:
        # A Nano ESP32 is flashed into the partition table that it has, which is as roomy.
        options = () if board_id == "arduino_nano_esp32" else _LARGE_PARTITION
        board = replace(board, flash_bytes=BOARDS["esp32"].flash_bytes, options=options)
    if budget is None:
        board.model_budget(None, library=True)  # no use asking for a budget if nothing fits
        flash = f" It has {flash_bytes:,} bytes of flash for the model and all code." if flash_bytes else ""
        raise FlashgramError(f"{board_id} has no default budget, so give --budget BYTES.{flash}")
    return board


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
