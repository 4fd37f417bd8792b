/* Pack short messages for a radio, with a ready-made model or one that was exported with `--for messages`.
 * C99, integers only, no heap.
 *
 *     uint8_t packet[FG_PACKET_ROOM(sizeof text)];
 *     size_t size = sizeof packet;
 *     if (fg_pack(&state, notes_model(), text, sizeof text, packet, &size, FG_CHECKED) == FG_DONE) send(packet, size);
 *
 * A message is any bytes. The state is one that fg_open has accepted with this image, and each call ends the line
 * that it was writing. Before a call, `*size` is the room in its output. After it, it is the output's size, or 0 if the
 * call failed. No zero is added to an output, and it must not overlap the input.
 */
#ifndef FG_PACKING_H
#define FG_PACKING_H

#include <stddef.h>

#include "fg_console.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes of the check at a packet's end. */
typedef enum __attribute__((packed)) { FG_BARE = 0, FG_CHECKED = 2 } fg_check;

typedef enum __attribute__((packed)) {
    FG_DONE,
    FG_NO_ROOM,          /* the result does not fit the buffer */
    FG_BAD_PACKET,       /* it is damaged, or of another model */
    FG_NO_LETTER_TABLES, /* the model was not exported for messages, or by a later flashgram */
    FG_OTHER_MODEL,      /* the sender's model has another label; fg_form_of tells which */
    FG_NO_CHECK          /* it is bare, or damaged to look so, and the receiver did not ask for bare packets */
} fg_packing;

/* Packets are the shortest form. The link must deliver their exact size, and both ends must agree on the check. */

/* The most that the packet of a message of this size takes. */
#define FG_PACKET_ROOM(message_size) ((message_size) + 1 + FG_CHECKED)

fg_packing fg_pack(fg_state *state, fg_image image, const void *message, size_t message_size, void *packet,
                   size_t *size, fg_check check);

/* Whatever the packet holds, the time that this takes is bounded by the room. With NULL for the message, it only
 * checks the packet. */
fg_packing fg_unpack(fg_state *state, fg_image image, const void *packet, size_t packet_size, void *message,
                     size_t *size, fg_check check);

/* The other forms wrap a packet. They name its model and its check, and a receiver can tell them from plain text. */

typedef enum __attribute__((packed)) {
    FG_PLAIN,    /* not packed */
    FG_FRAMED,   /* holds no zero byte, so zeros may end it or pad it */
    FG_PRINTABLE /* a tilde, letters, digits, - and _ */
} fg_form;

/* The labels of the ready-made models. */
enum { FG_NO_LABEL, FG_EN_SMALL_1, FG_EN_LARGE_1, FG_WORLD_1 };

/* Room enough for a message of this size in either form. */
#define FG_FORM_ROOM(message_size) (FG_PACKET_ROOM(message_size) + FG_PACKET_ROOM(message_size) / 3 + 4)

/* The form is FG_FRAMED or FG_PRINTABLE. */
fg_packing fg_pack_as(fg_form form, fg_state *state, fg_image image, const void *message, size_t message_size,
                      void *output, size_t *size, fg_check check);

/* Looks only at the prefix, so it needs no model. Sets the label to that of the sender's model, or to FG_NO_LABEL. */
fg_form fg_form_of(const void *received, size_t size, uint8_t *label);

/* Unpacks either form, and copies plain text, which must be UTF-8. All three end at the first zero byte, if there is
 * one, and blanks may surround the printable form. A bare packet is taken only if `least_check` is FG_BARE, since one
 * flipped bit makes a checked packet look bare.
 * It unwraps the packet where it lies, so `received` is overwritten, unless it is plain or of another model. */
fg_packing fg_receive_with(fg_state *state, fg_image image, void *received, size_t received_size, void *message,
                           size_t *size, fg_check least_check);

static inline fg_packing fg_receive(fg_state *state, fg_image image, void *received, size_t received_size,
                                    void *message, size_t *size) {
    return fg_receive_with(state, image, received, received_size, message, size, FG_CHECKED);
}

/* As fg_console_start, for a console that also has /pack and /unpack. */
void fg_messages_console_start(fg_console *console, fg_image image);

#ifdef __cplusplus
}
#endif

#endif
