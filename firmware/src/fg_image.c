/* Open an image, trusting nothing in it until its checksum holds. */
#include "fg_internal.h"

#define ADLER_MODULUS 65521u

FG_INLINE uint16_t add_modulo(uint16_t sum, uint16_t term) {
    uint16_t shifted = (uint16_t)(sum - ADLER_MODULUS + term);
    return shifted < term ? shifted : (uint16_t)(shifted + ADLER_MODULUS);
}

FG_APART uint32_t fg_checksum(fg_address start, fg_size size) {
    uint16_t low = 1, high = 0;
    for (fg_address end = start + size; start != end;) {
        low = add_modulo(low, fg_take(&start));
        high = add_modulo(high, low);
    }
    return (uint32_t)high << 16 | low;
}

FG_APART uint32_t fg_stored_checksum(fg_image image) {
    fg_address at = image.start + image.size;
    uint32_t checksum = 0;
    for (uint8_t left = FG_CHECKSUM_BYTES; left; left--) checksum = checksum << 8 | fg_byte(--at);
    return checksum;
}

fg_result fg_open(fg_state *state, fg_image image) {
    if (image.size < FG_AT_PIECES || fg_byte(image.start + FG_AT_VERSION) != FG_FORMAT_VERSION ||
        fg_stored_checksum(image) != fg_checksum(image.start, image.size - FG_CHECKSUM_BYTES)) {
        return FG_DAMAGED;
    }
    state->image = image.start;
    state->directory = image.start + fg_number(image.start + FG_AT_DIRECTORY);
    fg_address root = image.start + fg_number(image.start + FG_AT_ROOT);
    state->chain[FG_ROOT].size = fg_take(&root);
    state->chain[FG_ROOT].start = root;
    state->temperature = 100;
    state->top_k = 0;
    state->length = 60;
    fg_seed(state, 1);
    fg_start_line(state);
    return FG_OK;
}
