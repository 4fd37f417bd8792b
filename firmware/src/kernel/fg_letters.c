/* Change the case of letters, and split a prompt as the training text was split. Both work on UTF-8 as it is. */
#include "fg_internal.h"

#define CASE_BIT ('a' - 'A')
#define FIRST_OF_TWO_BYTES 0xC0 /* in UTF-8 */
#define FIRST_OF_THREE_BYTES 0xE0

/* Whether the text sorts before, with or after a stored letter. */
static FG_NOINLINE int8_t compare(const char *text, fg_address letter) {
    fg_cursor cursor = fg_go(letter);
    for (uint8_t left = FG_LETTER_BYTES, byte; left && (byte = fg_take(&cursor)) != 0; left--) {
        uint8_t own = (uint8_t)*text++;
        if (own != byte) return own < byte ? -1 : 1;
    }
    return 0;
}

/* The ranges run downwards, and the last begins at zero. */
FG_NOINLINE uint8_t fg_kind_at(const fg_state *state, const char *text) {
    fg_address range = state->image + fg_number(state->image + FG_AT_KINDS);
    while (compare(text, range) < 0) range += FG_LETTER_BYTES + 1;
    return fg_byte(range + FG_LETTER_BYTES);
}

FG_NOINLINE const char *fg_past_letter(const char *text) {
    while (fg_is_continuation(*++text)) {}
    return text;
}

/* Writes the text's first letter in the other case and returns its end; or returns NULL if there is no other case.
 * A capital has as many bytes as its lower case, so it can be written in place. */
FG_NOINLINE char *fg_change_case(const fg_state *state, const char *text, char *changed, uint8_t direction) {
    uint8_t byte = (uint8_t)*text;
    if (byte < 0x80) {
        uint8_t place = (uint8_t)(byte - (direction == FG_TO_LOWER ? 'A' : 'a'));
        if (place > 'z' - 'a') return NULL;
        *changed++ = (char)(byte ^ CASE_BIT);
        return changed;
    }
    fg_address pair = state->image + fg_number(state->image + FG_AT_CASES);
    for (; fg_byte(pair); pair += 2 * FG_LETTER_BYTES) {
        if (compare(text, pair + direction)) continue;
        fg_cursor other = fg_go(pair + (uint8_t)(FG_LETTER_BYTES - direction));
        for (uint8_t left = FG_LETTER_BYTES; left && (byte = fg_take(&other)) != 0; left--) *changed++ = (char)byte;
        return changed;
    }
    return NULL;
}

/* Looks a letter up in the image's keypad table. One that is not there stands for itself, by its last byte. */
static uint8_t look_up_plain(fg_address image, uint8_t lead, uint8_t middle, uint8_t last) {
    fg_address end = image + fg_number(image + FG_AT_ROOT);
    for (fg_cursor cursor = fg_go(image + fg_number(image + FG_AT_KEYPAD)); fg_where(cursor) < end;) {
        uint8_t row_lead = fg_take(&cursor), row_middle = fg_take(&cursor);
        uint8_t index = last - fg_take(&cursor), count = fg_take(&cursor);
        if (row_lead == lead && row_middle == middle && index < count) {
            fg_skip(&cursor, index);
            return fg_where(cursor) < end ? fg_take(&cursor) : last;
        }
        fg_skip(&cursor, count);
    }
    return last;
}

FG_NOINLINE uint8_t fg_plain_letter(const fg_state *state, const char *letter) {
    uint8_t lead = (uint8_t)letter[0];
    if (lead <= ' ') return 0;
    if (lead >= 'A' && lead <= 'Z') return (uint8_t)(lead - 'A' + 'a');
    if (lead < FIRST_OF_TWO_BYTES) return lead;
    uint8_t middle = 0, last = (uint8_t)letter[1];
    if (lead >= FIRST_OF_THREE_BYTES && last) {
        middle = last;
        last = (uint8_t)letter[2];
    }
    return last ? look_up_plain(state->image, lead, middle, last) : 0;
}

FG_INLINE bool is_alphanumeric(uint8_t kind) { return kind == FG_LETTER || kind == FG_DIGIT; }

const char *fg_skip_spaces(const fg_state *state, const char *text) {
    while (*text && fg_kind_at(state, text) == FG_SPACE) text = fg_past_letter(text);
    return text;
}

/* flashgram/text/tokenizer.py says what each kind does. */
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
