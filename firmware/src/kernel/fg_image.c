/* An image's checksum and long numbers. */
#include "fg_internal.h"

#define ADLER_MODULUS 65521u

FG_INLINE uint16_t add_modulo(uint16_t sum, uint16_t term) {
    uint16_t shifted = (uint16_t)(sum - ADLER_MODULUS + term);
    return shifted < term ? shifted : (uint16_t)(shifted + ADLER_MODULUS);
}

FG_NOINLINE uint32_t fg_checksum(fg_address start, fg_size size) {
    uint16_t low = 1, high = 0;
    for (fg_cursor cursor = fg_go(start); size; size--) {
        low = add_modulo(low, fg_take(&cursor));
        high = add_modulo(high, low);
    }
    return fg_long_pair(high, low);
}

FG_NOINLINE uint32_t fg_long_number(fg_address at) {
    fg_cursor cursor = fg_go(at);
    uint8_t first = fg_take(&cursor), second = fg_take(&cursor), third = fg_take(&cursor);
    return fg_long_pair(fg_pair(fg_take(&cursor), third), fg_pair(second, first));
}
