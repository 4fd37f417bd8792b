/* Open an image, trusting nothing in it until its checksum holds. */
#include "fg_internal.h"

#define ADLER_MODULUS 65521u

FG_INLINE uint16_t add_modulo(uint16_t sum, uint16_t term) {
    uint16_t shifted = (uint16_t)(sum - ADLER_MODULUS + term);
    return shifted < term ? shifted : (uint16_t)(shifted + ADLER_MODULUS);
}

FG_APART uint32_t fg_checksum(fg_address start, fg_size size) {
    uint16_t low = 1, high = 0;
    for (fg_cursor cursor = fg_go(start); size; size--) {
        low = add_modulo(low, fg_take(&cursor));
        high = add_modulo(high, low);
    }
    return (uint32_t)high << 16 | low;
}

FG_APART uint32_t fg_long_number(fg_address at) {
    fg_cursor cursor = fg_go(at);
    uint32_t number = 0;
    for (uint8_t left = 4; left; left--) number = number >> 8 | (uint32_t)fg_take(&cursor) << 24;
    return number;
}

fg_result fg_open(fg_state *state, fg_image image) {
    fg_size checked = image.size - FG_CHECKSUM_BYTES;
    if (image.size < FG_AT_PIECES || fg_byte(image.start + FG_AT_VERSION) != FG_FORMAT_VERSION ||
        fg_long_number(image.start + checked) != fg_checksum(image.start, checked)) {
        return FG_DAMAGED;
    }
    state->image = image.start;
    state->directory = image.start + fg_number(image.start + FG_AT_DIRECTORY);
    if (sizeof(fg_size) > 2) state->pointer_bytes = fg_byte(image.start + FG_AT_POINTER_BYTES);
    fg_cursor root = fg_go(image.start + fg_number(image.start + FG_AT_ROOT));
    state->chain[FG_ROOT].size = fg_take(&root);
    state->chain[FG_ROOT].start = fg_where(root);
    state->temperature = 100;
    state->top_k = 0;
    state->length = 60;
    fg_seed(state, 1);
    fg_start_line(state);
    return FG_OK;
}
