/* Does a word begin with what was typed? Mirrors flashgram/runtime/reference/typing/matching.py, which lists what is forgiven. */
#include "fg_typing.h"

#define LONGEST_HEAD 12
#define CASE_BIT 0x20 /* in the last byte of a letter of ASCII, Latin-1, Greek or Cyrillic */

FG_NOINLINE fg_match fg_match_letters(const fg_query *query, const char *letters) {
    const char *typed = query->key.bytes;
    fg_match match = FG_EXACT;
    for (uint8_t letter = 0;;) {
        uint8_t before = letter;
        letter = fg_plain_letter(letters, &query->keyboard);
        uint8_t wanted = fg_plain_letter(typed, &query->keyboard);
        if (!wanted) return letter && query->how & FG_WHOLE ? FG_NO_MATCH : match;
        if (!letter) return FG_TOO_SHORT;
        letters = fg_past_letter(letters);
        if (query->how & FG_BY_KEYS) {
            if (query->keyboard.key_of(letter, &query->keyboard) != wanted) return FG_NO_MATCH;
            typed++;
            continue;
        }
        if (letter == wanted) {
            typed = fg_past_letter(typed);
            if (!((typed[-1] ^ letters[-1]) & ~CASE_BIT)) continue;
        } else if (letter >= '0' && letter != before) { /* below '0' lie the apostrophe, the hyphen and the full stop */
            return FG_NO_MATCH;
        }
        match = FG_FORGIVEN;
    }
}

static bool accepts(const fg_filter *filter, const fg_state *state, fg_word word) {
    const fg_query *query = (const fg_query *)(const void *)((const char *)filter - offsetof(fg_query, key));
    char letters[FG_WORD_SIZE - 1];
    fg_expand(state, word, letters);
    return fg_match_letters(query, letters) == query->wanted;
}

FG_INLINE void spell_head(fg_address pieces, uint8_t code, char *letters) {
    uint8_t offset = 2, left = LONGEST_HEAD; /* of the four bytes for a code, the last two are the head's */
    do {
        fg_cursor piece = fg_go(pieces + (uint16_t)(4 * code));
        fg_skip(&piece, offset);
        offset = 0;
        *letters++ = (char)fg_take(&piece);
        code = fg_take(&piece);
    } while (code != FG_NO_PIECE && --left);
    *letters = 0;
}

/* A word cannot match if its head does not, so each head is tried once, in place of all its words. */
void fg_use_matcher(fg_query *query) {
    fg_filter *filter = &query->key.filter;
    filter->accepts = accepts;
    filter->heads = query->possible_heads;
    filter->first_head = 0;
    filter->last_head = 255;
    fg_address pieces = query->keyboard.state->image + FG_AT_PIECES;
    for (uint8_t head = fg_field(query->keyboard.state, FG_AT_HEADS); head--;) {
        char letters[LONGEST_HEAD + 1];
        spell_head(pieces, head, letters);
        fg_match match = fg_match_letters(query, letters);
        uint8_t *bits = query->possible_heads + head % 32, shifted = (uint8_t)(*bits << 1);
        if (match != FG_NO_MATCH) shifted++;
        *bits = shifted;
    }
}
