/* The yardstick for `flashgram bench`: fg_next at default settings as one would first write it, with plain searches and
 * integers of the chip's usual width. It reads the same image and writes the same words. */
#include "fg_internal.h"

typedef struct {
    fg_size start;
    uint16_t size;
} table;

static uint16_t byte_at(const fg_state *state, fg_size offset) { return fg_byte(state->image + offset); }

static fg_size number_at(const fg_state *state, fg_size offset, uint16_t width) {
    fg_size number = 0;
    while (width--) number = number << 8 | byte_at(state, offset + width);
    return number;
}

static fg_size block_of(const fg_state *state, uint16_t index) {
    uint16_t width = byte_at(state, FG_AT_POINTER_BYTES);
    return number_at(state, number_at(state, FG_AT_DIRECTORY, 2) + (uint16_t)(index * width), width);
}

static uint16_t role_of(const fg_state *state, uint16_t word) { return byte_at(state, block_of(state, word >> 8)); }

static table sized(const fg_state *state, fg_size at) { return (table){at + 1, byte_at(state, at)}; }

static table find(const fg_state *state, fg_size at, uint16_t key) {
    for (; byte_at(state, at) <= key; at += 2u + byte_at(state, at + 1)) {
        if (byte_at(state, at) == key) return sized(state, at + 1);
    }
    return (table){0, 0};
}

static void find_chain(const fg_state *state, table chain[FG_LEVELS]) {
    uint16_t a_class = state->context.before_last >> 8, a_rank = state->context.before_last & 255, b_class = state->context.last >> 8, b_rank = state->context.last & 255;
    uint16_t key = (29 * b_class + a_class) & 255, check = (37 * b_rank + a_rank) & 255;
    uint16_t bucket = (uint16_t)(key + check + b_class + b_rank) & byte_at(state, FG_AT_BUCKET_MASK);
    table record = {block_of(state, byte_at(state, FG_AT_CLASSES) + bucket), 0};
    do record = find(state, record.start + record.size, key == FG_STOP_KEY ? FG_STOP_KEY - 1 : key);
    while (record.size && byte_at(state, record.start) != check);
    chain[FG_WORDS_AFTER_TWO_WORDS] = record.size ? (table){record.start + 1, record.size - 1} : record;

    fg_size block = block_of(state, b_class);
    record = find(state, block + number_at(state, block + FG_IN_WORD_CONTEXTS, 2), b_rank);
    table words = record.size ? sized(state, record.start) : record;
    chain[FG_WORDS_AFTER_WORD] = words;
    chain[FG_CLASSES_AFTER_WORD] =
        record.size ? (table){words.start + words.size, (uint16_t)(record.size - words.size - 1)} : record;
    table row = sized(state, block + number_at(state, block + FG_IN_ROW, 2));
    chain[FG_CLASSES_AFTER_TWO_CLASSES] = find(state, row.start + row.size, a_class);
    chain[FG_CLASSES_AFTER_CLASS] = row;
    chain[FG_ROOT] = sized(state, number_at(state, FG_AT_ROOT, 2));
}

static bool is_barred(const fg_state *state, uint16_t word, uint8_t barred) {
    return fg_bars(barred, fg_class_of(word), (uint8_t)role_of(state, word));
}

static uint16_t draw_from_class(fg_state *state, uint16_t word_class, uint8_t barred) {
    if (is_barred(state, (uint16_t)(word_class << 8), barred)) return FG_NO_WORD;
    uint16_t point = fg_random_byte(state), first = 0;
    fg_size at = block_of(state, word_class) + FG_IN_BANDS + 1;
    for (; byte_at(state, at + 1) < point; at += 2) first = byte_at(state, at);
    uint8_t words = (uint8_t)(byte_at(state, at) - first);
    return (uint16_t)(word_class << 8 | (first + (words > 1 ? fg_random_below(state, words) : 0)));
}

static uint16_t draw(fg_state *state, const table chain[FG_LEVELS], uint8_t barred) {
    for (uint16_t level = 0; level < FG_LEVELS; level++) {
        if (!chain[level].size) continue;
        fg_size at = chain[level].start;
        uint16_t point = fg_random_byte(state), width = level < FG_WORD_LEVELS ? FG_WORD_ENTRY : FG_CLASS_ENTRY;
        if (point >= byte_at(state, at + chain[level].size - 1)) continue;
        while (byte_at(state, at + width - 1) <= point) at += width;
        if (level >= FG_WORD_LEVELS) return draw_from_class(state, byte_at(state, at), barred);
        uint16_t word = (uint16_t)(byte_at(state, at) << 8 | byte_at(state, at + 1));
        return is_barred(state, word, barred) ? FG_NO_WORD : word;
    }
    return draw_from_class(state, fg_random_below(state, (uint8_t)byte_at(state, FG_AT_CLASSES)), barred);
}

static void spell(const fg_state *state, uint16_t word, char *text) {
    fg_size heads = block_of(state, word >> 8) + FG_IN_BANDS;
    heads += 1u + byte_at(state, heads);
    fg_size tails = heads + byte_at(state, heads - 2);
    for (uint16_t runs = (uint8_t)word / FG_SPELLING_RUN; runs; runs--) tails += 1u + byte_at(state, tails);
    tails++;
    for (uint16_t before = word % FG_SPELLING_RUN; before; before--) {
        while (byte_at(state, tails++) < byte_at(state, FG_AT_FIRST_FINAL_CODE)) {}
    }
    bool capital_first = role_of(state, word) & FG_CAPITALS;
    char *end = text, *letter = text;
    uint16_t piece = (uint16_t)(FG_AT_PIECES + 2 + 4 * byte_at(state, heads + (word & 255u)));
    for (uint16_t byte; (byte = byte_at(state, piece)) != 0;) {
        if (byte > FG_SKIP_MARK) {
            *end++ = (char)byte;
            *end = 0;
        } else if (byte == FG_FLIP_FIRST) {
            capital_first = !capital_first;
        } else {
            letter += byte - 1 - (byte == FG_SKIP_MARK);
            if (byte != FG_SKIP_MARK) fg_change_case(state, letter, letter, FG_TO_CAPITAL);
        }
        uint16_t link = byte_at(state, piece + 1u);
        piece = (uint16_t)(FG_AT_PIECES + 4 * (link == FG_NO_PIECE ? byte_at(state, tails++) : link));
    }
    if (capital_first) fg_change_case(state, text, text, FG_TO_CAPITAL);
}

fg_result baseline_next(fg_state *state, char *text) {
    if (state->written >= state->length) return FG_LENGTH;
    table chain[FG_LEVELS];
    find_chain(state, chain);
    uint8_t before = state->role, barred = fg_barred_next(state);
    uint16_t word = FG_NO_WORD;
    for (uint16_t attempt = 0; attempt < FG_ATTEMPTS && word == FG_NO_WORD; attempt++) word = draw(state, chain, barred);
    if (word == FG_END_OF_LINE || word == FG_NO_WORD) return FG_END;
    state->context.before_last = state->context.last;
    state->context.last = word;
    state->role = (uint8_t)((before & FG_LANGUAGES) | role_of(state, word));
    state->written++;
    if (!(before & FG_GLUE_RIGHT || state->role & FG_GLUE_LEFT)) *text++ = ' ';
    spell(state, word, text);
    if (before & FG_STOP && !byte_at(state, FG_AT_TOKENIZED)) fg_change_case(state, text, text, FG_TO_CAPITAL);
    return FG_OK;
}
