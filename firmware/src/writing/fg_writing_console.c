/* Mirrors flashgram/runtime/reference/writing/writing_console.py. */
#include "fg_writing_console.h"

#include "fg_replies.h"

enum { TRIES = FG_OWN_COMMANDS, WIDTH, ABOUT };

static const char help[] FG_ROM = FG_HELP("/tries N\n/width N\n/about WORD\n");
static const char unknown_word[] FG_ROM = "error: unknown word\n";
static const char no_sentence[] FG_ROM = "\n(no sentence fits)";

static const char *run(fg_console *console, uint8_t command, const char *text) {
    fg_sentence *sentence = &((fg_writing_console *)console)->sentence;
    if (command == TRIES) return fg_set_byte(console, &sentence->tries, 1, 255);
    if (command == WIDTH) return fg_set_byte(console, &sentence->width, 0, 255);
    if (command == ABOUT) return fg_write_about(&console->state, sentence, text) ? fg_accepted : unknown_word;
    return command == FG_SUGGEST ? fg_run_suggest(console, text) : fg_run_common(console, command, text);
}

static fg_result reply(fg_console *console, const char *prompt, char *word) {
    fg_sentence *sentence = &((fg_writing_console *)console)->sentence;
    if (prompt) return fg_start_sentence(&console->state, sentence, prompt);
    fg_result result = fg_next_in_sentence(&console->state, sentence, word);
    if (result == FG_NO_SENTENCE) fg_say(console, no_sentence);
    return result;
}

void fg_writing_console_start(fg_writing_console *writing, fg_image image) {
    writing->sentence.tries = FG_DEFAULT_TRIES;
    writing->sentence.width = 0;
    writing->sentence.about = FG_END_OF_LINE;
    writing->console.help = help;
    writing->console.run = run;
    writing->console.reply = reply;
    fg_console_open(&writing->console, image);
}
