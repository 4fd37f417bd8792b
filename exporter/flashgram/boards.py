"""The one table of boards."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches

from flashgram.errors import FlashgramError

BAUD_RATE = 115_200

UsbId = tuple[int, int]


@dataclass(frozen=True)
class Avr:
    """What it takes to build for an AVR board, upload to it and simulate it without PlatformIO's registry."""

    macro: str
    variant: str
    bootloader: str
    upload_protocol: str
    upload_speed: int
    native_usb: bool = False


@dataclass(frozen=True)
class Board:
    name: str
    """As `--board` takes it; also the name of the PlatformIO environment."""
    title: str
    platform: str
    platformio_id: str
    mcu: str = ""
    flash_bytes: int = 0
    """The largest sketch; like the other sizes, 0 for a board outside the table."""
    ram_bytes: int = 0
    budget: int = 0
    """The model's share of the flash beside the console, with a margin for other compiler versions."""
    library_budget: int = 0
    """A smaller share, which leaves room for the user's own code."""
    usb_ids: tuple[UsbId, ...] = ()
    build_flags: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    """Further lines of its PlatformIO environment."""
    avr: Avr | None = None


def _arduino(*products: int) -> tuple[UsbId, ...]:
    return tuple((vendor, product) for vendor in (0x2341, 0x2A03) for product in products)


# CH340, CH341, CH343, CH9102, FT232R, FT231X, CP210x and PL2303: clones carry any of these.
USB_SERIAL_CHIPS: tuple[UsbId, ...] = (
    (0x1A86, 0x7523),
    (0x1A86, 0x5523),
    (0x1A86, 0x55D3),
    (0x1A86, 0x55D4),
    (0x0403, 0x6001),
    (0x0403, 0x6015),
    (0x10C4, 0xEA60),
    (0x067B, 0x2303),
)

# Saves 48 bytes of RAM; the kernel is fast enough to keep the wire busy without them.
_SMALL_SEND_BUFFER = ("-DSERIAL_TX_BUFFER_SIZE=8",)
# For chips of 32 KB, whose budgets count on it. PlatformIO gives the linker -Wl flags only; the others travel in the
# objects to link-time optimization.
_SMALL_CODE = ("-mrelax", "-Wl,--relax", "-mcall-prologues", "-mstrict-X", "-fno-gcse", "-fno-move-loop-invariants")

_NANO = Board(
    name="nano",
    title="Arduino Nano",
    platform="atmelavr",
    platformio_id="nanoatmega328new",
    mcu="atmega328p",
    flash_bytes=30_720,
    ram_bytes=2_048,
    budget=22_400,
    library_budget=16_000,
    usb_ids=USB_SERIAL_CHIPS,
    build_flags=_SMALL_CODE + _SMALL_SEND_BUFFER,
    avr=Avr("ARDUINO_AVR_NANO", "eightanaloginputs", "optiboot", "arduino", 115_200),
)

