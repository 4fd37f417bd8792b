/* The console collects a line from the serial port, and answers it as a command or continues it as a prompt.
 * flashgram/reference/console.py does the same in Python, except for the timeouts. */
#include "fg_replies.h"

#define KEPT_HEAD 10  /* An overlong line loses its middle. This many bytes stay at its start, for a command. */
#define MOST_BLANKS 4 /* More blanks in a row are dropped, or they could fill the line in place of its last words. */
#define QUIET_MS 100  /* After the port's buffer has overflowed, input is ignored until the sender pauses this long. */
#define HINT_MS 2000  /* If text has waited this long and no line end has ever come, the terminal probably sends none. */

enum { CTRL_C = 3, BACKSPACE = 8, ESCAPE = 27, DELETE = 127 };

static const char banner[] FG_ROM = "flashgram: type some words, or /help\n";
static const char cut_by_length[] FG_ROM = "\n(length)\n";
static const char cut_by_cycle[] FG_ROM = "\n(cycle)\n";
static const char interrupted[] FG_ROM = "\n(interrupted)\n";
static const char hint[] FG_ROM = "\n(set the line ending to Newline)\n";
static const char input_lost[] FG_ROM = "error: input lost\n";
static const char ready[] FG_ROM = "> ";

/* Collecting a line. */

static FG_NOINLINE void clear_line(fg_console *console) {
    console->size = console->blanks = console->lost_characters = 0;
    console->altered = console->lost_middle = console->line_complete = false;
}

static FG_NOINLINE void lose_byte(fg_console *console, char byte) {
    console->altered = true;
    if (!fg_is_continuation(byte) && console->lost_characters < UINT8_MAX) console->lost_characters++;
}

static void add_byte(fg_console *console, uint8_t byte) {
    char *line = console->line;
    uint8_t size = console->size;
    if (byte < ' ') {
        byte = ' ';
        console->altered = true;
    }
    if (byte == ' ' && console->blanks == MOST_BLANKS) {
        lose_byte(console, ' ');
        return;
    }
    console->blanks = byte == ' ' ? (uint8_t)(console->blanks + 1) : 0;
    if (size == FG_LINE_SIZE) {
        console->lost_middle = true;
        lose_byte(console, line[KEPT_HEAD]);
        for (char *kept = line + KEPT_HEAD; kept < line + FG_LINE_SIZE - 1; kept++) kept[0] = kept[1];
        size--;
    }
    line[size++] = (char)byte;
    console->size = size;
}

static void erase_character(fg_console *console) {
    while (console->size && fg_is_continuation(console->line[--console->size])) {}
    console->blanks = 0;
}

/* Answering it. A command is answered at once; a prompt gets one word from each call of fg_console_poll. */

static FG_NOINLINE void finish_reply(fg_console *console, const char *message) {
    if (message) fg_say(console, message);
    fg_say(console, ready);
    console->replying = false;
}

static void answer_line(fg_console *console) {
    char *line = console->line;
    line[console->size] = 0;
    if (*line == '/') {
        finish_reply(console, fg_run_command(console, line));
    } else if (console->damaged) {
        finish_reply(console, fg_damaged);
    } else {
        console->start_reply(console, line);
        console->replying = console->at_first_word = true;
    }
    clear_line(console);
}

static FG_NOINLINE void write_word(fg_console *console) {
    char word[FG_WORD_SIZE];
    fg_result result = console->next_word(console, word);
    if (result == FG_OK) {
        fg_put_text(console, console->at_first_word && *word == ' ' ? word + 1 : word);
        console->at_first_word = false;
    } else {
        finish_reply(console, result == FG_LENGTH ? cut_by_length : result == FG_CYCLE ? cut_by_cycle : fg_newline);
    }
}

void fg_start_plain_reply(fg_console *console, const char *prompt) { fg_prompt(&console->state, prompt); }

fg_result fg_next_plain_word(fg_console *console, char word[FG_WORD_SIZE]) { return fg_next(&console->state, word); }

/* Reading the port. A terminal also sends backspaces, and for an arrow key a sequence such as ESC [ A. */

static FG_NOINLINE void take_byte(fg_console *console, uint8_t byte) {
    uint8_t previous = console->previous;
    bool in_sequence = console->in_sequence;
    console->previous = byte;
    console->in_sequence = false;
    if (in_sequence && byte >= ' ') {
        console->in_sequence = byte < '@'; /* a byte from '@' up, such as A or ~, ends the sequence */
    } else if (previous == ESCAPE && byte == '[') {
        console->in_sequence = true;
    } else if (byte == '\r' || byte == '\n') {
        console->line_complete = byte == '\r' || previous != '\r';
        console->knows_line_ends = true;
    } else if (byte == CTRL_C || (byte == ESCAPE && console->replying)) {
        clear_line(console);
        finish_reply(console, console->replying ? interrupted : fg_newline);
    } else if (byte == BACKSPACE || byte == DELETE) {
        erase_character(console);
    } else if (byte != ESCAPE) {
        add_byte(console, byte);
    }
}

static void drop_input(fg_console *console) {
    clear_line(console);
    console->previous = 0;
    console->in_sequence = console->input_lost = false;
}

void fg_open_console(fg_console *console, fg_image image, const char *help, fg_handler *const *handlers,
                     fg_reply_starter *start_reply, fg_word_writer *next_word) {
    console->image = image;
    console->help = help;
    console->handlers = handlers;
    console->start_reply = start_reply;
    console->next_word = next_word;
    console->knows_line_ends = false;
    drop_input(console);
    console->damaged = fg_open(&console->state, image) != FG_OK;
    fg_say(console, banner);
    finish_reply(console, console->damaged ? fg_damaged : NULL);
}

void fg_console_start(fg_console *console, fg_image image) {
    static const char help[] FG_ROM = FG_COMMON_HELP "Esc stops\n";
    static fg_handler *const handlers[] FG_ROM = {FG_COMMON_HANDLERS(fg_run_suggest)};
    fg_open_console(console, image, help, handlers, fg_start_plain_reply, fg_next_plain_word);
}

/* Input is read during a reply too, so that Esc can stop it. Once the next line is complete, reading pauses. */
bool fg_console_poll(fg_console *console, uint16_t milliseconds) {
    int byte;
    while (!console->line_complete && (byte = console->read(console->port)) != FG_NO_INPUT) {
        console->last_input = milliseconds;
        if (byte == FG_INPUT_LOST) console->input_lost = true;
        if (console->input_lost) return true;
        take_byte(console, (uint8_t)byte);
    }
    uint16_t idle = milliseconds - console->last_input;
    if (console->replying) {
        write_word(console);
    } else if (console->line_complete) {
        answer_line(console);
    } else if (console->input_lost && idle > QUIET_MS) {
        drop_input(console);
        finish_reply(console, input_lost);
    } else if (console->size && !console->knows_line_ends && idle > HINT_MS) {
        console->knows_line_ends = true;
        fg_say(console, hint);
    }
    return console->replying || console->line_complete || console->input_lost;
}
