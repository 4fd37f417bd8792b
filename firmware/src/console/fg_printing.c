/* Text and numbers for the console, in far less flash than printf. */
#include "fg_replies.h"

const char fg_newline[] FG_ROM = "\n";
const char fg_damaged[] FG_ROM = "error: damaged model\n";
const char fg_accepted[] FG_ROM = "ok\n";
const char fg_bad_command[] FG_ROM = "error: use "; /* fg_run_command adds the usage */

FG_NOINLINE void fg_put(fg_console *console, char byte) { console->write(console->port, (uint8_t)byte); }

void fg_put_text(fg_console *console, const char *text) {
    while (*text) fg_put(console, *text++);
}

FG_NOINLINE void fg_say(fg_console *console, const char *message) {
    for (char byte; (byte = (char)FG_ROM_BYTE(message++)) != 0;) {
        if (byte == '\n') fg_put(console, '\r');
        fg_put(console, byte);
    }
}

FG_NOINLINE void fg_put_number(fg_console *console, uint32_t number) {
    uint32_t tens = fg_quotient(number, 10);
    if (tens) fg_put_number(console, tens);
    fg_put(console, (char)('0' + number - 10 * tens));
}

FG_NOINLINE void fg_put_labelled(fg_console *console, const char *label, uint32_t number) {
    fg_say(console, label);
    fg_put_number(console, number);
}

/* Ends a listed word's line with its probability. */
static void put_percentage(fg_console *console, uint32_t probability) {
    static const char space[] FG_ROM = " ", point[] FG_ROM = ".", percent[] FG_ROM = "%\n";
    /* 1000 / FG_CERTAIN is 250 / 256 / 2^21. An AVR shifts by 16 and by 5 much faster than by 21. */
    uint16_t permille = (uint16_t)(fg_scale(probability, 250) >> 16) >> 5;
    fg_put_labelled(console, space, permille / 10);
    fg_put_labelled(console, point, permille % 10);
    fg_say(console, percent);
}

FG_NOINLINE void fg_list_guesses(fg_console *console, const fg_guess *guess, uint8_t count) {
    static const char end_of_line[] FG_ROM = "(end)";
    char spelling[FG_WORD_SIZE];
    for (; count; count--, guess++) {
        if (guess->word == FG_END_OF_LINE) fg_say(console, end_of_line);
        fg_spell_suggestion(&console->state, guess, spelling);
        fg_put_text(console, spelling);
        put_percentage(console, guess->probability);
    }
}
