/* The yardstick for `flashgram bench`: fg_next at default settings as one would first write it, with 32-bit arithmetic
 * and plain searches. It reads the same image and writes the same words. */
#include "fg_internal.h"

typedef struct {
    uint32_t start, size;
} table;

static uint32_t byte_at(const fg_state *state, uint32_t offset) { return fg_byte(state->image + (fg_size)offset); }

static uint32_t number_at(const fg_state *state, uint32_t offset, uint32_t width) {
    uint32_t number = 0;
    while (width--) number = number << 8 | byte_at(state, offset + width);
    return number;
}

static uint32_t block_of(const fg_state *state, uint32_t index) {
    uint32_t width = byte_at(state, FG_AT_POINTER_BYTES);
    return number_at(state, number_at(state, FG_AT_DIRECTORY, 2) + index * width, width);
}

static uint32_t role_of(const fg_state *state, uint32_t word) { return byte_at(state, block_of(state, word >> 8)); }

static table sized(const fg_state *state, uint32_t at) { return (table){at + 1, byte_at(state, at)}; }

static table find(const fg_state *state, uint32_t at, uint32_t key) {
    for (; byte_at(state, at) != FG_STOP_KEY; at += 2 + byte_at(state, at + 1)) {
        if (byte_at(state, at) == key) return sized(state, at + 1);
    }
    return (table){0, 0};
}

static void find_chain(const fg_state *state, table chain[FG_LEVELS]) {
    uint32_t a_class = state->a >> 8, a_rank = state->a & 255, b_class = state->b >> 8, b_rank = state->b & 255;
    uint32_t key = (29 * b_class + a_class) & 255, check = (37 * b_rank + a_rank) & 255;
    uint32_t bucket = (key + check + b_class + b_rank) & byte_at(state, FG_AT_BUCKET_MASK);
    table record = {block_of(state, byte_at(state, FG_AT_CLASSES) + bucket), 0};
    do record = find(state, record.start + record.size, key - (key == FG_STOP_KEY));
    while (record.size && byte_at(state, record.start) != check);
    chain[FG_TRIGRAM] = record.size ? (table){record.start + 1, record.size - 1} : record;

    uint32_t block = block_of(state, b_class);
    record = find(state, block + number_at(state, block + FG_IN_WORD_CONTEXTS, 2), b_rank);
    table words = record.size ? sized(state, record.start) : record;
    chain[FG_BIGRAM] = words;
    chain[FG_WORD_ROW] = record.size ? (table){words.start + words.size, record.size - words.size - 1} : record;
    table row = sized(state, block + number_at(state, block + FG_IN_ROW, 2));
    chain[FG_PAIR_ROW] = find(state, row.start + row.size, a_class);
    chain[FG_CLASS_ROW] = row;
    chain[FG_ROOT] = sized(state, number_at(state, FG_AT_ROOT, 2));
}

static uint32_t random_below(fg_state *state, uint32_t limit) {
    uint32_t b = state->random[1], c = state->random[2], whole = (state->random[0] + b + state->random[3]++) & 255;
    state->random[0] = (uint8_t)(b ^ b >> 2);
    state->random[1] = (uint8_t)(3 * c);
    state->random[2] = (uint8_t)((c << 3 | c >> 5) + whole);
    return (whole << 8 | state->random[0]) * limit >> 16;
}

static uint32_t draw_from_class(fg_state *state, uint32_t word_class) {
    uint32_t point = random_below(state, 255), at = block_of(state, word_class) + FG_IN_BANDS + 1, first = 0;
    for (; byte_at(state, at + 1) < point * point / 256; at += 2) first = byte_at(state, at);
    uint32_t words = byte_at(state, at) - first;
    return word_class << 8 | (first + (words > 1 ? random_below(state, words) : 0));
}

static uint32_t draw(fg_state *state, const table chain[FG_LEVELS], uint32_t level) {
    for (; level < FG_LEVELS; level++) {
        if (!chain[level].size) continue;
        uint32_t at = chain[level].start, total = byte_at(state, at + chain[level].size - 1);
        uint32_t width = level <= FG_BIGRAM ? FG_WORD_ENTRY : FG_CLASS_ENTRY;
        uint32_t escape = level <= FG_BIGRAM ? (256 - total) / 8 : level <= FG_PAIR_ROW ? (256 - total) / 4 : 0;
        uint32_t point = random_below(state, total + escape);
        if (point >= total) continue;
        while (byte_at(state, at + width - 1) <= point) at += width;
        if (level <= FG_BIGRAM) return byte_at(state, at) << 8 | byte_at(state, at + 1);
        return draw_from_class(state, byte_at(state, at));
    }
    return random_below(state, byte_at(state, FG_AT_CLASSES)) << 8;
}

static bool may_follow(const fg_state *state, uint32_t word) {
    uint32_t before = role_of(state, state->b), role = role_of(state, word);
    if (word == FG_END_OF_LINE) return state->written >= 3 && (before & (FG_PUNCTUATION | FG_STOP)) != FG_PUNCTUATION;
    return !(role & FG_MUTED) && !(role & before & FG_PUNCTUATION) && word != state->b;
}

static void spell(const fg_state *state, uint32_t word, char *text) {
    uint32_t at = block_of(state, word >> 8) + FG_IN_BANDS, size = 0;
    at += 1 + byte_at(state, at);
    for (uint32_t rank = 0;; rank++) {
        if (rank % FG_SPELLING_RUN == 0) at++;
        if (rank == (word & 255)) break;
        at++;
        while (byte_at(state, at++) < byte_at(state, FG_AT_FIRST_FINAL_CODE)) {}
    }
    bool capitals[FG_WORD_SIZE] = {role_of(state, word) & FG_CAPITALS};
    for (uint32_t piece = FG_AT_PIECES + 2 + 4 * byte_at(state, at++), byte; (byte = byte_at(state, piece)) != 0;) {
        if (byte == FG_CAPITAL_MARK) {
            capitals[size] = !capitals[size];
        } else {
            text[size++] = (char)byte;
        }
        uint32_t link = byte_at(state, piece + 1);
        piece = FG_AT_PIECES + 4 * (link == FG_NO_PIECE ? byte_at(state, at++) : link);
    }
    text[size] = 0;
    for (uint32_t i = 0; i < size; i++) {
        if (capitals[i]) fg_change_case(state, text + i, text + i, FG_TO_CAPITAL);
    }
}

fg_result baseline_next(fg_state *state, char *text) {
    uint32_t before = role_of(state, state->b), word = FG_END_OF_LINE;
    if (state->written >= state->length) return FG_LENGTH;
    if (before & FG_STOP && state->written > state->length / 4) return FG_END;
    table chain[FG_LEVELS];
    find_chain(state, chain);
    for (uint32_t attempt = 0; attempt < 12; attempt++) {
        uint32_t drawn = draw(state, chain, attempt < 3 ? 0 : attempt < 8 ? attempt - 2 : FG_LEVELS);
        if (may_follow(state, drawn)) {
            word = drawn;
            break;
        }
    }
    if (word == FG_END_OF_LINE) return FG_END;
    state->a = state->b;
    state->b = (fg_word)word;
    state->written++;
    if (!(before & FG_GLUE_RIGHT || role_of(state, word) & FG_GLUE_LEFT)) *text++ = ' ';
    spell(state, word, text);
    if (before & FG_STOP && !byte_at(state, FG_AT_TOKENIZED)) fg_change_case(state, text, text, FG_TO_CAPITAL);
    return FG_OK;
}
