/* Write a line, word by word. */
#include "fg_internal.h"

/* Whether greedy decoding has had this context before. The trail starts afresh at each power of two, as in Brent's
 * method, so it comes to lie within any cycle, however long. */
static bool has_returned(fg_state *state) {
    uint8_t written = state->written;
    fg_word *step = state->trail;
    for (uint8_t left = state->trail_size; left; left--, step++) {
        if (step[0] == state->context.before_last && step[1] == state->context.last) return true;
    }
    bool is_power_of_two = !(written & (uint8_t)(written - 1));
    if (written >= FG_TRAIL && is_power_of_two) {
        state->trail_size = 0;
        step = state->trail;
    }
    if (state->trail_size < FG_TRAIL) {
        state->trail_size++;
        step[0] = state->context.before_last;
        step[1] = state->context.last;
    }
    return false;
}

void fg_write(fg_state *state, fg_word word, char text[FG_WORD_SIZE]) {
    uint8_t before = state->role;
    state->written++;
    fg_advance(state, word);
    if (!(before & FG_GLUE_RIGHT || state->role & FG_GLUE_LEFT)) *text++ = ' ';
    const char *end = fg_expand(state, state->context.last, text);
    bool ends_in_a_mark = (uint8_t)end[-1] <= FG_SKIP_MARK;
    if (ends_in_a_mark || state->role & FG_CAPITALS) fg_apply_capitals(state, text, state->role);
    if (before & FG_STOP && !fg_field(state, FG_AT_TOKENIZED)) fg_change_case(state, text, text, FG_TO_CAPITAL);
}

fg_result fg_next(fg_state *state, char text[FG_WORD_SIZE]) {
    if (state->written >= state->length) return FG_LENGTH;
    if (FG_IS_GREEDY(state) && has_returned(state)) return FG_CYCLE;
    fg_word word = fg_choose(state, 0);
    if (word == FG_END_OF_LINE || !fg_is_found(word)) return FG_END;
    fg_write(state, word, text);
    return FG_OK;
}
