/* Find the tables of a context in the image, and work out a word's probability from them. The state's `chain` holds
 * them from the longest context down. flashgram/reference/reader.py does the same in Python.
 * A word is a class (a group of words) and a rank (its place there). */
#include "fg_internal.h"

/* One byte of the block that holds all about a class of words. */
FG_NOINLINE uint8_t fg_in_block(const fg_state *state, uint8_t word_class, uint8_t offset) {
    return fg_byte(fg_block(state, word_class) + offset);
}

bool fg_is_barred(const fg_state *state, uint8_t word_class, uint8_t barred) {
    return fg_bars(barred, word_class, fg_role_of(state, word_class));
}

/* Searches a list of records, each of which is a key, a size and that many bytes. The keys rise, and FG_STOP_KEY ends
 * the list, which begins `skipped` bytes after the cursor. Moves the cursor to the contents of the record with this
 * key and returns their size, or returns 0 if there is none. */
FG_INLINE uint8_t find(fg_cursor *cursor, uint8_t skipped, uint8_t key) {
    uint8_t found, size = skipped;
    do {
        fg_skip(cursor, size);
        found = fg_take(cursor);
        size = fg_take(cursor);
    } while (found < key);
    return found == key ? size : 0;
}

FG_INLINE void set_table(fg_table *table, fg_cursor start, uint8_t size) {
    table->start = fg_where(start);
    table->size = size;
}

/* The tables of what follows a pair of words lie in a hash table. The pair gives the number of a bucket, a key to look
 * for in that bucket's list, and a check byte that tells records with the same key apart. */
FG_INLINE void find_trigram(fg_state *state) {
    uint8_t first_class = fg_class_of(state->context.before_last), first_rank = fg_rank_of(state->context.before_last);
    uint8_t last_class = fg_class_of(state->context.last), last_rank = fg_rank_of(state->context.last);
    uint8_t key = (uint8_t)(29 * last_class + first_class), check = (uint8_t)(37 * last_rank + first_rank);
    uint8_t bucket = (uint8_t)(key + check + last_class + last_rank) & fg_field(state, FG_AT_BUCKET_MASK);
    if (key == FG_STOP_KEY) key--;
    fg_cursor cursor = fg_go(fg_block(state, fg_field(state, FG_AT_CLASSES) + bucket));
    uint8_t size = 0;
    while ((size = find(&cursor, size, key)) != 0) {
        size--;
        if (fg_take(&cursor) == check) break;
    }
    set_table(state->chain + FG_WORDS_AFTER_TWO_WORDS, cursor, size);
}

FG_NOINLINE void fg_advance(fg_state *state, fg_word word) {
    state->context.before_last = state->context.last;
    state->context.last = word;
    fg_address block = fg_block(state, fg_class_of(word));
    state->role = (state->role & FG_LANGUAGES) | fg_byte(block + FG_IN_ROLE);

    /* The word's own record holds the words that follow it, and then the classes that follow it. */
    fg_cursor cursor = fg_go(block + fg_number(block + FG_IN_WORD_CONTEXTS));
    uint8_t classes = find(&cursor, 0, fg_rank_of(word)), words = 0;
    if (classes) {
        words = fg_take(&cursor);
        classes = (uint8_t)(classes - words - 1);
    }
    set_table(state->chain + FG_WORDS_AFTER_WORD, cursor, words);
    fg_skip(&cursor, words);
    set_table(state->chain + FG_CLASSES_AFTER_WORD, cursor, classes);

    /* Which class follows this word's class, and the classes of both words. A textbook (--plain) model lacks these. */
    cursor = fg_go(block + fg_number(block + FG_IN_ROW));
    classes = fg_take(&cursor);
    set_table(state->chain + FG_CLASSES_AFTER_CLASS, cursor, classes);
    classes = find(&cursor, classes, fg_class_of(state->context.before_last));
    set_table(state->chain + FG_CLASSES_AFTER_TWO_CLASSES, cursor, classes);
    find_trigram(state);
}

FG_NOINLINE void fg_start_line(fg_state *state) {
    state->context.last = FG_END_OF_LINE;
    state->written = state->typed_capitals = state->trail_size = state->role = 0;
    fg_advance(state, FG_END_OF_LINE);
}

/* Multiplies p by P(word | class). A class is cut into bands, which are runs of equally likely words with one weight. */
FG_INLINE uint32_t within_class(const fg_state *state, fg_word word, uint32_t p) {
    fg_cursor cursor = fg_go(fg_block(state, fg_class_of(word)) + FG_IN_BANDS + 1);
    uint8_t first, end = 0, before, cumulative = 255;
    do {
        first = end;
        before = cumulative;
        end = fg_take(&cursor);
        cumulative = fg_take(&cursor);
    } while (end <= fg_rank_of(word));
    uint8_t words = end - first;
    p = fg_scale(p, cumulative - before);
    return words > 1 ? fg_quotient(p, words) : p;
}

/* Starts with an equal chance for each class, and applies each table, the shortest context first:
 * p = weight + escape * p, where the escape is the share that the table leaves unused. The first tables list classes,
 * so p is the class's probability, until within_class makes it the word's. */
FG_NOINLINE uint32_t fg_probability(const fg_state *state, fg_word word) {
    uint32_t p = fg_long_number(state->image + FG_AT_UNIFORM);
    const fg_table *table = state->chain + FG_LEVELS;
    uint8_t level = FG_LEVELS;
    do {
        table--;
        if (--level == FG_WORD_LEVELS - 1) p = within_class(state, word, p);
        if (!table->size) continue;
        uint8_t total = fg_total(table), lists_words = level < FG_WORD_LEVELS;
        uint8_t weight = fg_find_weight(fg_go(table->start), total, lists_words, fg_class_of(word), fg_rank_of(word));
        p = fg_scale(p, (uint8_t)(256 - total));
        /* Adds weight / 256. Probability 1 is 2 ^ 31, so that is weight * 128 in the upper 16 bits. */
        p = fg_long_pair((uint16_t)((uint16_t)(p >> 16) + weight * 128), (uint16_t)p);
    } while (level);
    return p;
}
