/* Split a prompt as the training text was split. Mirrors flashgram/image/letters.py. */
#include "fg_internal.h"

FG_INLINE bool is_alphanumeric(uint8_t kind) { return kind == FG_LETTER || kind == FG_DIGIT; }

const char *fg_skip_spaces(const fg_state *state, const char *text) {
    while (*text && fg_kind_at(state, text) == FG_SPACE) text = fg_past_letter(text);
    return text;
}

/* flashgram/text/corpus/tokenizer.py says what each kind does. */
const char *fg_token_end(const fg_state *state, const char *text, bool open_ended) {
    uint8_t first = fg_kind_at(state, text), kind = first, before = FG_SPACE;
    for (;;) {
        uint8_t two_before = before;
        before = kind;
        text = fg_past_letter(text);
        kind = fg_kind_at(state, text);
        if (kind == FG_MARK || (kind == FG_PICTURE && first == FG_PICTURE)) continue;
        if (!is_alphanumeric(first)) break;
        if (is_alphanumeric(kind) || kind == FG_TRAILER) continue;
        if (kind == FG_DOT && before == FG_LETTER && two_before == FG_DOT) continue;
        const char *next = *text ? fg_past_letter(text) : text;
        uint8_t after = fg_kind_at(state, next);
        if (kind == FG_COMMA && before == FG_DIGIT && after == FG_DIGIT) continue;
        if (kind != FG_JOINER && kind != FG_DOT) break;
        /* In a model of format 1 the dot is a joiner. */
        if (!is_alphanumeric(after) && !(open_ended && !*next && *text != '.')) break;
    }
    return text;
}

const char *fg_last_tokens(const fg_state *state, const char *text, bool open_ended, const char *last[2]) {
    last[0] = last[1] = NULL;
    while (*(text = fg_skip_spaces(state, text))) {
        const char *end = fg_token_end(state, text, open_ended);
        if (open_ended && !*end && is_alphanumeric(fg_kind_at(state, text))) break;
        last[0] = last[1];
        last[1] = text;
        text = end;
    }
    return text;
}

const char *fg_unfinished(const fg_state *state, const char *text) {
    const char *last[2];
    return fg_last_tokens(state, text, true, last);
}
