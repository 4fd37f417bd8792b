/* A cache of the typist's own words. flashgram/reference/typing/memory.py explains it. */
#include "fg_typing.h"

#define EXPECTED (FG_CERTAIN / 32) /* a word that the model finds likelier than this needs no entry */

FG_NOINLINE fg_hashes fg_hash_context(const fg_state *state) {
    fg_word before_last = state->context.before_last, last = state->context.last;
    return (fg_hashes){(uint8_t)((fg_class_of(before_last) + fg_rank_of(before_last)) << 4) & FG_BEFORE_LAST,
                       (uint8_t)(5 * fg_class_of(last) + fg_rank_of(last))};
}

FG_INLINE void offer_entry(fg_query *query, const uint8_t *entry, uint16_t weight) {
    const fg_state *state = query->state;
    fg_word word = FG_UNKNOWN_WORD;
    const char *learned = NULL;
    uint32_t of_model = 0;
    if (fg_is_spelled(entry)) {
        learned = fg_letters_in(entry);
        if (!query->accepts(query, learned)) return;
    } else {
        word = fg_search(state, &query->typed.filter, fg_word_in(entry), 1);
        if (!fg_is_found(word)) return;
        of_model = fg_probability(state, word);
    }
    fg_offer(query, word, learned, of_model + weight * (FG_CERTAIN / FG_MODEL_WEIGHT));
}

/* Offers each entry's word, and returns the weight for fg_scale that makes all probabilities sum to 1. */
static uint8_t offer_memory(fg_query *query) {
    fg_weighing weighing = fg_start_weighing(query->state);
    for (const uint8_t *entry = query->keyboard->memory; *entry; entry += fg_entry_size(entry)) {
        offer_entry(query, entry, fg_weigh(&weighing, entry));
    }
    return fg_memory_scale(&weighing);
}

void fg_use_memory(fg_keyboard *keyboard, void *buffer, uint16_t size) {
    keyboard->offer_memory = NULL;
    if (size < FG_MIN_MEMORY) return;
    keyboard->offer_memory = offer_memory;
    keyboard->memory = buffer;
    keyboard->memory_end = keyboard->memory + size;
    fg_forget_all(keyboard);
}

void fg_forget_all(fg_keyboard *keyboard) {
    if (keyboard->offer_memory) *keyboard->memory = 0;
}

void fg_read_token(fg_token *token, const fg_keyboard *keyboard, const char *text) {
    const fg_state *state = keyboard->state;
    const char *end = fg_token_end(state, text, false), *stop = text + 1;
    while (stop != end && *stop != '.') stop++;
    fg_word word;
    while (fg_class_of(word = fg_look_up(state, text, end, &token->query.typed)) < FG_FIRST_WORD_CLASS && end != stop) {
        end = stop; /* "late.see" lacks a space */
    }
    token->text = text;
    token->end = end;
    token->word = word;
    token->query.keyboard = keyboard;
    token->query.by_keys = false;
    token->query.whole = true;
    token->is_spelled = fg_class_of(word) < FG_FIRST_WORD_CLASS;
    if (token->is_spelled) {
        bool is_word = fg_kind_at(state, token->query.typed.bytes) == FG_LETTER && end - text <= FG_MAX_WORD_BYTES;
        token->entry_size = (uint8_t)(is_word ? FG_IN_WORD + (end - text) + 1 : 0);
    } else {
        token->entry_size = fg_role_of(state, fg_class_of(word)) & FG_PUNCTUATION ? 0 : FG_KNOWN_ENTRY_BYTES;
    }
}

uint8_t *fg_find_entry_of(const fg_token *token) {
    uint8_t *entry = token->query.keyboard->memory;
    for (uint8_t size; *entry; entry += size) {
        size = fg_entry_size(entry);
        if (size != token->entry_size || fg_is_spelled(entry) != token->is_spelled) continue;
        if (token->is_spelled ? fg_match_letters(&token->query, fg_letters_in(entry)) >= FG_NEARLY
                              : fg_word_in(entry) == token->word) {
            break;
        }
    }
    return entry;
}

void fg_write_entry(const fg_token *token, uint8_t *entry, uint8_t uses, uint8_t after) {
    entry[FG_IN_USES] = token->is_spelled ? uses | FG_SPELLED : uses;
    entry[FG_IN_AFTER] = after;
    entry += FG_IN_WORD;
    if (token->is_spelled) {
        for (const char *text = token->text; text != token->end;) *entry++ = (uint8_t)*text++;
        *entry = 0;
    } else {
        entry[0] = fg_rank_of(token->word);
        entry[1] = fg_class_of(token->word);
    }
}

/* The zero that closes the list. */
static FG_NOINLINE uint8_t *end_of_list(uint8_t *entry) {
    while (*entry) entry += fg_entry_size(entry);
    return entry;
}

static FG_NOINLINE void remove_entry(uint8_t *entry) {
    const uint8_t *end = end_of_list(entry);
    for (const uint8_t *next = entry + fg_entry_size(entry); next <= end;) *entry++ = *next++;
}

/* Removes the entry that is oldest for its uses. memory.py gives the reasons. */
FG_INLINE void make_room(uint8_t *memory) {
    uint8_t *stalest = memory, *oldest = memory;
    uint16_t most = 0;
    for (uint8_t *entry = memory; *entry; entry += fg_entry_size(entry)) {
        uint8_t worth = (uint8_t)(fg_uses_in(entry) * (fg_is_spelled(entry) ? 3 : 2));
        uint16_t staleness = (uint16_t)((uint16_t)(entry - memory) / worth);
        oldest = entry;
        if (staleness < most) continue;
        stalest = entry;
        most = staleness;
    }
    oldest[FG_IN_USES] -= (uint8_t)(fg_uses_in(oldest) / 2);
    remove_entry(stalest);
}

FG_INLINE void remember(const fg_keyboard *keyboard, const fg_token *token) {
    uint8_t *entry = fg_find_entry_of(token), uses = fg_uses_in(entry), size = token->entry_size;
    if (uses) {
        remove_entry(entry);
    } else if (!token->is_spelled && fg_probability(keyboard->state, token->word) >= EXPECTED) {
        return;
    }
    uint8_t *end;
    while (keyboard->memory_end - (end = end_of_list(keyboard->memory)) <= size) make_room(keyboard->memory);
    for (uint8_t *from = end + 1, *to = from + size; from != keyboard->memory;) *--to = *--from;
    if (uses < FG_MOST_USES) uses++;
    fg_hashes context = fg_hash_context(keyboard->state);
    fg_write_entry(token, keyboard->memory, uses | context.before_last, context.last);
}

void fg_learn_token(const fg_token *token) {
    if (token->entry_size) remember(token->query.keyboard, token);
    fg_advance(token->query.keyboard->state, token->word);
}

FG_NOINLINE void fg_learn(fg_keyboard *keyboard, const char *line) {
    fg_token token;
    if (!keyboard->offer_memory) return;
    fg_start_line(keyboard->state);
    for (; *(line = fg_skip_spaces(keyboard->state, line)); line = token.end) {
        fg_read_token(&token, keyboard, line);
        fg_learn_token(&token);
    }
}

FG_NOINLINE void fg_forget(fg_keyboard *keyboard, const char *words) {
    fg_token token;
    if (!keyboard->offer_memory) return;
    for (; *(words = fg_skip_spaces(keyboard->state, words)); words = token.end) {
        fg_read_token(&token, keyboard, words);
        for (uint8_t *entry; *(entry = fg_find_entry_of(&token));) remove_entry(entry);
    }
}
