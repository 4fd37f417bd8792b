/* Open the model, write a line, and list the likeliest words. */
#include "page.h"

fg_state page_opened;

PAGE_EXPORT("open") fg_result page_open(const uint8_t *image, uint32_t size) {
    return fg_open(&page_opened, (fg_image){image, size});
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

PAGE_EXPORT("line") fg_result page_line(const char *prompt, uint32_t seed, uint16_t temperature) {
    fg_state state = page_opened;
    state.temperature = temperature;
    fg_seed(&state, seed);
    fg_prompt(&state, prompt);
    for (;;) {
        char text[FG_WORD_SIZE];
        fg_state before = state;
        fg_result result = fg_next(&state, text);
        if (result != FG_OK) return result;
        report(&before, state.b, text);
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

PAGE_EXPORT("suggest") void page_suggest(const char *typed, uint8_t count) {
    fg_state state = page_opened;
    fg_guess best[PAGE_MOST_GUESSES];
    uint8_t found = fg_suggest(&state, typed, best, count < PAGE_MOST_GUESSES ? count : PAGE_MOST_GUESSES);
    for (const fg_guess *guess = best; guess < best + found; guess++) {
        char text[FG_WORD_SIZE];
        fg_spell(&state, guess->word, text);
        report(&state, guess->word, text);
    }
}

PAGE_EXPORT("unfinished") const char *page_unfinished(const char *typed) { return fg_unfinished(&page_opened, typed); }

/* Reports the prompt's last token if the model lacks it. */
PAGE_EXPORT("unknown") void page_unknown(char *prompt) {
    fg_state state = page_opened;
    const char *last[2];
    fg_prompt(&state, prompt);
    if (fg_class_of(state.b) != fg_class_of(FG_UNKNOWN_WORD)) return;
    fg_last_tokens(&state, prompt, false, last);
    prompt[fg_token_end(&state, last[1], false) - prompt] = 0;
    page_report(last[1], 0, FG_LEVELS);
}
