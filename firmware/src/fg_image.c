/* Open an image, trusting nothing in it until its checksum holds. */
#include "fg_internal.h"

#define ADLER_MODULUS 65521u

FG_INLINE uint16_t add_modulo(uint16_t sum, uint16_t term) {
    uint16_t room = (uint16_t)(ADLER_MODULUS - sum);
    return (uint16_t)(term >= room ? term - room : sum + term);
}

uint32_t fg_checksum(fg_address start, fg_size size) {
    uint16_t low = 1, high = 0;
    while (size--) {
        low = add_modulo(low, fg_take(&start));
        high = add_modulo(high, low);
    }
    return (uint32_t)high << 16 | low;
}

fg_result fg_open(fg_state *state, fg_image image) {
    fg_address at = image.start;
    if (image.size < FG_AT_PIECES || fg_take(&at) != 'F' || fg_take(&at) != 'L' || fg_take(&at) != 'G' ||
        fg_take(&at) != 'M' || fg_take(&at) != FG_FORMAT_VERSION) {
        return FG_DAMAGED;
    }
    uint32_t checksum = fg_checksum(image.start + FG_AT_SIZE, image.size - FG_AT_SIZE);
    if (fg_number(at) != (uint16_t)checksum || fg_number(at + 2) != (uint16_t)(checksum >> 16)) return FG_DAMAGED;

    state->image = image.start;
    state->directory = image.start + fg_number(image.start + FG_AT_DIRECTORY);
    state->root = image.start + fg_number(image.start + FG_AT_ROOT);
    state->temperature = 100;
    state->top_k = 0;
    state->length = 60;
    fg_seed(state, 1);
    fg_start_line(state);
    return FG_OK;
}
