"""PlatformIO's boards outside flashgram's table, found without the network."""

import json
import os
from contextlib import suppress
from pathlib import Path

KB, MB = 1 << 10, 1 << 20

# By platform and largest sketch. A board's partition table or bootloader may allow less.
_COMMON_IDS = {
    "atmelavr": {
        1 * KB: "attiny13",
        2 * KB: "attiny24 attiny25 attiny2313",
        4 * KB: "attiny44 attiny45",
        6_012: "digispark-tiny",
        8 * KB: "attiny84 attiny88 ATmega8 ATmega88 gemma trinket3 trinket5",
        14 * KB: "nanoatmega168 pro8MHzatmega168 pro16MHzatmega168",
        16 * KB: "attiny167 ATmega16 ATmega168 ATmega168P",
        28 * KB: "micro miniatmega328 sparkfun_promicro8 sparkfun_promicro16 feather32u4 itsybitsy32u4_5V yun",
        30 * KB: "pro8MHzatmega328 pro16MHzatmega328 diecimilaatmega328 lilypadatmega328",
        32 * KB: "ATmega32 ATmega328 ATmega328P ATmega328PB",
        64 * KB: "ATmega644P",
        124 * KB: "megaatmega1280",
        128 * KB: "ATmega1284P",
        248 * KB: "megaADK",
        256 * KB: "ATmega2560",
    },
    "atmelmegaavr": {
        4 * KB: "ATtiny412",
        8 * KB: "ATtiny814",
        16 * KB: "ATtiny1614 ATtiny1616",
        32 * KB: "ATtiny3216",
        48_640: "uno_wifi_rev2",
        48 * KB: "ATmega4808 ATmega4809",
    },
    "atmelsam": {
        256 * KB: "zero zeroUSB mkrzero mkrwifi1010 nano_33_iot seeed_xiao adafruit_feather_m0 adafruit_qt_py_m0",
        512 * KB: "due dueUSB adafruit_feather_m4",
    },
    "espressif32": {
        4 * MB: "esp32doit-devkit-v1 nodemcu-32s az-delivery-devkit-v4 esp32cam esp-wrover-kit featheresp32 lolin32 "
        "lolin_d32 lolin_s2_mini lolin_c3_mini m5stack-core-esp32 m5stick-c seeed_xiao_esp32c3 esp32-s2-saola-1 "
        "esp32-c3-devkitc-02 ttgo-t-beam ttgo-lora32-v21 wemos_d1_mini32",
        8 * MB: "seeed_xiao_esp32s3 heltec_wifi_lora_32_V2 heltec_wifi_lora_32_V3",
        16 * MB: "arduino_nano_esp32 lolin_s3",
    },
    # However large its flash, an ESP8266 runs code from the first megabyte only.
    "espressif8266": {1_044_464: "d1_mini d1_mini_pro esp12e esp01_1m huzzah nodemcu"},
    "nordicnrf52": {512 * KB: "bbcmicrobit_v2", 796 * KB: "adafruit_feather_nrf52840", 1 * MB: "nrf52840_dk"},
    "raspberrypi": {2 * MB: "nanorp2040connect"},
    "ststm32": {
        64 * KB: "bluepill_f103c8",
        256 * KB: "blackpill_f401cc",
        512 * KB: "blackpill_f411ce nucleo_f401re nucleo_f411re",
    },
    "teensy": {
        62 * KB: "teensylc",
        256 * KB: "teensy31",
        1 * MB: "teensy36",
        1_984 * KB: "teensy40",
        7_936 * KB: "teensy41",
    },
}


def platformio_folder(option: str) -> Path:
    """One of the user's own, by the name of its option in PlatformIO."""
    from platformio.project.config import ProjectConfig

    return Path(ProjectConfig(os.devnull).get("platformio", option))


def other_boards() -> dict[str, tuple[str, int]]:
    """The platform and largest sketch, by PlatformIO's id, of the common boards and of all that are installed."""
    boards = {}
    for path in sorted(platformio_folder("platforms_dir").glob("*/boards/*.json")):
        platform = path.parents[1].name.partition("@")[0]  # a second version's folder is PLATFORM@VERSION
        with suppress(OSError, ValueError, KeyError, TypeError):  # a broken board must not hide the others
            boards[path.stem] = platform, int(json.loads(path.read_bytes())["upload"]["maximum_size"])
    for platform, sizes in _COMMON_IDS.items():
        boards |= {board_id: (platform, size) for size, ids in sizes.items() for board_id in ids.split()}
    return boards
