/* Look up the words of a prompt. */
#include "fg_internal.h"

/* In tokenized text "The" and "the" are two words. So there the search goes on from the first of any case, for one of
 * the same case. */
fg_word fg_look_up(const fg_state *state, const char *text, const char *end, fg_key *key) {
    fg_make_key(state, text, end, true, key);
    uint8_t compared = key->compared, word_class = FG_FIRST_WORD_CLASS;
    fg_word word = fg_unknown_context((uint8_t)*text, (uint8_t)end[-1], compared);
    key->compared = 0;
    while (word_class < fg_field(state, FG_AT_CLASSES)) {
        fg_word found = fg_search(state, &key->filter, fg_word_at(word_class, 0), 255);
        if (fg_is_found(found)) {
            word = found;
            if (key->compared == compared) break;
            key->compared = compared;
        } else {
            word_class++;
        }
    }
    return word;
}

const char *fg_read_context(fg_state *state, const char *text, bool open_ended, fg_key *key) {
    const char *last[2];
    text = fg_last_tokens(state, text, open_ended, last);
    fg_start_line(state);
    for (const char **token = last; token < last + 2; token++) {
        if (*token) fg_advance(state, fg_look_up(state, *token, fg_token_end(state, *token, false), key));
    }
    return text;
}

void fg_prompt(fg_state *state, const char *text) {
    fg_key key;
    fg_read_context(state, text, false, &key);
}

uint8_t fg_suggest(fg_state *state, const char *text, fg_guess *best, uint8_t count) {
    fg_key key;
    fg_read_unfinished(state, fg_read_context(state, text, true, &key), &key);
    return fg_rank(state, *key.bytes ? &key.filter : NULL, FG_PUNCTUATION | FG_BAR_END, best, count);
}

#define ENTRY_BYTES 3 /* of an asking word: its hash, and its roles */

FG_NOINLINE uint8_t fg_asking_roles(const fg_state *state, const char *word, const char *end) {
    uint16_t hash = 0;
    while (word < end) {
        char lower[FG_LETTER_BYTES], *letter_end = fg_change_case(state, word, lower, FG_TO_LOWER);
        if (letter_end) {
            word = fg_past_letter(word);
        } else {
            *lower = *word++;
            letter_end = lower + 1;
        }
        for (const char *byte = lower; byte < letter_end; byte++) hash = (uint16_t)(31 * hash + (uint8_t)*byte);
    }
    fg_image list = fg_section(state, FG_ASKING_WORDS);
    for (uint16_t count = (uint16_t)list.size / ENTRY_BYTES; count; count /= 2) { /* a binary search */
        fg_address middle = list.start + ENTRY_BYTES * (count / 2);
        uint16_t listed = fg_number(middle);
        if (listed == hash) return fg_byte(middle + 2);
        if (listed < hash) {
            list.start = middle + ENTRY_BYTES;
            count--;
        }
    }
    return 0;
}
