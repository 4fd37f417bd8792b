/* Commands by their place in the help text. To be deleted once every purpose's console has a table. */
#include "fg_replies.h"

const char *fg_set_byte(const fg_console *console, uint8_t *setting, uint8_t least, uint8_t most) {
    return fg_set_within(console->argument, setting, least, most);
}

const char *fg_run_common(fg_console *console, uint8_t command, const char *text) {
    static const fg_command common[] FG_ROM = {FG_COMMON_COMMANDS(NULL)};
    return command == FG_SHOW_HELP ? console->help : ((fg_handler *)FG_ROM_FUNCTION(&common[command].run))(console, text);
}

static const char *run_old(fg_console *console, const char *text) {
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
    return console->run(console, command, console->argument = typed);
}

fg_result fg_reply_plainly(fg_console *console, const char *prompt, char *word) {
    if (!prompt) return fg_next(&console->state, word);
    fg_prompt(&console->state, prompt);
    return FG_OK;
}

static void start_old(fg_console *console, const char *prompt) { console->reply(console, prompt, NULL); }
static fg_result next_old(fg_console *console, char word[FG_WORD_SIZE]) { return console->reply(console, NULL, word); }

void fg_console_open(fg_console *console, fg_image image) {
    fg_open_console(console, image, NULL, start_old, next_old);
    console->run_old = run_old;
}
