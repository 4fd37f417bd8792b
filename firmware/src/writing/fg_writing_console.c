/* The console of a model for writing. */
#include "fg_replies.h"
#include "fg_sentences.h"

static const char unknown_word[] FG_ROM = "error: unknown word\n";
static const char off_topic[] FG_ROM = "(it knows nothing about that)\n";
static const char no_sentence[] FG_ROM = "\n(no sentence fits)";

static FG_NOINLINE fg_sentence *sentence_of(fg_console *console) { return &((fg_writing_console *)console)->sentence; }

static const char *run_tries(fg_console *console, const char *argument) {
    return fg_set_within(argument, &sentence_of(console)->tries, 1, 255);
}

static const char *run_width(fg_console *console, const char *argument) {
    return fg_set_within(argument, &sentence_of(console)->width, 0, 255);
}

static const char *run_about(fg_console *console, const char *argument) {
    return fg_write_about(&console->state, sentence_of(console), argument) ? fg_accepted : unknown_word;
}

static const char help[] FG_ROM = FG_COMMON_HELP "/tries 1-255\n/width 0-255\n/about WORD\nEsc stops\n";
static fg_handler *const handlers[] FG_ROM = {FG_COMMON_HANDLERS(fg_run_suggest), run_tries, run_width, run_about};

/* The middle of a long prompt is lost, but it still takes its share of the width. */
static void start_reply(fg_console *console, const char *prompt) {
    fg_sentence *sentence = sentence_of(console);
    uint8_t width = sentence->width;
    if (width) sentence->width = (uint8_t)(width > console->lost_characters ? width - console->lost_characters : 1);
    fg_start_sentence(&console->state, sentence, prompt);
    sentence->width = width;
    if (sentence->is_off_topic) fg_say(console, off_topic);
}

static fg_result next_word(fg_console *console, char word[FG_WORD_SIZE]) {
    fg_result result = fg_next_in_sentence(&console->state, sentence_of(console), word);
    if (result == FG_NO_SENTENCE) fg_say(console, no_sentence);
    return result;
}

void fg_writing_console_start(fg_writing_console *writing, fg_image image) {
    writing->sentence.tries = FG_DEFAULT_TRIES;
    writing->sentence.width = 0;
    writing->sentence.about = FG_END_OF_LINE;
    fg_open_console(&writing->console, image, help, handlers, start_reply, next_word);
}
