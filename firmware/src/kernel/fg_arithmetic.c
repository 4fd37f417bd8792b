/* Products, quotients and logarithms of probabilities, and random numbers, all in integers. */
#include "fg_internal.h"

uint32_t fg_long_number(fg_address at) {
    fg_cursor cursor = fg_go(at);
    uint8_t first = fg_take(&cursor), second = fg_take(&cursor), third = fg_take(&cursor);
    return fg_long_pair(fg_pair(fg_take(&cursor), third), fg_pair(second, first));
}

FG_NOINLINE uint32_t fg_scale(uint32_t p, uint8_t weight) {
    if (!weight) return p;
#if defined(__AVR_HAVE_MUL__) /* four multiplications of bytes; avr-gcc would call a routine that is four times slower */
    __asm__("mul %A0, %1\n\tmov %A0, r1\n\t"
            "mul %B0, %1\n\tclr %B0\n\tadd %A0, r0\n\tadc %B0, r1\n\t"
            "mul %C0, %1\n\tclr %C0\n\tadd %B0, r0\n\tadc %C0, r1\n\t"
            "mul %D0, %1\n\tclr %D0\n\tadd %C0, r0\n\tadc %D0, r1\n\tclr __zero_reg__"
            : "+&r"(p)
            : "r"(weight));
    return p;
#else
    return (p >> 8) * weight + ((uint16_t)((uint8_t)p * (uint16_t)weight) >> 8);
#endif
}

FG_NOINLINE uint32_t fg_quotient(uint32_t number, uint8_t divisor) {
#if defined(__AVR__) /* long division by a byte, in half the time of avr-gcc's routine for any divisor */
    uint8_t bits;
    __asm__("ldi %1, 32\n\tclr __tmp_reg__\n\tcp %D0, %2\n\tbrsh 1f\n\t" /* mostly, the top byte can be skipped */
            "ldi %1, 24\n\tmov __tmp_reg__, %D0\n\tmov %D0, %C0\n\tmov %C0, %B0\n\tmov %B0, %A0\n\tclr %A0\n"
            "1: lsl %A0\n\trol %B0\n\trol %C0\n\trol %D0\n\trol __tmp_reg__\n\tbrcs 2f\n\t"
            "cp __tmp_reg__, %2\n\tbrlo 3f\n"
            "2: sub __tmp_reg__, %2\n\tinc %A0\n"
            "3: dec %1\n\tbrne 1b"
            : "+&r"(number), "=&d"(bits)
            : "r"(divisor));
    return number;
#else
    return number / divisor;
#endif
}

/* The exponent, the next eight bits, and a parabola that bends them. */
FG_NOINLINE int16_t fg_log2(uint32_t x) {
    uint8_t exponent = 31;
    for (x |= 1; !(uint8_t)(x >> 24); x <<= 8) exponent -= 8;
    uint16_t top = (uint16_t)(x >> 16);
    for (; top < 0x8000; top = (uint16_t)(top << 1)) exponent--;
    uint8_t fraction = (uint8_t)(top >> 7), parabola = (uint8_t)(fraction * (uint16_t)(uint8_t)~fraction >> 8);
    return (int16_t)(fg_pair(exponent, fraction) + ((uint16_t)(parabola * 90 + 128) >> 8));
}

FG_NOINLINE uint8_t fg_random_byte(fg_state *state) { return fg_step(&state->random); }

uint16_t fg_random_wide(fg_state *state) {
    uint8_t high = fg_random_byte(state);
    return fg_pair(high, fg_random_byte(state));
}

/* A byte of the state serves as the fraction, so that no outcome is favoured by rounding. */
FG_NOINLINE uint8_t fg_random_below(fg_state *state, uint8_t limit) {
    uint16_t whole = fg_random_byte(state) * (uint16_t)limit;
    return (uint8_t)((uint16_t)(whole + (state->random.a * (uint16_t)limit >> 8)) >> 8);
}

void fg_seed(fg_state *state, uint32_t seed) {
    state->random = (fg_generator){(uint8_t)seed, (uint8_t)(seed >> 8), (uint8_t)(seed >> 16), (uint8_t)(seed >> 24)};
    for (uint8_t i = 0; i < 16; i++) fg_random_byte(state);
}
