// Runs a sketch on a bare chip. An emulator starts with its RAM zeroed, and needs no clocks set up.
// Each chip's own file begins at `start`, and has Serial's read() and write().
#include <Arduino.h>

HardwareSerial Serial;
void HardwareSerial::begin(unsigned long) {}
int HardwareSerial::available() { return 0; }  // a console asks only whether the buffer is full

unsigned long millis() { return 0; }

extern "C" {
void *memcpy(void *to, const void *from, size_t size) {
    while (size--) static_cast<uint8_t *>(to)[size] = static_cast<const uint8_t *>(from)[size];
    return to;
}

void *memset(void *to, int byte, size_t size) {
    while (size--) static_cast<uint8_t *>(to)[size] = static_cast<uint8_t>(byte);
    return to;
}

extern uint8_t data_start[], data_end[], data_in_flash[];
extern void (*constructors_start[])(), (*constructors_end[])();

void run_sketch() {
    memcpy(data_start, data_in_flash, static_cast<size_t>(data_end - data_start));
    for (auto constructor = constructors_start; constructor != constructors_end; constructor++) (*constructor)();
    setup();
    for (;;) loop();
}
}
