/* Mirrors flashgram/image/console.py, which leaves out what depends on time. docs/protocol.md has the protocol. */
#include "fg_console.h"

#include "fg_internal.h"

#define KEPT_HEAD 10   /* of a long line, room for a command; the rest of the buffer holds its end */
#define MOST_BLANKS 4  /* in a row, so that blanks cannot push the last words out */
#define QUIET_MS 100   /* after lost input, all is dropped until the sender pauses */
#define HINT_MS 2000
#define PREDICTIONS 5
#define SUGGESTIONS 3

enum { CTRL_C = 3, BACKSPACE = 8, ESCAPE = 27, DELETE = 127 };
enum { NEXT, SUGGEST, SEED, TEMP, TOPK, LENGTH, SUM, INFO, HELP, NO_COMMAND };

/* The commands are looked up here too, so they stand in the order above. */
static const char help[] FG_ROM =
    "/next TEXT\n/suggest TEXT\n/seed N\n/temp 0-10\n/topk 0-8\n/length 1-255\n/sum N\n/info\n/help\n"
    "Other text is continued. Esc stops.\n";
static const char banner[] FG_ROM = "flashgram: type some words, or /help\n";
static const char info[] FG_ROM = "flashgram format=1 checksum=# bytes=# words=#\n";
static const char percentage[] FG_ROM = " #.#%\n";
static const char end_of_line[] FG_ROM = "(end)";
static const char accepted[] FG_ROM = "ok\n";
static const char cut_by_length[] FG_ROM = "\n(length)\n";
static const char cut_by_cycle[] FG_ROM = "\n(cycle)\n";
static const char interrupted[] FG_ROM = "\n(interrupted)\n";
static const char hint[] FG_ROM = "\n(set the line ending to Newline)\n";
static const char damaged[] FG_ROM = "error: damaged model\n";
static const char input_lost[] FG_ROM = "error: input lost\n";
static const char bad_command[] FG_ROM = "error: see /help\n";
static const char ready[] FG_ROM = "> ";
#define NEWLINE (accepted + 2)

static FG_APART void put(fg_console *console, char byte) { console->write(console->port, (uint8_t)byte); }

static FG_APART void put_text(fg_console *console, const char *text) {
    while (*text) put(console, *text++);
}

/* Prints a message up to its end or its next '#', and returns what is left of it. */
static FG_APART const char *say(fg_console *console, const char *message) {
    char byte;
    while ((byte = (char)FG_ROM_BYTE(message++)) != 0 && byte != '#') {
        if (byte == '\n') put(console, '\r');
        put(console, byte);
    }
    return message;
}

static FG_APART void put_number(fg_console *console, uint32_t number) {
    uint8_t digit = (uint8_t)(number % 10);
    if (number /= 10) put_number(console, number);
    put(console, (char)('0' + digit));
}

/* Fills in the '#' at which `say` stopped, and goes on. */
static FG_APART const char *fill(fg_console *console, const char *rest, uint32_t number) {
    put_number(console, number);
    return say(console, rest);
}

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
    fill(console, fill(console, say(console, percentage), whole), permille);
}

/* The line has been read by now, so its buffer takes the spellings. */
static FG_APART void list_guesses(fg_console *console, const char *text, bool suggest) {
    fg_guess best[PREDICTIONS];
    fg_state *state = &console->state;
    if (!suggest) fg_prompt(state, text);
    uint8_t count = suggest ? fg_suggest(state, text, best, SUGGESTIONS) : fg_predict(state, best, PREDICTIONS);
    for (const fg_guess *guess = best; count--; guess++) {
        fg_spell(state, guess->word, console->line);
        if (guess->word == FG_END_OF_LINE) say(console, end_of_line);
        put_text(console, console->line);
        put_percentage(console, guess->probability);
    }
}