BOARDS: dict[str, Board] = {
    board.name: board
    for board in (
        Board(
            name="uno",
            title="Arduino Uno",
            platform="atmelavr",
            platformio_id="uno",
            mcu="atmega328p",
            flash_bytes=32_256,
            ram_bytes=2_048,
            budget=24_000,
            library_budget=16_000,
            usb_ids=_arduino(0x0001, 0x0043, 0x0243) + USB_SERIAL_CHIPS,
            build_flags=_SMALL_CODE + _SMALL_SEND_BUFFER,
            avr=Avr("ARDUINO_AVR_UNO", "standard", "optiboot", "arduino", 115_200),
        ),
        _NANO,
        replace(
            _NANO,
            name="nano-old",
            title="Arduino Nano with the old bootloader",
            platformio_id="nanoatmega328",
            avr=Avr("ARDUINO_AVR_NANO", "eightanaloginputs", "atmegaboot", "arduino", 57_600),
        ),
        Board(
            name="leonardo",
            title="Arduino Leonardo",
            platform="atmelavr",
            platformio_id="leonardo",
            mcu="atmega32u4",
            flash_bytes=28_672,
            ram_bytes=2_560,
            budget=18_100,
            library_budget=12_000,
            usb_ids=_arduino(0x8036, 0x0036),
            build_flags=_SMALL_CODE,
            avr=Avr("ARDUINO_AVR_LEONARDO", "leonardo", "caterina", "avr109", 57_600, native_usb=True),
        ),
        Board(
            name="mega",
            title="Arduino Mega 2560",
            platform="atmelavr",
            platformio_id="megaatmega2560",
            mcu="atmega2560",
            flash_bytes=253_952,
            ram_bytes=8_192,
            budget=240_000,
            library_budget=200_000,
            usb_ids=_arduino(0x0010, 0x0042, 0x0210, 0x0242) + USB_SERIAL_CHIPS,
            build_flags=_SMALL_SEND_BUFFER,
            avr=Avr("ARDUINO_AVR_MEGA2560", "mega", "stk500v2", "wiring", 115_200),
        ),
        Board(
            name="esp32",
            title="ESP32 development board",
            platform="espressif32",
            platformio_id="esp32dev",
            mcu="esp32",
            flash_bytes=3_145_728,
            ram_bytes=327_680,
            budget=2_000_000,
            library_budget=1_000_000,
            usb_ids=USB_SERIAL_CHIPS,
            options=("board_build.partitions = huge_app.csv",),
        ),
        Board(
            name="pico",
            title="Raspberry Pi Pico",
            platform="raspberrypi",
            platformio_id="pico",
            mcu="rp2040",
            flash_bytes=2_097_152,
            ram_bytes=270_336,
            budget=1_500_000,
            library_budget=1_000_000,
            usb_ids=((0x2E8A, 0x00C0), (0x2E8A, 0x000A)),
        ),
    )
}

# Common boards outside the table, so that naming one needs no network.
_COMMON_IDS = {
    "atmelavr": "micro megaatmega1280 megaADK miniatmega328 pro8MHzatmega328 pro16MHzatmega328 sparkfun_promicro8 "
    "sparkfun_promicro16 feather32u4 yun ATmega328P ATmega644P ATmega1284P ATmega2560",
    "atmelmegaavr": "nano_every uno_wifi_rev2",
    "atmelsam": "due zero mkrzero mkrwifi1010 nano_33_iot seeed_xiao adafruit_feather_m0",
    "espressif32": "esp32-s3-devkitc-1 esp32-c3-devkitm-1 esp32doit-devkit-v1 nodemcu-32s arduino_nano_esp32",
    "espressif8266": "d1_mini nodemcuv2 esp12e",
    "renesas-ra": "uno_r4_minima uno_r4_wifi",
    "ststm32": "bluepill_f103c8 blackpill_f411ce nucleo_f401re",
    "teensy": "teensy31 teensy40 teensy41",
}
_QUALIFIED_ID = re.compile(r"(?:(\w[\w-]*):)?(\w[\w.+-]*)", re.ASCII)


def listed_board(name: str) -> Board | None:
    """The table's board of this name or PlatformIO id."""
    return next((board for board in BOARDS.values() if name.lower() in (board.name, board.platformio_id)), None)


def find_board(name: str, budget: int | None = None) -> Board:
    """A board of the table or, given a budget, any PlatformIO board as ID or PLATFORM:ID."""
    if board := listed_board(name):
        return board
    match = _QUALIFIED_ID.fullmatch(name)
    if budget is None or not match:
        guess = "".join(f" Did you mean {close}?" for close in get_close_matches(name.lower(), BOARDS, n=1))
        raise FlashgramError(
            f"unknown board '{name}'.{guess} Choose from {', '.join(BOARDS)}, "
            "or give any PlatformIO board id together with --budget BYTES."
        )
    platform, board_id = match.groups()
    return Board(
        name=re.sub(r"[^\w-]", "_", board_id),
        title=board_id,
        platform=platform or _platform_of(board_id),
        platformio_id=board_id,
        budget=budget,
        library_budget=budget,
    )


def _platform_of(board_id: str) -> str:
    for platform, ids in _COMMON_IDS.items():
        if board_id in ids.split():
            return platform

    from platformio.exception import PlatformioException
    from platformio.package.manager.platform import PlatformPackageManager

    try:  # asks the installed platforms, then PlatformIO's list of boards
        return str(PlatformPackageManager().board_config(board_id)["platform"])
    except PlatformioException as error:
        raise FlashgramError(
            f"cannot find the platform of board '{board_id}'. Check the id with `pio boards`, "
            f"or name the platform too, as in --board atmelavr:{board_id}"
        ) from error
