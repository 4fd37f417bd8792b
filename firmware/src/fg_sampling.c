/* Write a line, word by word. Mirrors flashgram/reference/sampling.py; docs/method.md gives the distribution. */
#include "fg_internal.h"

#define ATTEMPTS 12     /* draws for one word, before the line is given up */
#define FULL_ATTEMPTS 3 /* of them from the whole chain; each later one starts a level lower */
#define SHORTEST_LINE 3
#define CANDIDATES 6 /* draws that a temperature chooses between */

/* A small fast chaotic generator (Doty-Humphrey's SFC) in bytes: a step is a dozen instructions on an AVR.
 * A byte of its state serves as the fraction, so that no outcome below `limit` is favoured by rounding. */
static FG_APART uint8_t random_below(fg_state *state, uint8_t limit) {
    uint8_t *s = state->random, b = s[1], c = s[2];
    uint8_t whole = (uint8_t)(s[0] + b + s[3]++), fraction = b ^ (uint8_t)(b >> 2);
    s[0] = fraction;
    s[1] = (uint8_t)(c + (c << 1));
    s[2] = (uint8_t)((uint8_t)(c << 3 | c >> 5) + whole);
    return (uint8_t)((uint16_t)(whole * (uint16_t)limit + (fraction * (uint16_t)limit >> 8)) >> 8);
}

void fg_seed(fg_state *state, uint32_t seed) {
    for (uint8_t i = 0; i < 4; i++, seed >>= 8) state->random[i] = (uint8_t)seed;
    for (uint8_t i = 0; i < 16; i++) random_below(state, 0);
}

/* Squaring the random number favours the class's commoner words. */
FG_INLINE fg_word draw_from_class(fg_state *state, uint8_t word_class) {
    uint8_t point = random_below(state, 255), first, end = 0;
    point = (uint8_t)(point * (uint16_t)point >> 8);
    fg_cursor band = fg_go(fg_block(state, word_class) + FG_IN_BANDS + 1);
    do {
        first = end;
        end = fg_take(&band);
    } while (fg_take(&band) < point);
    uint8_t words = (uint8_t)(end - first);
    return fg_word_at(word_class, words > 1 ? (uint8_t)(first + random_below(state, words)) : first);
}

/* Walks down the chain. Escapes are damped, since what a context has stored reads better than what lies below. */
FG_INLINE fg_word draw(fg_state *state, uint8_t level) {
    const fg_table *table = state->chain + level;
    uint8_t total, point, word_class;
    for (; level <= FG_BIGRAM; level++, table++) {
        if (!table->size) continue;
        total = fg_total(table);
        point = random_below(state, (uint8_t)(total + ((uint8_t)-total >> 3)));
        if (point >= total) continue;
        fg_cursor entry = fg_go(table->start);
        uint8_t rank;
        do {
            word_class = fg_take(&entry);
            rank = fg_take(&entry);
        } while (fg_take(&entry) <= point);
        return fg_word_at(word_class, rank);
    }
    for (; level < FG_LEVELS; level++, table++) {
        if (!table->size) continue;
        total = fg_total(table);
        point = random_below(state, level <= FG_PAIR_ROW ? (uint8_t)(total + ((uint8_t)-total >> 2)) : total);
        if (point >= total) continue;
        fg_cursor entry = fg_go(table->start);
        do word_class = fg_take(&entry);
        while (fg_take(&entry) <= point);
        return draw_from_class(state, word_class);
    }
    return fg_word_at(random_below(state, fg_byte(state->image + FG_AT_CLASSES)), 0);
}

/* Rules out what would look broken. */
static FG_APART bool may_follow(const fg_state *state, fg_word word) {
    uint8_t before = state->role;
    if (word == FG_END_OF_LINE) {
        return state->written >= SHORTEST_LINE && (before & (FG_PUNCTUATION | FG_STOP)) != FG_PUNCTUATION;
    }
    uint8_t role = fg_role_of(state, word);
    return !(role & FG_MUTED) && !(role & before & FG_PUNCTUATION) && word != state->b;
}

static FG_APART fg_word sample(fg_state *state) {
    for (uint8_t attempt = 1, level = 0; attempt <= ATTEMPTS; attempt++) {
        fg_word word = draw(state, level);
        if (may_follow(state, word)) return word;
        if (attempt >= FULL_ATTEMPTS && level < FG_LEVELS) level++;
    }
    return FG_END_OF_LINE;
}

