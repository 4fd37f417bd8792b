/* An image's checksum, long numbers and sections. */
#include "fg_internal.h"

#define ADLER_MODULUS 65521u

/* (sum + term) % ADLER_MODULUS, without a division or a 17th bit. */
FG_INLINE uint16_t add_modulo(uint16_t sum, uint16_t term) {
    uint16_t shifted = (uint16_t)(sum - ADLER_MODULUS + term);
    return shifted < term ? shifted : (uint16_t)(shifted + ADLER_MODULUS);
}

uint32_t fg_checksum(fg_address start, fg_size size) {
    uint16_t low = 1, high = 0;
    for (fg_cursor cursor = fg_go(start); size; size--) {
        low = add_modulo(low, fg_take(&cursor));
        high = add_modulo(high, low);
        if (size % 4096 == 0) fg_yield();
    }
    return fg_long_pair(high, low);
}

uint32_t fg_long_number(fg_address at) {
    fg_cursor cursor = fg_go(at);
    uint8_t first = fg_take(&cursor), second = fg_take(&cursor), third = fg_take(&cursor);
    return fg_long_pair(fg_pair(fg_take(&cursor), third), fg_pair(second, first));
}

fg_image fg_section(const fg_state *state, uint8_t name) {
    fg_image section = {state->image, 0};
    if (name < fg_section_count(fg_field(state, FG_AT_VERSION))) {
        uint16_t index = (uint16_t)(fg_field(state, FG_AT_CLASSES) + fg_field(state, FG_AT_BUCKET_MASK) + 1 + name);
        section.start = fg_block(state, index);
        section.size = (fg_size)(fg_block(state, (uint16_t)(index + 1)) - section.start);
    }
    return section;
}
