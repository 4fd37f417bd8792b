/* The best words for letters or keys, from the model and the memory. Mirrors flashgram/runtime/reference/typing/suggestions.py. */
#include "fg_typing.h"

FG_NOINLINE uint8_t fg_find_words(fg_keyboard *keyboard, const char *text, const char *keys, uint8_t how,
                                  fg_guess *best, uint8_t count) {
    fg_query query;
    uint8_t left = count;
    if (!count) return 0;
    query.keyboard = *keyboard;
    query.last = best + count - 1;
    query.wanted = FG_EXACT;
    text = fg_read_context(query.keyboard.state, text, !keys, &query.key);
    if (keys) text = keys;
    query.how = *text ? how : 0; /* before the first key, every word matches */
    const char *end = text;
    while (*end) end++;
    fg_make_key(query.keyboard.state, text, end, false, &query.key);
    for (bool is_last = query.how;; is_last = true) { /* only letters are forgiven, in a second round */
        if (is_last) fg_use_matcher(&query);
        fg_rank(query.keyboard.state, &query.key.filter, FG_PUNCTUATION | FG_BAR_END, query.best = best, left);
        uint8_t scale = query.keyboard.recall ? query.keyboard.recall(&query) : 0;
        for (; fg_is_found(best->word); best++) {
            best->probability = fg_scale(best->probability, scale);
            if (!--left) return count;
        }
        if (is_last) return (uint8_t)(count - left);
        query.wanted = FG_FORGIVEN;
    }
}

/* Splitting text is slow, and only its last three tokens matter. A run between spaces that holds a visible ASCII
 * character or a letter of two bytes has at least one. */
static const char *end_of(const char *text) {
    const char *at = text;
    while (*at) at++;
    for (uint8_t runs = 0, has_token = false; at != text; at--) {
        uint8_t byte = (uint8_t)at[-1];
        if ((byte > ' ' && byte < 0x7F) || (byte >= 0xC3 && byte < 0xE0)) has_token = true;
        if (byte != ' ' || !has_token) continue;
        if (++runs == 3) break;
        has_token = false;
    }
    return at;
}

uint8_t fg_complete(fg_keyboard *keyboard, const char *text, fg_guess *best, uint8_t count) {
    return fg_find_words(keyboard, end_of(text), NULL, 0, best, count);
}

uint8_t fg_keypad(fg_keyboard *keyboard, const char *text, const char *keys, fg_guess *best, uint8_t count) {
    return fg_find_words(keyboard, end_of(text), keys, FG_BY_KEYS, best, count);
}

uint8_t fg_keypad_whole(fg_keyboard *keyboard, const char *text, const char *keys, fg_guess *best, uint8_t count) {
    return fg_find_words(keyboard, end_of(text), keys, FG_BY_KEYS | FG_WHOLE, best, count);
}

void fg_spell_guess(const fg_keyboard *keyboard, const fg_guess *guess, char text[FG_WORD_SIZE]) {
    const char *learned = fg_learned(guess);
    fg_spell(keyboard->state, guess->word, text);
    if (!learned) return;
    while ((*text++ = *learned++) != 0) {}
}
