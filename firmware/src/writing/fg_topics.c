/* What a question is about. Mirrors flashgram/runtime/reference/writing/topics.py. */
#include "fg_writing.h"

#define SHORTEST_PLURAL 5 /* bytes; so long a word is also looked up without its last one */
#define WORK_A_LOOK_UP 28

/* The most telling topics come first in their list, which ends where the joints begin. */
fg_word fg_find_topic(fg_draft *draft, const char *text) {
    const fg_state *state = draft->state;
    fg_address best = draft->phrases.joints;
    for (const char *end; draft->work > 0 && *(text = fg_skip_spaces(state, text)); text = end) {
        end = fg_token_end(state, text, false);
        if (end == text + 1) continue;
        for (uint8_t dropped = 0; dropped <= (end - text >= SHORTEST_PLURAL); dropped++) {
            fg_key key;
            best = fg_find_listed(draft->phrases.topics, best, fg_look_up(state, text, end - dropped, &key));
            draft->work -= WORK_A_LOOK_UP;
        }
    }
    return best == draft->phrases.joints ? FG_END_OF_LINE : fg_number(best);
}
