/* From a message to its packet and back. Mirrors flashgram/packing/packer.py. */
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
    coder->range = coder->gap_is_wide = AS_IT_IS;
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
            if (message->at > message->size || fg_is_last_token(coder)) return true;
        } else {
            bool is_over = message->at == message->size;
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
        while (message->at < message->size) fg_transfer(packet, fg_pass(coder, 0));
    } else {
        while (packet->at < packet->size) fg_pass(coder, fg_transfer(packet, 0));
    }
}

FG_NOINLINE fg_packing fg_convert(fg_coder *coder) {
    fg_buffer *packet = &coder->packet, *message = &coder->message;
    uint8_t *own = (uint8_t *)coder + offsetof(fg_coder, value);
    for (uint8_t left = sizeof *coder - offsetof(fg_coder, value); left; left--) *own++ = 0;
    if (!fg_open_letter_tables(coder)) return FG_NO_LETTER_TABLES;
    if (packet->size < coder->check_bytes) return fg_is_packing(coder) ? FG_NO_ROOM : FG_BAD_PACKET;

    packet->size -= coder->check_bytes;
    rewind_buffers(coder);
    if (!code_tokens(coder)) copy_as_it_is(coder);
    if (!fg_is_packing(coder)) packet->at = packet->size;
    if (message->at > message->size || packet->at > packet->size) return FG_NO_ROOM;

    packet->size += coder->check_bytes;
    uint16_t check = coder->check;
    for (uint8_t left = coder->check_bytes; left; left--, check >>= 8) {
        if (fg_transfer(packet, (uint8_t)check) != (uint8_t)check) return FG_BAD_PACKET;
    }
    return FG_DONE;
}
