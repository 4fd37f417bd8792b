// Runs a sketch on a bare RP2040, with Serial on UART0. The emulator has zeroed the RAM and needs no clocks set up.
#include <Arduino.h>

static volatile uint32_t *const UART0 = reinterpret_cast<volatile uint32_t *>(0x40034000);
enum { DATA = 0, FLAGS = 6, NOTHING_RECEIVED = 1 << 4 };

HardwareSerial Serial;
void HardwareSerial::begin(unsigned long) {}
int HardwareSerial::available() { return !(UART0[FLAGS] & NOTHING_RECEIVED); }
int HardwareSerial::read() { return available() ? static_cast<uint8_t>(UART0[DATA]) : -1; }
size_t HardwareSerial::write(uint8_t byte) {
    UART0[DATA] = byte;
    return 1;
}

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

void reset() {
    memcpy(data_start, data_in_flash, static_cast<size_t>(data_end - data_start));
    for (auto constructor = constructors_start; constructor != constructors_end; constructor++) (*constructor)();
    setup();
    for (;;) loop();
}
}
