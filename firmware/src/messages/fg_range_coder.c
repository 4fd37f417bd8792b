/* A range coder with a window of four bytes. Mirrors flashgram/runtime/reference/messages/coder.py.
 *
 * When packing, `value` is the low end of the range. When unpacking, it is the low end less the packet, less one. So
 * both add to it alike, and a sum that overflows is a carry to one, and lies beyond the packet to the other.
 * `gap` is how far the low end has risen within this token, unless that takes more than 32 bits and `gap_is_wide`.
 */
#include "fg_coder.h"

FG_NOINLINE uint8_t fg_transfer(fg_buffer *buffer, uint8_t byte) {
    size_t at = buffer->at++;
    if (at >= buffer->size) return 0;
    if (!buffer->bytes) return byte;
    if (buffer->is_output) buffer->bytes[at] = byte;
    return buffer->bytes[at];
}

/* Shifts a byte in, and returns the one that falls out. */
static FG_NOINLINE uint8_t shift(uint32_t *number, uint8_t byte) {
    uint8_t top = (uint8_t)(*number >> 24);
    *number = *number << 8 | byte;
    return top;
}

static FG_NOINLINE void next_byte(fg_coder *coder) {
    shift(&coder->range, 0);
    if (shift(&coder->gap, 0)) coder->gap_is_wide = true;
    uint8_t byte = (uint8_t)~fg_transfer(&coder->packet, (uint8_t)(coder->value >> 24));
    shift(&coder->value, fg_is_packing(coder) ? 0 : byte);
}

FG_NOINLINE void fg_normalize(fg_coder *coder) {
    while (!(uint8_t)(coder->range >> 24)) next_byte(coder);
}

/* Adds one to the bytes that are already written. */
FG_INLINE void carry(fg_buffer *packet) {
    for (size_t at = packet->at; at > 0; at--) {
        if (++packet->bytes[at - 1] != 0) break;
    }
}

FG_NOINLINE bool fg_narrow(fg_coder *coder, bool upper, uint32_t split) {
    uint32_t sum = coder->value + split;
    bool overflows = sum < split;
    if (!fg_is_packing(coder)) upper = !overflows;
    if (upper) {
        coder->value = sum;
        coder->gap += split;
        if (coder->gap < split) coder->gap_is_wide = true;
        split = coder->range - split;
        if (overflows && !fg_is_overrun(&coder->packet)) carry(&coder->packet);
    }
    coder->range = split;
    return upper;
}

bool fg_is_last_token(const fg_coder *coder) {
    uint32_t above = ~coder->value;
    size_t at = coder->packet.at;
    for (; at > coder->packet.size; at--) above >>= 8;
    return at == coder->packet.size && !above;
}

/* Writes the shortest packet for which fg_is_last_token holds now, and did not hold before the last token. */
FG_NOINLINE void fg_end_packet(fg_coder *coder) {
    uint8_t bytes = 0;
    for (uint32_t mask = UINT32_MAX;; mask >>= 8, bytes++) {
        uint32_t rise = -coder->value & mask;
        if (rise < coder->range && (coder->gap_is_wide || coder->gap > (mask ^ rise))) {
            fg_narrow(coder, true, rise);
            break;
        }
    }
    while (bytes--) next_byte(coder);
}
