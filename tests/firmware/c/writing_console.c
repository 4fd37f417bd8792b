/* writing_console IMAGE: the console for writing, on standard input and output. */
#include "converse.h"
#include "fg_sentences.h"
#include "load.h"

int main(int count, char **arguments) {
    fg_writing_console board = {.console = {.read = read_next, .write = write_out}};
    fg_image image = load(arguments[count - 1]);
    fg_writing_console_start(&board, image);
    converse(&board.console);
    unload(image);
    return 0;
}
