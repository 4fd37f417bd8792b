/* A sentence in the making. Mirrors flashgram/runtime/reference/writing/draft.py. */
#include "fg_writing.h"

#define SHORTEST 3 /* tokens before a stop */

FG_NOINLINE int16_t fg_room_after(int16_t room, const char *text) {
    for (; *text && room >= 0; text++) {
        if (!fg_is_continuation(*text)) room--;
    }
    return room;
}

bool fg_add_word(fg_draft *draft, fg_word word) {
    fg_sentence *sentence = draft->sentence;
    char text[FG_WORD_SIZE];
    fg_word modifier = draft->modifier;
    if (modifier && word == draft->about && word != modifier && draft->state->context.last != modifier) {
        fg_add_word(draft, modifier);
    }
    if (sentence->size == FG_LONGEST_SENTENCE) return false;
    sentence->words[sentence->size++] = word;
    draft->work--;
    fg_write(draft->state, word, text);
    draft->room_left = fg_room_after(draft->room_left, text);
    return draft->room_left >= 0;
}

void fg_restart_draft(fg_draft *draft) {
    fg_state *state = draft->state;
    state->context.last = draft->context.before_last;
    fg_advance(state, draft->context.last);
    state->role = draft->role;
    state->written = draft->sentence->size = 0;
    draft->room_left = draft->room;
    draft->work--;
}

/* The wanted word goes to one of the first four places, by chance. */
static FG_NOINLINE bool try_words(fg_draft *draft) {
    fg_state *state = draft->state;
    fg_word lacking = draft->about;
    uint8_t place = fg_random_byte(state) % 4, needs_stop = fg_field(state, FG_AT_NEEDS_STOP);
    fg_restart_draft(draft);
    do {
        uint8_t barred = state->written ? 0 : FG_PUNCTUATION;
        if (needs_stop) barred |= FG_BAR_END;
        if (draft->position + state->written < SHORTEST) barred |= FG_STOP;
        fg_word word = lacking && state->written == place ? lacking : fg_choose(state, barred);
        if (word == FG_END_OF_LINE) break;
        if (!fg_is_found(word) || !fg_add_word(draft, word)) return false;
        if (word == lacking) lacking = FG_END_OF_LINE;
    } while (!(needs_stop && state->role & FG_STOP));
    return !lacking;
}

bool fg_write_by_words(fg_draft *draft) {
    do {
        if (try_words(draft)) return true;
        draft->work -= draft->state->written; /* a word that is drawn takes twice the time */
    } while (draft->work > 0);
    return false;
}
