/* Text and numbers for the console, in far less flash than printf. */
#include "fg_replies.h"

const char fg_newline[] FG_ROM = "\n";
const char fg_damaged[] FG_ROM = "error: damaged model\n";

static FG_APART void put(fg_console *console, char byte) { console->write(console->port, (uint8_t)byte); }

FG_APART void fg_put_text(fg_console *console, const char *text) {
    while (*text) put(console, *text++);
}

FG_APART const char *fg_say(fg_console *console, const char *message) {
    char byte;
    while ((byte = (char)FG_ROM_BYTE(message++)) != 0 && byte != '#') {
        if (byte == '\n') put(console, '\r');
        put(console, byte);
    }
    return message;
}

FG_APART void fg_put_number(fg_console *console, uint32_t number) {
    uint8_t digit = (uint8_t)(number % 10);
    if (number /= 10) fg_put_number(console, number);
    put(console, (char)('0' + digit));
}

FG_APART const char *fg_fill(fg_console *console, const char *rest, uint32_t number) {
    fg_put_number(console, number);
    return fg_say(console, rest);
}
