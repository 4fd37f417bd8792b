/* Open an image, trusting nothing in it until its checksum holds. */
#include "fg_internal.h"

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
