// An ESP32-C3's instructions on QEMU's RISC-V board `virt`, with Serial on its UART.
#include <Arduino.h>

asm(".section .first, \"ax\"\n.global start\nstart: la sp, stack_top\ntail run_sketch\n.text");

static volatile uint8_t *const UART = reinterpret_cast<volatile uint8_t *>(0x10000000);
enum { DATA = 0, STATUS = 5, RECEIVED = 1, SENT = 1 << 5 };

int HardwareSerial::read() { return UART[STATUS] & RECEIVED ? UART[DATA] : -1; }

size_t HardwareSerial::write(uint8_t byte) {
    while (!(UART[STATUS] & SENT)) {}
    UART[DATA] = byte;
    return 1;
}
