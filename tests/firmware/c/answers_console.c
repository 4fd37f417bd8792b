/* answers_console IMAGE: the console for answers, on standard input and output. */
#include "converse.h"
#include "fg_answers.h"
#include "load.h"

int main(int count, char **arguments) {
    fg_answers_console board = {.console = {.read = read_next, .write = write_out}};
    fg_image image = load(arguments[count - 1]);
    fg_answers_console_start(&board, image);
    converse(&board.console);
    unload(image);
    return 0;
}
