/* Draw a word with weight P ^ (1 / temperature). Mirrors flashgram/reference/sampling.py; docs/method.md says why. */
#include "fg_internal.h"

#define LOG2_OF_7 719

FG_INLINE fg_word draw_from_class(fg_state *state, uint8_t word_class) {
    uint8_t point = fg_random_byte(state), first, end = 0;
    fg_cursor band = fg_go(fg_block(state, word_class) + FG_IN_BANDS + 1);
    do {
        first = end;
        end = fg_take(&band);
    } while (fg_take(&band) < point);
    uint8_t words = (uint8_t)(end - first);
    return fg_word_at(word_class, words > 1 ? (uint8_t)(first + fg_random_below(state, words)) : first);
}

/* From the model as it is: a random byte either falls on an entry of a table, or escapes to the next. */
static FG_NOINLINE fg_word draw(fg_state *state) {
    const fg_table *table = state->chain;
    uint8_t word_class;
    for (uint8_t level = 0;; level++, table++) {
        if (level == FG_LEVELS) {
            word_class = fg_random_below(state, fg_field(state, FG_AT_CLASSES));
            break;
        }
        if (!table->size) continue;
        uint8_t point = fg_random_byte(state), rank;
        if (point >= fg_total(table)) continue;
        fg_cursor entry = fg_go(table->start);
        if (level >= FG_WORD_LEVELS) {
            do word_class = fg_take(&entry);
            while (fg_take(&entry) <= point);
            break;
        }
        do {
            word_class = fg_take(&entry);
            rank = fg_take(&entry);
        } while (fg_take(&entry) <= point);
        return fg_word_at(word_class, rank);
    }
    return draw_from_class(state, word_class);
}

static FG_NOINLINE bool is_accepted(fg_state *state, int16_t log_x, bool is_blind) {
    int16_t power = (int16_t)(25600u / state->temperature - (is_blind ? 0 : 256)); /* in 256ths, as logarithms are */
    uint32_t improbability = (uint32_t)((int32_t)power * (int16_t)-log_x) >> 8;  /* if negative, it is huge */
    return improbability <= (uint16_t)(16 * 256 - fg_log2(fg_random_wide(state)));
}

/* Rejection sampling. Let x be a word's probability over a pivot. A word that the model proposes is accepted with
 * x ^ (1 / T - 1), and one that is proposed blindly with x ^ (1 / T); but neither if that is more than 1.
 *
 *     top-k       proposes the k words blindly. The pivot is the first one's probability.
 *     T below 1   asks the model. The pivot is the likeliest word's probability.
 *     T above 1   asks the model once in 8 times, for the words above the pivot, and otherwise proposes any class and
 *                 rank, for the words below. The pivot is the probability at which both propose a word equally often.
 */
static FG_NOINLINE fg_word draw_tempered(fg_state *state, uint8_t barred, fg_guess best[FG_MAX_TOP_K]) {
    uint8_t top_k = state->top_k < FG_MAX_TOP_K ? state->top_k : FG_MAX_TOP_K;
    bool is_hot = state->temperature > 100 && !top_k;
    int16_t pivot;
    if (is_hot) {
        best->word = FG_END_OF_LINE;
        pivot = (int16_t)(fg_log2(fg_long_number(state->image + FG_AT_UNIFORM)) + LOG2_OF_7 - 8 * 256);
    } else {
        uint8_t found = fg_rank(state, NULL, barred, best, top_k ? top_k : 1);
        if (!found) return FG_END_OF_LINE;
        if (fg_is_greedy(state)) return best->word;
        if (top_k) top_k = found;
        pivot = fg_log2(best->probability);
    }
    for (uint16_t attempts = FG_ATTEMPTS; attempts; attempts--) {
        bool is_blind = top_k || (is_hot && fg_random_byte(state) & 7);
        fg_word word;
        if (!is_blind) {
            word = draw(state);
        } else if (top_k) {
            word = best[fg_random_below(state, top_k)].word;
        } else {
            uint8_t word_class = fg_random_below(state, fg_field(state, FG_AT_CLASSES));
            word = fg_search(state, NULL, fg_word_at(word_class, fg_random_byte(state)), 1);
        }
        if (!fg_is_found(word) || fg_is_barred(state, fg_class_of(word), barred)) continue;
        int16_t log_x = (int16_t)((fg_log2(fg_probability(state, word)) - pivot) | is_hot); /* then x is never 1 */
        if (is_accepted(state, log_x, is_blind)) return word;
    }
    return best->word;
}

static FG_NOINLINE fg_word choose_tempered(fg_state *state, uint8_t barred) {
    fg_guess best[FG_MAX_TOP_K];
    return draw_tempered(state, barred, best);
}

fg_word fg_choose(fg_state *state, uint8_t barred) {
    if (state->temperature != 100 || state->top_k) return choose_tempered(state, barred);
    for (uint16_t attempts = FG_ATTEMPTS; attempts; attempts--) {
        fg_word word = draw(state);
        if (!fg_is_barred(state, fg_class_of(word), barred)) return word;
    }
    return FG_END_OF_LINE;
}
