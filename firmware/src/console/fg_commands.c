/* The console's commands. Mirrors flashgram/runtime/reference/console/console.py. */
#include "fg_replies.h"

#define PREDICTIONS 5
#define SUGGESTIONS 3
#define NO_NUMBER 5
#define FG_QUOTED(number) #number
#define FG_TEXT(number) FG_QUOTED(number)

static const char info[] FG_ROM = "flashgram format=" FG_TEXT(FG_FORMAT_VERSION) " checksum=# bytes=# words=#\n";
static const char percentage[] FG_ROM = " #.#%\n";
static const char end_of_line[] FG_ROM = "(end)";

/* In units of 10^-decimals. Fails on anything but one such number of 32 bits. */
FG_INLINE bool parse_number(const char *text, uint8_t decimals, uint8_t number[4]) {
    uint8_t in_fraction = false, has_digits = false;
    for (number[0] = number[1] = number[2] = number[3] = 0;;) {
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
        for (uint8_t *byte = number; byte < number + 4; byte++) { /* times ten, plus the digit */
            uint16_t sum = (uint16_t)(*byte * 10 + digit);
            *byte = (uint8_t)sum;
            digit = (uint8_t)(sum >> 8);
        }
        if (digit) return false;
    }
}

FG_NOINLINE const char *fg_set_byte(const fg_console *console, uint8_t *setting, uint8_t least, uint8_t most) {
    if (console->number_bytes > 1 || console->number[0] < least || console->number[0] > most) return fg_bad_command;
    *setting = console->number[0];
    return fg_accepted;
}

void fg_put_percentage(fg_console *console, uint32_t probability) {
    uint16_t permille = (uint16_t)(fg_scale(probability, 250) >> 16) >> 5; /* FG_CERTAIN is 2^31 */
    fg_fill(console, fg_fill(console, fg_say(console, percentage), permille / 10), permille % 10);
}

/* The line has been read by now, so its buffer takes the spellings. */
FG_NOINLINE void fg_list_guesses(fg_console *console, const fg_guess *guess, uint8_t count) {
    for (; count--; guess++) {
        fg_spell(&console->state, guess->word, console->line);
        if (guess->word == FG_END_OF_LINE) fg_say(console, end_of_line);
        fg_put_text(console, console->line);
        fg_put_percentage(console, guess->probability);
    }
}

FG_NOINLINE const char *fg_run_suggest(fg_console *console, const char *text) {
    fg_guess best[SUGGESTIONS];
    fg_list_guesses(console, best, fg_suggest(&console->state, text, best, SUGGESTIONS));
    return NULL;
}

static void list_next_words(fg_console *console) {
    fg_guess best[PREDICTIONS];
    fg_list_guesses(console, best, fg_predict(&console->state, best, PREDICTIONS));
}

FG_INLINE void print_info(fg_console *console) {
    const fg_image *image = &console->image;
    const char *rest = fg_say(console, info);
    rest = fg_fill(console, rest, fg_long_number(image->start + image->size - FG_CHECKSUM_BYTES));
    rest = fg_fill(console, rest, image->size);
    fg_fill(console, rest, fg_number(image->start + FG_AT_WORDS));
}

const char *fg_run_common(fg_console *console, uint8_t command, const char *text) {
    fg_state *state = &console->state;
    if (command == FG_SHOW_HELP) return console->help;
    if (command == FG_TOPK) return fg_set_byte(console, &state->top_k, 0, FG_MAX_TOP_K);
    if (command == FG_MAX_LENGTH) return fg_set_byte(console, &state->length, 1, 255);
    if (command == FG_INFO) {
        print_info(console);
        return console->damaged ? fg_damaged : NULL;
    }
    if (command == FG_NEXT) {
        fg_prompt(state, text);
        list_next_words(console);
        return NULL;
    }
    const uint8_t *number = console->number;
    uint32_t value = fg_long_pair(fg_pair(number[3], number[2]), fg_pair(number[1], number[0]));
    uint8_t bytes = console->number_bytes;
    if (command == FG_SEED && bytes <= 4) {
        fg_seed(state, value);
    } else if (command == FG_TEMP && bytes <= 2 && (uint16_t)value <= FG_MAX_TEMPERATURE) {
        state->temperature = (uint16_t)value;
    } else if (command == FG_SUM && bytes <= sizeof(fg_size) && (fg_size)value <= console->image.size) {
        fg_put_number(console, fg_checksum(console->image.start, (fg_size)value));
        return fg_newline;
    } else {
        return fg_bad_command;
    }
    return fg_accepted;
}

const char *fg_run_command(fg_console *console, const char *text) {
    const char *name = console->help, *typed;
    uint8_t command = 255, letter;
    do {
        while ((letter = FG_ROM_BYTE(name++)) != '/') {
            if (!letter) return fg_bad_command;
        }
        command++;
        for (typed = text; (letter = FG_ROM_BYTE(name++)) > ' ' && letter == (uint8_t)(*typed | 0x20);) typed++;
    } while (letter > ' ' || (uint8_t)*typed > ' ');
    while (*typed == ' ') typed++;
    if (console->damaged && (command < FG_SUM || command > FG_SHOW_HELP)) return fg_damaged;
    console->number_bytes = NO_NUMBER;
    if (parse_number(typed, command == FG_TEMP ? 2 : 0, console->number)) {
        while (--console->number_bytes && !console->number[console->number_bytes - 1]) {}
    }
    return console->run(console, command, typed);
}
