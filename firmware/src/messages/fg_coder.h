/* What the files of packing share, from the bottom up. docs/internals/packet-format.md describes the format.
 *
 * Both directions run the same code. Each step is given what the message holds next. When packing, it codes that and
 * returns it. When unpacking, it ignores that, and returns what the packet holds.
 *
 * Packets are stored data: no change here may change what a packet unpacks to.
 */
#ifndef FG_CODER_H
#define FG_CODER_H

#include "fg_internal.h"
#include "fg_packing.h"

/* `at` goes on counting past the end, which is how an overrun shows. An output without `bytes` is only counted. */
typedef struct {
    bool is_output;
    uint8_t *bytes;
    size_t size, at;
} fg_buffer;

/* The places in the letter model's context. */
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

typedef struct {
    fg_buffer packet, message;
    fg_state *state;
    uint16_t crc; /* of the message so far */

    uint32_t value, range, gap; /* see fg_range_coder.c */
    bool gap_is_wide;

    fg_address letter_tables;
    uint16_t weight_bytes;
    uint8_t context[FG_CONTEXT_BYTES];
} fg_coder;

FG_INLINE bool fg_is_packing(const fg_coder *coder) { return coder->packet.is_output; }
FG_INLINE bool fg_has_room(const fg_buffer *buffer) { return buffer->at < buffer->size; }
FG_INLINE bool fg_is_overrun(const fg_buffer *buffer) { return buffer->at > buffer->size; }

/* fg_range_coder.c */

/* Writes the byte to an output, or reads one from an input, and returns it. Past the end it gives 0. */
uint8_t fg_transfer(fg_buffer *buffer, uint8_t byte);

/* Moves on by a byte of the packet until the range is at least 2^24. */
void fg_normalize(fg_coder *coder);

/* Cuts the range at `split`, and keeps the upper or the lower part. */
bool fg_narrow(fg_coder *coder, bool upper, uint32_t split);

/* No sign marks a message's end. It is over as soon as no lower packet of the same length lies in the range. */
bool fg_is_last_token(const fg_coder *coder);
void fg_end_packet(fg_coder *coder);

/* fg_word_coder.c */

/* The first step of a token, with the range just normalized. Returns a word of the model, or one of a lower class. */
fg_word fg_code_word(fg_coder *coder, fg_word word);

/* fg_letter_coder.c */

/* What a binary decision is about: a space, a known word's byte or an unknown word's. Each has its own features. */
typedef enum __attribute__((packed)) { FG_SPACING, FG_KNOWN, FG_SPELLING, FG_DECISION_KINDS } fg_decision_kind;

bool fg_open_letter_tables(fg_coder *coder, fg_image image);

/* Node 0 decides whether there is a space, or whether a byte differs from the word's. The others form a binary tree
 * over the bits in which it differs. */
bool fg_code_decision(fg_coder *coder, fg_decision_kind kind, uint8_t node, bool yes);

/* fg_token_coder.c */

/* Moves past a byte of the message, and returns it. */
uint8_t fg_pass(fg_coder *coder, uint8_t byte);

/* It stops short once the message is longer than its buffer. */
void fg_code_token(fg_coder *coder);

#endif
