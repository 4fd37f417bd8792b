/* From a word to its letters. flashgram/image/spelling.py says how they are stored. */
#include "fg_internal.h"

FG_NOINLINE char *fg_expand(const fg_state *state, fg_word word, char text[FG_WORD_SIZE - 1]) {
    uint8_t first_final = fg_field(state, FG_AT_FIRST_FINAL_CODE), rank = fg_rank_of(word);
    fg_address pieces = state->image + FG_AT_PIECES;
    fg_cursor cursor;
    uint8_t size = (uint8_t)(fg_open_class(state, fg_class_of(word), &cursor) - rank - 1);
    fg_skip(&cursor, rank);
    uint8_t code = fg_take(&cursor);
    for (uint8_t runs = rank / FG_SPELLING_RUN + 1; runs; runs--) { /* past the other heads, then past whole runs */
        fg_skip(&cursor, size);
        size = fg_take(&cursor);
    }
    fg_skip_finals(&cursor, rank % FG_SPELLING_RUN, first_final);
    fg_address tails = fg_where(cursor);

    for (cursor = fg_go(pieces + 2 + (uint16_t)(4 * code)); (*text = (char)fg_take(&cursor)) != 0; text++) {
        code = fg_take(&cursor);
        if (code == FG_NO_PIECE) code = fg_byte(tails++);
        cursor = fg_go(pieces + (uint16_t)(4 * code));
    }
    return text;
}

FG_NOINLINE void fg_apply_capitals(const fg_state *state, char *text, uint8_t role) {
    char *marks = text, *letter = text;
    while ((uint8_t)*marks > FG_SKIP_MARK) marks++;
    for (uint8_t mark; (mark = (uint8_t)*marks) != 0;) {
        *marks++ = 0;
        letter += mark - 1;
        if (mark == FG_FLIP_FIRST) {
            role ^= FG_CAPITALS;
        } else if (mark == FG_SKIP_MARK) {
            letter--;
        } else {
            fg_change_case(state, letter, letter, FG_TO_CAPITAL);
        }
    }
    if (role & FG_CAPITALS) fg_change_case(state, text, text, FG_TO_CAPITAL);
}

void fg_spell(const fg_state *state, fg_word word, char text[FG_WORD_SIZE]) {
    *text = 0;
    if (fg_class_of(word) < FG_FIRST_WORD_CLASS) return;
    fg_expand(state, word, text);
    fg_apply_capitals(state, text, fg_role_of(state, fg_class_of(word)));
}

/* After two capitals in a row, all further letters are capitals. */
void fg_spell_suggestion(const fg_state *state, const fg_guess *guess, char text[FG_WORD_SIZE]) {
    fg_spell(state, guess->word, text);
    if (guess->word == FG_UNKNOWN_WORD) {
        const char *learned = guess->learned;
        for (char *end = text; (*end++ = *learned++) != 0;) {}
    }
    for (uint8_t capitals = state->typed_capitals; *text; text++) {
        bool is_capital = capitals & 1;
        capitals >>= 1;
        if (!is_capital) continue;
        if (capitals & (*text & 0x80 ? 2 : 1)) capitals = UINT8_MAX;
        fg_change_case(state, text, text, FG_TO_CAPITAL);
    }
}
