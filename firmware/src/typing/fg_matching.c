/* Does a word begin with what was typed? */
#include "fg_typing.h"

#define LONGEST_HEAD 12
#define CASE_BIT 0x20 /* in the last byte of a letter of ASCII, Latin-1, Greek or Cyrillic */

/* Below '0' lie the apostrophe, the hyphen and the full stop. */
FG_INLINE bool may_be_left_out(uint8_t letter, uint8_t before) { return letter < '0' || letter == before; }

FG_NOINLINE fg_match fg_match_letters(const fg_query *query, const char *letters) {
    const fg_keyboard *keyboard = query->keyboard;
    const char *typed = query->typed.bytes;
    fg_match match = FG_EXACTLY;
    for (uint8_t letter = 0;;) {
        uint8_t before = letter, wanted = fg_plain_letter(keyboard->state, typed);
        letter = fg_plain_letter(keyboard->state, letters);
        if (!wanted) return letter && query->whole ? FG_NO_MATCH : match;
        if (!letter) return FG_TOO_SHORT;
        letters = fg_past_letter(letters);
        if (query->by_keys) {
            if (keyboard->key_of(keyboard, letter) != wanted) return FG_NO_MATCH;
            typed++;
        } else if (letter == wanted) {
            typed = fg_past_letter(typed);
            bool accents_differ = (typed[-1] ^ letters[-1]) & ~CASE_BIT;
            if (accents_differ) match = FG_NEARLY;
        } else if (may_be_left_out(letter, before)) {
            match = FG_NEARLY;
        } else {
            return FG_NO_MATCH;
        }
    }
}

bool fg_matches_as_wanted(fg_query *query, const char *letters) {
    fg_match match = fg_match_letters(query, letters);
    if (match == FG_NEARLY) query->has_met_near_match = true;
    return match == query->wanted;
}

/* An exact match must pass the kernel's own test too, since in tokenized text capitals matter. */
static bool accepts_word(const fg_filter *filter, const fg_state *state, fg_word word) {
    fg_query *query = (fg_query *)((uintptr_t)filter - offsetof(fg_query, typed.filter));
    char letters[FG_WORD_SIZE - 1];
    fg_expand(state, word, letters);
    if (!fg_matches_as_wanted(query, letters)) return false;
    return query->by_keys || query->wanted != FG_EXACTLY || query->begins_exactly(filter, state, word);
}

/* Each code has four bytes among the pieces: a tail's first byte and link, and then a head's. */
FG_INLINE void spell_head(fg_address pieces, uint8_t code, char letters[LONGEST_HEAD + 1]) {
    fg_cursor piece = fg_go(pieces + 2 + (uint16_t)(4 * code));
    for (uint8_t left = LONGEST_HEAD; left; left--) {
        *letters++ = (char)fg_take(&piece);
        if ((code = fg_take(&piece)) == FG_NO_PIECE) break;
        piece = fg_go(pieces + (uint16_t)(4 * code));
    }
    *letters = 0;
}

void fg_filter_by_heads(fg_query *query, uint8_t possible_heads[FG_HEAD_SET_BYTES]) {
    const fg_state *state = query->state;
    fg_filter *filter = &query->typed.filter;
    if (!*query->typed.bytes) return; /* every word matches */
    query->begins_exactly = filter->accepts;
    filter->accepts = accepts_word;
    filter->heads = possible_heads;
    filter->first_head = 0; /* near matches have heads all over the alphabet, so only the set narrows the search */
    filter->last_head = FG_NO_PIECE - 1;
    fg_address pieces = state->image + FG_AT_PIECES;
    uint8_t refused = 0; /* a head of one byte that cannot match, so that those that begin with it cannot either */
    for (uint8_t head = 0, heads = fg_field(state, FG_AT_HEADS), bit = 1; head < heads;) {
        uint8_t *bits = possible_heads + head % 32;
        if (bit == 1) *bits = 0;
        char letters[LONGEST_HEAD + 1];
        if (fg_byte(pieces + 2 + (uint16_t)(4 * head)) != refused) {
            spell_head(pieces, head, letters);
            if (fg_match_letters(query, letters) != FG_NO_MATCH) {
                *bits |= bit;
            } else if (!letters[1]) {
                refused = (uint8_t)letters[0];
            }
        }
        if (++head % 32 == 0) bit = (uint8_t)(bit << 1);
    }
}
