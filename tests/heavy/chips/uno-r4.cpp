// The Cortex-M4 of QEMU's board mps2-an386, with Serial on its first UART.
#include <Arduino.h>

asm(".section .first, \"a\"\n.global start\nstart: .word stack_top, run_sketch\n.text");

static volatile uint32_t *const UART = reinterpret_cast<volatile uint32_t *>(0x40004000);
enum { DATA, STATE, CONTROL };
enum { SENDING = 1, RECEIVING = 2 };  // in STATE, its buffer is full; in CONTROL, it is on

int HardwareSerial::read() { return UART[STATE] & RECEIVING ? static_cast<uint8_t>(UART[DATA]) : -1; }

size_t HardwareSerial::write(uint8_t byte) {
    UART[CONTROL] = SENDING | RECEIVING;
    while (UART[STATE] & SENDING) {}
    UART[DATA] = byte;
    return 1;
}
