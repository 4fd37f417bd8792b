/* The likeliest words under the whole model, without weighing all of them: Fagin's threshold algorithm.
 *
 * A word's probability is the sum of what each table gives it, and each table lists its heaviest entries first. So
 * reading stops once the unread entries of all tables together cannot beat the k-th best word.
 */
#include "fg_internal.h"

typedef struct {
    const fg_state *state;
    const fg_filter *filter;
    fg_guess *best, *last;
    uint8_t barred, found;
    uint16_t threshold; /* the probability of the k-th best word so far */
    uint16_t unread;    /* the most that the unread entries of the word tables add to any word */
    uint8_t searched_classes[32]; /* a bit for each: bit class / 32 of byte class % 32 */
} ranking;

/* Bounds need only the upper half of a probability. */
FG_INLINE uint16_t upper_half(uint32_t probability) { return (uint16_t)(probability >> 16); }

static FG_NOINLINE uint16_t scaled_up(uint16_t bound, uint8_t weight) {
    return (uint16_t)(fg_scale(bound, weight) + 1);
}

/* Inserts a word among the best, unless it is there; of equals, the lower number wins. Returns whether the next words
 * of its class are worth a look: within a class the words get rarer, and only a word table can lift one. */
static bool consider(ranking *list, fg_word word) {
    fg_guess *slot = list->best;
    while (slot->word != word && slot != list->last) slot++;
    uint32_t probability = slot->word == word ? slot->probability : fg_probability(list->state, word);
    bool has_room = slot != list->last; /* in the list, behind this word */
    if (slot->word != word) {
        if (!fg_is_found(slot->word)) list->found++;
        while (probability > slot->probability || (probability == slot->probability && word < slot->word)) {
            if (slot != list->last) {
                slot[1].word = slot->word;
                slot[1].probability = slot->probability;
                has_room = true;
            }
            slot->word = word;
            slot->probability = probability;
            if (slot == list->best) break;
            slot--;
        }
        list->threshold = upper_half(list->last->probability);
    }
    return has_room || (list->unread && (uint16_t)(upper_half(probability) + list->unread) >= list->threshold);
}

static FG_NOINLINE void search(ranking *list, fg_word word, uint8_t count) {
    if (fg_is_barred(list->state, fg_class_of(word), list->barred)) return;
    while (fg_is_found(word = fg_search(list->state, list->filter, word, count)) && consider(list, word) && count > 1) {
        word++;
    }
}

static FG_NOINLINE void search_class(ranking *list, uint8_t word_class) {
    uint8_t *searched = list->searched_classes + word_class % 32, bit = 1;
    for (uint8_t above = word_class; above >= 32; above -= 32) bit = (uint8_t)(bit << 1);
    if (*searched & bit) return;
    *searched |= bit;
    search(list, fg_word_at(word_class, 0), 255);
}

/* `reach` is the probability of escaping to this table, and `unread` the most that the earlier tables' unread entries
 * add to any word. Stops at an entry worth less than half the gap from there to the threshold, and returns its worth. */
static uint16_t read_table(ranking *list, const fg_table *table, uint16_t reach, uint16_t unread) {
    bool lists_words = table < list->state->chain + FG_WORD_LEVELS;
    uint8_t cumulative = 0;
    for (uint8_t at = 0; at < table->size; at = (uint8_t)(at + FG_CLASS_ENTRY + lists_words)) {
        fg_cursor entry = fg_go(table->start + at);
        uint8_t word_class = fg_take(&entry), rank = lists_words ? fg_take(&entry) : 0, before = cumulative;
        cumulative = fg_take(&entry);
        uint16_t given = scaled_up(reach, cumulative - before);
        if (!lists_words) given = scaled_up(given, fg_in_block(list->state, word_class, FG_IN_TOP_SHARE));
        if (given < (uint16_t)(list->threshold - unread) / 2) {
            if (lists_words) list->unread = unread + given;
            return given;
        }
        if (lists_words) {
            search(list, fg_word_at(word_class, rank), 1);
        } else {
            search_class(list, word_class);
        }
    }
    return 0;
}

FG_NOINLINE uint8_t fg_rank(const fg_state *state, const fg_filter *filter, uint8_t barred, fg_guess *best, uint8_t count) {
    if (!count) return 0;
    ranking list = {.state = state, .filter = filter, .best = best, .barred = barred};
    for (; count; count--) {
        best->word = FG_NO_WORD;
        best->probability = 0;
        list.last = best++;
    }

    uint16_t reach = upper_half(FG_CERTAIN), unread = 0;
    for (const fg_table *table = state->chain; table < state->chain + FG_LEVELS; table++) {
        if (!table->size) continue;
        unread += read_table(&list, table, reach, unread);
        reach = scaled_up(reach, fg_escape(table));
    }
    uint8_t classes = fg_field(state, FG_AT_CLASSES);
    /* What escapes from every table falls on all classes alike. */
    if ((uint16_t)(reach / classes + 1 + unread) >= list.threshold) {
        while (classes--) search_class(&list, classes);
    }
    return list.found;
}

FG_NOINLINE uint8_t fg_predict(const fg_state *state, fg_guess *best, uint8_t count) { return fg_rank(state, NULL, 0, best, count); }
