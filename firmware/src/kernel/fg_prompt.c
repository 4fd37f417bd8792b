/* Look up the words of a prompt. Mirrors flashgram/runtime/reference/reader.py. */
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
