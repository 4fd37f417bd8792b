/* What a question is about. Mirrors flashgram/runtime/reference/writing/topics.py. */
#include "fg_writing.h"

#define SHORTEST_PLURAL 5 /* bytes; so long a word is also looked up without its last one */

/* The most telling topics come first. */
static fg_address more_telling(const fg_state *state, const fg_phrases *phrases, const char *text, const char *end,
                               fg_address best) {
    fg_key key;
    return fg_find_listed(phrases->topics, best, 2, fg_look_up(state, text, end, &key));
}

FG_NOINLINE fg_word fg_find_topic(const fg_state *state, const fg_phrases *phrases, const char *text) {
    fg_address best = phrases->stand_ins; /* the topics end there */
    for (const char *end; *(text = fg_skip_spaces(state, text)); text = end) {
        end = fg_token_end(state, text, false);
        if (end == text + 1) continue;
        best = more_telling(state, phrases, text, end, best);
        if (end - text >= SHORTEST_PLURAL) best = more_telling(state, phrases, text, end - 1, best);
    }
    return best == phrases->stand_ins ? FG_END_OF_LINE : fg_number(best);
}
