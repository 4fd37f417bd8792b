// An ESP8266's or ESP32's processor on QEMU's board `sim`, with Serial on the emulator's console, and with a watchdog.
#include <Arduino.h>

asm(".section .first, \"ax\"\n.global start\nstart: j 3f\n.balign 4\n1: .word stack_top\n2: .word run_sketch\n"
    "3: l32r a1, 1b\nl32r a0, 2b\njx a0\n.text");

enum { EXIT = 1, READ = 3, WRITE = 4 };

static int callEmulator(int call, int file, uint8_t *byte) {
    register int a2 asm("a2") = call, a3 asm("a3") = file, size asm("a5") = 1;
    register uint8_t *a4 asm("a4") = byte;
    asm volatile("simcall" : "+r"(a2), "+r"(a3) : "r"(a4), "r"(size) : "memory");
    return a2;
}

// With -icount 0, the counter goes up once in 25 instructions. A real board resets after about 250 million cycles.
static void feedWatchdog() {
    const uint32_t MOST_INSTRUCTIONS = 20000000;
    static uint32_t last;
    uint32_t now;
    asm volatile("rsr.ccount %0" : "=r"(now));
    if (now - last > MOST_INSTRUCTIONS / 25) callEmulator(EXIT, 1, nullptr);
    last = now;
}

extern "C" void optimistic_yield(uint32_t) { feedWatchdog(); }

int HardwareSerial::read() {
    uint8_t byte;
    feedWatchdog();  // as the real core does between two calls of loop()
    return callEmulator(READ, 0, &byte) == 1 ? byte : -1;
}

size_t HardwareSerial::write(uint8_t byte) { return callEmulator(WRITE, 1, &byte) == 1; }

// An ESP8266 cannot divide, and the real one has these routines in its ROM.
extern "C" {
uint32_t __udivsi3(uint32_t number, uint32_t divisor) {
    uint32_t quotient = 0;
    for (int bit = 31; bit >= 0; bit--) {
        if (number >> bit < divisor) continue;
        number -= divisor << bit;
        quotient |= 1u << bit;
    }
    return quotient;
}

uint32_t __umodsi3(uint32_t number, uint32_t divisor) { return number - divisor * __udivsi3(number, divisor); }

int32_t __divsi3(int32_t number, int32_t divisor) {
    int32_t quotient = __udivsi3(__builtin_abs(number), __builtin_abs(divisor));
    return (number < 0) == (divisor < 0) ? quotient : -quotient;
}

int32_t __modsi3(int32_t number, int32_t divisor) { return number - divisor * __divsi3(number, divisor); }
}
