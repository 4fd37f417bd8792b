/* Pack short messages for a radio, with a model that was exported with `--for messages`. C99, integers only, no heap.
 *
 *     uint8_t packet[FG_PACKET_ROOM(sizeof text)];
 *     size_t size = sizeof packet;
 *     if (fg_pack(&state, notes_model(), text, sizeof text, packet, &size, FG_CHECKED) == FG_DONE) send(packet, size);
 *
 * A message is any bytes. The state is one that fg_open has accepted with this image, and each call ends the line
 * that it was writing. The two buffers must not overlap.
 */
#ifndef FG_PACKING_H
#define FG_PACKING_H

#include <stddef.h>

#include "fg_kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes of the check at a packet's end. Both ends must agree on it. */
typedef enum __attribute__((packed)) { FG_BARE = 0, FG_CHECKED = 2 } fg_check;

/* The most that the packet of a message of this size takes. */
#define FG_PACKET_ROOM(message_size) ((message_size) + 1 + FG_CHECKED)

typedef enum __attribute__((packed)) {
    FG_DONE,
    FG_NO_ROOM,         /* the result does not fit the buffer */
    FG_BAD_PACKET,      /* it is damaged, or of another model */
    FG_NO_LETTER_TABLES /* the model was not exported for messages, or by a later flashgram */
} fg_packing;

/* From here to fg_pack, all is the coder's own. */

typedef struct {
    uint8_t is_output;
    uint8_t *bytes;
    size_t size, at;
} fg_buffer;

typedef struct {
    fg_buffer packet, message;
    fg_state *state;
    fg_size size; /* of the image, and once its letter tables are open, of their weights */
    uint8_t check_bytes;
    uint32_t value, range, gap;
    uint8_t gap_is_wide;
    uint16_t check;
    fg_address tables;
} fg_coder;

/* Fills the output buffer, whose `at` is then the result's size. */
fg_packing fg_convert(fg_coder *coder);

FG_INLINE fg_packing fg_convert_with(fg_coder *coder, uint8_t packing, fg_state *state, fg_image image,
                                     const void *input, size_t input_size, void *output, size_t *size, fg_check check) {
    fg_buffer *to = packing ? &coder->packet : &coder->message, *from = packing ? &coder->message : &coder->packet;
    from->is_output = 0, from->bytes = (uint8_t *)input, from->size = input_size;
    to->is_output = 1, to->bytes = (uint8_t *)output, to->size = *size;
    coder->state = state, coder->size = image.size, coder->check_bytes = check;
    fg_packing result = fg_convert(coder);
    *size = result == FG_DONE ? to->at : 0;
    return result;
}

/* Before the call, `*size` is the room in `packet`. After it, it is the packet's size, or 0 if there is none. */
FG_INLINE fg_packing fg_pack(fg_state *state, fg_image image, const void *message, size_t message_size, void *packet,
                             size_t *size, fg_check check) {
    fg_coder coder;
    return fg_convert_with(&coder, 1, state, image, message, message_size, packet, size, check);
}

/* Likewise, with `*size` for `message`, to which no zero is added. For any bytes, its time is bounded by that room. */
FG_INLINE fg_packing fg_unpack(fg_state *state, fg_image image, const void *packet, size_t packet_size, void *message,
                               size_t *size, fg_check check) {
    fg_coder coder;
    return fg_convert_with(&coder, 0, state, image, packet, packet_size, message, size, check);
}

#ifdef __cplusplus
}
#endif

#endif
