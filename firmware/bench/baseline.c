/* The yardstick for `flashgram bench`: fg_next at default settings as one would first write it, with plain searches and
 * integers of the chip's usual width. It reads the same image and writes the same words. Only the random numbers and
 * the rules for barred words and capitals are the kernel's. */
#include "fg_internal.h"

typedef struct {
    fg_address start;
    uint16_t size;
} table;

static fg_size number_at(fg_address at, uint16_t width) {
    fg_size number = 0;
    while (width--) number = number << 8 | fg_byte(at + width);
    return number;
}

static fg_address block_of(const fg_state *state, uint16_t index) {
    uint16_t width = fg_field(state, FG_AT_POINTER_BYTES);
    return state->image + number_at(state->directory + (uint16_t)(index * width), width);
}

/* A table follows the byte that holds its size. */
static table table_at(fg_address at) { return (table){at + 1, fg_byte(at)}; }

/* Looks for a key in the list of records that follows a table. */
static table find(table before, uint16_t key) {
    for (fg_address at = before.start + before.size; fg_byte(at) <= key; at += 2u + fg_byte(at + 1)) {
        if (fg_byte(at) == key) return table_at(at + 1);
    }
    return (table){0, 0};
}

static void find_chain(const fg_state *state, table chain[FG_LEVELS]) {
    uint16_t a_class = state->context.before_last >> 8, a_rank = state->context.before_last & 255;
    uint16_t b_class = state->context.last >> 8, b_rank = state->context.last & 255;
    uint16_t key = (29 * b_class + a_class) & 255, check = (37 * b_rank + a_rank) & 255;
    uint16_t bucket = (uint16_t)(key + check + b_class + b_rank) & fg_field(state, FG_AT_BUCKET_MASK);
    table record = {block_of(state, fg_field(state, FG_AT_CLASSES) + bucket), 0};
    do record = find(record, key == FG_STOP_KEY ? FG_STOP_KEY - 1 : key);
    while (record.size && fg_byte(record.start) != check);
    if (record.size) chain[FG_WORDS_AFTER_TWO_WORDS] = (table){record.start + 1, record.size - 1};

    fg_address block = block_of(state, b_class);
    record = find((table){block + number_at(block + FG_IN_WORD_CONTEXTS, 2), 0}, b_rank);
    if (record.size) {
        table words = chain[FG_WORDS_AFTER_WORD] = table_at(record.start);
        chain[FG_CLASSES_AFTER_WORD] = (table){words.start + words.size, (uint16_t)(record.size - words.size - 1)};
    }
    chain[FG_CLASSES_AFTER_CLASS] = table_at(block + number_at(block + FG_IN_ROW, 2));
    chain[FG_CLASSES_AFTER_TWO_CLASSES] = find(chain[FG_CLASSES_AFTER_CLASS], a_class);
    chain[FG_ROOT] = table_at(state->image + number_at(state->image + FG_AT_ROOT, 2));
}

static fg_word draw_from_class(fg_state *state, uint8_t word_class, uint8_t barred) {
    if (fg_is_barred(state, word_class, barred)) return FG_NO_WORD;
    uint16_t point = fg_random_byte(state), first = 0;
    fg_address at = block_of(state, word_class) + FG_IN_BANDS + 1;
    for (; fg_byte(at + 1) < point; at += 2) first = fg_byte(at);
    uint8_t words = (uint8_t)(fg_byte(at) - first);
    return fg_word_at(word_class, (uint8_t)(first + (words > 1 ? fg_random_below(state, words) : 0)));
}

static fg_word draw(fg_state *state, const table chain[FG_LEVELS], uint8_t barred) {
    for (uint16_t level = 0; level < FG_LEVELS; level++) {
        if (!chain[level].size) continue;
        fg_address at = chain[level].start;
        uint16_t point = fg_random_byte(state), width = level < FG_WORD_LEVELS ? FG_WORD_ENTRY : FG_CLASS_ENTRY;
        if (point >= fg_byte(at + chain[level].size - 1)) continue;
        while (fg_byte(at + width - 1) <= point) at += width;
        if (level >= FG_WORD_LEVELS) return draw_from_class(state, fg_byte(at), barred);
        return fg_is_barred(state, fg_byte(at), barred) ? FG_NO_WORD : fg_word_at(fg_byte(at), fg_byte(at + 1));
    }
    return draw_from_class(state, fg_random_below(state, fg_field(state, FG_AT_CLASSES)), barred);
}

static void expand(const fg_state *state, fg_word word, char *text) {
    uint16_t rank = word & 255;
    table bands = table_at(block_of(state, word >> 8) + FG_IN_BANDS);
    fg_address heads = bands.start + bands.size, tails = heads + fg_byte(heads - 2);
    for (uint16_t runs = rank / FG_SPELLING_RUN; runs; runs--) tails += 1u + fg_byte(tails);
    tails++;
    for (uint16_t before = rank % FG_SPELLING_RUN; before; before--) {
        while (fg_byte(tails++) < fg_field(state, FG_AT_FIRST_FINAL_CODE)) {}
    }
    fg_address pieces = state->image + FG_AT_PIECES, piece = pieces + 2 + 4 * fg_byte(heads + rank);
    while ((*text++ = (char)fg_byte(piece)) != 0) {
        uint16_t link = fg_byte(piece + 1);
        piece = pieces + 4 * (link == FG_NO_PIECE ? fg_byte(tails++) : link);
    }
}

fg_result baseline_next(fg_state *state, char *text) {
    if (state->written >= state->length) return FG_LENGTH;
    table chain[FG_LEVELS] = {{0, 0}};
    find_chain(state, chain);
    uint8_t before = state->role, barred = fg_barred_next(state);
    fg_word word = FG_NO_WORD;
    for (uint16_t attempt = 0; attempt < FG_ATTEMPTS && word == FG_NO_WORD; attempt++) word = draw(state, chain, barred);
    if (word == FG_END_OF_LINE || word == FG_NO_WORD) return FG_END;
    state->context.before_last = state->context.last;
    state->context.last = word;
    state->role = (uint8_t)((before & FG_LANGUAGES) | fg_role_of(state, fg_class_of(word)));
    state->written++;
    if (!(before & FG_GLUE_RIGHT || state->role & FG_GLUE_LEFT)) *text++ = ' ';
    expand(state, word, text);
    fg_apply_capitals(state, text, state->role);
    if (before & FG_STOP && !fg_field(state, FG_AT_TOKENIZED)) fg_change_case(state, text, text, FG_TO_CAPITAL);
    return FG_OK;
}
