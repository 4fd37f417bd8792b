/* Join an opener and an ending. Mirrors flashgram/runtime/reference/writing/phrases.py, which says why. */
#include "fg_writing.h"

#define DRAWS 16 /* for a phrase that the settings allow */
#define CHARACTERS_A_TOKEN 5
#define USUAL_OPENER 5 /* tokens */
#define BRIDGES 2
#define WORK_A_SEARCH 48

#define GOLDEN_RATIO 40503u /* less one, in 65536ths */

/* A place in a phrase is scored by how much it is like the prompt's end. */
#define SAME_WORD 4
#define SAME_CLASS 2
#define GOOD_ENOUGH (2 * SAME_WORD + 1)
#define POINT 64 /* a random byte is added to so many times the score, so that a prompt has several replies */

static FG_NOINLINE uint8_t read_phrase(fg_draft *draft, fg_address entry) {
    return fg_read_phrase(&draft->phrases, entry, draft->phrase);
}

/* Whether so many tokens take no more than half of the room. */
FG_INLINE bool is_short_enough(const fg_draft *draft, uint8_t tokens) {
    return 2 * CHARACTERS_A_TOKEN * (tokens - 1) <= draft->room;
}

/* Draws by the high byte of the draft's point, and leaves in that where it fell within the entry. */
static FG_NOINLINE fg_address draw(fg_draft *draft, fg_address table) {
    fg_state *state = draft->state;
    for (uint8_t left = DRAWS; left; left--, draft->point = fg_random_wide(state)) {
        fg_address entry = table;
        uint8_t below = 0, place = 0, last;
        for (; (last = fg_byte(entry)) < draft->point >> 8; entry = fg_next_entry(entry), place++) below = (uint8_t)(last + 1);
        draft->point = (uint16_t)((uint16_t)(draft->point - below * 256u) / (uint16_t)(last + 1 - below) << 8);
        bool is_among_best = (!state->top_k || place < state->top_k) && below * 25u <= state->temperature * 64u;
        if (is_among_best && is_short_enough(draft, read_phrase(draft, entry))) return entry;
    }
    return table;
}

static FG_NOINLINE bool add_phrase(fg_draft *draft, fg_address entry, uint8_t skipped) {
    for (uint8_t count = read_phrase(draft, entry); skipped < count; skipped++) {
        fg_word word = draft->phrase[skipped];
        if (!fg_add_word(draft, draft->about && word == draft->wanted ? draft->about : word)) return false;
    }
    return true;
}

/* Writes on from the place that was chosen, and draws what that leaves open. Returns whether the sentence fits. */
static FG_NOINLINE bool write_from_place(fg_draft *draft) {
    fg_address endings = fg_endings_of(draft->joint), opener = draft->entry, ending = 0;
    if (opener >= endings) {
        if (draft->position) return add_phrase(draft, opener, draft->skipped);
        ending = opener;
        opener = 0;
    }
    if (!add_phrase(draft, opener ? opener : draw(draft, draft->joint + FG_JOINT_HEADER), draft->skipped)) return false;
    draft->sentence->ending_at = draft->sentence->size;
    draft->sentence->endings = endings;
    return add_phrase(draft, ending ? ending : draw(draft, endings), 0);
}

/* Two bytes of the generator move on by the golden ratio, and where they fall within a joint chooses its phrases.
 * Returns false for a point past the last joint, which stands for the word tables. */
static FG_NOINLINE bool choose_any_joint(fg_draft *draft) {
    fg_generator *random = &draft->state->random;
    uint16_t point = (uint16_t)(fg_pair(random->a, random->b) + GOLDEN_RATIO), weight;
    random->a = (uint8_t)(point >> 8);
    random->b = (uint8_t)point;
    fg_address joint = draft->phrases.joints;
    for (; point >= (weight = fg_number(joint)); point = (uint16_t)(point - weight)) {
        if ((joint = fg_next_joint(joint)) == draft->phrases.end) return false;
    }
    draft->joint = joint;
    draft->point = (uint16_t)(fg_long_pair(point, 0) / weight);
    return true;
}

