/* From letters to the words that begin with them. */
#include "fg_internal.h"

static bool matches(const fg_filter *filter, const fg_state *state, fg_word word) {
    const fg_key *key = (const fg_key *)filter;
    char text[FG_WORD_SIZE - 1];
    const char *stored = text;
    if (!*key->bytes) return true;
    const char *marks = fg_expand(state, word, text);
    while ((uint8_t)marks[-1] <= FG_SKIP_MARK) marks--;
    for (const char *wanted = key->bytes; *wanted;) {
        if (*wanted++ != *stored++) return false;
    }
    if (key->whole && stored != marks) return false;

    /* Each mark is the distance to the next capital, plus one. Flipping their bits leaves those that differ. */
    uint8_t capitals = key->capitals;
    for (uint8_t bit = 1, byte; (byte = (uint8_t)*marks++) != 0;) {
        while (--byte) bit = (uint8_t)(bit << 1);
        capitals ^= bit;
    }
    if (fg_role_of(state, fg_class_of(word)) & FG_CAPITALS) capitals ^= 1;
    return !(capitals & key->compared);
}

/* A word takes the longest head that it can. So a matching word has the longest head that the key begins with, or a
 * head that begins with the key; and the heads are in alphabetical order. */
FG_INLINE void find_heads(const fg_state *state, fg_key *key) {
    fg_address pieces = state->image + FG_AT_PIECES;
    uint8_t heads = fg_field(state, FG_AT_HEADS);
    key->filter.first_head = key->filter.last_head = 0;
    for (uint8_t head = 0; head < heads; head++) {
        fg_cursor piece = fg_go(pieces + 2 + (uint16_t)(4 * head));
        const char *wanted = key->bytes;
        while (fg_take(&piece) == (uint8_t)*wanted) {
            uint8_t code = fg_take(&piece);
            wanted++;
            if (code == FG_NO_PIECE) {
                key->filter.first_head = key->filter.last_head = head;
                break;
            }
            piece = fg_go(pieces + (uint16_t)(4 * code));
        }
        if (!*wanted && !key->whole) key->filter.last_head = head;
    }
}

FG_NOINLINE void fg_make_key(const fg_state *state, const char *text, const char *end, bool whole, fg_key *key) {
    char *bytes = key->bytes;
    uint8_t capitals = 0, bit = 1;
    while (text < end && bytes <= key->bytes + FG_MAX_WORD_BYTES) {
        char *written = fg_change_case(state, text, bytes, FG_TO_LOWER);
        if (written) {
            capitals |= bit;
            text = fg_past_letter(text);
        } else {
            *bytes = *text++;
            written = bytes + 1;
        }
        for (; bytes < written; bytes++) bit = (uint8_t)(bit << 1);
    }
    *bytes = 0;
    key->filter.heads = NULL;
    key->filter.accepts = matches;
    key->whole = whole;
    key->capitals = capitals;
    key->compared = fg_field(state, FG_AT_TOKENIZED) ? (uint8_t)(bit - 1) : 0;
    find_heads(state, key);
}

FG_NOINLINE fg_word fg_search(const fg_state *state, const fg_filter *filter, fg_word word, uint8_t count) {
    for (; count; word++, count--) {
        fg_cursor heads;
        uint8_t left = fg_open_class(state, fg_class_of(word), &heads);
        if (left <= fg_rank_of(word)) break;
        left -= fg_rank_of(word);
        if (!filter) return word;
        if (fg_class_of(word) < FG_FIRST_WORD_CLASS) break;
        if (left > count) left = count;
        fg_skip(&heads, fg_rank_of(word));
        uint8_t span = filter->last_head - filter->first_head;
        if (!(count = fg_find_within(heads, left, filter->first_head, span, filter->heads))) break;
        word += (uint8_t)(left - count);
        if (filter->accepts(filter, state, word)) return word;
    }
    return FG_NO_WORD;
}
