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

/* What the context's table at a level gives to the word or to its class, in 256ths. */
static uint8_t weight_at(const fg_state *context, uint8_t level, fg_word word) {
    const fg_table *table = context->chain + level;
    if (!table->size) return 0;
    return fg_find_weight(table->start, fg_total(table), level < FG_WORD_LEVELS, fg_class_of(word), fg_rank_of(word));
}

static void put_level(const fg_state *context, fg_word word) {
    uint8_t level = 0;
    while (level < FG_LEVELS && !weight_at(context, level, word)) level++;
    put_number(level);
}

void put_origin(const fg_state *context, fg_word word) {
    put_number(fg_probability(context, word));
    put_level(context, word);
}

/* Each band of a class is two bytes: the rank at which it ends, and its cumulative weight less one. */
static double share_of_class(fg_word word) {
    fg_address band = fg_block(&opened, fg_class_of(word)) + FG_IN_BANDS + 1;
    int first = 0, weight_before = 0;
    for (; band[0] <= fg_rank_of(word); band += 2) first = band[0], weight_before = band[1] + 1;
    return (band[1] + 1 - weight_before) / 256.0 / (band[0] - first);
}

/* word before last, last word, word -> [probability, level]. It is fg_probability without the rounding: the eight
 * bytes of a double, in hex. */
REQUEST(probability) {
    fg_state state = opened;
    fg_advance(&state, (fg_word)take_number());
    fg_advance(&state, (fg_word)take_number());
    fg_word word = (fg_word)take_number();
    double p = 1.0 / fg_field(&state, FG_AT_CLASSES);
    for (uint8_t level = FG_LEVELS; level--;) {
        const fg_table *table = state.chain + level;
        if (level == FG_WORD_LEVELS - 1) p *= share_of_class(word);
        if (table->size) p = (weight_at(&state, level, word) + fg_escape(table) * p) / 256;
    }
    begin_list();
    put_hex((const uint8_t *)&p, sizeof p);
    put_level(&state, word);
    end_list();
}

/* word class -> the spellings of its words, by rank */
REQUEST(spellings) {
    fg_cursor heads;
    uint8_t word_class = (uint8_t)take_number(), words = fg_open_class(&opened, word_class, &heads);
    begin_list();
    for (uint8_t rank = 0; rank < words; rank++) {
        char text[FG_WORD_SIZE];
        fg_spell(&opened, fg_word_at(word_class, rank), text);
        put_text(text);
    }
    end_list();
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