/* log2 in 256ths: the exponent, then a bit of the fraction for each squaring. */
static FG_APART int16_t logarithm(uint32_t x) {
    int16_t result = 31;
    for (x |= 1; !(x & 0x80000000UL); x <<= 1) result--;
    for (uint8_t bit = 0; bit < 8; bit++) {
        x = (uint32_t)(uint16_t)(x >> 16) * (uint16_t)(x >> 16);
        result = (int16_t)(2 * result);
        if (x & 0x80000000UL) {
            result++;
        } else {
            x <<= 1;
        }
    }
    return result;
}

/* Chooses among the top k with weights P^(1/T), or among draws with weights P^(1/T - 1), as drawing has weighed them
 * once already. The highest of log weight + Gumbel noise is such a choice; here all is multiplied by T. */
static FG_APART fg_word choose_tempered(fg_state *state) {
    fg_guess best[FG_MAX_TOP_K];
    uint8_t count = CANDIDATES;
    int16_t temperature = (int16_t)state->temperature, slope = (int16_t)(100 - temperature);
    if (state->top_k) {
        count = fg_predict(state, best, state->top_k < FG_MAX_TOP_K ? state->top_k : FG_MAX_TOP_K);
        slope = 100;
    } else {
        for (fg_guess *guess = best; guess < best + CANDIDATES; guess++) {
            guess->word = sample(state);
            guess->probability = fg_probability(state, guess->word);
        }
    }
    fg_word chosen = best->word;
    int32_t highest = INT32_MIN;
    for (const fg_guess *guess = best; count--; guess++) {
        if (!may_follow(state, guess->word)) continue;
        uint8_t high = random_below(state, 255);
        int16_t exponential = (int16_t)(16 * 256 - logarithm(fg_pair(high, state->random[1])));
        int32_t score = (int32_t)slope * logarithm(guess->probability) -
                        (int32_t)temperature * logarithm((uint16_t)exponential);
        if (score > highest) {
            highest = score;
            chosen = guess->word;
        }
    }
    return chosen;
}

/* FG_NO_WORD if the context has been here before. The trail starts afresh at each power of two, as in Brent's
 * method, so it comes to lie within any cycle, however long. */
static FG_APART fg_word choose_greedily(fg_state *state) {
    uint8_t written = state->written;
    fg_word *step = state->trail;
    for (uint8_t left = state->trail_size; left; left--, step++) {
        if (step[0] == state->a && step[1] == state->b) return FG_NO_WORD;
    }
    if (written >= FG_TRAIL && !(written & (written - 1))) {
        state->trail_size = 0;
        step = state->trail;
    }
    if (state->trail_size < FG_TRAIL) {
        state->trail_size++;
        step[0] = state->a;
        step[1] = state->b;
    }
    fg_guess best;
    fg_predict(state, &best, 1);
    return best.word;
}

/* Returns FG_NO_WORD at a cycle. */
FG_INLINE fg_word choose(fg_state *state) {
    if (!state->temperature || state->top_k == 1) return choose_greedily(state);
    if (state->role & FG_STOP && state->written > state->length / 4) {
        return FG_END_OF_LINE; /* better than to be cut off in a later sentence */
    }
    return state->temperature == 100 && !state->top_k ? sample(state) : choose_tempered(state);
}

fg_result fg_next(fg_state *state, char text[FG_WORD_SIZE]) {
    if (state->written >= state->length) return FG_LENGTH;
    fg_word word = choose(state);
    if (word == FG_END_OF_LINE) return FG_END;
    if (fg_class_of(word) == fg_class_of(FG_NO_WORD)) return FG_CYCLE;

    uint8_t before = state->role;
    state->written++;
    fg_advance(state, word);
    if (!(before & FG_GLUE_RIGHT || state->role & FG_GLUE_LEFT)) *text++ = ' ';
    fg_write_word(state, state->b, state->role, text);
    if (before & FG_STOP && !fg_byte(state->image + FG_AT_TOKENIZED)) fg_change_case(state, text, text, FG_TO_CAPITAL);
    return FG_OK;
}
