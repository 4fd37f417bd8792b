"""The simulator's pins and EEPROM, driven by a small program of their own."""

import subprocess
from itertools import pairwise

import pytest

from flashgram import FlashgramError
from flashgram.boards import BOARDS
from flashgram_host.link.ports import open_port
from wiring import simulate

ROWS, COLUMNS, STROBE, DATA = (2, 3, 4, 5), (8, 9, 10), 14, 15

# Scans a keypad, and appends each key to the EEPROM, whose first byte counts them.
# After a reset it shifts 0b1101 out on DATA, lowest bit first, with a pulse of 1 µs on STROBE for each bit.
PROGRAM = """
#define F_CPU 16000000
#include <avr/eeprom.h>
#include <avr/io.h>
#include <util/delay.h>
static int scan(void) {
    for (int row = 0; row < 4; row++) {
        DDRD = 4 << row;
        _delay_us(1);
        for (int column = 0; column < 3; column++)
            if (!(PINB >> column & 1)) return 3 * row + column;
    }
    return -1;
}
int main(void) {
    PORTB = 7;
    DDRC = 3;
    for (int bit = 0; bit < 4; bit++) { PORTC = (13 >> bit & 1) << 1; PORTC |= 1; _delay_us(1); PORTC &= ~1; }
    for (int last = -1;; _delay_ms(5)) {
        int key = scan();
        if (key >= 0 && key != last) {
            uint8_t count = eeprom_read_byte(0) + 1;
            eeprom_write_byte((uint8_t *)1 + count, key);
            eeprom_write_byte(0, count);
        }
        last = key;
    }
}"""


@pytest.fixture(scope="module")
def firmware(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pins")
    (folder / "main.c").write_text(PROGRAM)
    for command in ("avr-gcc -std=c99 -Os -mmcu=atmega328p main.c", "avr-objcopy -O ihex a.out main.hex"):
        subprocess.run(command.split(), cwd=folder, check=True)
    return folder / "main.hex"


@pytest.fixture
def board(firmware):
    with simulate(BOARDS["uno"], firmware, realtime=False) as simulation:
        yield simulation


def test_every_key_of_a_matrix_is_seen_and_the_eeprom_outlasts_resets(board):
    with open_port(board.port):
        board.run_for(0.02)
        assert board.eeprom() == b"\xff" * 1024
        for row in ROWS:
            for column in COLUMNS:
                board.press(row, column)
            board.reset()
        assert board.eeprom()[:14] == bytes([11, *range(12), 0xFF])


def test_a_held_switch_outlasts_a_reset(board):
    with open_port(board.port):
        board.set_switch(ROWS[1], COLUMNS[2], closed=True)
        board.run_for(0.05)
        board.reset()
        board.run_for(0.05)
        assert board.eeprom()[:4] == bytes([1, 5, 5, 0xFF])


def test_watched_pins_show_each_pulse_once(board):
    board.watch(STROBE, DATA)
    with open_port(board.port):
        board.run_for(0.01)
        changes = board.pin_changes()
        assert board.pin_changes() == []
    pulses = [(now, then) for now, then in pairwise(changes) if now.high[STROBE]]
    assert [now.high[DATA] for now, _ in pulses] == [True, False, True, True]
    assert all(1e-6 <= then.seconds - now.seconds < 1.5e-6 for now, then in pulses)


def test_a_pin_that_the_chip_lacks(board):
    with pytest.raises(FlashgramError, match="no such pin on the atmega328"):
        board.watch("PL0")
