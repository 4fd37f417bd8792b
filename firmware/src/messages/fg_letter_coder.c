/* Code a yes or no by the letter tables: a sum of hashed weights. Mirrors flashgram/runtime/reference/messages/letter_coder.py. */
#include "fg_coder.h"

#define VERSION 1
#define TERMS 12
#define TERM_BYTES 3
#define RECIPE_BYTES (TERMS * TERM_BYTES)
#define WEIGHTS_AT (1 + FG_TOPICS * RECIPE_BYTES)
#define MOST_WEIGHT_BYTES 0x8000u
#define NEW_FEATURE 0x80
#define HASH_FACTOR 0x9E35u
#define HALVING 64 /* so much more of a sum halves the chance of the unlikely answer */

bool fg_open_letter_tables(fg_coder *coder) {
    fg_address image = coder->state->image;
    fg_size start = sizeof(fg_size) == 2 ? fg_number(image + FG_AT_LETTER_TABLES)
                                         : (fg_size)(fg_long_number(image + FG_AT_LETTER_TABLES) & 0xFFFFFF);
    coder->tables = image + start;
    coder->size -= start + WEIGHTS_AT + FG_CHECKSUM_BYTES;
    return coder->size - 1 < MOST_WEIGHT_BYTES && fg_byte(image + start) == VERSION;
}

FG_INLINE int16_t sum_of_weights(const fg_coder *coder, uint8_t topic, uint8_t question) {
    const uint8_t *context = fg_coder_context(coder);
    int16_t sum = 0;
    uint16_t hash = 0;
    uint8_t at = (uint8_t)(1 + topic * RECIPE_BYTES);
    for (uint8_t left = TERMS; left; left--, at = (uint8_t)(at + TERM_BYTES)) {
        fg_cursor term = fg_go(coder->tables + at);
        uint8_t place = fg_take(&term), seen = context[place % FG_CONTEXT_BYTES] & fg_take(&term);
        uint8_t factor = fg_take(&term);
        if (place & NEW_FEATURE) hash = (uint16_t)(fg_pair(at, question) * HASH_FACTOR);
        hash = (uint16_t)((hash ^ seen) * HASH_FACTOR);
        uint32_t spot = (uint32_t)hash * (uint16_t)coder->size;
        uint8_t weights = fg_byte(coder->tables + WEIGHTS_AT + (uint16_t)(spot >> 16));
        if (spot & 0x8000) weights >>= 4;
        sum = (int16_t)(sum + (int8_t)((weights & 15) - 8) * factor);
    }
    return sum;
}

FG_NOINLINE bool fg_code_answer(fg_coder *coder, uint8_t topic, uint8_t question, bool yes) {
    fg_widen(coder);
    int16_t sum = sum_of_weights(coder, topic, question);
    bool no_is_likelier = sum < 0;
    if (no_is_likelier) sum = (int16_t)-sum;
    uint32_t unlikely = coder->range >> 8;
    unlikely *= (uint8_t)(2 * HALVING - (sum & (HALVING - 1)));
    while ((sum = (int16_t)(sum - HALVING)) >= 0) unlikely >>= 1;
    return fg_narrow(coder, yes ^ no_is_likelier, unlikely | 1) ^ no_is_likelier;
}
