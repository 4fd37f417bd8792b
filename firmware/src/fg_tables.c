/* Find the tables for a context, and weigh a word by them. Mirrors flashgram/image/tables.py. */
#include "fg_internal.h"

FG_INLINE fg_table sized(fg_address at) {
    fg_table table;
    table.size = fg_take(&at);
    table.start = at;
    return table;
}

/* A record in a list that is sorted by key and closed by FG_STOP_KEY. Empty if there is none. */
FG_INLINE fg_table find(fg_address at, uint8_t key) {
    uint8_t found;
    while ((found = fg_take(&at)) < key) {
        uint8_t size = fg_take(&at);
        at += size;
    }
    return found == key ? sized(at) : (fg_table){at, 0};
}

FG_INLINE fg_table find_trigram(const fg_state *state) {
    uint8_t a_class = fg_class_of(state->a), a_rank = fg_rank_of(state->a);
    uint8_t b_class = fg_class_of(state->b), b_rank = fg_rank_of(state->b);
    uint8_t bucket = (uint8_t)(a_class + 3 * a_rank + 5 * b_class + 7 * b_rank);
    uint8_t key = (uint8_t)(29 * a_class + 101 * b_rank + b_class);
    if (key == FG_STOP_KEY) key--;
    bucket &= fg_byte(state->image + FG_AT_BUCKET_MASK);
    fg_table table = {fg_block(state, (uint16_t)(fg_byte(state->image + FG_AT_CLASSES) + bucket)), 0};
    while (table = find(table.start + table.size, key), table.size) {
        table.size--;
        if (fg_take(&table.start) == (uint8_t)(a_rank + 37 * b_rank + 151 * b_class)) break;
    }
    return table;
}

FG_APART void fg_advance(fg_state *state, fg_word word) {
    fg_table *chain = state->chain;
    state->a = state->b;
    state->b = word;
    chain[FG_TRIGRAM] = find_trigram(state);

    fg_address block = fg_block(state, fg_class_of(word));
    state->role = fg_byte(block + FG_IN_ROLE);
    fg_table classes = find(block + fg_number(block + FG_IN_WORD_CONTEXTS), fg_rank_of(state->b)), words = classes;
    if (classes.size) {
        words = sized(classes.start);
        classes.start = words.start + words.size;
        classes.size = (uint8_t)(classes.size - words.size - 1);
    }
    chain[FG_BIGRAM] = words;
    chain[FG_WORD_ROW] = classes;

    fg_table row = sized(block + fg_number(block + FG_IN_ROW));
    chain[FG_CLASS_ROW] = row;
    chain[FG_PAIR_ROW] = find(row.start + row.size, fg_class_of(state->a));
}

FG_APART void fg_start_line(fg_state *state) {
    state->b = FG_END_OF_LINE;
    state->written = state->trail_size = 0;
    fg_advance(state, FG_END_OF_LINE);
}

/* p * weight / 256, for a weight of 1 to 256 given as one less, without passing 32 bits. */
static FG_APART uint32_t scale(uint32_t p, uint8_t weight_less_one) {
    uint16_t weight = (uint16_t)(weight_less_one + 1);
    return (p >> 8) * weight + ((uint16_t)((uint8_t)p * weight) >> 8);
}

/* P(word | class): its band's weight, shared by the band's words. */
FG_INLINE uint32_t within_class(const fg_state *state, fg_word word, uint32_t p) {
    fg_address at = fg_block(state, fg_class_of(word)) + FG_IN_BANDS + 1;
    uint8_t first, end = 0, before, cumulative = 255;
    do {
        first = end;
        before = cumulative;
        end = fg_take(&at);
        cumulative = fg_take(&at);
    } while (end <= fg_rank_of(word));
    return scale(p, (uint8_t)(cumulative - before - 1)) / (uint8_t)(end - first);
}

/* From the last resort upwards, p = q + escape * p. */
uint32_t fg_probability(const fg_state *state, fg_word word) {
    uint32_t p = FG_CERTAIN / fg_byte(state->image + FG_AT_CLASSES);
    const fg_table *table = state->chain + FG_LEVELS;
    for (uint8_t level = FG_LEVELS; level--;) {
        table--;
        if (level == FG_BIGRAM) p = within_class(state, word, p);
        if (!table->size) continue;
        fg_address at = table->start, end = at + table->size;
        uint8_t before = 0, weight = 0;
        do {
            bool same = fg_take(&at) == fg_class_of(word);
            if (level <= FG_BIGRAM && fg_take(&at) != fg_rank_of(word)) same = false;
            uint8_t cumulative = fg_take(&at);
            if (same) {
                weight = (uint8_t)(cumulative - before);
                break;
            }
            before = cumulative;
        } while (at != end);
        p = scale(p, (uint8_t)~fg_byte(end - 1)) + ((uint32_t)(uint16_t)(weight * 128u) << 16);
    }
    return p;
}
