"""The real firmware on a simulated AVR: behind a serial port, or measured to the cycle."""

import math
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from flashgram import FlashgramError
from flashgram.boards import BOARDS, Board
from flashgram_host.build.toolchain import CLOCK_HZ, arduino_core, cached_folder

_PREBUILT_BOOTLOADERS = {
    "nano-old": "atmega/ATmegaBOOT_168_atmega328.hex",
    "mega": "stk500v2/stk500boot_v2_mega2560.hex",
}


class Simulation:
    """A board that runs while its `port` is open. Opening the port resets it."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process
        self.port = self.answer()

    def reset(self) -> None:
        """The EEPROM stays as it is."""
        self.command("reset")

    def run_for(self, seconds: float) -> None:
        """Wait until at least so much of the chip's own time has passed."""
        self.command(f"run {math.ceil(seconds * 1000)}")

    def stack_bytes(self) -> int:
        """The sketch's deepest stack so far, with the deepest interrupt on top."""
        return int(self.command("stack"))

    def trace(self, max_cycles: int = 4_000_000_000) -> list[tuple[int, int]]:
        """Run until the chip sleeps with interrupts off. Returns the cycle and the value of each write to GPIOR0."""
        numbers = [int(number) for number in self.command(f"trace {max_cycles}").split()]
        return list(zip(numbers[::2], numbers[1::2], strict=True))

    def command(self, command: str) -> str:
        """One of those that simulator.c lists, and its answer."""
        assert self.process.stdin
        with suppress(BrokenPipeError):  # the missing answer says why
            os.write(self.process.stdin.fileno(), f"{command}\n".encode())
        return self.answer()

    def answer(self) -> str:
        """Wait for the simulator's next line. Raises if it ends instead, as it does when the firmware crashes."""
        assert self.process.stdout and self.process.stderr
        if (line := self.process.stdout.readline()).endswith("\n"):
            return str(line.strip())
        raise FlashgramError(f"the simulator stopped: {self.process.stderr.read().strip() or 'it was killed'}.")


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
    sources = {file.name: file.read_bytes() for file in (Path(__file__).with_name("simulator.c"), *parts)}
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
    with subprocess.Popen(
        [_program(parts), "realtime" if realtime else "fast", board.mcu, str(CLOCK_HZ), *images],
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


def _bootloader(board: Board) -> Path:
    if not (arduino := arduino_core()):
        raise FlashgramError("this system has no Arduino bootloaders. Run `sudo apt install gcc-avr arduino-core-avr`.")
    if prebuilt := _PREBUILT_BOOTLOADERS.get(board.name):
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
