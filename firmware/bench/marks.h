// How a sketch times itself in the simulator, which notes the cycle of each write to GPIOR0.
#pragma once

#include <Arduino.h>

enum Mark : uint8_t { SERIES = 1, START, COUNTED, UNCOUNTED };  // as in flashgram_host/simulator/bench.py

// No work may cross a mark.
inline __attribute__((always_inline)) void mark(Mark value) {
    __asm__ volatile("out %0, %1" : : "I"(_SFR_IO_ADDR(GPIOR0)), "r"(value) : "memory");
}

// The name lies in flash, and ends in a line break.
inline void announceSeries(const char *name) {
    for (char letter; (letter = pgm_read_byte(name++));) {
        UDR0 = letter;
        loop_until_bit_is_set(UCSR0A, UDRE0);
    }
    mark(SERIES);
}
