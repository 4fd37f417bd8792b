"""A simulated board with switches on its pins, a logic analyser, and a look into its EEPROM."""

import math
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from flashgram_host.build.toolchain import CLOCK_HZ
from flashgram_host.simulator import simavr

GROUND, SUPPLY = "GND", "5V"
UNO_PINS = [f"P{port}{bit}" for port, bits in (("D", 8), ("B", 6), ("C", 6)) for bit in range(bits)]
"""The chip's name for each pin number of an Uno or Nano; A0 is 14."""
MEGA_PINS = ["PE0", "PE1", "PE4", "PE5", "PG5", "PE3", "PH3", "PH4", "PH5", "PH6", "PB4", "PB5", "PB6", "PB7"]
"""The same for the first pins of a Mega."""
_NODES = [f"P{port}{bit}" for port in "ABCDEFGHIJKL" for bit in range(8)] + [GROUND, SUPPLY]
"""In the order of their numbers in wiring.c."""


@dataclass(frozen=True)
class PinLevels:
    """The watched pins just after one or more of them changed."""

    seconds: float
    high: dict


class WiredBoard:
    """A pin is the board's number for it, the chip's own name such as "PB5", GROUND or SUPPLY."""

    def __init__(self, simulation, pins):
        self._simulation, self._pins, self._watched, self._high = simulation, pins, {}, {}

    def __getattr__(self, name):
        return getattr(self._simulation, name)

    def _node(self, pin):
        return _NODES.index(self._pins[pin] if isinstance(pin, int) else pin)

    def set_switch(self, one, other, *, closed):
        self.command(f"switch {self._node(one)} {self._node(other)} {closed:d}")

    def press(self, one, other=GROUND, seconds=0.05):
        """Close a switch for exactly that much of the chip's time, then leave it open for at least as long."""
        self.command(f"press {self._node(one)} {self._node(other)} {math.ceil(seconds * 1000)}")
        self.run_for(2 * seconds)

    def set_pin(self, port, bit, *, high):
        self.set_switch(f"P{port}{bit}", SUPPLY, closed=high)
        self.set_switch(f"P{port}{bit}", GROUND, closed=not high)

    def watch(self, *pins):
        """Record these pins from now on; each counts as low at first. To miss nothing, open the port afterwards."""
        for pin in pins:
            self._watched[self._node(pin)], self._high[pin] = pin, False
            self.command(f"watch {self._node(pin)}")

    def pin_changes(self):
        """What the watched pins did since the last call."""
        numbers = [int(number) for number in self.command("changes").split()]
        moments = {}
        for cycle, node, high in zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True):
            self._high[self._watched[node]] = bool(high)
            moments[cycle] = PinLevels(cycle / CLOCK_HZ, dict(self._high))
        return list(moments.values())

    def eeprom(self):
        return bytes.fromhex(self.command("eeprom"))


@contextmanager
def simulate(board, firmware, *, realtime=False):
    """As the host's own `simulate`, with the wiring attached."""
    with simavr.simulate(
        board, firmware, realtime=realtime, parts=[Path(__file__).with_name("wiring.c")]
    ) as simulation:
        yield WiredBoard(simulation, MEGA_PINS if board.name == "mega" else UNO_PINS)
