/* Open an image, trusting nothing in it until its checksum holds. */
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

fg_image fg_section(const fg_state *state, uint8_t name) {
    fg_image section = {state->image, 0};
    if (name < fg_section_count(fg_field(state, FG_AT_VERSION))) {
        uint16_t index = (uint16_t)(fg_field(state, FG_AT_CLASSES) + fg_field(state, FG_AT_BUCKET_MASK) + 1 + name);
        section.start = fg_block(state, index);
        section.size = (fg_size)(fg_block(state, index + 1) - section.start);
    }
    return section;
}

fg_result fg_open(fg_state *state, fg_image image) {
    fg_size checked = image.size - FG_CHECKSUM_BYTES;
    if (image.size <= FG_AT_VERSION + FG_CHECKSUM_BYTES ||
        fg_long_number(image.start + checked) != fg_checksum(image.start, checked)) {
        return FG_DAMAGED;
    }
    uint8_t version = fg_byte(image.start + FG_AT_VERSION);
    if (version < FG_OLDEST_ON_A_BOARD || version > FG_FORMAT_VERSION) return FG_WRONG_VERSION;
#if !defined(__AVR__)
    if (!fg_is_sound(image)) return FG_DAMAGED;
#endif
    state->image = image.start;
    state->directory = image.start + fg_number(image.start + FG_AT_DIRECTORY);
    if (sizeof(fg_size) > 2) state->pointer_bytes = fg_field(state, FG_AT_POINTER_BYTES);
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
