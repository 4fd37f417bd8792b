/* What the kernel's files share. */
#ifndef FG_INTERNAL_H
#define FG_INTERNAL_H

#include <stdbool.h>
#include <stddef.h>

#include "fg_kernel.h"
#include "fg_layout.h"

/* Not inlined: on an AVR that saves flash, and keeps a rare path's registers and stack out of the common one. */
#define FG_APART __attribute__((noinline))

#define FG_NO_WORD 0xFFFF

FG_INLINE uint8_t fg_class_of(fg_word word) { return (uint8_t)(word >> 8); }
FG_INLINE uint8_t fg_rank_of(fg_word word) { return (uint8_t)word; }
FG_INLINE fg_word fg_word_at(uint8_t word_class, uint8_t rank) { return fg_pair(word_class, rank); }

/* Where a class's block begins. The trigram buckets follow the classes in the directory. */
FG_INLINE fg_address fg_block(const fg_state *state, uint16_t index) {
    if (sizeof(fg_size) == 2 || state->pointer_bytes == 2) {
        return state->image + fg_number(state->directory + (uint16_t)(2 * index));
    }
    fg_cursor entry = fg_go(state->directory + (uint16_t)(3 * index));
    uint8_t low = fg_take(&entry), middle = fg_take(&entry);
    return state->image + (fg_size)((fg_size)fg_take(&entry) << 8 << 8 | fg_pair(middle, low));
}

FG_INLINE uint8_t fg_role_of(const fg_state *state, fg_word word) {
    return fg_byte(fg_block(state, fg_class_of(word)) + FG_IN_ROLE);
}

/* The sum of the weights in a table that is not empty. */
FG_INLINE uint8_t fg_total(const fg_table *table) { return fg_byte(table->start + (uint8_t)(table->size - 1)); }

/* fg_image.c */

/* Four bytes, the lowest first. */
uint32_t fg_long_number(fg_address at);

/* fg_tables.c */

/* Makes a word the last of the context, and finds the context's tables. */
void fg_advance(fg_state *state, fg_word word);
void fg_start_line(fg_state *state);
uint32_t fg_probability(const fg_state *state, fg_word word);

/* fg_letters.c */

enum { FG_TO_LOWER = 0, FG_TO_CAPITAL = FG_LETTER_BYTES };

uint8_t fg_kind_at(const fg_state *state, const char *text);
const char *fg_past_letter(const char *text);
char *fg_change_case(const fg_state *state, const char *text, char *changed, uint8_t direction);

/* fg_words.c */

/* What a search looks for: folded bytes that a word begins with. With their closing zero, the whole word. */
typedef struct {
    uint8_t size;
    uint8_t capitals; /* a digest of where the capitals were */
    bool same_case;
    char bytes[FG_MAX_WORD_BYTES + 4];
} fg_key;

FG_INLINE uint8_t fg_digest(uint8_t digest, uint8_t capital) { return (uint8_t)(3 * digest + capital); }

void fg_write_word(const fg_state *state, fg_word word, uint8_t role, char *text);
fg_word fg_search(const fg_state *state, const fg_key *key, fg_word word, fg_word last);

/* fg_ranking.c */

uint8_t fg_rank(const fg_state *state, const fg_key *key, uint8_t barred_roles, fg_guess *best, uint8_t count);

#endif
