/* Lines in, replies out. Mirrors flashgram/runtime/reference/console/console.py, which leaves out what depends on time. */
#include "fg_replies.h"

#define KEPT_HEAD 10  /* of a long line, room for a command; the rest of the buffer holds its end */
#define MOST_BLANKS 4 /* in a row, so that blanks cannot push the last words out */
#define QUIET_MS 100  /* after lost input, all is dropped until the sender pauses */
#define HINT_MS 2000

enum { IN_SEQUENCE = 1 }; /* as the previous byte: within what a terminal sends for an arrow key, ESC [ and so on */
enum { CTRL_C = 3, BACKSPACE = 8, ESCAPE = 27, DELETE = 127 };

static const char banner[] FG_ROM = "flashgram: type some words, or /help\n";
static const char cut_by_length[] FG_ROM = "\n(length)\n";
static const char cut_by_cycle[] FG_ROM = "\n(cycle)\n";
static const char interrupted[] FG_ROM = "\n(interrupted)\n";
static const char hint[] FG_ROM = "\n(set the line ending to Newline)\n";
static const char input_lost[] FG_ROM = "error: input lost\n";
static const char ready[] FG_ROM = "> ";

static FG_NOINLINE void finish_reply(fg_console *console, const char *message) {
    if (message) fg_say(console, message);
    fg_say(console, ready);
    console->replying = false;
}

static void answer_line(fg_console *console) {
    char *line = console->line;
    line[console->size] = 0;
    console->size = console->line_complete = 0;
    if (*line == '/') {
        finish_reply(console, fg_run_command(console, line + 1));
    } else if (console->damaged) {
        finish_reply(console, fg_damaged);
    } else {
        console->reply(console, line, NULL);
        console->replying = true;
    }
    console->altered = false;
}

static FG_NOINLINE void write_word(fg_console *console) {
    char word[FG_WORD_SIZE];
    fg_result result = console->reply(console, NULL, word);
    if (result == FG_OK) {
        fg_put_text(console, word + (console->state.written == 1 && *word == ' '));
    } else {
        finish_reply(console, result == FG_LENGTH ? cut_by_length : result == FG_CYCLE ? cut_by_cycle : fg_newline);
    }
}

static void take_byte(fg_console *console, uint8_t byte) {
    char *line = console->line;
    uint8_t size = console->size, blanks = 0;
    if (byte >= ' ' && (console->previous == IN_SEQUENCE || (console->previous == ESCAPE && byte == '['))) {
        byte = console->previous == ESCAPE || byte < '@' ? IN_SEQUENCE : 0;
    } else if (byte == '\r' || byte == '\n') {
        console->line_complete = byte == '\r' || console->previous != '\r';
        console->knows_line_ends = true;
    } else if (byte == CTRL_C || byte == ESCAPE) {
        if (byte == CTRL_C || console->replying) {
            size = console->altered = 0;
            finish_reply(console, console->replying ? interrupted : fg_newline);
        }
    } else if (byte == BACKSPACE || byte == DELETE) {
        while (size && (line[--size] & 0xC0) == 0x80) {}
    } else if (byte <= ' ' && console->blanks == MOST_BLANKS) {
        console->altered = true;
        return;
    } else {
        if (byte < ' ' || size == FG_LINE_SIZE) console->altered = true;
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

void fg_console_open(fg_console *console, fg_image image) {
    console->image = image;
    console->size = console->blanks = console->previous = console->altered = 0;
    console->line_complete = console->input_lost = console->knows_line_ends = false;
    console->damaged = fg_open(&console->state, image) != FG_OK;
    fg_say(console, banner);
    finish_reply(console, console->damaged ? fg_damaged : NULL);
}

fg_result fg_reply_plainly(fg_console *console, const char *prompt, char *word) {
    if (!prompt) return fg_next(&console->state, word);
    fg_prompt(&console->state, prompt);
    return FG_OK;
}

static const char *run_plainly(fg_console *console, uint8_t command, const char *text) {
    return command == FG_SUGGEST ? fg_run_suggest(console, text) : fg_run_common(console, command, text);
}

void fg_console_start(fg_console *console, fg_image image) {
    static const char help[] FG_ROM = FG_HELP("");
    console->help = help;
    console->run = run_plainly;
    console->reply = fg_reply_plainly;
    fg_console_open(console, image);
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
        console->size = console->blanks = console->previous = console->altered = console->input_lost = 0;
        finish_reply(console, input_lost);
    } else if (console->size && !console->knows_line_ends && idle > HINT_MS) {
        console->knows_line_ends = true;
        fg_say(console, hint);
    }
    return console->replying || console->line_complete || console->input_lost;
}
