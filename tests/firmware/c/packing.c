/* packing IMAGE: answers lines such as "pack ROOM CHECK_BYTES xHEX" with "RESULT xHEX".
 * The other commands are unpack, framed, text for the printable form, and receive.
 * Each buffer is a heap block of just its size, so that AddressSanitizer sees any step outside it. */
#include "fg_packing.h"
#include "load.h"

int main(int count, char **arguments) {
    static char hex[1 << 18];
    char command[8];
    size_t room;
    unsigned check, byte;
    fg_state state;
    fg_image image = load(arguments[count - 1]);
    if (fg_open(&state, image) != FG_OK) abort();
    while (scanf("%7s %zu %u %262143s", command, &room, &check, hex) == 4) {
        size_t size = 0;
        while (hex[1 + 2 * size]) size++;
        uint8_t *input = malloc(size), *output = malloc(room);
        for (size_t i = 0; i < size; i++) {
            if (sscanf((char[]){hex[1 + 2 * i], hex[2 + 2 * i], 0}, "%x", &byte) != 1) abort();
            input[i] = (uint8_t)byte;
        }
        fg_packing result;
        switch (*command) {
        case 'p': result = fg_pack(&state, image, input, size, output, &room, check); break;
        case 'u': result = fg_unpack(&state, image, input, size, output, &room, check); break;
        case 'f': result = fg_pack_as(FG_FRAMED, &state, image, input, size, output, &room, check); break;
        case 't': result = fg_pack_as(FG_PRINTABLE, &state, image, input, size, output, &room, check); break;
        default: result = fg_receive_with(&state, image, input, size, output, &room, check);
        }
        printf("%d x", result);
        for (size_t i = 0; i < room; i++) printf("%02x", output[i]);
        putchar('\n');
        free(input);
        free(output);
    }
    unload(image);
    return 0;
}
