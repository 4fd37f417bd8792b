/* Split a prompt as the training text was split, and look its words up. Mirrors flashgram/image/prompt.py. */
#include <string.h>

#include "fg_internal.h"

typedef struct {
    const char *start, *end;
} span;

FG_INLINE bool is_alphanumeric(uint8_t kind) { return kind == FG_LETTER || kind == FG_DIGIT; }

/* Moves `token` on to the next one, which is empty at the end of the text. Returns whether it is a word.
 * If `open_ended`, the text is still being typed, so a last apostrophe or hyphen belongs to its word. */
static bool next_token(const fg_state *state, span *token, bool open_ended) {
    fg_letter letter;
    letter.next = token->end;
    do {
        token->start = token->end = letter.next;
        if (!*letter.next) return false;
        fg_read_letter(state, letter.next, &letter);
    } while (letter.kind == FG_SPACE);

    bool is_word = is_alphanumeric(letter.kind);
    while (*(token->end = letter.next)) {
        uint8_t before = letter.kind;
        fg_read_letter(state, letter.next, &letter);
        uint8_t kind = letter.kind;
        if (kind == FG_MARK) continue;
        if (!is_word) break;
        if (is_alphanumeric(kind)) continue;
        if (!(kind == FG_JOINER || (kind == FG_COMMA && before == FG_DIGIT))) break;
        if (!*letter.next) {
            if (open_ended && (*token->end | 2) != '.') continue; /* neither a comma nor a full stop */
            break;
        }
        fg_read_letter(state, letter.next, &letter);
        if (!(letter.kind == FG_DIGIT || (letter.kind == FG_LETTER && kind == FG_JOINER))) break;
    }
    return is_word;
}

/* What is too long to be a word gets a key that matches none. */
static void make_key(const fg_state *state, span token, bool whole, fg_key *key) {
    char *end = key->bytes, *limit = end + FG_MAX_WORD_BYTES;
    uint8_t capitals = 0;
    while (token.start < token.end && end <= limit) {
        fg_letter letter;
        char *first = end;
        fg_read_letter(state, token.start, &letter);
        if (letter.folded) {
            end = fg_write_letter(end, letter.folded);
        } else {
            while (token.start < letter.next && end <= limit) *end++ = *token.start++;
        }
        token.start = letter.next;
        for (; first < end; first++, letter.capital = false) capitals = fg_digest(capitals, letter.capital);
    }
    *end = 0;
    key->size = (uint8_t)(end - key->bytes + whole);
    key->capitals = whole ? fg_digest(capitals, 0) : capitals;
    key->same_case = fg_byte(state->image + FG_AT_TOKENIZED);
}

/* In tokenized text "The" and "the" are two words, so there the same case is tried first. */
static fg_word look_up(const fg_state *state, span token, fg_key *key) {
    make_key(state, token, true, key);
    for (;; key->same_case = false) {
        fg_word word = fg_search(state, key, FG_FIRST_WORD, FG_NO_WORD);
        if (word != FG_NO_WORD) return word;
        if (!key->same_case) return FG_UNKNOWN_WORD;
    }
}

/* The key is the caller's scratch space, so that fg_suggest needs only one. */
static void read_context(fg_state *state, const char *text, const char *end, fg_key *key) {
    span token = {text, text}, last[2] = {{NULL, NULL}, {NULL, NULL}};
    while (next_token(state, &token, false), token.start < end) {
        last[0] = last[1];
        last[1] = token;
    }
    fg_start_line(state);
    for (const span *word = last; word < last + 2; word++) {
        if (word->start) fg_advance(state, look_up(state, *word, key));
    }
}

FG_APART void fg_prompt(fg_state *state, const char *text) {
    fg_key key;
    read_context(state, text, text + strlen(text), &key);
}

const char *fg_unfinished(const fg_state *state, const char *text) {
    span token = {text, text};
    bool is_word;
    do is_word = next_token(state, &token, true);
    while (*token.end);
    return is_word ? token.start : token.end;
}

FG_APART uint8_t fg_suggest(fg_state *state, const char *text, fg_guess *best, uint8_t count) {
    fg_key key;
    span begun = {fg_unfinished(state, text), text + strlen(text)};
    read_context(state, text, begun.start, &key);
    make_key(state, begun, false, &key);
    return fg_rank(state, &key, FG_PUNCTUATION, best, count);
}
