/* Write a sentence from an opener and an ending, or else word by word.
 * Mirrors flashgram/reference/writing.py, which explains the rules. */
#include "fg_writing.h"

#define SHORTEST 3         /* tokens before a stop, if they are written word by word */
#define DRAWS 6            /* attempts to draw a phrase that the settings allow */
#define ROOM_A_TOKEN 8     /* characters: about twice a token's width, since the other phrase needs room too */
#define USUAL_OPENER 4     /* tokens */
#define WORK_A_SEARCH 256  /* it reads every phrase */
#define WORK_LEFT_OVER 352 /* for the word tables */
#define STEP 46073u        /* in 65536ths; its multiples keep as far apart as any step's */
#define SAME_WORD 8        /* the score of a phrase's word that is the one sought */
#define SAME_CLASS 4       /* and of one that only shares its class */
#define LUCK 128           /* a random byte is added to so many times the score, so that a prompt has several replies */

/* flashgram/image/phrases.py writes the section, and fg_check.c has checked it. */
enum { TOPICS_AT = 0, JOINTS_AT = 2, COMMON_WORDS = 4 + FG_UNKNOWN_CONTEXTS, JOINT_HEADER = 4 };

FG_NOINLINE int16_t fg_room_after(int16_t room, const char *text) {
    for (; *text && room >= 0; text++) {
        if (!fg_is_continuation(*text)) room--;
    }
    return room;
}

