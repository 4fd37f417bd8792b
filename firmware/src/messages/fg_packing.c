/* From a message to its packet and back. Mirrors flashgram/runtime/reference/messages/packing.py. */
#include "fg_coder.h"

#define AS_IT_IS 0xFF /* the first byte of a packet that holds its message uncoded */

static FG_NOINLINE void rewind_buffers(fg_coder *coder) {
    coder->message.at = coder->packet.at = 0;
    coder->check = 0xFFFF;
}

/* Returns false if the message is to be taken as it is. */
FG_INLINE bool code_tokens(fg_coder *coder) {
    fg_buffer *packet = &coder->packet, *message = &coder->message;
    fg_start_line(coder->state);
    uint8_t *context = fg_coder_context(coder);
    for (uint8_t left = FG_CONTEXT_BYTES; left; left--) *context++ = 0;
    coder->gap = coder->value = 0;
    coder->gap_is_wide = true;
    coder->range = AS_IT_IS;
    if (fg_is_packing(coder)) {
        packet->at = (size_t)-3; /* the window's first three bytes lie before the packet */
    } else {
        uint8_t first = fg_transfer(packet, 0);
        if (first == AS_IT_IS) return false;
        coder->value = ~(uint32_t)first;
    }
    for (;; fg_code_token(coder)) {
        fg_widen(coder);
        if (!fg_is_packing(coder)) {
            if (fg_fill_of(message) == FG_OVERRUN || fg_is_last_token(coder)) return true;
        } else {
            bool is_over = fg_fill_of(message) == FG_FULL;
            if (is_over) fg_end_packet(coder);
            if (packet->at > message->size) return false;
            if (is_over) return true;
        }
    }
}

FG_INLINE void copy_as_it_is(fg_coder *coder) {
    fg_buffer *packet = &coder->packet, *message = &coder->message;
    rewind_buffers(coder);
    fg_transfer(packet, AS_IT_IS);
    if (fg_is_packing(coder)) {
        while (fg_fill_of(message) == FG_ROOM_LEFT) fg_transfer(packet, fg_pass(coder, 0));
    } else {
        while (fg_fill_of(packet) == FG_ROOM_LEFT) fg_pass(coder, fg_transfer(packet, 0));
    }
}

FG_NOINLINE fg_packing fg_convert(fg_coder *coder) {
    fg_buffer *packet = &coder->packet, *message = &coder->message;
    if (!fg_open_letter_tables(coder)) return FG_NO_LETTER_TABLES;
    if (packet->size < coder->check_bytes) return fg_is_packing(coder) ? FG_NO_ROOM : FG_BAD_PACKET;

    packet->size -= coder->check_bytes;
    rewind_buffers(coder);
    if (!code_tokens(coder)) copy_as_it_is(coder);
    if (!fg_is_packing(coder)) packet->at = packet->size;
    if (fg_fill_of(message) == FG_OVERRUN || fg_fill_of(packet) == FG_OVERRUN) return FG_NO_ROOM;

    packet->size += coder->check_bytes;
    uint16_t check = coder->check;
    for (uint8_t left = coder->check_bytes; left; left--, check >>= 8) {
        if (fg_transfer(packet, (uint8_t)check) != (uint8_t)check) return FG_BAD_PACKET;
    }
    return FG_DONE;
}
