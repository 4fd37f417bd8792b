/* The console of a model for answers. */
#include "fg_answers.h"
#include "fg_replies.h"

#define SUGGESTIONS 3

static fg_answer *answer_of(fg_console *console) { return &((fg_answers_console *)console)->answer; }

static const char *run_suggest(fg_console *console, const char *argument) {
    fg_passage names[SUGGESTIONS];
    char word[FG_WORD_SIZE];
    uint8_t found = fg_suggest_topics(&console->state, argument, names, SUGGESTIONS);
    for (fg_passage *name = names; name < names + found; name++) {
        while (fg_next_in_passage(&console->state, name, word) == FG_OK) fg_put_text(console, word);
        fg_say(console, fg_newline);
    }
    return NULL;
}

static const char *run_seed(fg_console *console, const char *argument) {
    const char *message = fg_run_seed(console, argument);
    if (message == fg_accepted) *answer_of(console) = (fg_answer){0};
    return message;
}

/* It samples no words, so it leaves out the commands for that. Their flash holds answers instead. */
static const char help[] FG_ROM = "/suggest TEXT\n/seed N\n/sum N\n/info\n/help\nEsc stops\n";
static fg_handler *const handlers[] FG_ROM = {run_suggest, run_seed, fg_run_sum, fg_run_info, fg_run_help};

static void start_reply(fg_console *console, const char *line) {
    static const char knows_nothing[] FG_ROM = "(it knows nothing about that)\n";
    while (*line == ' ') line++;
    if (!*line) {
        fg_draw_card(&console->state, answer_of(console));
    } else if (!fg_ask(&console->state, answer_of(console), line)) {
        fg_say(console, knows_nothing);
    }
}

static fg_result next_word(fg_console *console, char word[FG_WORD_SIZE]) {
    return fg_next_in_answer(&console->state, answer_of(console), word);
}

void fg_answers_console_start(fg_answers_console *answers, fg_image image) {
    answers->answer = (fg_answer){0};
    fg_open_console(&answers->console, image, help, handlers, start_reply, next_word);
}
