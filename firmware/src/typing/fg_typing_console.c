/* The commands for typing. */
#include "fg_replies.h"
#include "fg_typing.h"

#define SUGGESTIONS 3

static fg_keyboard *keyboard_of(fg_console *console) { return &((fg_typing_console *)console)->keyboard; }

static const char *run_suggest(fg_console *console, const char *argument) {
    fg_guess best[SUGGESTIONS];
    bool is_small_chip = sizeof(fg_size) == 2; /* there the model needs the flash more than a typo needs the speed */
    uint8_t found = (is_small_chip ? fg_complete_slowly : fg_complete)(keyboard_of(console), argument, best, SUGGESTIONS);
    fg_list_guesses(console, best, found);
    return NULL;
}

static const char *run_keypad(fg_console *console, const char *argument) {
    fg_guess best[SUGGESTIONS];
    fg_list_guesses(console, best, fg_keypad(keyboard_of(console), argument, NULL, best, SUGGESTIONS));
    return NULL;
}

static const char *run_learn(fg_console *console, const char *argument) {
    static const char too_long[] FG_ROM = "error: too long\n";
    if (console->lost_middle) return too_long;
    fg_learn(keyboard_of(console), argument);
    return fg_accepted;
}

static const char *run_forget(fg_console *console, const char *argument) {
    if (*argument) return fg_bad_command;
    fg_forget_all(keyboard_of(console));
    return fg_accepted;
}

static const char help[] FG_ROM = FG_COMMON_HELP "/keypad TEXT 43\n/learn TEXT\n/forget\nEsc stops\n";
static fg_handler *const handlers[] FG_ROM = {FG_COMMON_HANDLERS(run_suggest), run_keypad, run_learn, run_forget};

void fg_typing_console_start(fg_typing_console *typing, fg_image image) {
    fg_keyboard_open(&typing->keyboard, &typing->console.state);
    fg_use_memory(&typing->keyboard, typing->memory, FG_CONSOLE_MEMORY);
    fg_open_console(&typing->console, image, help, handlers, fg_start_plain_reply, fg_next_plain_word);
}
