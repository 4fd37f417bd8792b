/* What a question is about. Mirrors flashgram/runtime/reference/writing/topics.py, which explains the rules. */
#include "fg_writing.h"

#define SHORTEST_STEM 3  /* bytes */
#define LONGEST_ENDING 6 /* bytes */
#define TERM_SHARE (FG_CERTAIN / 16)
#define UNLISTED 0x8000u
#define NO_RANK UINT16_MAX
#define WORK_A_LOOK_UP 40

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

FG_NOINLINE void fg_find_topic(fg_draft *draft, const char *text) {
    fg_state *state = draft->state;
    uint16_t best = NO_RANK;
    fg_word before = FG_END_OF_LINE;
    bool follows_a_noun = false;
    for (const char *end; draft->work > 0 && *(text = fg_skip_spaces(state, text)); text = end) {
        fg_word word = keyword_of(draft, text, end = fg_token_end(state, text, false));
        uint16_t rank = NO_RANK;
        bool is_noun = false; /* or an adjective */
        for (fg_address at = draft->phrases.topics; word && at != draft->phrases.joints; at += 2) {
            fg_word listed = fg_number(at);
            if (fg_class_of(listed) != fg_class_of(word)) continue;
            uint16_t place = (uint16_t)((uint16_t)(at - draft->phrases.topics) | (listed == word ? 0 : UNLISTED));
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
