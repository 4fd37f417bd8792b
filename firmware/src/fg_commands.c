/* The console's commands. Mirrors flashgram/reference/console.py. */
#include "fg_replies.h"

#define PREDICTIONS 5
#define SUGGESTIONS 3

enum { NEXT, SUGGEST, SEED, TEMP, TOPK, LENGTH, SUM, INFO, HELP, NO_COMMAND };

/* The commands are looked up here too, so they stand in the order above. */
static const char help[] FG_ROM =
    "/next TEXT\n/suggest TEXT\n/seed N\n/temp 0-10\n/topk 0-8\n/length 1-255\n/sum N\n/info\n/help\n"
    "Other text is continued. Esc stops.\n";
static const char info[] FG_ROM = "flashgram format=1 checksum=# bytes=# words=#\n";
static const char percentage[] FG_ROM = " #.#%\n";
static const char end_of_line[] FG_ROM = "(end)";
static const char accepted[] FG_ROM = "ok\n";
static const char bad_command[] FG_ROM = "error: see /help\n";

/* In units of 10^-decimals. Fails on anything but one such number of 32 bits. */
FG_INLINE bool parse_number(const char *text, uint8_t decimals, uint32_t *number) {
    uint8_t in_fraction = false, has_digits = false;
    for (*number = 0;;) {
        uint8_t digit = (uint8_t)(*text - '0');
        if (digit < 10) {
            has_digits = true;
            text++;
            if (in_fraction && !decimals--) return false;
        } else if (!decimals) {
            while (*text == ' ') text++;
            return has_digits && !*text;
        } else if ((*text | 2) == '.' && !in_fraction) { /* or a comma */
            in_fraction = true;
            text++;
            continue;
        } else {
            decimals--;
            digit = 0;
        }
        if (*number > UINT32_MAX / 10 || (*number = *number * 10 + digit) < digit) return false;
    }
}

/* Moves `text` past the command's name and the blanks behind it. */
FG_INLINE uint8_t parse_command(const char **text) {
    const char *name = help, *typed;
    uint8_t command = 0, letter;
    do {
        while (FG_ROM_BYTE(name++) != '/') {}
        for (typed = *text; (letter = FG_ROM_BYTE(name++)) > ' ' && letter == (uint8_t)(*typed | 0x20);) typed++;
    } while ((letter > ' ' || (uint8_t)*typed > ' ') && ++command < NO_COMMAND);
    while (*typed == ' ') typed++;
    *text = typed;
    return command;
}

static FG_APART void put_percentage(fg_console *console, uint32_t probability) {
    uint16_t permille = (uint16_t)(probability / (FG_CERTAIN / 1000));
    uint8_t whole = 0;
    for (; permille >= 10; permille = (uint16_t)(permille - 10)) whole++;
    fg_fill(console, fg_fill(console, fg_say(console, percentage), whole), permille);
}

/* The line has been read by now, so its buffer takes the spellings. */
static FG_APART void list_guesses(fg_console *console, const char *text, bool suggest) {
    fg_guess best[PREDICTIONS];
    fg_state *state = &console->state;
    if (!suggest) fg_prompt(state, text);
    uint8_t count = suggest ? fg_suggest(state, text, best, SUGGESTIONS) : fg_predict(state, best, PREDICTIONS);
    for (const fg_guess *guess = best; count--; guess++) {
        fg_spell(state, guess->word, console->line);
        if (guess->word == FG_END_OF_LINE) fg_say(console, end_of_line);
        fg_put_text(console, console->line);
        put_percentage(console, guess->probability);
    }
}

FG_INLINE void print_info(fg_console *console) {
    const fg_image *image = &console->image;
    const char *rest = fg_say(console, info);
    rest = fg_fill(console, rest, fg_long_number(image->start + image->size - FG_CHECKSUM_BYTES));
    rest = fg_fill(console, rest, image->size);
    fg_fill(console, rest, fg_number(image->start + FG_AT_WORDS));
}

const char *fg_run_command(fg_console *console, const char *text) {
    fg_state *state = &console->state;
    uint32_t value;
    uint8_t command = parse_command(&text);
    if (command == HELP) return help;
    if (command == INFO) {
        print_info(console);
        return console->damaged ? fg_damaged : NULL;
    }
    if (command < SUM && console->damaged) return fg_damaged;
    if (command <= SUGGEST) {
        list_guesses(console, text, command == SUGGEST);
        return NULL;
    }
    if (!parse_number(text, command == TEMP ? 2 : 0, &value)) return bad_command;
    if (command == SEED) {
        fg_seed(state, value);
        return accepted;
    }
    fg_size small = (fg_size)value;
    if (small != value) return bad_command;
    if (command == SUM && small <= console->image.size) {
        fg_put_number(console, fg_checksum(console->image.start, small));
        return fg_newline;
    }
    if (command == TEMP && small <= FG_MAX_TEMPERATURE) {
        state->temperature = (uint16_t)small;
    } else if (command == TOPK && small <= FG_MAX_TOP_K) {
        state->top_k = (uint8_t)small;
    } else if (command == LENGTH && small && small <= 255) {
        state->length = (uint8_t)small;
    } else {
        return bad_command;
    }
    return accepted;
}
