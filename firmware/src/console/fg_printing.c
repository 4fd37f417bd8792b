/* Text and numbers for the console, in far less flash than printf. */
#include "fg_replies.h"

const char fg_newline[] FG_ROM = "\n";
const char fg_damaged[] FG_ROM = "error: damaged model\n";
const char fg_accepted[] FG_ROM = "ok\n";
const char fg_bad_command[] FG_ROM = "error: see /help\n";

static FG_NOINLINE void put(fg_console *console, char byte) { console->write(console->port, (uint8_t)byte); }

void fg_put_text(fg_console *console, const char *text) {
    while (*text) put(console, *text++);
}

FG_NOINLINE const char *fg_say(fg_console *console, const char *message) {
    char byte;
    while ((byte = (char)FG_ROM_BYTE(message++)) != 0 && byte != '#') {
        if (byte == '\n') put(console, '\r');
        put(console, byte);
    }
    return message;
}

FG_NOINLINE void fg_put_number(fg_console *console, uint32_t number) {
    uint32_t tens = fg_quotient(number, 10);
    uint8_t digit = (uint8_t)((uint8_t)number - 10 * (uint8_t)tens);
    if (tens) fg_put_number(console, tens);
    put(console, (char)('0' + digit));
}

FG_NOINLINE const char *fg_fill(fg_console *console, const char *rest, uint32_t number) {
    fg_put_number(console, number);
    return fg_say(console, rest);
}
