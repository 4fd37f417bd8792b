/* The console on QEMU's micro:bit, a Cortex-M0 that faults on an unaligned read. It types a session that is linked in,
 * and prints through semihosting. */
#include "fg_console.h"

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

static int next_byte(void *port) {
    int byte = *(int *)port;
    *(int *)port = FG_NO_INPUT;
    return byte;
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

void *memset(void *to, int byte, __SIZE_TYPE__ size) {
    while (size--) ((uint8_t *)to)[size] = (uint8_t)byte;
    return to;
}

void reset(void) {
    int typed = FG_NO_INPUT;
    fg_console board;
    board.read = next_byte;
    board.write = write_out;
    board.port = &typed;
    fg_console_start(&board, (fg_image){image_start, (fg_size)(image_end - image_start)});
    for (const uint8_t *byte = session_start; byte != session_end; byte++) {
        typed = *byte;
        while (fg_console_poll(&board, 0)) {}
    }
    semihost(EXIT, FINISHED);
}

static void fault(void) { semihost(EXIT, FAILED); }

__attribute__((section(".vectors"), used)) static const struct {
    uintptr_t stack;
    void (*handlers[3])(void);
} vectors = {0x20004000, {reset, fault, fault}};
