"""The one table of boards."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import NamedTuple

from flashgram.errors import FlashgramError
from flashgram.other_boards import other_boards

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
class Avr:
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
    bootloader_usb_ids: tuple[UsbId, ...] = ()
    """Those of `usb_ids` under which the bootloader has the port, and not the sketch."""
    uf2_board_id: str = ""
    """For a bootloader that appears as a drive: the Board-ID in its INFO_UF2.TXT."""
    has_keypad_pins: bool = True
    """Whether FlashgramPins.h has enough for a keypad beside an LCD."""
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

ESPRESSIF_NATIVE_USB: UsbId = (0x303A, 0x1001)
"""The USB port inside an ESP32-S3 or ESP32-C3. Their boards may have this, a serial chip, or both."""

# Saves 48 bytes of RAM; the kernel is fast enough to keep the wire busy without them.
_SMALL_SEND_BUFFER = ("-DSERIAL_TX_BUFFER_SIZE=8",)
# Together these save 1,500 bytes of flash, which the budgets count on; each saves at least 70. PlatformIO passes only
# -Wl flags to the linker, which is why relaxation is asked for twice.
_SMALL_CODE = (
    *("-mrelax", "-Wl,--relax", "-mcall-prologues", "-mstrict-X"),
    *("-fno-gcse", "-fno-move-loop-invariants", "-fira-algorithm=priority"),
)

_NANO = Board(
    name="nano",
    title="Arduino Nano",
    platform="atmelavr",
    platformio_id="nanoatmega328new",
    mcu="atmega328p",
    flash_bytes=30_720,
    ram_bytes=2_048,
    budget=17_400,
    library_budget=14_400,
    usb_ids=USB_SERIAL_CHIPS,
    build_flags=_SMALL_CODE + _SMALL_SEND_BUFFER,
    avr=Avr("ARDUINO_AVR_NANO", "eightanaloginputs", "optiboot", "arduino", 115_200),
)

# Of the RA4M1's 256 KB, the bootloader keeps 16.
_UNO_R4 = Board(
    name="uno-r4",
    title="Arduino Uno R4 Minima",
    platform="renesas-ra",
    platformio_id="uno_r4_minima",
    mcu="ra4m1",
    flash_bytes=245_760,
    ram_bytes=32_768,
    budget=160_000,
    library_budget=100_000,
    usb_ids=((0x2341, 0x0069), (0x2341, 0x0369)),
    has_dfu=True,
)
_ESP32 = Board(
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
)
_PICO = Board(
    name="pico",
    title="Raspberry Pi Pico",
    platform="raspberrypi",
    platformio_id="pico",
    mcu="rp2040",
    flash_bytes=2_097_152,
    ram_bytes=270_336,
    budget=1_500_000,
    library_budget=1_000_000,
    usb_ids=((0x2E8A, 0x00C0), (0x2E8A, 0x000A), (0x2E8A, 0xF00A)),
    uf2_board_id="RPI-RP2",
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
            budget=19_000,
            library_budget=16_000,
            usb_ids=_arduino(0x0001, 0x0043, 0x006A, 0x0243) + USB_SERIAL_CHIPS,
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
            budget=13_000,
            library_budget=10_000,
            usb_ids=_arduino(0x8036, 0x0036),
            bootloader_usb_ids=_arduino(0x0036),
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
            budget=237_000,
            library_budget=200_000,
            usb_ids=_arduino(0x0010, 0x0042, 0x0210, 0x0242) + USB_SERIAL_CHIPS,
            build_flags=_SMALL_CODE + _SMALL_SEND_BUFFER,
            avr=Avr("ARDUINO_AVR_MEGA2560", "mega", "stk500v2", "wiring", 115_200),
        ),
        _UNO_R4,
        replace(
            _UNO_R4,
            name="uno-r4-wifi",
            title="Arduino Uno R4 WiFi",
            platformio_id="uno_r4_wifi",
            usb_ids=((0x2341, 0x1002), (0x2341, 0x006D)),
            has_dfu=False,
        ),
        Board(
            name="nano-every",
            title="Arduino Nano Every",
            platform="atmelmegaavr",
            platformio_id="nano_every",
            mcu="atmega4809",
            flash_bytes=48_640,
            ram_bytes=6_144,
            budget=31_000,
            library_budget=24_000,
            usb_ids=((0x2341, 0x0058),),
        ),
        Board(
            name="nrf52840",
            title="Arduino Nano 33 BLE",
            platform="nordicnrf52",
            platformio_id="nano33ble",
            mcu="nrf52840",
            flash_bytes=983_040,
            ram_bytes=262_144,
            budget=800_000,
            library_budget=500_000,
            usb_ids=((0x2341, 0x805A), (0x2341, 0x005A), (0x2341, 0x015A), (0x2341, 0x025A)),
            bootloader_usb_ids=((0x2341, 0x005A),),
        ),
        # PlatformIO learns of this board from RAKwireless's own files.
        Board(
            name="rak4631",
            title="RAKwireless RAK4631",
            platform="nordicnrf52",
            platformio_id="wiscore_rak4631",
            mcu="nrf52840",
            flash_bytes=815_104,
            ram_bytes=248_832,
            budget=700_000,
            library_budget=400_000,
            usb_ids=((0x239A, 0x8029), (0x239A, 0x0029), (0x239A, 0x002A), (0x239A, 0x802A)),
            bootloader_usb_ids=((0x239A, 0x0029), (0x239A, 0x002A)),
        ),
        Board(
            name="esp8266",
            title="ESP8266 NodeMCU",
            platform="espressif8266",
            platformio_id="nodemcuv2",
            mcu="esp8266",
            has_keypad_pins=False,
            flash_bytes=1_044_464,
            ram_bytes=81_920,
            budget=700_000,
            library_budget=500_000,
            usb_ids=USB_SERIAL_CHIPS,
        ),
        _ESP32,
        replace(
            _ESP32,
            name="esp32-s3",
            title="ESP32-S3 development board",
            platformio_id="esp32-s3-devkitc-1",
            mcu="esp32s3",
            # PlatformIO's board has 8 MB, and a module with 4 would not boot that. This suits them all.
            options=(*_ESP32.options, "board_upload.flash_size = 4MB"),
            usb_ids=(ESPRESSIF_NATIVE_USB, *USB_SERIAL_CHIPS),
        ),
        replace(
            _ESP32,
            name="esp32-c3",
            title="ESP32-C3 development board",
            platformio_id="esp32-c3-devkitm-1",
            mcu="esp32c3",
            has_keypad_pins=False,
            usb_ids=(ESPRESSIF_NATIVE_USB, *USB_SERIAL_CHIPS),
        ),
        _PICO,
        # PlatformIO's own platform has no Pico W. This is the one that the Arduino-Pico core's manual names.
        replace(
            _PICO,
            name="pico-w",
            title="Raspberry Pi Pico W",
            platform="https://github.com/maxgerhardt/platform-raspberrypi.git",
            platformio_id="rpipicow",
            flash_bytes=2_093_056,
            ram_bytes=262_144,
        ),
        Board(
            name="attiny85",
            title="ATtiny85",
            platform="atmelavr",
            platformio_id="attiny85",
            mcu="attiny85",
            flash_bytes=8_192,
            ram_bytes=512,
            library_budget=2_000,
            build_flags=_SMALL_CODE,
            avr=Avr("ARDUINO_AVR_ATTINYX5", clock_hz=8_000_000),
        ),
    )
}

_QUALIFIED_ID = re.compile(
    r"""(?: (?P<platform> \w[\w-]* ) : )?   # ststm32:
        (?P<id> \w[\w.+-]* )                # bluepill_f103c8""",
    re.ASCII | re.VERBOSE,
)


