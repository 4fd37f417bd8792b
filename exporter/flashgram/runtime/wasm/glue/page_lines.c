/* Open the model, write a line, and list the likeliest words. */
#include "fg_sentences.h"
#include "page.h"

fg_state page_opened;
fg_image page_image;

PAGE_EXPORT("open") fg_result page_open(const uint8_t *image, uint32_t size) {
    page_image = (fg_image){image, size};
    return fg_open(&page_opened, page_image);
}

static bool holds(const fg_table *table, bool lists_words, fg_word word) {
    uint8_t step = lists_words ? FG_WORD_ENTRY : FG_CLASS_ENTRY;
    for (fg_address entry = table->start; entry < table->start + table->size; entry += step) {
        if (entry[0] == fg_class_of(word) && (!lists_words || entry[1] == fg_rank_of(word))) return true;
    }
    return false;
}

/* A word is credited to the highest table that holds it or its class, as by `flashgram score`. */
static void report(const fg_state *context, fg_word word, const char *text) {
    uint8_t level = 0;
    while (level < FG_LEVELS && !holds(context->chain + level, level < FG_WORD_LEVELS, word)) level++;
    page_report(text, fg_probability(context, word), level);
}

enum { AT_END, AT_LENGTH, AT_CYCLE, NO_SENTENCE, LACKS_WORD }; /* Kernel.ENDINGS in the script */

/* Where a board would say that no sentence fits, it is asked again, as by `flashgram generate`. */
PAGE_EXPORT("line") int page_line(const char *prompt, const char *about, uint32_t seed, uint16_t temperature,
                                  uint8_t tries, uint8_t width, uint8_t searches) {
    fg_state state = page_opened;
    fg_sentence sentence = FG_DEFAULT_SENTENCE;
    state.temperature = temperature;
    sentence.tries = tries;
    sentence.width = width;
    fg_seed(&state, seed);
    if (!fg_write_about(&state, &sentence, about)) return LACKS_WORD;
    while (fg_start_sentence(&state, &sentence, prompt) != FG_OK) {
        if (!--searches) return NO_SENTENCE;
    }
    for (;;) {
        char text[FG_WORD_SIZE];
        fg_state before = state;
        fg_result result = fg_next_in_sentence(&state, &sentence, text);
        if (result != FG_OK) return result == FG_LENGTH ? AT_LENGTH : result == FG_CYCLE ? AT_CYCLE : AT_END;
        if (state.written != before.written) {
            report(&before, state.context.last, text);
        } else { /* it closes a bracket or quote of the prompt */
            page_report(text, 0, PAGE_NO_TABLE);
        }
    }
}

/* Each word is spelled as it would follow the prompt, with its space and capital. The end of the line is empty. */
PAGE_EXPORT("next") void page_next(const char *prompt) {
    fg_state state = page_opened;
    fg_guess best[PAGE_MOST_GUESSES];
    fg_prompt(&state, prompt);
    uint8_t found = fg_predict(&state, best, PAGE_MOST_GUESSES);
    for (const fg_guess *guess = best; guess < best + found; guess++) {
        char text[FG_WORD_SIZE] = "";
        fg_state after = state;
        if (guess->word != FG_END_OF_LINE) fg_write(&after, guess->word, text);
        report(&state, guess->word, text);
    }
}

PAGE_EXPORT("unfinished") const char *page_unfinished(const char *typed) { return fg_unfinished(&page_opened, typed); }

/* Reports the prompt's last token if the model lacks it. */
PAGE_EXPORT("unknown") void page_unknown(char *prompt) {
    fg_state state = page_opened;
    const char *last[2];
    fg_prompt(&state, prompt);
    if (fg_class_of(state.context.last) != fg_class_of(FG_UNKNOWN_WORD)) return;
    fg_last_tokens(&state, prompt, false, last);
    prompt[fg_token_end(&state, last[1], false) - prompt] = 0;
    page_report(last[1], 0, PAGE_NO_TABLE);
}
