/* Does a word begin with what was typed? Mirrors flashgram/reference/matching.py, which lists what is forgiven. */
#include "fg_typing.h"

#define LONGEST_HEAD 12
#define CASE_BIT 0x20 /* in the last byte of a letter of ASCII, Latin-1, Greek or Cyrillic */

FG_NOINLINE fg_match fg_match_letters(const fg_query *query, const char *letters) {
    const char *typed = query->key.bytes;
    fg_match match = FG_EXACT;
    for (uint8_t letter = 0, how = query->how;;) {
        uint8_t before = letter;
        letter = fg_plain_letter(letters, &query->keyboard);
        uint8_t wanted = fg_plain_letter(typed, &query->keyboard), key = letter;
        if (!wanted) return letter && how & FG_WHOLE ? FG_NO_MATCH : match;
        if (!letter) return FG_TOO_SHORT;
        if (how & FG_BY_KEYS) key = query->keyboard.key_of(letter, &query->keyboard);
        letters = fg_past_letter(letters);
        if (key == wanted) {
            typed = fg_past_letter(typed);
            if (!((typed[-1] ^ letters[-1]) & ~CASE_BIT) || how & FG_BY_KEYS) continue;
        } else if (letter >= '0' && letter != before) { /* below '0' lie the apostrophe, the hyphen and the full stop */
            return FG_NO_MATCH;
        }
        match = FG_FORGIVEN;
    }
}

static bool accepts(const fg_filter *filter, const fg_state *state, fg_word word) {
    const fg_query *query = (const fg_query *)(const void *)((const char *)filter - offsetof(fg_query, key));
    fg_cursor heads;
    fg_open_class(state, fg_class_of(word), &heads);
    fg_skip(&heads, fg_rank_of(word));
    uint8_t head = fg_take(&heads), bits = query->possible_heads[head / 8];
    for (head %= 8; head; head--) bits >>= 1;
    if (!(bits & 1)) return false;
    char letters[FG_WORD_SIZE - 1];
    fg_expand(state, word, letters);
    return fg_match_letters(query, letters) == query->wanted;
}

FG_NOINLINE void fg_use_matcher(fg_query *query) {
    fg_filter *filter = &query->key.filter;
    filter->accepts = accepts;
    filter->first_head = filter->last_head = 0;
    for (uint8_t head = fg_field(query->keyboard.state, FG_AT_HEADS), bits = 0; head--;) {
        char letters[LONGEST_HEAD + 1], *end = letters;
        fg_address pieces = query->keyboard.state->image + FG_AT_PIECES;
        fg_cursor piece = fg_go(pieces + 2 + (uint16_t)(4 * head));
        for (uint8_t left = LONGEST_HEAD; left; left--) {
            *end++ = (char)fg_take(&piece);
            uint8_t code = fg_take(&piece);
            if (code == FG_NO_PIECE) break;
            piece = fg_go(pieces + (uint16_t)(4 * code));
        }
        *end = 0;
        bits = (uint8_t)(bits << 1);
        if (fg_match_letters(query, letters) != FG_NO_MATCH) {
            bits |= 1;
            filter->first_head = head;
            if (!filter->last_head) filter->last_head = head;
        }
        query->possible_heads[head / 8] = bits;
    }
}
