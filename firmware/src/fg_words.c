/* From a word to its letters, and back. Mirrors flashgram/reference/words.py. */
#include "fg_internal.h"

/* Where a word's codes begin. The first is a head and the rest are tails, the last of them a final one. */
static FG_APART fg_address seek(const fg_state *state, fg_word word) {
    uint8_t first_final = fg_byte(state->image + FG_AT_FIRST_FINAL_CODE), rank = fg_rank_of(word);
    fg_cursor cursor = fg_go(fg_block(state, fg_class_of(word)) + FG_IN_BANDS);
    uint8_t size = fg_take(&cursor);
    for (uint8_t runs = rank / FG_SPELLING_RUN + 1; runs; runs--) { /* past the bands, then past whole runs */
        fg_skip(&cursor, size);
        size = fg_take(&cursor);
    }
    for (rank %= FG_SPELLING_RUN; rank; rank--) {
        fg_skip(&cursor, 1);
        fg_skip_below(&cursor, first_final);
    }
    return fg_where(cursor);
}

/* Writes a word in lower case, with its marks. Returns whether it has any. */
static FG_APART bool expand(fg_address pieces, fg_address codes, char *text) {
    bool marked = false;
    fg_cursor piece = fg_go(pieces + 2 + (uint16_t)(4 * fg_byte(codes)));
    for (;;) {
        uint8_t byte = fg_take(&piece);
        *text++ = (char)byte;
        if (byte <= FG_CAPITAL_MARK) {
            if (!byte) return marked;
            marked = true;
        }
        uint8_t code = fg_take(&piece);
        if (code == FG_NO_PIECE) code = fg_byte(++codes);
        piece = fg_go(pieces + (uint16_t)(4 * code));
    }
}

/* A mark flips the case of the letter behind it. */
static FG_APART void apply_capitals(const fg_state *state, char *text, uint8_t capital) {
    for (char *marked = text;; marked++) {
        if (*marked == FG_CAPITAL_MARK) {
            capital ^= FG_CAPITALS;
            continue;
        }
        if (capital) fg_change_case(state, marked, marked, FG_TO_CAPITAL);
        capital = 0;
        if (!(*text++ = *marked)) return;
    }
}

void fg_write_word(const fg_state *state, fg_word word, uint8_t role, char *text) {
    role &= FG_CAPITALS;
    if (expand(state->image + FG_AT_PIECES, seek(state, word), text) || role) apply_capitals(state, text, role);
}

void fg_spell(const fg_state *state, fg_word word, char text[FG_WORD_SIZE]) {
    *text = 0;
    if (word >= FG_FIRST_WORD) fg_write_word(state, word, fg_role_of(state, word), text);
}

/* Spells the word only as far as it agrees with the key. */
static FG_APART bool matches(fg_address pieces, fg_address codes, uint8_t capital, const fg_key *key) {
    const char *wanted = key->bytes;
    uint8_t capitals = 0, left = key->size;
    fg_cursor piece = fg_go(pieces + 2 + (uint16_t)(4 * fg_byte(codes)));
    while (left) {
        uint8_t byte = fg_take(&piece), code = fg_take(&piece);
        if (byte == FG_CAPITAL_MARK) {
            capital ^= 1;
        } else {
            if (byte != (uint8_t)*wanted++) return false;
            capitals = fg_digest(capitals, capital);
            capital = 0;
            left--;
        }
        if (code == FG_NO_PIECE) code = fg_byte(++codes);
        if (byte) piece = fg_go(pieces + (uint16_t)(4 * code));
    }
    return !key->same_case || capitals == key->capitals;
}

/* Turns most words away by their head. Its second byte counts too: whole alphabets share their first. */
FG_INLINE bool may_match(fg_address pieces, fg_address codes, const fg_key *key) {
    fg_cursor head = fg_go(pieces + 2 + (uint16_t)(4 * fg_byte(codes)));
    uint8_t byte = fg_take(&head);
    if (byte == (uint8_t)key->bytes[0]) {
        uint8_t code = fg_take(&head);
        if (code == FG_NO_PIECE || key->size == 1) return true;
        byte = fg_byte(pieces + (uint16_t)(4 * code));
        if (byte == (uint8_t)key->bytes[1]) return true;
    }
    if (byte == FG_CAPITAL_MARK) return true; /* as a branch: avr-gcc would compute the comparison's value */
    return false;
}

/* The first match from `word` on, or FG_NO_WORD. `last` is FG_NO_WORD, or `word` itself to try just that one.
 * Without a key, every word matches. */
fg_word fg_search(const fg_state *state, const fg_key *key, fg_word word, fg_word last) {
    fg_address pieces = state->image + FG_AT_PIECES;
    uint8_t first_final = fg_byte(state->image + FG_AT_FIRST_FINAL_CODE);
    for (; word <= last; word = (fg_word)((word | 0xFF) + 1)) {
        if (fg_class_of(word) >= fg_byte(state->image + FG_AT_CLASSES)) break;
        fg_address block = fg_block(state, fg_class_of(word));
        uint8_t end = fg_byte(block + FG_IN_BANDS - 1 + fg_byte(block + FG_IN_BANDS));
        uint8_t capital = (fg_byte(block + FG_IN_ROLE) & FG_CAPITALS) != 0;
        if (fg_rank_of(word) >= end) continue;
        if (!key || !key->size) return word;
        if (word == last) end = (uint8_t)(fg_rank_of(word) + 1);
        fg_address codes = seek(state, word);
        do {
            if (may_match(pieces, codes, key) && matches(pieces, codes, capital, key)) return word;
            fg_cursor cursor = fg_go(codes + 1);
            fg_skip_below(&cursor, first_final);
            if (++word % FG_SPELLING_RUN == 0) fg_skip(&cursor, 1);
            codes = fg_where(cursor);
        } while (fg_rank_of(word) != end);
    }
    return FG_NO_WORD;
}
