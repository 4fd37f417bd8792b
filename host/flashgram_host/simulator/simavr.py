"""The real firmware on a simulated AVR: behind a serial port, or measured to the cycle."""

import math
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from flashgram import FlashgramError
from flashgram.boards import BOARDS, Board
from flashgram_host.build.toolchain import CLOCK_HZ, arduino_core
from flashgram_host.cache import cached_folder

_PREBUILT_BOOTLOADERS = {
    "atmegaboot": "atmega/ATmegaBOOT_168_atmega328.hex",
    "stk500v2": "stk500v2/stk500boot_v2_mega2560.hex",
}


class Simulation:
    """A board that runs while its `port` is open. Opening the port resets it."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process
        self.port = self._answer()

    def reset(self) -> None:
        """The EEPROM stays as it is."""
        self.command("reset")

    def run_for(self, seconds: float) -> None:
        """Wait until at least so much of the chip's own time has passed."""
        self.command(f"run {math.ceil(seconds * 1000)}")

    def stack_bytes(self) -> int:
        """The sketch's deepest stack so far, with the deepest interrupt on top."""
        return int(self.command("stack"))

    def unplug(self) -> None:
        self._process.kill()

    def wait(self) -> None:
        """Run until the firmware crashes."""
        self._answer()

    def command(self, command: str) -> str:
        """One of those that simulator.c lists, and its answer."""
        assert self._process.stdin
        with suppress(BrokenPipeError):  # the missing answer says why
            os.write(self._process.stdin.fileno(), f"{command}\n".encode())
        return self._answer()

    def _answer(self) -> str:
        assert self._process.stdout and self._process.stderr
        if line := self._process.stdout.readline():
            return str(line.strip())
        raise FlashgramError(f"the simulator stopped: {self._process.stderr.read().strip() or 'it was killed'}.")


class Trace(NamedTuple):
    stack_bytes: int
    marks: list[tuple[int, int]]
    """The cycle and the value of each write to the register GPIOR0."""
    output: bytes
    """What the UART sent."""


def require_simulator(board: Board) -> None:
    simulated = [other for other in BOARDS.values() if other.mcu in ("atmega328p", "atmega2560")]
    if board not in simulated:
        names = ", ".join(other.name for other in simulated)
        raise FlashgramError(
            f"the simulator has no {board.title}. Export for one of {names}, or use `flashgram chat DIR --reference`."
        )
    _program()


def _program(parts: Sequence[Path] = ()) -> Path:
    """The simulator, compiled on first use."""
    sources = {file.name: file.read_bytes() for file in (files("flashgram_host.simulator") / "simulator.c", *parts)}
    try:
        return cached_folder("simulator", sources, ["cc", "-O2", *sources, "-o", "simulator", "-lsimavr"]) / "simulator"
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        raise FlashgramError(
            "this system has no simulator. On Debian or Ubuntu, run `sudo apt install gcc libsimavr-dev libelf-dev`; "
            "elsewhere, use a board or `flashgram chat DIR --reference`."
        ) from error


@contextmanager
def simulate(
    board: Board, firmware: Path | None, *, bootloader: bool = False, realtime: bool = True, parts: Sequence[Path] = ()
) -> Iterator[Simulation]:
    """A board that holds a HEX file, its bootloader or both. Out of real time, it runs as fast as it can.

    `parts` are C files that attach something to the chip.
    """
    images = ([firmware] if firmware else []) + ([_bootloader(board)] if bootloader else [])
    start = board.flash_bytes if bootloader else 0
    if bootloader and board.avr and board.avr.bootloader == "optiboot":
        start = BOARDS["uno"].flash_bytes  # a Nano reserves more than Optiboot takes
    with subprocess.Popen(
        [_program(parts), "realtime" if realtime else "fast", board.mcu, str(CLOCK_HZ), str(start), *images],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,  # Ctrl-C is for the reply, not the board
    ) as process:
        try:
            yield Simulation(process)
        finally:
            process.kill()


def trace(board: Board, firmware: Path, max_cycles: int = 4_000_000_000) -> Trace:
    """Run a HEX file until it sleeps with interrupts off."""
    command = [str(_program()), "batch", board.mcu, str(CLOCK_HZ), str(max_cycles), str(firmware)]
    process = subprocess.run(command, capture_output=True, text=True)
    rows = [(kind, int(cycle), int(value)) for kind, cycle, value in map(str.split, process.stdout.splitlines())]
    if not rows or rows[-1][0] != "end":
        reason = process.stderr.strip() or f"the firmware crashed, or ran for over {max_cycles:,} cycles"
        raise FlashgramError(f"the simulator stopped: {reason}.")
    marks = [(cycle, value) for kind, cycle, value in rows if kind == "mark"]
    return Trace(rows[-1][2], marks, bytes(value for kind, _, value in rows if kind == "byte"))


def _bootloader(board: Board) -> Path:
    if not (arduino := arduino_core()) or not board.avr:
        raise FlashgramError("this system has no Arduino bootloaders. Run `sudo apt install gcc-avr arduino-core-avr`.")
    if prebuilt := _PREBUILT_BOOTLOADERS.get(board.avr.bootloader):
        return arduino / "bootloaders" / prebuilt
    # Debian's own build of Optiboot runs past the end of flash. Without the LED's flashes, it fits.
    sources = {path.name: path.read_bytes() for path in sorted(arduino.glob("bootloaders/optiboot/*.[ch]"))}
    commands = (
        f"avr-gcc -Os -fno-inline-small-functions -fno-split-wide-types -mmcu=atmega328p -DF_CPU={CLOCK_HZ}L "
        "-DLED_START_FLASHES=0 -DBAUD_RATE=115200 -nostartfiles -nostdlib -Wl,--relax "
        "-Wl,--section-start=.text=0x7e00,--section-start=.version=0x7ffe optiboot.c",
        "avr-objcopy -j .text -j .version -O ihex a.out optiboot.hex",
    )
    try:
        return cached_folder("optiboot", sources, *map(str.split, commands)) / "optiboot.hex"
    except subprocess.CalledProcessError as error:
        raise FlashgramError("cannot compile the bootloader Optiboot. Run without --bootloader.") from error