def listed_board(name: str) -> Board | None:
    """The table's board of this name or PlatformIO id, in any spelling: "Uno R4" is uno-r4."""
    plain = _plain(name)
    return next((board for board in BOARDS.values() if plain in map(_plain, (board.name, board.platformio_id))), None)


def find_board(name: str, budget: int | None = None) -> Board:
    """A board of the table or, given a budget, any PlatformIO board as ID or PLATFORM:ID. It needs no network."""
    match = _QUALIFIED_ID.fullmatch(name)
    platform, board_id = match.groups() if match else (None, name)
    if (listed := listed_board(board_id)) and platform in (None, listed.platform):
        return listed
    others = other_boards()
    if not platform and board_id not in others:
        board_id = next((other for other in others if other.lower() == board_id.lower()), board_id)
    known = others.get(board_id)
    if not platform and not known:
        raise FlashgramError(
            f"unknown board '{name}'.{_suggestion(name, list(others))} Choose from {', '.join(BOARDS)}, "
            "or give any PlatformIO board as --board PLATFORM:ID with --budget BYTES."
        )
    flash_bytes = known.flash_bytes if known and platform in (None, known.platform) else 0
    board = Board(
        name=re.sub(r"[^\w-]", "_", board_id),
        title=board_id,
        platform=platform or others[board_id].platform,
        platformio_id=board_id,
        flash_bytes=flash_bytes,
        budget=budget or 0,
        library_budget=budget or 0,
    )
    if board.platform == _ESP32.platform:
        board = _with_room_for_a_model(board)
    if budget is None:
        board.model_budget(None, library=True)  # no use asking for a budget if nothing fits
        flash = f" It has {flash_bytes:,} bytes of flash for the model and all code." if flash_bytes else ""
        raise FlashgramError(f"{board_id} has no default budget, so give --budget BYTES.{flash}")
    return board


def _with_room_for_a_model(esp32: Board) -> Board:
    """An ESP32's largest sketch is set by its partition table, and the usual one allows only 1.25 MB."""
    if 0 < esp32.flash_bytes < _ESP32.flash_bytes:
        return esp32
    # A Nano ESP32 is flashed into the table that it has, which is as roomy.
    options = () if esp32.platformio_id == "arduino_nano_esp32" else _ESP32.options
    return replace(esp32, flash_bytes=_ESP32.flash_bytes, options=options)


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
