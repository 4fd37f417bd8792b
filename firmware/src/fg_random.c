/* Doty-Humphrey's small fast chaotic generator (SFC), in bytes. Mirrors flashgram/reference/randomness.py. */
#include "fg_internal.h"

FG_NOINLINE uint8_t fg_random_byte(fg_state *state) {
    uint8_t *s = state->random, b = s[1], c = s[2], result = (uint8_t)(s[0] + b + s[3]++);
    s[0] = b ^ (uint8_t)(b >> 2);
    s[1] = (uint8_t)(c + (c << 1));
    s[2] = (uint8_t)((uint8_t)(c << 3 | c >> 5) + result);
    return result;
}

FG_NOINLINE uint16_t fg_random_wide(fg_state *state) {
    uint8_t high = fg_random_byte(state);
    return fg_pair(high, fg_random_byte(state));
}

/* A byte of the state serves as the fraction, so that no outcome is favoured by rounding. */
FG_NOINLINE uint8_t fg_random_below(fg_state *state, uint8_t limit) {
    uint16_t whole = (uint16_t)(fg_random_byte(state) * (uint16_t)limit);
    return (uint8_t)((uint16_t)(whole + (state->random[0] * (uint16_t)limit >> 8)) >> 8);
}

void fg_seed(fg_state *state, uint32_t seed) {
    for (uint8_t i = 0; i < 4; i++, seed >>= 8) state->random[i] = (uint8_t)seed;
    for (uint8_t i = 0; i < 16; i++) fg_random_byte(state);
}
