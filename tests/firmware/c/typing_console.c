/* typing_console IMAGE: the console for typing, on standard input and output. */
#include "converse.h"
#include "fg_keyboard.h"
#include "load.h"

int main(int count, char **arguments) {
    fg_typing_console board = {.console = {.read = read_next, .write = write_out}};
    fg_image image = load(arguments[count - 1]);
    fg_typing_console_start(&board, image);
    converse(&board.console);
    unload(image);
    return 0;
}
