/* From a prompt to a whole sentence. Mirrors flashgram/runtime/reference/writing/sentences.py. */
#include "fg_writing.h"

#define WORK_A_TRY 4    /* words; this bounds the time */
#define LAST_POSITION 8 /* any later place in a sentence is much like this one */

enum { PLAIN, CHOSEN, NOT_FOUND };

/* Counts the tokens since the text's last stop. Marks after a stop, such as a closing quote, do not count. */
static uint8_t position_after(const fg_state *state, const char *text) {
    uint8_t position = 0;
    for (; *(text = fg_skip_spaces(state, text)); text = fg_token_end(state, text, false)) {
        if (*text == '.' || *text == '!' || *text == '?') {
            position = 0;
        } else if (position < LAST_POSITION && (position || fg_kind_at(state, text) <= FG_DIGIT)) {
            position++;
        }
    }
    return position;
}

static FG_NOINLINE void read_prompt(fg_draft *draft, const char *text) {
    fg_state *state = draft->state;
    fg_sentence *sentence = draft->sentence;
    draft->about = sentence->about;
    draft->context = state->context;
    draft->role = state->role;
    draft->position = position_after(state, text);
    if (state->role & FG_STOP) {
        draft->position = 0; /* the stop may be that of another script */
    } else if (!(state->role & FG_PUNCTUATION) && !draft->position) {
        draft->position = 1; /* and so may the words */
    }
    fg_find_open_marks(sentence, text);
    draft->room = sentence->width ? fg_room_after((int16_t)(sentence->width - sentence->open), text) : INT16_MAX;
    fg_open_phrases(state, &draft->phrases);
    if (draft->position) return;

    draft->context.before_last = draft->context.last = FG_END_OF_LINE;
    draft->role |= FG_STOP;
    bool has_topics = draft->phrases.topics != draft->phrases.stand_ins;
    if (!draft->about && has_topics && state->context.last != FG_END_OF_LINE) {
        draft->about = fg_find_topic(state, &draft->phrases, text);
        sentence->is_off_topic = !draft->about;
    }
}

/* Above temperature 1, the phrases write only one sentence in so many. */
static FG_NOINLINE bool write(fg_draft *draft) {
    fg_state *state = draft->state;
    uint8_t tries = draft->sentence->tries;
    int16_t work = WORK_A_TRY * (tries > FG_DEFAULT_TRIES ? tries : FG_DEFAULT_TRIES);
    bool is_wild = state->temperature > 100 && fg_random_wide(state) % state->temperature >= 100;
    draft->work = work;
    if (!is_wild && fg_write_by_phrases(draft)) return true;
    draft->sentence->endings = 0;
    draft->work = work;
    draft->role |= fg_role_of(state, fg_class_of(draft->about)) & FG_LANGUAGES;
    return fg_write_by_words(draft);
}

fg_result fg_start_sentence(fg_state *state, fg_sentence *sentence, const char *text) {
    bool has_wishes = sentence->width || sentence->about;
    fg_prompt(state, text);
    sentence->kind = PLAIN;
    sentence->is_off_topic = false;
    sentence->endings = 0;
    if (!has_wishes && (sentence->tries <= 1 || FG_IS_GREEDY(state))) return FG_OK;

    fg_draft draft;
    draft.state = state;
    draft.sentence = sentence;
    read_prompt(&draft, text);
    sentence->kind = write(&draft) ? CHOSEN : has_wishes ? NOT_FOUND : PLAIN;
    uint8_t size = sentence->size;
    fg_restart_draft(&draft, 0);
    sentence->size = size;
    return sentence->kind == NOT_FOUND ? FG_NO_SENTENCE : FG_OK;
}

fg_result fg_next_in_sentence(fg_state *state, fg_sentence *sentence, char text[FG_WORD_SIZE]) {
    if (sentence->kind == PLAIN) return fg_next(state, text);
    if (sentence->kind == NOT_FOUND) return FG_NO_SENTENCE;
    if (state->written < sentence->size) {
        if (state->written >= state->length) return FG_LENGTH;
        fg_write(state, sentence->words[state->written], text);
        return FG_OK;
    }
    if (!sentence->open) return FG_END;
    const char *mark = sentence->closers[--sentence->open];
    while ((*text++ = (char)FG_ROM_BYTE(mark++)) != 0) {}
    return FG_OK;
}

uint8_t fg_write_about(const fg_state *state, fg_sentence *sentence, const char *word) {
    fg_key key;
    fg_word found = FG_END_OF_LINE;
    const char *end = word;
    for (const char *next = word; *next;) {
        if (*next++ != ' ') end = next;
    }
    if (end != word) {
        found = fg_look_up(state, word, end, &key);
        if (fg_is_barred(state, fg_class_of(found), FG_PUNCTUATION)) return false;
    }
    sentence->about = found;
    return true;
}
