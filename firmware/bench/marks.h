// How a sketch times itself in the simulator, which notes the cycle of each write to GPIOR0.
#pragma once

#include <Arduino.h>

enum { START = 1, COUNTED, UNCOUNTED };  // as in flashgram_host/simulator/bench.py

// No work may cross a mark.
inline __attribute__((always_inline)) void mark(uint8_t value) {
    __asm__ volatile("out %0, %1" : : "I"(_SFR_IO_ADDR(GPIOR0)), "r"(value) : "memory");
}

// The name lies in flash, and ends in a line break. Each of its letters is sent as a mark.
inline void announceSeries(const char *name) {
    while (char letter = pgm_read_byte(name++)) mark(letter);
}
