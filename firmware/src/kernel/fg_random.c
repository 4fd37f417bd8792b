/* Random numbers of several sizes, and their seed. */
#include "fg_internal.h"

FG_NOINLINE uint8_t fg_random_byte(fg_state *state) { return fg_step(&state->random); }

uint16_t fg_random_wide(fg_state *state) {
    uint8_t high = fg_random_byte(state);
    return fg_pair(high, fg_random_byte(state));
}

/* A byte of the state serves as the fraction, so that no outcome is favoured by rounding. */
FG_NOINLINE uint8_t fg_random_below(fg_state *state, uint8_t limit) {
    uint16_t whole = (uint16_t)(fg_random_byte(state) * (uint16_t)limit);
    return (uint8_t)((uint16_t)(whole + (state->random.a * (uint16_t)limit >> 8)) >> 8);
}

void fg_seed(fg_state *state, uint32_t seed) {
    state->random = (fg_generator){(uint8_t)seed, (uint8_t)(seed >> 8), (uint8_t)(seed >> 16), (uint8_t)(seed >> 24)};
    for (uint8_t i = 0; i < 16; i++) fg_random_byte(state);
}