/* Returns a message to print, if any. */
FG_INLINE const char *run_command(fg_console *console, const char *text) {
    fg_state *state = &console->state;
    uint32_t value;
    uint8_t command = parse_command(&text);
    if (command == HELP) return help;
    if (command == INFO) {
        const char *rest = fill(console, say(console, info), fg_long_number(console->image.start + console->image.size - FG_CHECKSUM_BYTES));
        fill(console, fill(console, rest, console->image.size), fg_number(console->image.start + FG_AT_WORDS));
        return console->damaged ? damaged : NULL;
    }
    if (command < SUM && console->damaged) return damaged;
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
        put_number(console, fg_checksum(console->image.start, small));
        return NEWLINE;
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

static FG_APART void finish_reply(fg_console *console, const char *message) {
    if (message) say(console, message);
    say(console, ready);
    console->replying = false;
}

static FG_APART void answer_line(fg_console *console) {
    char *line = console->line;
    line[console->size] = 0;
    console->size = console->line_complete = 0;
    if (*line == '/') {
        finish_reply(console, run_command(console, line + 1));
    } else if (console->damaged) {
        finish_reply(console, damaged);
    } else {
        fg_prompt(&console->state, line);
        console->replying = true;
    }
}

static FG_APART void write_word(fg_console *console) {
    char word[FG_WORD_SIZE];
    fg_result result = fg_next(&console->state, word);
    if (result == FG_OK) {
        put_text(console, word + (console->state.written == 1 && *word == ' '));
    } else {
        finish_reply(console, result == FG_END ? NEWLINE : result == FG_CYCLE ? cut_by_cycle : cut_by_length);
    }
}

static void take_byte(fg_console *console, uint8_t byte) {
    char *line = console->line;
    uint8_t size = console->size, blanks = 0;
    if (byte == '\r' || byte == '\n') {
        console->line_complete = byte == '\r' || console->previous != '\r';
        console->knows_line_ends = true;
    } else if (byte == CTRL_C || byte == ESCAPE) {
        size = 0;
        finish_reply(console, console->replying ? interrupted : NEWLINE);
    } else if (byte == BACKSPACE || byte == DELETE) {
        while (size && (line[--size] & 0xC0) == 0x80) {}
    } else if (byte <= ' ' && console->blanks == MOST_BLANKS) {
        return;
    } else {
        if (byte <= ' ') {
            byte = ' ';
            blanks = (uint8_t)(console->blanks + 1);
        }
        if (size == FG_LINE_SIZE) {
            for (char *kept = line + KEPT_HEAD; kept < line + FG_LINE_SIZE - 1; kept++) kept[0] = kept[1];
            size--;
        }
        line[size++] = (char)byte;
    }
    console->size = size;
    console->blanks = blanks;
    console->previous = byte;
}

void fg_console_start(fg_console *console, fg_image image) {
    console->image = image;
    console->size = console->blanks = console->previous = 0;
    console->line_complete = console->input_lost = console->knows_line_ends = false;
    console->damaged = fg_open(&console->state, image) != FG_OK;
    say(console, banner);
    finish_reply(console, console->damaged ? damaged : NULL);
}

/* Input is read during a reply too, up to the end of one line; what follows that waits in the port. */
uint8_t fg_console_poll(fg_console *console, uint16_t milliseconds) {
    int byte;
    while (!console->line_complete && (byte = console->read(console->port)) != FG_NO_INPUT) {
        console->last_input = milliseconds;
        if (byte == FG_INPUT_LOST) console->input_lost = true;
        if (console->input_lost) return true;
        take_byte(console, (uint8_t)byte);
    }
    uint16_t idle = (uint16_t)(milliseconds - console->last_input);
    if (console->replying) {
        write_word(console);
    } else if (console->line_complete) {
        answer_line(console);
    } else if (console->input_lost && idle > QUIET_MS) {
        console->size = console->blanks = console->previous = console->input_lost = 0;
        finish_reply(console, input_lost);
    } else if (console->size && !console->knows_line_ends && idle > HINT_MS) {
        console->knows_line_ends = true;
        say(console, hint);
    }
    return console->replying || console->line_complete || console->input_lost;
}
