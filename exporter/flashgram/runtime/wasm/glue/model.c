/* Ask the model's word tables. */
#include "glue.h"

/* What the context's table at a level gives to the word or to its class, in 256ths. */
static uint8_t weight_at(const fg_state *context, uint8_t level, fg_word word) {
    const fg_table *table = context->chain + level;
    if (!table->size) return 0;
    return fg_find_weight(table->start, fg_total(table), level < FG_WORD_LEVELS, fg_class_of(word), fg_rank_of(word));
}

static uint8_t highest_level(const fg_state *context, fg_word word) {
    uint8_t level = 0;
    while (level < FG_LEVELS && !weight_at(context, level, word)) level++;
    return level;
}

void put_origin(const fg_state *context, fg_word word) {
    put("uu", fg_probability(context, word), highest_level(context, word));
}

/* Each band of a class is two bytes: the rank at which it ends, and its cumulative weight less one. */
static double share_of_class(fg_word word) {
    fg_address band = fg_block(&opened, fg_class_of(word)) + FG_IN_BANDS + 1;
    int first = 0, weight_before = 0;
    for (; band[0] <= fg_rank_of(word); band += 2) first = band[0], weight_before = band[1] + 1;
    return (band[1] + 1 - weight_before) / 256.0 / (band[0] - first);
}

/* the last two words in 16 bits each, word -> [fg_probability without its rounding, as a double's bytes; level] */
REQUEST(probability) {
    fg_state state = opened;
    uint32_t context = take_number();
    fg_advance(&state, context >> 16);
    fg_advance(&state, context);
    fg_word word = take_number();
    double p = 1.0 / fg_field(&state, FG_AT_CLASSES);
    for (uint8_t level = FG_LEVELS; level--;) {
        const fg_table *table = state.chain + level;
        if (level == FG_WORD_LEVELS - 1) p *= share_of_class(word);
        if (table->size) p = (weight_at(&state, level, word) + fg_escape(table) * p) / 256;
    }
    put("[xu]", &p, sizeof p, highest_level(&state, word));
}

/* word class -> the spellings of its words, by rank */
REQUEST(spellings) {
    fg_cursor heads;
    uint8_t word_class = take_number(), words = fg_open_class(&opened, word_class, &heads);
    put("[");
    for (uint8_t rank = 0; rank < words; rank++) {
        char spelling[FG_WORD_SIZE];
        fg_spell(&opened, fg_word_at(word_class, rank), spelling);
        put("s", spelling);
    }
    put("]");
}

/* prompt, count -> for each of the likeliest words [spelling, probability, level, text]. The text is the word as it
 * would follow the prompt, with its space and capital. For the end of the line, both are empty. */
REQUEST(next_words) {
    fg_state state = opened;
    fg_guess best[UINT8_MAX];
    fg_prompt(&state, take_text());
    uint8_t found = fg_predict(&state, best, take_number());
    put("[");
    for (const fg_guess *guess = best; guess < best + found; guess++) {
        char text[FG_WORD_SIZE];
        fg_state after = state;
        fg_spell(&state, guess->word, text);
        put("[suu", text, guess->probability, highest_level(&state, guess->word));
        if (guess->word != FG_END_OF_LINE) fg_write(&after, guess->word, text);
        put("s]", text);
    }
    put("]");
}

/* text -> for each token [its bytes with the spaces before it, probability, level]. An unknown word has only bytes. */
REQUEST(read) {
    fg_state state = opened;
    fg_key key;
    put("[");
    for (const char *text = take_text(), *token, *end; *(token = fg_skip_spaces(&state, text)); text = end) {
        end = fg_token_end(&state, token, false);
        fg_word word = fg_look_up(&state, token, end, &key);
        put("[x", text, end - text);
        if (fg_class_of(word) >= FG_FIRST_WORD_CLASS) put_origin(&state, word);
        put("]");
        fg_advance(&state, word);
    }
    put("]");
}

/* text -> the word that is still being typed at its end */
REQUEST(unfinished) { put("s", fg_unfinished(&opened, take_text())); }