/* Returns false once the draft is too long or too wide. */
static bool add_word(fg_draft *draft, fg_word word) {
    fg_sentence *sentence = draft->sentence;
    char text[FG_WORD_SIZE];
    fg_word modifier = draft->modifier;
    if (modifier && word == draft->about && word != modifier && draft->state->context.last != modifier) {
        add_word(draft, modifier);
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

/* One try with the word tables. The wanted word comes first. */
static FG_NOINLINE bool write_by_words(fg_draft *draft) {
    fg_state *state = draft->state;
    uint8_t needs_stop = fg_field(state, FG_AT_NEEDS_STOP);
    fg_restart_draft(draft);
    do {
        uint8_t barred = state->written ? 0 : FG_PUNCTUATION;
        if (needs_stop) barred |= FG_BAR_END;
        if (draft->position + state->written < SHORTEST) barred |= FG_STOP;
        fg_word word = draft->about && !state->written ? draft->about : fg_choose(state, barred);
        if (word == FG_END_OF_LINE) break;
        if (!fg_is_found(word) || !add_word(draft, word)) return false;
    } while (!(needs_stop && state->role & FG_STOP));
    return true;
}

void fg_open_phrases(fg_draft *draft) {
    fg_image section = fg_section(draft->state, FG_PHRASES);
    draft->topics = draft->joints = draft->end = section.start + section.size;
    if (!section.size) return;
    draft->common_words = section.start + COMMON_WORDS;
    draft->topics = section.start + fg_number(section.start + TOPICS_AT);
    draft->joints = section.start + fg_number(section.start + JOINTS_AT);
    draft->classes = fg_field(draft->state, FG_AT_CLASSES);
}

static fg_address endings_of(fg_address joint) {
    fg_address entry = joint + JOINT_HEADER;
    for (bool is_last = false; !is_last; entry = fg_next_entry(entry)) is_last = fg_byte(entry) == 255;
    return entry;
}

/* A word is its class and its rank, or one byte above the classes that names a common word. */
FG_NOINLINE uint8_t fg_read_phrase(fg_draft *draft, fg_address entry) {
    fg_word *words = draft->phrase;
    uint8_t count = 0;
    for (fg_address at = entry + 2, end = fg_next_entry(entry); at != end; count++) {
        uint8_t code = fg_byte(at++);
        *words++ = code < draft->classes ? fg_word_at(code, fg_byte(at++))
                                         : fg_number(draft->common_words + 2 * (code - draft->classes));
    }
    return count;
}

FG_INLINE bool is_short(const fg_draft *draft, uint8_t tokens) { return ROOM_A_TOKEN * (tokens - 1) <= draft->room; }

/* Draws by the high byte of the draft's point, and leaves in that where it fell within the entry. A phrase that is too
 * long passes its turn to the next. */
fg_address fg_draw_phrase(fg_draft *draft, fg_address table) {
    fg_state *state = draft->state;
    for (uint8_t left = DRAWS; left; left--, draft->point = fg_random_wide(state)) {
        uint8_t below = 0, place = 0;
        draft->work--;
        for (fg_address entry = table;; entry = fg_next_entry(entry)) {
            uint8_t last = fg_byte(entry);
            if (last >= draft->point >> 8 && is_short(draft, fg_read_phrase(draft, entry))) {
                draft->point = (uint16_t)((uint16_t)(draft->point - below * 256u) / (uint16_t)(last + 1 - below) << 8);
                return entry;
            }
            below = (uint8_t)(last + 1);
            if (!below || ++place == state->top_k || below * 25u > state->temperature * 64u) break;
        }
    }
    return table;
}

static bool add_phrase(fg_draft *draft, fg_address entry, uint8_t skipped) {
    for (uint8_t count = fg_read_phrase(draft, entry); skipped < count; skipped++) {
        fg_word word = draft->phrase[skipped];
        if (!add_word(draft, draft->about && word == draft->found ? draft->about : word)) return false;
    }
    return true;
}

/* Writes on from the place that was chosen, and draws what that leaves open. Returns whether the sentence fits. */
static bool write_from_place(fg_draft *draft) {
    fg_address endings = endings_of(draft->joint), opener = draft->entry, ending = 0;
    fg_restart_draft(draft);
    draft->sentence->endings = 0;
    if (opener >= endings) {
        if (draft->position) return add_phrase(draft, opener, draft->skipped);
        ending = opener;
        opener = 0;
    }
    if (!opener) opener = fg_draw_phrase(draft, draft->joint + JOINT_HEADER);
    if (!add_phrase(draft, opener, draft->skipped)) return false;
    draft->sentence->ending_at = draft->sentence->size;
    draft->sentence->endings = endings;
    return add_phrase(draft, ending ? ending : fg_draw_phrase(draft, endings), 0);
}

/* Two bytes of the generator move on by a fixed step, and where they fall within a joint chooses its phrases.
 * Returns false for a point past the last joint, which stands for the word tables. */
static FG_NOINLINE bool choose_any_joint(fg_draft *draft) {
    fg_generator *random = &draft->state->random;
    uint16_t point = (uint16_t)(fg_pair(random->a, random->b) + STEP), weight;
    random->a = (uint8_t)(point >> 8);
    random->b = (uint8_t)point;
    fg_address joint = draft->joints;
    for (; point >= (weight = fg_number(joint)); point = (uint16_t)(point - weight)) {
        joint += JOINT_HEADER + fg_number(joint + 2);
        if (joint == draft->end) return false;
    }
    draft->joint = joint;
    draft->point = (uint16_t)(fg_long_pair(point, 0) / weight);
    return true;
}

static FG_NOINLINE int8_t likeness(fg_word one, fg_word other) {
    return one == other ? SAME_WORD : fg_class_of(one) == fg_class_of(other) ? SAME_CLASS : 0;
}

/* Chooses the place if it is the best so far. The draft's phrase has a word like the one sought, at `at`. */
static FG_NOINLINE void consider(fg_draft *draft, int8_t at, uint8_t count, bool is_ending) {
    const fg_word *words = draft->phrase;
    int8_t due = (int8_t)(draft->position - (is_ending ? USUAL_OPENER : 0)); /* tokens to skip */
    int8_t skipped = (int8_t)(!draft->about ? at + 1 : due < 0 ? 0 : due < at ? due : at);
    uint8_t rest = (uint8_t)(count - skipped);
    if ((is_ending && rest < 2) || !is_short(draft, rest)) return;

    int8_t score = likeness(words[at], draft->favoured);
    if (draft->position) {
        if (skipped) score = (int8_t)(score + likeness(words[skipped - 1], draft->last));
        score = (int8_t)(score - 2 * (skipped < due ? due - skipped : skipped - due));
    } else {
        score = (int8_t)(score - count / 4); /* in a short phrase, the wanted word is what the sentence is about */
    }
    int16_t with_luck = (int16_t)(score * LUCK + fg_random_byte(draft->state));
    if (with_luck <= draft->score) return;
    draft->score = with_luck;
    draft->joint = draft->joint_read;
    draft->entry = draft->entry_read;
    draft->skipped = (uint8_t)skipped;
    draft->found = words[at];
}

static bool choose_best_place(fg_draft *draft) {
    fg_word last = draft->context.last;
    fg_address likely_classes = draft->common_words - FG_UNKNOWN_CONTEXTS;
    bool is_unknown = fg_class_of(last) == fg_class_of(FG_UNKNOWN_WORD);
    draft->last = is_unknown ? fg_word_at(fg_byte(likely_classes + fg_rank_of(last)), 255) : last;
    draft->favoured = fg_random_byte(draft->state) & 1 ? draft->about : FG_END_OF_LINE;
    uint8_t sought = fg_class_of(draft->about ? draft->about : draft->last), tables = 0;
    draft->score = INT16_MIN;
    draft->work -= WORK_A_SEARCH;
    for (fg_address entry = draft->joints; entry != draft->end;) {
        draft->joint_read = entry;
        for (entry += JOINT_HEADER, tables = 0; tables < 2; entry = fg_next_entry(entry)) {
            for (uint8_t at = 0, count = fg_read_phrase(draft, draft->entry_read = entry); at < count; at++) {
                if (fg_class_of(draft->phrase[at]) == sought) consider(draft, (int8_t)at, count, tables);
            }
            if (fg_byte(entry) == 255) tables++;
        }
    }
    draft->point = fg_random_wide(draft->state);
    return draft->entry;
}

/* The further the temperature is above 1, the more sentences the word tables write. */
void fg_write_draft(fg_draft *draft) {
    fg_state *state = draft->state;
    bool is_by_words = state->temperature > 100 && fg_random_byte(state) + 100u < state->temperature;
    while (draft->joints != draft->end && !is_by_words) {
        draft->entry = 0;
        draft->skipped = 0;
        if (!(draft->about || draft->position ? choose_best_place(draft) : choose_any_joint(draft))) break;
        if (write_from_place(draft)) {
            draft->sentence->kind = FG_FROM_PHRASES;
            return;
        }
        if (draft->work <= WORK_LEFT_OVER) break;
    }
    while (!write_by_words(draft)) {
        draft->work -= state->written; /* a word that is drawn takes twice the time */
        if (draft->work <= 0) return;
    }
    draft->sentence->kind = FG_FROM_WORDS;
}
