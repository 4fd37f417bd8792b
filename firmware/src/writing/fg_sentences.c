/* From a prompt to a whole sentence. Mirrors flashgram/reference/writing.py, which explains
 * the rules. */
#include "fg_writing.h"

#define WORK_A_TRY 12     /* a sentence is given up after so much work for each of its tries */
#define WORK_A_LOOK_UP 40 /* of a word of a question */
#define LAST_POSITION 8   /* any later place in a sentence is much like this one */
#define SHORTEST_STEM 3   /* bytes that a word keeps without its ending, so that "king" is no form of "k" */
#define LONGEST_ENDING 6  /* bytes */
#define TERM_SHARE (FG_CERTAIN / 16)
#define UNLISTED 0x8000u
#define NO_RANK UINT16_MAX

typedef struct {
    char opening[4], closing[4];
} pair;

/* The first two close with a stop, which takes the place of the sentence's own. */
static const pair pairs[] FG_ROM = {{"¿", "?"},   {"¡", "!"}, {"(", ")"}, {"[", "]"},
                                    {"\"", "\""}, {"“", "”"}, {"„", "“"}, {"«", "»"}};

static FG_NOINLINE bool starts_with(const char *text, const char *mark) {
    for (uint8_t byte; (byte = FG_ROM_BYTE(mark++)) != 0;) {
        if (byte != (uint8_t)*text++) return false;
    }
    return true;
}

/* Notes in the sentence what closes the brackets and quotes that the text leaves open. */
static void find_open_marks(fg_sentence *sentence, const char *text) {
    uint8_t open = 0;
    for (; *text; text++) {
        if (open && starts_with(text, sentence->closers[open - 1])) {
            open--;
        } else if (open < FG_MOST_OPEN) {
            for (const pair *marks = pairs; marks < pairs + sizeof pairs / sizeof *pairs; marks++) {
                if (starts_with(text, marks->opening)) sentence->closers[open++] = marks->closing;
            }
        }
    }
    sentence->open = open;
}

/* How many words the text's last sentence has. A mark that clings to the stop before it, such as a closing quote, is
 * none. A sentence that begins as a question does, with "what" or the like, counts as finished and so has none. */
static uint8_t position_after(const fg_state *state, const char *text) {
    const char *first = text;
    uint8_t position = 0;
    for (char before = ' '; *text; before = *text++) {
        if (*text == '.' || *text == '!' || *text == '?') {
            position = 0;
        } else if (before == ' ' && *text != ' ' && position < LAST_POSITION && !position++) {
            first = text;
        }
    }
    /* Other scripts have other stops, and some have no spaces between their words. */
    if (state->role & FG_STOP) return 0;
    if (!position) return !(state->role & FG_PUNCTUATION);
    return fg_asking_roles(state, first, fg_token_end(state, first, false)) & FG_OPENER ? 0 : position;
}

/* The model's word for a token, with or without its ending. FG_END_OF_LINE if it has none, or if the token only asks. */
static FG_NOINLINE fg_word keyword_of(fg_draft *draft, const char *token, const char *end) {
    const fg_state *state = draft->state;
    if (fg_asking_roles(state, token, end) & FG_NO_KEYWORD) return FG_END_OF_LINE;
    for (const char *cut = end;;) {
        if (cut == end || (cut == end - 1 && *cut == 's') || fg_asking_roles(state, cut, end) & FG_ENDING) {
            fg_key key;
            fg_word word = fg_look_up(state, token, cut, &key);
            draft->work -= WORK_A_LOOK_UP;
            if (fg_class_of(word) >= FG_FIRST_WORD_CLASS) return word;
        }
        if (--cut - token < SHORTEST_STEM || end - cut > LONGEST_ENDING) return FG_END_OF_LINE;
    }
}

/* Sets the draft's `about` and `modifier`, if the model knows the question's topic. It changes the state's context. */
static FG_NOINLINE void find_topic(fg_draft *draft, const char *text) {
    fg_state *state = draft->state;
    uint16_t best = NO_RANK;
    fg_word before = FG_END_OF_LINE;
    bool follows_a_noun = false;
    for (const char *end; draft->work > 0 && *(text = fg_skip_spaces(state, text)); text = end) {
        fg_word word = keyword_of(draft, text, end = fg_token_end(state, text, false));
        uint16_t rank = NO_RANK;
        bool is_noun = false; /* or an adjective */
        for (fg_address at = draft->topics; word && at != draft->joints; at += 2) {
            fg_word listed = fg_number(at);
            if (fg_class_of(listed) != fg_class_of(word)) continue;
            uint16_t place = (uint16_t)((uint16_t)(at - draft->topics) | (listed == word ? 0 : UNLISTED));
            is_noun = rank != NO_RANK;
            if (place < rank) rank = place;
        }
        if (!(is_noun && follows_a_noun) && fg_probability(state, word) < TERM_SHARE) before = FG_END_OF_LINE;
        if (rank < best || (rank != NO_RANK && before && before == draft->about && !draft->modifier)) {
            draft->modifier = before;
            draft->about = word;
        }
        if (rank < best) best = rank;
        follows_a_noun = is_noun;
        fg_advance(state, before = word);
    }
}

static void read_prompt(fg_draft *draft, const char *text) {
    fg_state *state = draft->state;
    fg_sentence *sentence = draft->sentence;
    draft->work = WORK_A_TRY * (sentence->tries > FG_DEFAULT_TRIES ? sentence->tries : FG_DEFAULT_TRIES);
    draft->about = sentence->about;
    draft->modifier = sentence->modifier;
    draft->context = state->context;
    draft->role = state->role;
    draft->position = position_after(state, text);
    find_open_marks(sentence, text);
    draft->room = sentence->width ? fg_room_after((int16_t)(sentence->width - sentence->open), text) : INT16_MAX;
    fg_open_phrases(draft);
    if (draft->position) return;

    draft->context.before_last = draft->context.last = FG_END_OF_LINE;
    draft->role |= FG_STOP;
    if (!draft->about && draft->topics != draft->joints && state->context.last != FG_END_OF_LINE) {
        find_topic(draft, text);
        sentence->is_off_topic = !draft->about;
    }
}

fg_result fg_start_sentence(fg_state *state, fg_sentence *sentence, const char *text) {
    fg_prompt(state, text);
    sentence->kind = sentence->width || sentence->about ? FG_NOT_FOUND : FG_SAMPLED; /* if no sentence is found */
    sentence->is_off_topic = false;
    if (sentence->kind == FG_SAMPLED && (sentence->tries <= 1 || FG_IS_GREEDY(state))) return FG_OK;

    fg_draft draft;
    draft.state = state;
    draft.sentence = sentence;
    read_prompt(&draft, text);
    fg_write_draft(&draft);
    uint8_t size = sentence->size;
    if (state->role & FG_STOP && sentence->open && sentence->closers[sentence->open - 1] <= pairs[1].closing) size--;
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

uint8_t fg_write_about(const fg_state *state, fg_sentence *sentence, const char *text) {
    fg_word modifier = FG_END_OF_LINE, word = FG_END_OF_LINE;
    for (const char *end; *(text = fg_skip_spaces(state, text)); text = end) {
        fg_key key;
        if (modifier) return false;
        modifier = word;
        word = fg_look_up(state, text, end = fg_token_end(state, text, false), &key);
        if (fg_is_barred(state, fg_class_of(word), FG_PUNCTUATION)) return false;
    }
    sentence->about = word;
    sentence->modifier = modifier;
    return true;
}
