/* Find a command, and run the common ones. */
#include "fg_replies.h"

#define PREDICTIONS 5
#define SUGGESTIONS 3
#define QUOTED(text) #text
#define AS_TEXT(number) QUOTED(number)

/* Multiplies a number by ten and adds a digit. False if the result does not fit. */
FG_INLINE bool append_digit(uint32_t *number, uint8_t digit) {
#if defined(__AVR__) /* a byte at a time, since arithmetic on 32 bits would take 100 more bytes of flash */
    uint8_t *bytes = (uint8_t *)number, carry = digit;
    for (uint8_t *byte = bytes; byte < bytes + sizeof *number; byte++) {
        uint16_t sum = *byte * 10 + carry;
        *byte = (uint8_t)sum;
        carry = sum >> 8;
    }
    return !carry;
#else
    bool fits = *number <= (UINT32_MAX - digit) / 10;
    *number = *number * 10 + digit;
    return fits;
#endif
}

/* Reads a number in units of 10^-decimals. Fails on anything but one such number that fits 32 bits. */
static bool parse_number(const char *text, uint8_t decimals, uint32_t *number) {
    bool has_digits = false, in_fraction = false;
    for (*number = 0;;) {
        uint8_t digit = 0;
        if (*text >= '0' && *text <= '9') {
            if (in_fraction && !decimals--) return false;
            digit = (uint8_t)(*text++ - '0');
            has_digits = true;
        } else if (!decimals) {
            break;
        } else if ((*text == '.' || *text == ',') && !in_fraction) {
            in_fraction = true;
            text++;
            continue;
        } else {
            decimals--; /* one that was not typed is a zero */
        }
        if (!append_digit(number, digit)) return false;
    }
    while (*text == ' ') text++;
    return has_digits && !*text;
}

/* For a number that has a limit. What is no number, or too large for a size, gives the largest size. */
static FG_NOINLINE fg_size parse_size(const char *text, uint8_t decimals) {
    uint32_t number;
    return parse_number(text, decimals, &number) && number == (fg_size)number ? (fg_size)number : (fg_size)-1;
}

FG_NOINLINE const char *fg_set_within(const char *argument, uint8_t *setting, uint8_t least, uint8_t most) {
    fg_size number = parse_size(argument, 0);
    if (number > most || (uint8_t)number < least) return fg_bad_command;
    *setting = (uint8_t)number;
    return fg_accepted;
}

const char *fg_run_next(fg_console *console, const char *argument) {
    fg_guess best[PREDICTIONS];
    fg_prompt(&console->state, argument);
    fg_list_guesses(console, best, fg_predict(&console->state, best, PREDICTIONS));
    return NULL;
}

const char *fg_run_suggest(fg_console *console, const char *argument) {
    fg_guess best[SUGGESTIONS];
    fg_list_guesses(console, best, fg_suggest(&console->state, argument, best, SUGGESTIONS));
    return NULL;
}

const char *fg_run_seed(fg_console *console, const char *argument) {
    if (!parse_number(argument, 0, &console->number)) return fg_bad_command;
    fg_seed(&console->state, console->number);
    return fg_accepted;
}

const char *fg_run_temp(fg_console *console, const char *argument) {
    fg_size hundredths = parse_size(argument, 2);
    if (hundredths > FG_MAX_TEMPERATURE) return fg_bad_command;
    console->state.temperature = (uint16_t)hundredths;
    return fg_accepted;
}

const char *fg_run_topk(fg_console *console, const char *argument) {
    return fg_set_within(argument, &console->state.top_k, 0, FG_MAX_TOP_K);
}

const char *fg_run_length(fg_console *console, const char *argument) {
    return fg_set_within(argument, &console->state.length, 1, 255);
}

const char *fg_run_sum(fg_console *console, const char *argument) {
    fg_size size = parse_size(argument, 0);
    if (size > console->image.size) return fg_bad_command;
    fg_put_number(console, fg_checksum(console->image.start, size));
    return fg_newline;
}

const char *fg_run_info(fg_console *console, const char *argument) {
    static const char checksum[] FG_ROM = "flashgram format=" AS_TEXT(FG_FORMAT_VERSION) " checksum=";
    static const char bytes[] FG_ROM = " bytes=", words[] FG_ROM = " words=";
    const fg_image *image = &console->image;
    (void)argument;
    fg_put_labelled(console, checksum, fg_long_number(image->start + image->size - FG_CHECKSUM_BYTES));
    fg_put_labelled(console, bytes, image->size);
    fg_put_labelled(console, words, fg_number(image->start + FG_AT_WORDS));
    fg_say(console, fg_newline);
    return console->damaged ? fg_damaged : NULL;
}

const char *fg_run_help(fg_console *console, const char *argument) {
    (void)argument;
    return console->help;
}

/* If a line begins with the first word of a usage, in either case, returns the line's next word. Otherwise NULL. */
static const char *argument_for(const char *usage, const char *line) {
    for (uint8_t wanted; (wanted = FG_ROM_BYTE(usage++)) > ' '; line++) {
        uint8_t typed = (uint8_t)*line;
        if (typed >= 'A' && typed <= 'Z') typed += 'a' - 'A';
        if (typed != wanted) return NULL;
    }
    if (*line && *line != ' ') return NULL;
    while (*line == ' ') line++;
    return line;
}

const char *fg_run_command(fg_console *console, const char *line) {
    static const char unknown[] FG_ROM = "error: see /help\n";
    fg_handler *const *handler = console->handlers;
    for (const char *usage = console->help; FG_ROM_BYTE(usage) == '/'; handler++) {
        const char *argument = argument_for(usage, line);
        if (!argument) {
            while (FG_ROM_BYTE(usage++) != '\n') {}
            continue;
        }
        fg_handler *run = (fg_handler *)FG_ROM_FUNCTION(handler);
        if (console->damaged && run != fg_run_sum && run != fg_run_info && run != fg_run_help) return fg_damaged;
        const char *message = run(console, argument);
        if (message != fg_bad_command) return message;
        fg_say(console, message);
        for (char byte; (byte = (char)FG_ROM_BYTE(usage++)) != '\n';) fg_put(console, byte); /* it names the limits */
        return fg_newline;
    }
    return unknown;
}
