/* messages_console IMAGE: the console for messages, on standard input and output. */
#include "drive.h"
#include "fg_messages_console.h"
#include "load.h"

static void write_out(void *port, uint8_t byte) {
    (void)port;
    putchar(byte);
}

int main(int count, char **arguments) {
    terminal board = {.console = {.read = read_next, .write = write_out, .port = &board}};
    fg_image image = load(arguments[count - 1]);
    (void)start;
    fg_messages_console_start(&board.console, image);
    for (int byte; (byte = getchar()) != EOF;) type(&board, (uint8_t)byte);
    unload(image);
    return 0;
}
