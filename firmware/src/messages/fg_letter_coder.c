/* The letter model: logistic regression on hashed features gives each binary decision its probability.
 * Mirrors flashgram/runtime/reference/messages/letter_coder.py. */
#include "fg_coder.h"

#define VERSION 1
#define TERMS 12 /* for each kind of decision */
#define TERM_BYTES 3
#define WEIGHTS_AT (1 + FG_DECISION_KINDS * TERMS * TERM_BYTES)
#define MOST_WEIGHT_BYTES 0x8000u
#define NEW_FEATURE 0x80
#define HASH_FACTOR 0x9E35u
#define HALVING 64 /* a score that is this much further from 0 halves the probability of the unlikely outcome */

bool fg_open_letter_tables(fg_coder *coder, fg_image image) {
    fg_size start = (fg_size)(fg_long_number(image.start + FG_AT_LETTER_TABLES) & 0xFFFFFF);
    fg_size size = (fg_size)(image.size - FG_CHECKSUM_BYTES - start);
    coder->letter_tables = image.start + start;
    coder->weight_bytes = (uint16_t)(size - WEIGHTS_AT);
    return size > WEIGHTS_AT && size <= WEIGHTS_AT + MOST_WEIGHT_BYTES && fg_byte(coder->letter_tables) == VERSION;
}

/* A hash picks one of the weights, which take four bits each. */
FG_INLINE int8_t weight_at(const fg_coder *coder, uint16_t hash) {
    uint32_t spot = (uint32_t)hash * coder->weight_bytes;
    uint8_t pair = fg_byte(coder->letter_tables + WEIGHTS_AT + (uint16_t)(spot >> 16));
    if (spot & 0x8000) pair >>= 4;
    return (int8_t)((pair & 15) - 8);
}

/* Each term adds one byte of the context to a hash, and that hash's weight to the score. From 0 up, yes is likelier. */
FG_INLINE int16_t score_of(const fg_coder *coder, fg_decision_kind kind, uint8_t node) {
    int16_t score = 0;
    uint16_t hash = 0;
    uint8_t at = (uint8_t)(1 + kind * TERMS * TERM_BYTES);
    for (uint8_t left = TERMS; left; left--, at = (uint8_t)(at + TERM_BYTES)) {
        fg_cursor term = fg_go(coder->letter_tables + at);
        uint8_t place = fg_take(&term), mask = fg_take(&term), factor = fg_take(&term);
        if (place & NEW_FEATURE) hash = (uint16_t)(fg_pair(at, node) * HASH_FACTOR);
        hash = (uint16_t)((hash ^ (coder->context[place % FG_CONTEXT_BYTES] & mask)) * HASH_FACTOR);
        score = (int16_t)(score + weight_at(coder, hash) * factor);
    }
    return score;
}

/* The unlikely outcome takes the lower part of the range: about half of it, times 2^(-|score| / HALVING). */
FG_NOINLINE bool fg_code_decision(fg_coder *coder, fg_decision_kind kind, uint8_t node, bool yes) {
    fg_normalize(coder);
    int16_t score = score_of(coder, kind, node);
    bool likely = score >= 0;
    uint16_t certainty = (uint16_t)(likely ? score : -score);
    uint32_t split = (coder->range >> 8) * (uint8_t)(2 * HALVING - certainty % HALVING);
    for (; certainty >= HALVING; certainty = (uint16_t)(certainty - HALVING)) split >>= 1;
    return fg_narrow(coder, yes == likely, split | 1) == likely;
}
