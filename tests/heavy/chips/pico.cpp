// An RP2040 in rp2040.js, with Serial on UART0.
#include <Arduino.h>

asm(".section .first, \"a\"\n.global start\nstart: .word stack_top, run_sketch\n.text");

static volatile uint32_t *const UART = reinterpret_cast<volatile uint32_t *>(0x40034000);
enum { DATA = 0, FLAGS = 6, NOTHING_RECEIVED = 1 << 4 };

int HardwareSerial::read() { return UART[FLAGS] & NOTHING_RECEIVED ? -1 : static_cast<uint8_t>(UART[DATA]); }

size_t HardwareSerial::write(uint8_t byte) {
    UART[DATA] = byte;
    return 1;
}
