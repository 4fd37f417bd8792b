/* From a prompt to a whole sentence. Mirrors flashgram/runtime/reference/writing/sentences.py. */
#include "fg_writing.h"

#define WORK_A_TRY 12   /* this bounds the time */
#define LAST_POSITION 8 /* any later place in a sentence is much like this one */

/* Counts the words since the text's last stop. A mark that clings to the stop, such as a closing quote, is none. */
static uint8_t position_after(const char *text) {
    uint8_t position = 0;
    for (char before = ' '; *text; before = *text++) {
        if (*text == '.' || *text == '!' || *text == '?') {
            position = 0;
        } else if (before == ' ' && *text != ' ' && position < LAST_POSITION) {
            position++;
        }
    }
    return position;
}

static void read_prompt(fg_draft *draft, const char *text) {
    fg_state *state = draft->state;
    fg_sentence *sentence = draft->sentence;
    draft->work = WORK_A_TRY * (sentence->tries > FG_DEFAULT_TRIES ? sentence->tries : FG_DEFAULT_TRIES);
    draft->about = sentence->about;
    draft->context = state->context;
    draft->role = state->role;
    draft->position = position_after(text);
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
    bool has_topics = draft->phrases.topics != draft->phrases.joints;
    if (!draft->about && has_topics && state->context.last != FG_END_OF_LINE) {
        draft->about = fg_find_topic(draft, text);
        sentence->is_off_topic = !draft->about;
    }
}

/* The further the temperature is above 1, the more sentences the word tables write. */
static void write(fg_draft *draft) {
    fg_state *state = draft->state;
    bool is_wild = state->temperature > 100 && fg_random_byte(state) + 100u < state->temperature;
    if (!is_wild && fg_write_by_phrases(draft)) {
        draft->sentence->kind = FG_FROM_PHRASES;
    } else if (fg_write_by_words(draft)) {
        draft->sentence->kind = FG_FROM_WORDS;
    }
}

fg_result fg_start_sentence(fg_state *state, fg_sentence *sentence, const char *text) {
    fg_prompt(state, text);
    sentence->kind = sentence->width || sentence->about ? FG_NOT_FOUND : FG_SAMPLED; /* a plain line meets no wish */
    sentence->is_off_topic = false;
    if (sentence->kind == FG_SAMPLED && (sentence->tries <= 1 || FG_IS_GREEDY(state))) return FG_OK;

    fg_draft draft;
    draft.state = state;
    draft.sentence = sentence;
    read_prompt(&draft, text);
    write(&draft);
    uint8_t size = sentence->size;
    fg_restart_draft(&draft);
    sentence->size = size;
    return sentence->kind == FG_NOT_FOUND ? FG_NO_SENTENCE : FG_OK;
}

fg_result fg_next_in_sentence(fg_state *state, fg_sentence *sentence, char text[FG_WORD_SIZE]) {
    if (sentence->kind == FG_SAMPLED) return fg_next(state, text);
    if (sentence->kind == FG_NOT_FOUND) return FG_NO_SENTENCE;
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
