/* Open the model, and ask its word tables. */
#include "glue.h"

fg_state opened;
fg_image image;

extern uint8_t __heap_base[];

/* The host has put an image at the heap's base. Returns the mailbox's address, or 0 if the kernel refuses the image. */
EXPORT("open") void *open_image(uint32_t size) {
    image = (fg_image){__heap_base, size};
    return fg_open(&opened, image) == FG_OK ? open_mailbox(__heap_base + size) : NULL;
}

static bool holds(const fg_table *table, bool lists_words, fg_word word) {
    uint8_t step = lists_words ? FG_WORD_ENTRY : FG_CLASS_ENTRY;
    for (fg_address entry = table->start; entry < table->start + table->size; entry += step) {
        if (entry[0] == fg_class_of(word) && (!lists_words || entry[1] == fg_rank_of(word))) return true;
    }
    return false;
}

void put_origin(const fg_state *context, fg_word word) {
    uint8_t level = 0;
    while (level < FG_LEVELS && !holds(context->chain + level, level < FG_WORD_LEVELS, word)) level++;
    put_number(fg_probability(context, word));
    put_number(level);
}

/* prompt, count -> for each of the likeliest words [spelling, text, probability, level]. The text is the word as it
 * would follow the prompt, with its space and capital. At the end of the line, both are empty. */
REQUEST(next_words) {
    fg_state state = opened;
    fg_guess best[UINT8_MAX];
    fg_prompt(&state, take_text());
    uint8_t found = fg_predict(&state, best, (uint8_t)take_number());
    begin_list();
    for (const fg_guess *guess = best; guess < best + found; guess++) {
        char text[FG_WORD_SIZE];
        fg_state after = state;
        begin_list();
        fg_spell(&state, guess->word, text);
        put_text(text);
        if (guess->word != FG_END_OF_LINE) fg_write(&after, guess->word, text);
        put_text(text);
        put_origin(&state, guess->word);
        end_list();
    }
    end_list();
}

/* text -> for each token [text, probability, level], or just [text] if the model lacks it. A token's text begins with
 * the spaces before it. */
REQUEST(read) {
    fg_state state = opened;
    fg_key key;
    begin_list();
    for (const char *text = take_text(), *token; *(token = fg_skip_spaces(&state, text));) {
        const char *end = fg_token_end(&state, token, false);
        fg_word word = fg_look_up(&state, token, end, &key);
        begin_list();
        put_span(text, end);
        if (fg_class_of(word) >= FG_FIRST_WORD_CLASS) put_origin(&state, word);
        end_list();
        fg_advance(&state, word);
        text = end;
    }
    end_list();
}

/* text -> the word that is still being typed at its end */
REQUEST(unfinished) { put_text(fg_unfinished(&opened, take_text())); }
