"""The real firmware on a simulated AVR: behind a serial port, or measured to the cycle."""

import math
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from flashgram import FlashgramError
from flashgram.boards import BOARDS, Board
from flashgram_host.build.toolchain import CLOCK_HZ, arduino_core
from flashgram_host.cache import cached_folder

NO_SIMULATOR = (
    "this system has no simulator. On Debian or Ubuntu, run `sudo apt install gcc libsimavr-dev libelf-dev`; "
    "elsewhere, use a board or `flashgram chat DIR --reference`."
)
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
        self._process.wait()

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


@dataclass
class Trace:
    cycles: int = 0
    stack_bytes: int = 0
    marks: list[tuple[int, int]] = field(default_factory=list)
    """The cycle and value of each write to GPIOR0."""
    output: bytearray = field(default_factory=bytearray)
    """What the UART sent."""
    profile: dict[int, int] = field(default_factory=dict)
    """The cycles spent at each address."""


def require_simulator(board: Board, parts: Sequence[Path] = ()) -> Path:
    if not _is_simulated(board):
        names = ", ".join(name for name, other in BOARDS.items() if _is_simulated(other))
        raise FlashgramError(
            f"the simulator has no {board.title}. Export for one of {names}, or use `flashgram chat DIR --reference`."
        )
    return _program(parts)


def _program(parts: Sequence[Path] = ()) -> Path:
    """The simulator, compiled on first use."""
    sources = {file.name: file.read_bytes() for file in (files("flashgram_host.simulator") / "simulator.c", *parts)}

    def make(folder: Path) -> None:
        compiler = shutil.which("cc")
        if not compiler or os.name != "posix":
            raise FlashgramError(NO_SIMULATOR)
        for name, source in sources.items():
            (folder / name).write_bytes(source)
        command = [compiler, "-O2", *sources, "-o", "simulator", "-lsimavr"]
        if subprocess.run(command, cwd=folder, capture_output=True).returncode:
            raise FlashgramError(NO_SIMULATOR)

    return cached_folder("simulator", sources, make) / "simulator"


@contextmanager
def simulate(
    board: Board, firmware: Path | None, *, bootloader: bool = False, realtime: bool = True, parts: Sequence[Path] = ()
) -> Iterator[Simulation]:
    """A board that holds a HEX file, its bootloader or both. Out of real time, it runs as fast as it can.

    `parts` are C files that attach something to the chip.
    """
    program = require_simulator(board, parts)
    images = ([firmware] if firmware else []) + ([_bootloader(board)] if bootloader else [])
    start = board.flash_bytes if bootloader else 0
    if bootloader and board.avr and board.avr.bootloader == "optiboot":
        start = BOARDS["uno"].flash_bytes  # a Nano reserves more than Optiboot takes
    with subprocess.Popen(
        [program, "realtime" if realtime else "fast", board.mcu, str(CLOCK_HZ), str(start), *images],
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
    result = Trace()
    for kind, first, second in map(str.split, process.stdout.splitlines()):
        if kind == "mark":
            result.marks.append((int(first), int(second)))
        elif kind == "byte":
            result.output.append(int(second))
        elif kind == "pc":
            result.profile[int(first)] = int(second)
        else:
            result.cycles, result.stack_bytes = int(first), int(second)
    if not result.cycles:
        reason = process.stderr.strip() or f"the firmware crashed, or ran for over {max_cycles:,} cycles"
        raise FlashgramError(f"the simulator stopped: {reason}.")
    return result


def _is_simulated(board: Board) -> bool:
    """Whether the chip is one of simavr's, with its console on a UART."""
    return board.avr is not None and bool(board.avr.variant) and not board.avr.native_usb


def _bootloader(board: Board) -> Path:
    arduino = arduino_core()
    if not arduino or not board.avr or not shutil.which("avr-gcc"):
        raise FlashgramError("this system has no Arduino bootloaders. Run `sudo apt install gcc-avr arduino-core-avr`.")
    if prebuilt := _PREBUILT_BOOTLOADERS.get(board.avr.bootloader):
        return arduino / "bootloaders" / prebuilt

    # Debian's own build of Optiboot runs past the end of flash. Without the LED's flashes, it fits.
    source = arduino / "bootloaders" / "optiboot" / "optiboot.c"
    flags = (
        f"-Os -fno-inline-small-functions -fno-split-wide-types -mmcu=atmega328p -DF_CPU={CLOCK_HZ}L "
        "-DLED_START_FLASHES=0 -DBAUD_RATE=115200 -nostartfiles -nostdlib -Wl,--relax "
        "-Wl,--section-start=.text=0x7e00,--section-start=.version=0x7ffe"
    )

    def make(folder: Path) -> None:
        for command in (
            ["avr-gcc", *flags.split(), str(source), "-o", "optiboot.elf"],
            ["avr-objcopy", "-j", ".text", "-j", ".version", "-O", "ihex", "optiboot.elf", "optiboot.hex"],
        ):
            if subprocess.run(command, cwd=folder, capture_output=True).returncode:
                raise FlashgramError(f"cannot compile the bootloader {source}. Run without --bootloader.")

    return cached_folder("optiboot", (source.read_bytes(), flags), make) / "optiboot.hex"
