/* messages_console IMAGE: the console for messages, on standard input and output. */
#include "converse.h"
#include "fg_packing.h"
#include "load.h"

int main(int count, char **arguments) {
    fg_console board = {.read = read_next, .write = write_out};
    fg_image image = load(arguments[count - 1]);
    fg_messages_console_start(&board, image);
    converse(&board);
    unload(image);
    return 0;
}
