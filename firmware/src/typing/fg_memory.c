/* A cache of recent words. Mirrors flashgram/runtime/reference/typing/memory.py, which explains how they are weighed. */
#include "fg_typing.h"

#define EXPECTED (FG_CERTAIN / 32) /* a word that the model finds likelier than this needs no entry */
#define SAME_CONTEXT 16

/* Stands for the word before. */
FG_INLINE uint8_t context_of(const fg_state *state) {
    return (uint8_t)(5 * fg_class_of(state->context.last) + fg_rank_of(state->context.last));
}

FG_NOINLINE uint8_t fg_entry_size(const uint8_t *entry) {
    uint8_t size = FG_KNOWN_ENTRY_BYTES;
    if (entry[FG_IN_USES] & FG_SPELLED) {
        for (entry += FG_IN_WORD + 1; *entry++;) size++;
    }
    return size;
}

/* A word that is in the list already gives up that place, and any other the last. */
FG_INLINE void offer(const fg_query *query, const uint8_t *entry, uint32_t share) {
    fg_guess *slot = query->last, *behind = NULL;
    fg_word word = FG_UNKNOWN_WORD;
    if (entry[FG_IN_USES] & FG_SPELLED) {
        if (fg_match_letters(query, fg_letters_in(entry)) != query->wanted) return;
    } else {
        word = fg_search(query->keyboard.state, &query->key.filter, fg_word_in(entry), 1);
        if (!fg_is_found(word)) return;
        share += fg_probability(query->keyboard.state, word);
        for (slot = query->best; slot != query->last && slot->word != word;) slot++;
    }
    for (; share > slot->probability; behind = slot--) {
        if (behind) *behind = *slot;
        slot->word = word;
        slot->probability = share;
        slot->learned = fg_letters_in(entry);
        if (slot == query->best) break;
    }
}

/* Offers each entry's word, and returns the weight for fg_scale that makes all probabilities sum to 1. */
static uint8_t recall(const fg_query *query) {
    uint32_t left = FG_CERTAIN / 2;
    uint8_t recency = 255;
    for (const uint8_t *entry = query->keyboard.memory; *entry; entry += fg_entry_size(entry)) {
        uint8_t weight = entry[FG_IN_USES] & FG_MOST_USES;
        if (entry[FG_IN_AFTER] == context_of(query->keyboard.state)) weight = (uint8_t)(weight * SAME_CONTEXT);
        uint32_t share = fg_scale(fg_scale(left, weight), recency);
        left -= share;
        recency = (uint8_t)(recency - recency / 32);
        offer(query, entry, share);
    }
    uint8_t unshared = (uint8_t)((uint16_t)(2 * (uint16_t)(left >> 16)) >> 8); /* left >> 23, so in 256ths */
    uint16_t total = (uint16_t)(256 + 128 - unshared);
    return (uint8_t)((uint16_t)-total / total + 1); /* 256 * 256 / total */
}

void fg_use_memory(fg_keyboard *keyboard, void *buffer, uint16_t size) {
    keyboard->recall = NULL;
    if (size < FG_MIN_MEMORY) return;
    keyboard->recall = recall;
    keyboard->memory = buffer;
    keyboard->memory_end = keyboard->memory + size;
    fg_forget_all(keyboard);
}

void fg_forget_all(fg_keyboard *keyboard) {
    if (keyboard->recall) *keyboard->memory = 0;
}

void fg_read_token(fg_token *token, const char *text) {
    const fg_state *state = token->query.keyboard.state;
    token->text = text;
    token->end = fg_token_end(state, text, false);
    token->word = fg_look_up(state, text, token->end, &token->query.key);
    token->query.how = FG_WHOLE;
    token->first = token->size = 0;
    if (fg_class_of(token->word) >= FG_FIRST_WORD_CLASS) {
        token->size = fg_role_of(state, fg_class_of(token->word)) & FG_PUNCTUATION ? 0 : FG_KNOWN_ENTRY_BYTES;
    } else if (fg_kind_at(state, text) == FG_LETTER) {
        uint8_t size = FG_IN_WORD + 1;
        for (text = token->text; text != token->end; size++) {
            if (*text++ == '.' || size > FG_IN_WORD + FG_MAX_WORD_BYTES) return; /* "late.see" lacks a space */
        }
        token->size = size;
        token->first = FG_SPELLED;
    }
}

/* Capitals do not count. */
bool fg_holds(const fg_token *token, const uint8_t *entry) {
    if (!(*entry & FG_SPELLED)) return fg_word_in(entry) == token->word;
    if (!token->first || fg_entry_size(entry) != token->size) return false;
    return fg_match_letters(&token->query, fg_letters_in(entry)) & FG_FORGIVEN;
}

void fg_write_entry(const fg_token *token, uint8_t *entry, uint8_t after) {
    *entry++ = token->first;
    *entry++ = after;
    entry[0] = fg_rank_of(token->word);
    entry[1] = fg_class_of(token->word);
    if (!(token->first & FG_SPELLED)) return;
    for (const char *text = token->text; text != token->end;) *entry++ = (uint8_t)*text++;
    *entry = 0;
}

/* The entries before the word's own move back over it. If it has none, the oldest drop out. */
FG_INLINE void remember(fg_token *token) {
    const fg_keyboard *keyboard = &token->query.keyboard;
    uint8_t *entry = keyboard->memory, *next;
    for (; !*entry || !fg_holds(token, entry); entry = next) {
        if (*entry && (next = entry + fg_entry_size(entry)) + token->size < keyboard->memory_end) continue;
        if (!token->first && fg_probability(keyboard->state, token->word) >= EXPECTED) return;
        *entry = token->first;
        entry[token->size] = 0;
        break;
    }
    token->first = *entry;
    if ((token->first & FG_MOST_USES) != FG_MOST_USES) token->first++;
    for (next = entry + token->size; entry != keyboard->memory;) *--next = *--entry;
    fg_write_entry(token, keyboard->memory, context_of(keyboard->state));
}

FG_NOINLINE void fg_learn(fg_keyboard *keyboard, const char *line) {
    fg_token token;
    if (!keyboard->recall) return;
    token.query.keyboard = *keyboard;
    fg_start_line(token.query.keyboard.state);
    for (; *(line = fg_skip_spaces(token.query.keyboard.state, line)); line = token.end) {
        fg_read_token(&token, line);
        if (token.size) remember(&token);
        fg_advance(token.query.keyboard.state, token.word);
    }
}

void fg_forget(fg_keyboard *keyboard, const char *words) {
    fg_token token;
    if (!keyboard->recall) return;
    token.query.keyboard = *keyboard;
    for (; *(words = fg_skip_spaces(keyboard->state, words)); words = token.end) {
        fg_read_token(&token, words);
        uint8_t *kept = keyboard->memory;
        for (uint8_t *entry = kept, size; *entry; entry += size) {
            size = fg_entry_size(entry);
            if (fg_holds(&token, entry)) continue;
            for (uint8_t i = 0; i < size; i++) *kept++ = entry[i];
        }
        *kept = 0;
    }
}