static FG_NOINLINE int8_t likeness(fg_word one, fg_word other) {
    return one == other ? SAME_WORD : fg_class_of(one) == fg_class_of(other) ? SAME_CLASS : 0;
}

/* Chooses the phrase if it holds the wanted word at the best place so far. */
static FG_NOINLINE void consider(fg_draft *draft, fg_address joint, fg_address entry, bool is_ending) {
    const fg_state *state = draft->state;
    uint8_t count = read_phrase(draft, entry), at = 0;
    while (at < count && draft->phrase[at] != draft->wanted) at++;
    if (at == count) return;
    draft->work--;

    int8_t due = (int8_t)(draft->position + state->written - (is_ending ? USUAL_OPENER : 0)); /* tokens to skip */
    uint8_t skipped = (uint8_t)(!draft->about ? at + 1 : due < 0 ? 0 : due < at ? due : at);
    uint8_t rest = (uint8_t)(count - skipped);
    if ((is_ending && rest < 2) || !is_short_enough(draft, rest)) return;
    int8_t score = 0;
    if (draft->position) {
        fg_word before = is_ending ? FG_NO_WORD : FG_END_OF_LINE;
        score = (int8_t)(2 * likeness(skipped > 0 ? draft->phrase[skipped - 1] : before, state->context.last) +
                         likeness(skipped > 1 ? draft->phrase[skipped - 2] : before, state->context.before_last) -
                         (skipped < due ? due - skipped : skipped - due));
    }
    int16_t with_luck = (int16_t)(score * POINT + fg_random_byte(draft->state));
    if (with_luck < draft->score) return;
    draft->score = with_luck;
    draft->joint = joint;
    draft->entry = entry;
    draft->skipped = skipped;
}

/* For speed, it reads only the phrases that hold the last byte of the wanted word's code. */
static FG_NOINLINE void choose_best_place(fg_draft *draft) {
    const fg_phrases *phrases = &draft->phrases;
    uint8_t code = fg_last_code_of(phrases, draft->wanted);
    for (fg_address entry = phrases->joints; entry != phrases->end;) {
        fg_address joint = entry;
        entry += FG_JOINT_HEADER;
        for (uint8_t tables = 0; tables < 2;) {
            fg_cursor cursor = fg_go(entry);
            uint8_t cumulative = fg_take(&cursor), left = fg_take(&cursor);
            while (left && fg_take(&cursor) != code) left--;
            if (left) consider(draft, joint, entry, tables);
            if (cumulative == 255) tables++;
            entry = fg_next_entry(entry);
        }
    }
}

/* Returns false if no phrase holds the word, or none at a place that is good enough while a bridge may still help. */
static FG_NOINLINE bool choose_place(fg_draft *draft) {
    fg_state *state = draft->state;
    draft->wanted = fg_stand_in_for(&draft->phrases, draft->about ? draft->about : state->context.last);
    draft->score = draft->about || state->written == BRIDGES ? INT16_MIN : GOOD_ENOUGH * POINT;
    draft->work -= WORK_A_SEARCH;
    choose_best_place(draft);
    draft->point = fg_random_wide(state);
    return draft->entry;
}

bool fg_write_by_phrases(fg_draft *draft) {
    uint8_t bridges = 0;
    if (draft->phrases.joints == draft->phrases.end) return false;
    while (draft->work > 0) {
        fg_restart_draft(draft, bridges);
        draft->entry = 0;
        draft->skipped = 0;
        if (draft->about || draft->position ? choose_place(draft) : choose_any_joint(draft)) {
            if (write_from_place(draft)) return true;
            continue;
        }
        if (draft->about || !draft->position || bridges == BRIDGES) break;
        fg_word bridge = fg_choose(draft->state, FG_STOP | FG_BAR_END);
        if (!fg_is_found(bridge)) break;
        draft->sentence->words[bridges++] = bridge;
    }
    return false;
}
