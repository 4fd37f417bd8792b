/* Types bytes at a console, each only when the reply to the last is complete. */
#include "fg_console.h"

typedef struct {
    fg_console console;
    int next;
} terminal;

static int read_next(void *port) {
    terminal *self = port;
    int byte = self->next;
    self->next = FG_NO_INPUT;
    return byte;
}

static void start(terminal *self, fg_image image, void (*write)(void *, uint8_t)) {
    self->next = FG_NO_INPUT;
    self->console.read = read_next;
    self->console.write = write;
    self->console.port = self;
    fg_console_start(&self->console, image);
}

static void type(terminal *self, uint8_t byte) {
    self->next = byte;
    while (fg_console_poll(&self->console, 0)) {}
}
