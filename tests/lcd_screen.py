"""What an HD44780 display would show, from the levels of a simulated board's pins."""

from pathlib import Path

LIBRARIES = Path(__file__).with_name("screens")
"""Holds stand-ins for the libraries of screens."""


class Lcd:
    """Make it before the board's port is opened."""

    def __init__(self, board, rs=12, enable=11, data=(5, 4, 3, 2), columns=16):
        self._board, self._rs, self._enable, self._data, self._columns = board, rs, enable, data, columns
        board.watch(rs, enable, *data)
        self._was_enabled = False
        self.power_on()

    def power_on(self):
        """The display starts on 8 bits, of which it gets the upper 4."""
        self._memory, self._address, self._on_four_bits, self._upper = bytearray(b" " * 128), 0, False, None

    def rows(self):
        for change in self._board.pin_changes():
            if self._was_enabled and not change.high[self._enable]:
                self._take(sum(change.high[pin] << bit for bit, pin in enumerate(self._data)), change.high[self._rs])
            self._was_enabled = change.high[self._enable]
        return [self._memory[start : start + self._columns].decode("latin-1").rstrip() for start in (0, 0x40)]

    def _take(self, nibble, is_data):
        if self._on_four_bits and self._upper is None:
            self._upper = nibble
            return
        byte, self._upper = self._upper << 4 | nibble if self._on_four_bits else nibble << 4, None
        if is_data:
            self._memory[self._address], self._address = byte, (self._address + 1) % 128
        elif byte & 0x80:
            self._address = byte & 0x7F
        elif byte & 0xE0 == 0x20:
            self._on_four_bits = not byte & 0x10
        elif byte == 1:
            self._memory[:], self._address = b" " * 128, 0
