/* Mirrors flashgram/runtime/reference/writing/sentences.py; docs/method.md says how a sentence is judged. */
#include "fg_sentences.h"

#include "fg_internal.h"

#define LONGEST 22    /* tokens */
#define WORK_A_TRY 24 /* in words at temperature 1; bounds the time */
#define RECENT 8      /* a word that is among the last so many again gains nothing */
#define OPENING 3     /* tokens that gain little, or all sentences would open alike */

/* Scores are in 16ths of a bit. */
#define MOST_GAIN 96
#define MOST_OPENING_GAIN 40
#define FITTING_GAIN 48 /* a context that favours the wanted word so much gets it at once */
#define NO_SCORE INT16_MIN

enum { PLAIN, LACKING_WORD, WRITING, CLOSING, NOT_FOUND };

#define MARK_SIZE 4 /* each opening mark is followed by its closing one */
static const char pairs[] FG_ROM = "(\0\0\0)\0\0\0" "[\0\0\0]\0\0\0" "\"\0\0\0\"\0\0\0" "“\0”\0" "„\0“\0" "«\0\0»\0";

/* How much likelier the context makes a word than it is anywhere: its pointwise mutual information. */
static FG_NOINLINE int16_t gain(const fg_state *state, fg_word word) {
    int16_t here = fg_log2(fg_probability(state, word));
    return (int16_t)(here - fg_log2(fg_probability_from(state, word, FG_ROOT))) >> 4;
}

static FG_NOINLINE void begin_try(fg_state *state, fg_sentence *sentence) {
    state->context.last = sentence->context.before_last;
    state->written = 0;
    fg_advance(state, sentence->context.last);
    state->role = sentence->role;
    sentence->stage = sentence->about ? LACKING_WORD : WRITING;
    sentence->about_at = fg_random_byte(state) & 7;
}

static FG_NOINLINE fg_word choose(fg_state *state, fg_sentence *sentence) {
    fg_word word = sentence->about;
    if (sentence->stage != LACKING_WORD || (state->written != sentence->about_at && gain(state, word) < FITTING_GAIN)) {
        uint8_t barred = state->written ? 0 : FG_PUNCTUATION;
        word = fg_choose(state, fg_field(state, FG_AT_NEEDS_STOP) ? barred | FG_BAR_END : barred);
    }
    if (word == sentence->about) sentence->stage = WRITING;
    return word;
}

static FG_NOINLINE bool has_stopped(const fg_state *state) {
    return state->role & FG_STOP && fg_field(state, FG_AT_NEEDS_STOP);
}

/* The room that is left after a text. */
static FG_NOINLINE int16_t room_after(int16_t room, const char *text) {
    for (; *text; text++) {
        if ((*text & 0xC0) != 0x80) room--;
    }
    return room;
}

/* Writes one sentence unseen, in the room that the width leaves. Returns its score. */
static FG_NOINLINE int16_t try_sentence(fg_state *state, fg_sentence *sentence, int16_t room) {
    fg_word recent[RECENT];
    char text[FG_WORD_SIZE];
    int16_t score = 0;
    begin_try(state, sentence);
    do {
        uint8_t stage = sentence->stage, written = state->written;
        fg_word word = choose(state, sentence);
        if (word == FG_END_OF_LINE) break;
        if (!fg_is_found(word) || word == state->context.last || written == LONGEST) return NO_SCORE;
        int16_t gained = gain(state, word), most = written < OPENING ? MOST_OPENING_GAIN : MOST_GAIN;
        if (gained > most) gained = most;
        /* One bad join spoils a sentence, and the wanted word must fit above all. */
        if (gained < 0 || stage != sentence->stage) gained = (int16_t)(3 * gained);
        for (uint8_t i = 0; i < written && i < RECENT; i++) {
            if (recent[i] == word && gained > 0) gained = 0;
        }
        recent[written % RECENT] = word;
        score = (int16_t)(score + gained);
        fg_write(state, word, text);
        if ((room = room_after(room, text)) < 0) return NO_SCORE;
    } while (!has_stopped(state));
    if (sentence->stage != WRITING) return NO_SCORE;
    return (int16_t)(score / state->written);
}

static FG_NOINLINE bool starts_with(const char *text, const char *mark) {
    for (uint8_t byte; (byte = FG_ROM_BYTE(mark++)) != 0;) {
        if (byte != (uint8_t)*text++) return false;
    }
    return true;
}

