/* The likeliest words under the whole model, without weighing all of them: Fagin's threshold algorithm.
 *
 * A word's probability is the sum of what each table gives it, and a table lists first the entries that give most to
 * one word. So each table is read only until its rest, with the rests of the tables before, is too little to matter.
 */
#include "fg_internal.h"

typedef struct {
    const fg_state *state;
    const fg_filter *filter;
    fg_guess *best, *last;
    uint8_t barred;
    uint16_t unread; /* the most that the unread rests of the word tables give to one word */
    uint8_t searched_classes[32];
} ranking;

/* Bounds need only the upper half of a probability. Theirs is rounded up. */
FG_INLINE uint16_t upper_half(uint32_t probability) { return (uint16_t)(probability >> 16); }

static FG_NOINLINE uint16_t scaled_up(uint16_t bound, uint8_t weight) {
    return (uint16_t)(fg_scale(bound, weight) + 1);
}

/* Puts a word in its place among the best, and returns its probability. Of equals, the lower number wins. */
static FG_NOINLINE uint32_t place(const fg_state *state, fg_word word, fg_guess *best, const fg_guess *last) {
    for (const fg_guess *known = best; known <= last; known++) {
        if (known->word == word) return known->probability;
    }
    uint32_t probability = fg_probability(state, word);
    for (fg_guess *slot = best + (last - best); probability >= slot->probability; slot--) {
        if (probability == slot->probability && word > slot->word) break;
        if (slot != last) slot[1] = slot[0];
        slot->word = word;
        slot->probability = probability;
        if (slot == best) break;
    }
    return probability;
}

/* Considers one word, or with a count of 255 its whole class. A class's words come likeliest first, but for what the
 * word tables add. */
static FG_NOINLINE void search(ranking *list, fg_word word, uint8_t count) {
    if (fg_is_barred(list->state, fg_class_of(word), list->barred)) return;
    if (count > 1) {
        uint8_t *searched = list->searched_classes + fg_class_of(word) / 8, bit = (uint8_t)(1 << fg_class_of(word) % 8);
        if (*searched & bit) return;
        *searched |= bit;
    }
    for (; fg_is_found(word = fg_search(list->state, list->filter, word, count)); word++) {
        uint32_t next_at_most = place(list->state, word, list->best, list->last) + ((uint32_t)list->unread << 16);
        if (count == 1 || next_at_most < list->last->probability) return;
        if (next_at_most == list->last->probability && word >= list->last->word) return;
    }
}

static FG_NOINLINE void read_tables(ranking *list) {
    uint16_t reach = upper_half(FG_CERTAIN), unread = 0; /* what escapes to a level; what the rests give to a word */
    for (uint8_t level = 0; level < FG_LEVELS; level++) {
        const fg_table *table = list->state->chain + level;
        fg_address entry = table->start;
        if (!table->size) continue;
        uint8_t total = fg_total(table), cumulative = 0;
        do {
            bool lists_words = level < FG_WORD_LEVELS;
            uint8_t word_class = fg_byte(entry++), rank = lists_words ? fg_byte(entry++) : 0, before = cumulative;
            cumulative = fg_byte(entry++);
            uint16_t given = scaled_up(reach, (uint8_t)(cumulative - before));
            if (!lists_words) given = scaled_up(given, fg_byte(fg_block(list->state, word_class) + FG_IN_TOP_SHARE));
            if (given < (uint16_t)(upper_half(list->last->probability) - unread) / 2) { /* half is left for below */
                unread = (uint16_t)(unread + given);
                if (lists_words) list->unread = unread;
                break;
            }
            search(list, fg_word_at(word_class, rank), lists_words ? 1 : 255);
        } while (cumulative != total);
        reach = scaled_up(reach, (uint8_t)-total);
    }
    uint8_t classes = fg_field(list->state, FG_AT_CLASSES);
    if ((uint16_t)(reach / classes + 1 + unread) < upper_half(list->last->probability)) return;
    while (classes--) search(list, fg_word_at(classes, 0), 255);
}

FG_NOINLINE uint8_t fg_rank(const fg_state *state, const fg_filter *filter, uint8_t barred, fg_guess *best, uint8_t count) {
    if (!count) return 0;
    ranking list;
    list.state = state;
    list.filter = filter;
    list.best = best;
    list.barred = barred;
    list.unread = 0;
    for (uint8_t i = 0; i < sizeof list.searched_classes; i++) list.searched_classes[i] = 0;
    for (uint8_t left = count; left; left--) *(list.last = best++) = (fg_guess){FG_NO_WORD, 0};
    read_tables(&list);
    while (count && !fg_is_found((--best)->word)) count--;
    return count;
}

uint8_t fg_predict(const fg_state *state, fg_guess *best, uint8_t count) { return fg_rank(state, NULL, 0, best, count); }
