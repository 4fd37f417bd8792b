/* The console on QEMU's micro:bit, a Cortex-M0 that faults on an unaligned read. It types a session that is linked in,
 * and prints through semihosting. */
#include "drive.h"

extern const uint8_t image_start[], image_end[], session_start[], session_end[];

/* The image at an odd address. */
__asm__(".section .rodata\n.balign 4\n.byte 0\n"
        "image_start: .incbin \"model.bin\"\nimage_end:\n"
        "session_start: .incbin \"session.bin\"\nsession_end:\n.text");

enum { WRITE_CHARACTER = 0x03, EXIT = 0x18, FINISHED = 0x20026, FAILED = 0x20023 };

static void semihost(uintptr_t operation, uintptr_t argument) {
    register uintptr_t r0 __asm__("r0") = operation, r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

static void write_out(void *port, uint8_t byte) {
    (void)port;
    semihost(WRITE_CHARACTER, (uintptr_t)&byte);
}

/* There is no C library here. */
void *memcpy(void *to, const void *from, __SIZE_TYPE__ size) {
    while (size--) ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
    return to;
}

void reset(void) {
    terminal board;
    start(&board, (fg_image){image_start, (fg_size)(image_end - image_start)}, write_out);
    for (const uint8_t *byte = session_start; byte != session_end; byte++) type(&board, *byte);
    semihost(EXIT, FINISHED);
}

static void fault(void) { semihost(EXIT, FAILED); }

__attribute__((section(".vectors"), used)) static const struct {
    uintptr_t stack;
    void (*handlers[3])(void);
} vectors = {0x20004000, {reset, fault, fault}};