FG_INLINE void find_open_marks(fg_sentence *sentence, const char *text) {
    const char **top = sentence->closers;
    for (*top = NULL; *text; text++) {
        if (*top && starts_with(text, *top)) {
            top--;
        } else if (top < sentence->closers + FG_MOST_OPEN) {
            for (const char *mark = pairs; mark < pairs + sizeof pairs; mark += 2 * MARK_SIZE) {
                if (starts_with(text, mark)) *++top = mark + MARK_SIZE;
            }
        }
    }
    sentence->open = (uint8_t)(top - sentence->closers);
}

/* A bracket or a quote, which may stand between a stop and the next sentence. */
FG_INLINE bool ends_in_a_mark(const fg_state *state, const char *text) {
    const char *last = text;
    for (; *text; text = fg_past_letter(text)) {
        if (*text != ' ') last = text;
    }
    return fg_kind_at(state, last) > FG_DIGIT && state->role & FG_MUTED;
}

/* Tries sentences, and leaves the generator where the best one began. Returns false if none was whole. */
static FG_NOINLINE bool find_best(fg_state *state, fg_sentence *sentence, int16_t room) {
    uint8_t tries = sentence->tries;
    int16_t work = (int16_t)(WORK_A_TRY * (tries > FG_DEFAULT_TRIES ? tries : FG_DEFAULT_TRIES)), highest = NO_SCORE;
    if (state->top_k) work >>= 1;
    if (state->top_k || state->temperature != 100) work >>= 3;
    if (sentence->about) work >>= 1;
    state->random.counter ^= 0x55; /* or the tries after the last sentence's best would come again */
    try_sentence(state, sentence, room); /* settles the language; the rarer one would always score higher */
    sentence->role |= state->role & FG_LANGUAGES;
    fg_generator best = state->random;
    do {
        fg_generator seed = state->random;
        int16_t score = try_sentence(state, sentence, room);
        if (score == NO_SCORE) continue;
        if (score > highest) {
            highest = score;
            best = seed;
        }
        if (tries-- <= 1) break;
    } while ((work = (int16_t)(work - state->written - 1)) > 0);
    if (highest == NO_SCORE) return false;
    state->random = best;
    return true;
}

fg_result fg_start_sentence(fg_state *state, fg_sentence *sentence, const char *text) {
    fg_prompt(state, text);
    uint8_t failure = sentence->width || sentence->about ? NOT_FOUND : PLAIN;
    sentence->stage = failure;
    if (failure == PLAIN && (sentence->tries <= 1 || FG_IS_GREEDY(state))) return FG_OK;

    if (ends_in_a_mark(state, text) && fg_role_of(state, fg_class_of(state->context.before_last)) & FG_STOP) fg_advance(state, state->context.before_last);
    sentence->role = (uint8_t)(state->role | (fg_role_of(state, fg_class_of(sentence->about)) & FG_LANGUAGES));
    if (has_stopped(state)) state->context.before_last = state->context.last = FG_END_OF_LINE;
    sentence->context.before_last = state->context.before_last;
    sentence->context.last = state->context.last;
    find_open_marks(sentence, text);
    int16_t room = sentence->width ? room_after(sentence->width - sentence->open, text) : INT16_MAX;
    bool is_found = find_best(state, sentence, room);
    begin_try(state, sentence);
    if (is_found) return FG_OK;
    sentence->stage = failure;
    return failure == PLAIN ? FG_OK : FG_NO_SENTENCE;
}

FG_NOINLINE fg_result fg_next_in_sentence(fg_state *state, fg_sentence *sentence, char text[FG_WORD_SIZE]) {
    if (sentence->stage == PLAIN) return fg_next(state, text);
    if (sentence->stage == NOT_FOUND) return FG_NO_SENTENCE;
    if (sentence->stage != CLOSING) {
        if (state->written >= state->length) return FG_LENGTH;
        fg_word word = choose(state, sentence);
        if (word != FG_END_OF_LINE && fg_is_found(word)) {
            fg_write(state, word, text);
            if (has_stopped(state)) sentence->stage = CLOSING;
            return FG_OK;
        }
        sentence->stage = CLOSING;
    }
    if (!sentence->open) return FG_END;
    const char *mark = sentence->closers[sentence->open--];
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
