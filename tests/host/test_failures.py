"""Tools that fail under the real PlatformIO: the message has the tool's own words, and the cure."""

import os
import shlex

import pytest

from flashgram import FlashgramError
from flashgram_host.build.pio import Builder, explain_upload_failure
from flashgram_host.build.project import choose_environment
from flashgram_host.build.toolchain import Choice

ROSETTA = "sh: /Users/zoe/.platformio/packages/toolchain-atmelavr/bin/avr-gcc: Bad CPU type in executable"
BOOT_MODE = "A fatal error occurred: Failed to connect to ESP32: Wrong boot mode detected (0x13)!"
NO_MODULE = "ModuleNotFoundError: No module named 'intelhex'"
FAILED = "*** [upload] Error 2\n========== [FAILED] Took 9.12 seconds ==========\n"


@pytest.fixture
def failing(tmp_path, monkeypatch):
    """Builds and uploads a tiny program with one tool replaced, and gives the message."""

    def run(tool, output):
        for name, text in {
            "platformio.ini": "[env:uno]\nplatform = atmelavr\nboard = uno\n",
            "src/main.c": f"int main(void) {{ return {len(output)}; }}\n",
            f"bin/{tool}": f"#!/bin/sh\nprintf %s {shlex.quote(output)} >&2\nexit 2\n",
        }.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        (tmp_path / "bin" / tool).chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
        builder = Builder(choose_environment(tmp_path), Choice.SYSTEM)
        with pytest.raises(FlashgramError) as error:
            builder.upload("mock") if tool == "avrdude" else builder.build()
        return str(error.value).splitlines()

    return run


def test_a_compiler_that_needs_rosetta(failing):
    cause, cure = failing("avr-gcc", f"{ROSETTA}\n")
    assert cause == f"the build failed: {ROSETTA}"
    assert "softwareupdate --install-rosetta" in cure


@pytest.mark.parametrize(("tool", "start"), [("avr-objcopy", "the build"), ("avrdude", "the upload to mock")])
def test_a_tool_that_fails_in_words_never_seen_before(failing, tool, start):
    assert failing(tool, "the moon is in the wrong phase\n")[0] == f"{start} failed: the moon is in the wrong phase"


def test_a_tool_that_fails_without_a_word(failing):
    assert failing("avrdude", "")[0] == "the upload to mock failed: [upload] Error 2"


@pytest.mark.parametrize(
    ("before", "cause", "cure"),
    [
        ("esptool.py v4.5.1\nSerial port COM3\nConnecting.......\n\n", BOOT_MODE, "Hold the board's BOOT"),
        ('Traceback (most recent call last):\n  File "x"\n    import y\n', NO_MODULE, "pip install intelhex"),
        ("", "A fatal error occurred: This chip is ESP32-S3 not ESP32. Wrong --chip?", "--board esp32-s3"),
        ("", "A fatal esptool.py error occurred: Failed to connect to ESP8266", "FLASH button"),
        ("", "avrdude: stk500_getsync() attempt 10 of 10: not in sync: resp=0x00", "--board nano-old"),
        ("", "sh: 1: avrdude: not found", "apt install avrdude"),
        ("dfu-util 0.11\n", "dfu-util: No DFU capable USB device available. Error", "reset button twice"),
    ],
)
def test_known_failures_of_uploaders(before, cause, cure):
    log = f"Uploading .pio/build/firmware.bin\n{before}{cause}\n{FAILED}"
    lines = explain_upload_failure("COM3", log).splitlines()
    assert lines[:-1] == [f"the upload to COM3 failed: {cause}"]
    assert cure in lines[-1]


def test_on_windows_a_dfu_bootloader_needs_a_driver():
    log = f"dfu-util: Cannot open DFU device 2341:0369 (LIBUSB_ERROR_NOT_FOUND)\nNo DFU capable USB device\n{FAILED}"
    assert "Windows lacks its driver" in explain_upload_failure("COM3", log)


def test_of_a_long_complaint_the_first_and_the_last_lines_are_kept():
    log = "".join(f"error in block {number}\n" for number in range(50)) + FAILED
    assert explain_upload_failure("COM3", log).splitlines()[:-1] == [
        "the upload to COM3 failed: error in block 0",
        "  error in block 48",
        "  error in block 49",
    ]
