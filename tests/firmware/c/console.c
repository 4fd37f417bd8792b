/* console IMAGE: the console on standard input and output. */
#include "drive.h"
#include "load.h"

static void write_out(void *port, uint8_t byte) {
    (void)port;
    putchar(byte);
}

int main(int count, char **arguments) {
    terminal board;
    fg_image image = load(arguments[count - 1]);
    start(&board, image, write_out);
    for (int byte; (byte = getchar()) != EOF;) type(&board, (uint8_t)byte);
    unload(image);
    return 0;
}
