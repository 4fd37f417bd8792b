/* Draw the next word at random from the tables of the current context. At temperature T a word of probability P gets
 * the weight P ^ (1 / T). flashgram/reference/sampling.py does the same in Python.
 * A word is a class (a group of words) and a rank (its place there). */
#include "fg_internal.h"

#define ANY_RANK 255

/* Draws a word of a class. First it draws a band, which is a run of equally likely words, and then a word in it. */
FG_INLINE uint8_t draw_rank(fg_state *state, fg_address block) {
    uint8_t point = fg_random_byte(state), first, end = 0;
    fg_cursor band = fg_go(block + FG_IN_BANDS + 1);
    do {
        first = end;
        end = fg_take(&band);
    } while (fg_take(&band) < point);
    uint8_t words = end - first;
    return words > 1 ? (uint8_t)(first + fg_random_below(state, words)) : first;
}

/* The tables are asked in turn, from the longest context down, each with a new random byte. A byte below the table's
 * total picks one of its entries; a higher one escapes to the next table. Returns a word, or a class with ANY_RANK. */
FG_INLINE fg_word draw_entry(fg_state *state) {
    fg_generator generator = state->random; /* a copy, which the compiler can keep in registers */
    const fg_table *table = state->chain;
    uint8_t levels = FG_LEVELS, point = 0;
    while (!table->size || (point = fg_step(&generator)) >= fg_total(table)) {
        table++;
        if (!--levels) break;
    }
    state->random = generator;
    if (!levels) return fg_word_at(fg_random_below(state, fg_field(state, FG_AT_CLASSES)), ANY_RANK);
    return fg_find_entry(fg_go(table->start), point, levels > FG_LEVELS - FG_WORD_LEVELS, ANY_RANK);
}

/* Draws again for as long as the word is the unknown one, or of a kind that `barred` forbids, such as a full stop at
 * the start of a reply. Returns FG_NO_WORD if all attempts fail. */
static fg_word draw(fg_state *state, uint8_t barred, uint16_t attempts) {
    do {
        fg_word entry = draw_entry(state);
        uint8_t word_class = fg_class_of(entry);
        fg_address block = fg_block(state, word_class);
        if (fg_bars(barred, word_class, fg_byte(block + FG_IN_ROLE))) continue;
        return fg_rank_of(entry) == ANY_RANK ? fg_word_at(word_class, draw_rank(state, block)) : entry;
    } while (--attempts);
    return FG_NO_WORD;
}

/* Draws a class and a rank uniformly. Returns FG_NO_WORD if there is no such word, or it is barred. */
static fg_word draw_blindly(fg_state *state, uint8_t barred) {
    uint8_t word_class = fg_random_below(state, fg_field(state, FG_AT_CLASSES));
    fg_word word = fg_search(state, NULL, fg_word_at(word_class, fg_random_byte(state)), 1);
    return fg_is_found(word) && fg_is_barred(state, word_class, barred) ? FG_NO_WORD : word;
}

/* For other temperatures, a board has no time to weigh every word. So it uses rejection sampling: it proposes a word
 * that is easy to draw, and accepts it with a chance that corrects for how it was drawn. Let x be the word's
 * probability divided by a fixed one, the pivot. We want the word in proportion to x ^ (1 / T).
 *
 * - With top-k, it proposes any of the k likeliest words, and accepts with the chance x ^ (1 / T). The pivot is the
 *   likeliest word's probability, so no chance exceeds 1.
 * - Below T = 1, it proposes a draw from the tables. That already has one factor x, so the chance is x ^ (1 / T - 1).
 * - Above T = 1, rare words must come more often, so 7 proposals in 8 are blind draws. The pivot is 7 times a word's
 *   chance in a blind draw. A word is then proposed in proportion to x + 1, and the chance is x ^ (1 / T) / (x + 1).
 *
 * `power` is the exponent of x. Logarithms spare a board floating point. They, `power` and `headroom` are in 256ths. */
static bool is_accepted(fg_state *state, fg_word word, const fg_guess *pivot, int16_t power, uint8_t headroom) {
    uint32_t probability = fg_probability(state, word);
    int16_t log_pivot = fg_log2(pivot->probability), luck = 16 * 256 - fg_log2(fg_random_wide(state));
    if (headroom) luck = (int16_t)(luck + headroom + log_pivot - fg_log2(probability + pivot->probability));
    return (int32_t)power * (int16_t)(log_pivot - fg_log2(probability)) <= (int32_t)luck * 256;
}

/* At temperature 0, which is greedy decoding, the likeliest word is simply taken. `temperature` is in hundredths. */
static FG_NOINLINE fg_word choose_tempered(fg_state *state, uint8_t barred) {
    fg_guess best[FG_MAX_TOP_K];
    uint8_t top_k = state->top_k < FG_MAX_TOP_K ? state->top_k : FG_MAX_TOP_K, headroom = 0;
    int16_t power = (int16_t)(state->temperature ? 25600u / state->temperature : 256);
    if (power < 256 && !top_k) {
        /* To reject less, scale each chance by 2 ^ headroom. With headroom = 4 / T * (1 - 1 / T), none exceeds 1. */
        headroom = 4 * (uint8_t)((uint8_t)power * (uint16_t)(uint8_t)~power >> 8);
        best->word = FG_NO_WORD;
        best->probability = fg_scale(fg_long_number(state->image + FG_AT_UNIFORM), 7);
    } else {
        uint8_t found = fg_rank(state, NULL, barred, best, top_k ? top_k : 1);
        if (!found || !state->temperature) return best->word;
        if (top_k) {
            top_k = found;
        } else {
            power -= 256;
        }
    }
    for (uint16_t attempts = FG_ATTEMPTS; attempts; attempts--) {
        fg_word word = top_k                                   ? best[fg_random_below(state, top_k)].word
                       : headroom && fg_random_byte(state) & 7 ? draw_blindly(state, barred)
                                                               : draw(state, barred, 1);
        if (fg_is_found(word) && (word == best->word || is_accepted(state, word, best, power, headroom))) return word;
    }
    return best->word;
}

fg_word fg_choose(fg_state *state, uint8_t also_barred) {
    uint8_t barred = fg_barred_next(state) | also_barred;
    if (state->temperature != 100 || state->top_k) return choose_tempered(state, barred);
    return draw(state, barred, FG_ATTEMPTS);
}
