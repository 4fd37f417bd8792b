/* The commands for typing. Mirrors flashgram/runtime/reference/typing/typing_console.py. */
#include "fg_typing_console.h"

#include "fg_replies.h"
#include "fg_typing.h"

#define SUGGESTIONS 3

enum { KEYPAD = FG_OWN_COMMANDS, LEARN, FORGET };

static const char help[] FG_ROM = FG_HELP("/keypad TEXT 43\n/learn TEXT\n/forget\n");

FG_INLINE void list_words(fg_typing_console *typing, const char *text, uint8_t how) {
    fg_guess best[SUGGESTIONS], *guess = best;
    for (uint8_t left = fg_find_words(&typing->keyboard, text, NULL, how, best, SUGGESTIONS); left--; guess++) {
        if (guess->word == FG_UNKNOWN_WORD) fg_put_text(&typing->console, guess->learned);
        fg_list_guesses(&typing->console, guess, 1);
    }
}

static const char *run(fg_console *console, uint8_t command, const char *text) {
    fg_typing_console *typing = (fg_typing_console *)console;
    if (command == FG_SUGGEST || command == KEYPAD) {
        list_words(typing, text, command == KEYPAD ? FG_BY_KEYS : 0);
        return NULL;
    }
    if (command < FG_OWN_COMMANDS) return fg_run_common(console, command, text);
    if (command == LEARN) {
        const char *end = text;
        while (*end) end++;
        if (end == console->line + FG_LINE_SIZE) return fg_bad_command; /* it may have lost its middle */
        fg_learn(&typing->keyboard, text);
    } else {
        if (*text) return fg_bad_command;
        *typing->memory = 0; /* fg_forget_all, in less flash */
    }
    return fg_accepted;
}

void fg_typing_console_start(fg_typing_console *typing, fg_image image) {
    typing->console.help = help;
    typing->console.run = run;
    typing->console.reply = fg_reply_plainly;
    fg_keyboard_open(&typing->keyboard, &typing->console.state);
    fg_use_memory(&typing->keyboard, typing->memory, FG_CONSOLE_MEMORY);
    fg_console_open(&typing->console, image);
}
