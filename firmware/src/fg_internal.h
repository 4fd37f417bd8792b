/* What the kernel's files share. */
#ifndef FG_INTERNAL_H
#define FG_INTERNAL_H

#include <stdbool.h>

#include "fg_kernel.h"
#include "fg_layout.h"

/* Keeps a rare path's registers and stack out of the common one. */
#define FG_APART __attribute__((noinline))

#define FG_NO_WORD 0xFFFF

FG_INLINE uint8_t fg_class_of(fg_word word) { return (uint8_t)(word >> 8); }
FG_INLINE uint8_t fg_rank_of(fg_word word) { return (uint8_t)word; }
FG_INLINE fg_word fg_word_at(uint8_t word_class, uint8_t rank) { return (fg_word)((fg_word)word_class << 8 | rank); }

FG_INLINE uint16_t fg_number(fg_address at) {
    uint8_t low = fg_take(&at);
    return fg_word_at(fg_byte(at), low);
}

/* Where a class's block begins. The trigram buckets follow the classes in the directory. */
FG_INLINE fg_address fg_block(const fg_state *state, uint16_t index) {
    fg_address entry = state->directory + 2 * index;
    if (sizeof(fg_size) > 2 && fg_byte(state->image + FG_AT_POINTER_BYTES) > 2) {
        entry += index;
        return state->image + (fg_size)((uint32_t)fg_byte(entry + 2) << 16 | fg_number(entry));
    }
    return state->image + fg_number(entry);
}

/* Makes a word the last of the context. */
FG_INLINE void fg_advance(fg_state *state, fg_word word) {
    state->a = state->b;
    state->b = word;
    state->block = fg_block(state, fg_class_of(word));
    state->role = fg_byte(state->block + FG_IN_ROLE);
}

/* fg_tables.c */

typedef struct {
    fg_address start;
    uint8_t size;
} fg_table;

/* The tables for one context, in the order of escape. */
enum { FG_TRIGRAM, FG_BIGRAM, FG_WORD_ROW, FG_PAIR_ROW, FG_CLASS_ROW, FG_ROOT, FG_LEVELS };
typedef fg_table fg_chain[FG_LEVELS];

void fg_find_chain(const fg_state *state, fg_chain chain);
uint32_t fg_probability(const fg_state *state, const fg_chain chain, fg_word word);

/* fg_letters.c */

typedef struct {
    const char *next;
    uint16_t folded; /* 0 if folding changes nothing */
    uint8_t kind;
    bool capital;
} fg_letter;

void fg_read_letter(const fg_state *state, const char *text, fg_letter *letter);
char *fg_write_letter(char *text, uint16_t code);
void fg_capitalize(const fg_state *state, char *text);

/* fg_words.c */

/* What a search looks for: folded bytes that a word begins with. With their closing zero, the whole word. */
typedef struct {
    uint8_t size;
    uint8_t capitals; /* a digest of where the capitals were */
    bool same_case;
    char bytes[FG_MAX_WORD_BYTES + 4];
} fg_key;

FG_INLINE uint8_t fg_digest(uint8_t digest, uint8_t capital) { return (uint8_t)(3 * digest + capital); }

void fg_write_word(const fg_state *state, fg_address block, uint8_t rank, char *text);
fg_word fg_search(const fg_state *state, const fg_key *key, fg_word first, fg_word last);

/* fg_sampling.c */

void fg_start_line(fg_state *state);

/* fg_ranking.c */

uint8_t fg_rank(const fg_state *state, const fg_key *key, uint8_t barred_roles, fg_guess *best, uint8_t count);

#endif
