/* Split a prompt as the training text was split, and look its words up. Mirrors flashgram/reference/prompt.py. */
#include "fg_internal.h"

FG_INLINE bool is_alphanumeric(uint8_t kind) { return kind == FG_LETTER || kind == FG_DIGIT; }

static FG_APART const char *skip_spaces(const fg_state *state, const char *text) {
    while (*text && fg_kind_at(state, text) == FG_SPACE) text = fg_past_letter(text);
    return text;
}

/* If `open_ended`, the text is still being typed, so a last apostrophe or hyphen belongs to its word. */
static FG_APART const char *token_end(const fg_state *state, const char *text, bool open_ended) {
    uint8_t kind = fg_kind_at(state, text);
    bool is_word = is_alphanumeric(kind);
    for (;;) {
        uint8_t before = kind;
        text = fg_past_letter(text);
        kind = fg_kind_at(state, text);
        if (kind == FG_MARK) continue;
        if (!is_word) break;
        if (is_alphanumeric(kind)) continue;
        const char *next = *text ? fg_past_letter(text) : text;
        uint8_t after = fg_kind_at(state, next);
        if (kind == FG_COMMA && before == FG_DIGIT && after == FG_DIGIT) continue;
        if (kind != FG_JOINER || !(is_alphanumeric(after) || (open_ended && !*next && *text != '.'))) break;
    }
    return text;
}

/* The key for words that begin with the text. What is too long for a word gets a key that matches none. */
static FG_APART void make_key(const fg_state *state, const char *text, const char *end, fg_key *key) {
    char *bytes = key->bytes;
    uint8_t capitals = 0;
    while (text < end && bytes <= key->bytes + FG_MAX_WORD_BYTES) {
        char *folded = fg_change_case(state, text, bytes, FG_TO_LOWER);
        capitals = fg_digest(capitals, folded != NULL);
        if (folded) {
            text = fg_past_letter(text);
            while (++bytes < folded) capitals = fg_digest(capitals, false);
        } else {
            *bytes++ = *text++;
        }
    }
    *bytes = 0;
    key->size = (uint8_t)(bytes - key->bytes);
    key->capitals = capitals;
    key->same_case = fg_byte(state->image + FG_AT_TOKENIZED);
}

/* An unknown word as a context. Its last letter hints at its part of speech, and so may a capital. */
FG_INLINE fg_word unknown_context(uint8_t first, uint8_t last, bool tokenized) {
    uint8_t hint = tokenized && (uint8_t)(first - 'A') < 26 ? 32 : last >= '@' ? last & 31 : 0;
    return fg_word_at(fg_class_of(FG_UNKNOWN_WORD), hint);
}

/* In tokenized text "The" and "the" are two words, so there one of the same case is preferred. */
static FG_APART void read_word(fg_state *state, const char *text, fg_key *key) {
    if (!text) return;
    const char *end = token_end(state, text, false);
    make_key(state, text, end, key);
    key->size++;
    key->capitals = fg_digest(key->capitals, false);
    bool tokenized = key->same_case;
    fg_word word = unknown_context((uint8_t)*text, (uint8_t)end[-1], tokenized);
    key->same_case = false;
    for (fg_word found = FG_FIRST_WORD; (found = fg_search(state, key, found, FG_NO_WORD)) != FG_NO_WORD;) {
        word = found;
        if (key->same_case == tokenized) break;
        key->same_case = true;
    }
    fg_advance(state, word);
}

/* Finds the last two tokens, not counting an unfinished word if `open_ended`. Returns where the rest begins. */
FG_INLINE const char *find_context(const fg_state *state, const char *text, bool open_ended, const char **a,
                                   const char **b) {
    *a = *b = NULL;
    while (*(text = skip_spaces(state, text))) {
        const char *end = token_end(state, text, open_ended);
        if (open_ended && !*end && is_alphanumeric(fg_kind_at(state, text))) break;
        *a = *b;
        *b = text;
        text = end;
    }
    return text;
}

/* The key is the caller's scratch space, so that fg_suggest needs only one. */
static FG_APART const char *read_context(fg_state *state, const char *text, bool open_ended, fg_key *key) {
    const char *a, *b;
    text = find_context(state, text, open_ended, &a, &b);
    fg_start_line(state);
    read_word(state, a, key);
    read_word(state, b, key);
    return text;
}

FG_APART void fg_prompt(fg_state *state, const char *text) {
    fg_key key;
    read_context(state, text, false, &key);
}

FG_APART uint8_t fg_suggest(fg_state *state, const char *text, fg_guess *best, uint8_t count) {
    fg_key key;
    text = read_context(state, text, true, &key);
    const char *end = text;
    while (*end) end++;
    make_key(state, text, end, &key);
    return fg_rank(state, &key, FG_PUNCTUATION, best, count);
}

const char *fg_unfinished(const fg_state *state, const char *text) {
    const char *a, *b;
    return find_context(state, text, true, &a, &b);
}
