/* What the files of packing share, from the bottom up. docs/packing.md describes the formats.
 *
 * Both directions run the same code. Each step takes the answer that the message gives, which matters only when
 * packing, and returns the answer that holds: the same one, or the one that the packet gives.
 *
 * Packets are stored data: no change here may change what a packet unpacks to.
 */
#ifndef FG_CODER_H
#define FG_CODER_H

#include "fg_internal.h"
#include "fg_packing.h"

FG_INLINE bool fg_is_packing(const fg_coder *coder) { return coder->packet.is_output; }

/* fg_range_coder.c */

/* Writes the byte to an output, or reads one from an input, and returns it. Past the end it counts, and gives 0. */
uint8_t fg_transfer(fg_buffer *buffer, uint8_t byte);

enum { FG_ROOM_LEFT, FG_FULL, FG_OVERRUN };
uint8_t fg_fill_of(const fg_buffer *buffer);

/* Moves on by a byte of the packet until the range is at least 2^24. */
void fg_widen(fg_coder *coder);

/* Cuts the range at `split`, and keeps the upper or the lower part. */
bool fg_narrow(fg_coder *coder, bool upper, uint32_t split);

/* A packet has no sign for its end. The message is over at the first token after which the packet is the lowest one
 * of its length within the range. */
bool fg_is_last_token(const fg_coder *coder);
void fg_end_packet(fg_coder *coder);

/* fg_word_coder.c */

/* The first step of a token, with the range just widened. Returns a word of the model, or one of a lower class. */
fg_word fg_code_word(fg_coder *coder, fg_word word);

/* fg_letter_coder.c */

/* The places in a coder's context. */
enum {
    FG_RECENT = 0, /* the message's last bytes, the latest first */
    FG_RECENT_BYTES = 10,
    FG_RANK = FG_RECENT_BYTES,
    FG_CLASS,
    FG_RANK_BEFORE,
    FG_CLASS_BEFORE,
    FG_OFFSET, /* within the token */
    FG_STORED, /* the word's byte at that offset */
    FG_CONTEXT_BYTES
};

/* It borrows the state's trail, which is idle while no line is being written. */
FG_INLINE uint8_t *fg_coder_context(const fg_coder *coder) { return (uint8_t *)coder->state->trail; }
typedef char fg_context_fits[sizeof((fg_state *)0)->trail >= FG_CONTEXT_BYTES ? 1 : -1];

/* Each has a recipe of its own in the letter tables. */
enum { FG_SPACING, FG_KNOWN, FG_SPELLING, FG_TOPICS };

bool fg_open_letter_tables(fg_coder *coder);

/* One yes or no. Question 0 asks for the space, or whether a byte differs; the others ask for a bit of a byte. */
bool fg_code_answer(fg_coder *coder, uint8_t topic, uint8_t question, bool yes);

/* fg_token_coder.c */

/* Moves past a byte of the message, and returns it. */
uint8_t fg_pass(fg_coder *coder, uint8_t byte);

/* It stops short once the message is longer than its buffer. */
void fg_code_token(fg_coder *coder);

#endif
