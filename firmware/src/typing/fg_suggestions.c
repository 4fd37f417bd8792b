/* Words for letters or for keys. */
#include "fg_typing.h"

uint8_t fg_find_by_letters(const fg_keyboard *keyboard, const char *text, fg_typo_search *search, fg_guess *best,
                           uint8_t count) {
    fg_query query;
    uint8_t possible_heads[FG_HEAD_SET_BYTES];
    if (!count) return 0;
    fg_start_query(&query, keyboard, text, NULL);
    fg_filter_by_heads(&query, possible_heads);
    uint8_t found = fg_find_words(&query, best, count);
    if (found < count && query.has_met_near_match) { /* the list is not full, so the search has seen every word */
        query.wanted = FG_NEARLY;
        found += fg_find_words(&query, best + found, count - found);
    }
    return found ? found : fg_find_typos(&query, search);
}

FG_NOINLINE uint8_t fg_find_by_keys(const fg_keyboard *keyboard, const char *text, const char *keys, bool whole,
                                    fg_guess *best, uint8_t count) {
    fg_query query;
    uint8_t possible_heads[FG_HEAD_SET_BYTES];
    if (!count) return 0;
    fg_start_query(&query, keyboard, text, keys);
    query.by_keys = true;
    query.whole = whole && *query.typed.bytes; /* before the first key, every word matches */
    fg_filter_by_heads(&query, possible_heads);
    return fg_find_words(&query, best, count);
}

uint8_t fg_complete(fg_keyboard *keyboard, const char *text, fg_guess *best, uint8_t count) {
    return fg_find_by_letters(keyboard, text, fg_skim_class, best, count);
}

uint8_t fg_keypad(fg_keyboard *keyboard, const char *text, const char *keys, fg_guess *best, uint8_t count) {
    return fg_find_by_keys(keyboard, text, keys, false, best, count);
}

uint8_t fg_keypad_whole(fg_keyboard *keyboard, const char *text, const char *keys, fg_guess *best, uint8_t count) {
    return fg_find_by_keys(keyboard, text, keys, true, best, count);
}
