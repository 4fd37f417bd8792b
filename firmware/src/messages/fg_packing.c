/* From a message to its packet and back. Mirrors flashgram/runtime/reference/messages/packing.py. */
#include "fg_coder.h"

#define AS_IT_IS 0xFF /* the first byte of a packet that holds its message uncoded */

static FG_NOINLINE void rewind_buffers(fg_coder *coder) {
    coder->message.at = coder->packet.at = 0;
    coder->crc = 0xFFFF;
}

/* Returns false if the message is to be taken as it is. */
FG_INLINE bool code_tokens(fg_coder *coder) {
    fg_buffer *packet = &coder->packet, *message = &coder->message;
    fg_start_line(coder->state);
    for (uint8_t place = 0; place < FG_CONTEXT_BYTES; place++) coder->context[place] = 0;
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
        fg_normalize(coder);
        if (fg_is_packing(coder)) {
            bool is_over = !fg_has_room(message);
            if (is_over) fg_end_packet(coder);
            if (packet->at > message->size) return false;
            if (is_over) return true;
        } else if (fg_is_overrun(message) || fg_is_last_token(coder)) {
            return true;
        }
    }
}

FG_INLINE void copy_as_it_is(fg_coder *coder) {
    rewind_buffers(coder);
    fg_transfer(&coder->packet, AS_IT_IS);
    if (fg_is_packing(coder)) {
        while (fg_has_room(&coder->message)) fg_transfer(&coder->packet, fg_pass(coder, 0));
    } else {
        while (fg_has_room(&coder->packet)) fg_pass(coder, fg_transfer(&coder->packet, 0));
    }
}

/* Fills whichever of the coder's buffers is the output. */
static FG_NOINLINE fg_packing convert(fg_coder *coder, fg_image image, fg_check check) {
    fg_buffer *packet = &coder->packet;
    if (!fg_open_letter_tables(coder, image)) return FG_NO_LETTER_TABLES;
    if (packet->size < check) return fg_is_packing(coder) ? FG_NO_ROOM : FG_BAD_PACKET;

    packet->size -= check;
    rewind_buffers(coder);
    if (!code_tokens(coder)) copy_as_it_is(coder);
    if (!fg_is_packing(coder)) packet->at = packet->size;
    if (fg_is_overrun(&coder->message) || fg_is_overrun(packet)) return FG_NO_ROOM;

    packet->size += check;
    for (uint8_t left = check; left; left--, coder->crc >>= 8) {
        if (fg_transfer(packet, (uint8_t)coder->crc) != (uint8_t)coder->crc) return FG_BAD_PACKET;
    }
    return FG_DONE;
}

FG_INLINE void open_buffer(fg_buffer *buffer, bool is_output, const void *bytes, size_t size) {
    buffer->is_output = is_output;
    buffer->bytes = (uint8_t *)bytes;
    buffer->size = size;
}

fg_packing fg_pack(fg_state *state, fg_image image, const void *message, size_t message_size, void *packet,
                   size_t *size, fg_check check) {
    fg_coder coder;
    coder.state = state;
    open_buffer(&coder.message, false, message, message_size);
    open_buffer(&coder.packet, true, packet, *size);
    fg_packing result = convert(&coder, image, check);
    *size = result == FG_DONE ? coder.packet.at : 0;
    return result;
}

fg_packing fg_unpack(fg_state *state, fg_image image, const void *packet, size_t packet_size, void *message,
                     size_t *size, fg_check check) {
    fg_coder coder;
    coder.state = state;
    open_buffer(&coder.packet, false, packet, packet_size);
    open_buffer(&coder.message, true, message, *size);
    fg_packing result = convert(&coder, image, check);
    *size = result == FG_DONE ? coder.message.at : 0;
    return result;
}
