/* One list of the best words, from the model and the memory. */
#include "fg_typing.h"

/* Splitting text is slow, and only its last three tokens matter. A token surely begins where a visible ASCII character
 * or a letter of two bytes follows a space. */
FG_INLINE const char *last_three_tokens(const char *text) {
    const char *starts[3] = {text, text, text};
    for (uint8_t before = 0, byte; (byte = (uint8_t)*text) != 0; text++, before = byte) {
        if (before != ' ' || byte <= ' ' || (byte >= 0x7F && byte < 0xC3) || byte >= 0xE0) continue;
        starts[0] = starts[1];
        starts[1] = starts[2];
        starts[2] = text;
    }
    return starts[0];
}

FG_NOINLINE void fg_start_query(fg_query *query, const fg_keyboard *keyboard, const char *text, const char *keys) {
    const char *unfinished = fg_read_context(keyboard->state, last_three_tokens(text), !keys, &query->typed);
    fg_read_unfinished(keyboard->state, keys ? keys : unfinished, &query->typed);
    query->keyboard = keyboard;
    query->state = keyboard->state;
    query->by_keys = query->whole = query->has_met_near_match = false;
    query->wanted = FG_EXACTLY;
    query->accepts = fg_matches_as_wanted;
}

/* A word of the model that is in the list already moves up from its place. Any other word pushes the last one out. */
FG_NOINLINE void fg_offer(const fg_query *query, fg_word word, const char *learned, uint32_t probability) {
    fg_guess *slot = query->best;
    while (slot != query->last && (learned || slot->word != word)) slot++;
    if (probability <= slot->probability) return;
    for (; slot != query->best && probability > slot[-1].probability; slot--) slot[0] = slot[-1];
    *slot = (fg_guess){word, probability, learned};
}

FG_NOINLINE uint8_t fg_finish_list(fg_query *query) {
    uint8_t scale = query->keyboard->offer_memory ? query->keyboard->offer_memory(query) : 0, found = 0;
    for (fg_guess *guess = query->best; guess <= query->last && fg_is_found(guess->word); guess++, found++) {
        guess->probability = fg_scale(guess->probability, scale);
    }
    return found;
}

FG_NOINLINE uint8_t fg_find_words(fg_query *query, fg_guess *best, uint8_t count) {
    query->best = best;
    query->last = best + count - 1;
    fg_rank(query->state, &query->typed.filter, FG_NEVER_OFFERED, best, count);
    return fg_finish_list(query);
}
