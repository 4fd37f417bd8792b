/* A console on standard input and output. Each byte is typed only when the reply to the last is complete. */
#include <stdio.h>

#include "fg_console.h"

static int next_byte;

static int read_next(void *port) {
    (void)port;
    int byte = next_byte;
    next_byte = FG_NO_INPUT;
    return byte;
}

static void write_out(void *port, uint8_t byte) {
    (void)port;
    putchar(byte);
}

static void converse(fg_console *console) {
    while ((next_byte = getchar()) != EOF) {
        while (fg_console_poll(console, 0)) {}
    }
}
