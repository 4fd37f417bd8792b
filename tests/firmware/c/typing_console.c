/* typing_console IMAGE: the console for typing, on standard input and output. */
#include "fg_typing_console.h"
#include "load.h"

static int read_next(void *port) {
    int byte = *(int *)port;
    *(int *)port = FG_NO_INPUT;
    return byte;
}

static void write_out(void *port, uint8_t byte) {
    (void)port;
    putchar(byte);
}

int main(int count, char **arguments) {
    int next;
    fg_typing_console board = {.console = {.read = read_next, .write = write_out, .port = &next}};
    fg_image image = load(arguments[count - 1]);
    fg_typing_console_start(&board, image);
    while ((next = getchar()) != EOF) {
        while (fg_console_poll(&board.console, 0)) {}
    }
    unload(image);
    return 0;
}
