/* From a message to its packet and back. docs/internals/packet-format.md describes the format.
 *
 * Both directions run the same code. Each step is given what the message holds next. When packing, it codes that and
 * returns it. When unpacking, it ignores that, and returns what the packet holds.
 *
 * Packets are stored data: no change here may change what a packet unpacks to.
 */
#include "fg_packing.h"

#include "fg_internal.h"

/* `at` goes on counting past the end, which is how an overrun shows. An output without `bytes` is only counted. */
typedef struct {
    bool is_output;
    uint8_t *bytes;
    size_t size, at;
} fg_buffer;

/* The places in the letter model's context. */
enum {
    RECENT = 0, /* the message's last bytes, the latest first */
    RECENT_BYTES = 10,
    RANK = RECENT_BYTES,
    CLASS,
    RANK_BEFORE,
    CLASS_BEFORE,
    OFFSET, /* within the token */
    STORED, /* the word's byte at that offset */
    CONTEXT_BYTES
};

typedef struct {
    fg_buffer packet, message;
    fg_state *state;
    uint16_t crc; /* of the message so far */

    uint32_t value, range, gap;
    bool gap_is_wide;

    fg_address letter_tables;
    uint16_t weight_bytes;
    uint8_t context[CONTEXT_BYTES];
} fg_coder;

FG_INLINE bool is_packing(const fg_coder *coder) { return coder->packet.is_output; }
FG_INLINE bool has_room(const fg_buffer *buffer) { return buffer->at < buffer->size; }
FG_INLINE bool is_overrun(const fg_buffer *buffer) { return buffer->at > buffer->size; }

/* The range coder, with a window of four bytes.
 *
 * When packing, `value` is the low end of the range. When unpacking, it is the low end less the packet, less one. So
 * both add to it alike, and a sum that overflows is a carry to one, and lies beyond the packet to the other.
 * `gap` is how far the low end has risen within this token, unless that takes more than 32 bits and `gap_is_wide`.
 */

/* Writes the byte to an output, or reads one from an input, and returns it. Past the end it gives 0. */
static FG_NOINLINE uint8_t transfer(fg_buffer *buffer, uint8_t byte) {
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
    uint8_t byte = (uint8_t)~transfer(&coder->packet, (uint8_t)(coder->value >> 24));
    shift(&coder->value, is_packing(coder) ? 0 : byte);
}

/* Moves on by a byte of the packet until the range is at least 2^24. */
static FG_NOINLINE void normalize(fg_coder *coder) {
    while (!(uint8_t)(coder->range >> 24)) next_byte(coder);
}

/* Adds one to the bytes that are already written. */
FG_INLINE void carry(fg_buffer *packet) {
    for (size_t at = packet->at; at > 0; at--) {
        if (++packet->bytes[at - 1] != 0) break;
    }
}

/* Cuts the range at `split`, and keeps the upper or the lower part. */
static FG_NOINLINE bool narrow(fg_coder *coder, bool upper, uint32_t split) {
    uint32_t sum = coder->value + split;
    bool overflows = sum < split;
    if (!is_packing(coder)) upper = !overflows;
    if (upper) {
        coder->value = sum;
        coder->gap += split;
        if (coder->gap < split) coder->gap_is_wide = true;
        split = coder->range - split;
        if (overflows && !is_overrun(&coder->packet)) carry(&coder->packet);
    }
    coder->range = split;
    return upper;
}

/* No sign marks a message's end. It is over as soon as no lower packet of the same length lies in the range. */
static bool is_last_token(const fg_coder *coder) {
    uint32_t above = ~coder->value;
    size_t at = coder->packet.at;
    for (; at > coder->packet.size; at--) above >>= 8;
    return at == coder->packet.size && !above;
}

/* Writes the shortest packet for which is_last_token holds now, and did not hold before the last token. */
static FG_NOINLINE void end_packet(fg_coder *coder) {
    uint8_t bytes = 0;
    for (uint32_t mask = UINT32_MAX;; mask >>= 8, bytes++) {
        uint32_t rise = -coder->value & mask;
        if (rise < coder->range && (coder->gap_is_wide || coder->gap > (mask ^ rise))) {
            narrow(coder, true, rise);
            break;
        }
    }
    while (bytes--) next_byte(coder);
}

/* Words, by the model's tables. */

static FG_NOINLINE uint32_t times(uint32_t unit, uint16_t count) { return unit * count; }

/* How much of `mass` the words with lower numbers take, and one more for each number, so that no word has nothing.
 * The end of the line is left out of every table. Returns 0 if there is no such word. */
static FG_NOINLINE uint32_t mass_below(const fg_state *state, fg_word word, uint32_t mass) {
    uint8_t classes = fg_field(state, FG_AT_CLASSES), own_class = fg_class_of(word);
    if (own_class >= classes) return 0;
    uint32_t below = word, of_class = 0;
    const fg_table *table = state->chain;
    for (uint8_t level = 0; level <= FG_LEVELS; level++, table++) {
        /* The weights of what lies below the word, of its own class, of all but the end of the line (0 for 256), and of
         * all that is listed. Past the last level, each class has a weight of 1. */
        uint8_t lower = own_class, own = 1, whole = classes, total = 0;
        if (level < FG_LEVELS) {
            uint8_t left = table->size;
            fg_cursor cursor = fg_go(table->start);
            for (lower = own = whole = 0; left; left -= FG_CLASS_ENTRY) {
                uint8_t word_class = fg_take(&cursor), rank = 0;
                if (level < FG_WORD_LEVELS) rank = fg_take(&cursor), left--;
                uint8_t weight = fg_take(&cursor) - total;
                total += weight;
                if (!word_class) {
                    whole = (uint8_t)-weight;
                } else if (word_class == own_class && level >= FG_WORD_LEVELS) {
                    own = weight;
                } else if (fg_word_at(word_class, rank) < word) {
                    lower += weight;
                }
            }
            if (!total) continue;
        }
        mass = whole ? fg_quotient(mass, whole) : mass >> 8;
        below += times(mass, lower);
        of_class += times(mass, own);
        mass = times(mass, (uint8_t)-total);
    }

    /* Within its class, the word has its band's weight, shared by the band's words. */
    of_class >>= 8;
    fg_address band = fg_block(state, own_class) + FG_IN_BANDS + 1;
    for (uint8_t first = 0, before = 255;; band += 2) {
        uint16_t edge = fg_number(band);
        uint8_t end = (uint8_t)edge, cumulative = (uint8_t)(edge >> 8);
        mass = times(of_class, (uint8_t)(cumulative - before - 1) + 1);
        if (fg_rank_of(word) < end) {
            return below + times(fg_quotient(mass, end - first), fg_rank_of(word) - first);
        }
        if (cumulative == 255) return 0;
        below += mass;
        first = end;
        before = cumulative;
    }
}

/* Narrows the range to one side of a word, and returns whether that is the word and those above it. If there is no such
 * word, nothing changes. */
FG_INLINE bool cut_at(fg_coder *coder, uint32_t mass, fg_word word, bool upper) {
    uint32_t below = mass_below(coder->state, word, mass);
    return below && narrow(coder, upper, below - coder->gap);
}

/* The unpacker finds the word by a binary search. The packer knows it, and makes only the cuts next to it: at the word,
 * at the next of its class, and at the next class. */
static FG_NOINLINE fg_word code_word(fg_coder *coder, fg_word word) {
    uint32_t mass = coder->range - 0x10000;
    fg_word found = 0;
    coder->gap = 0;
    coder->gap_is_wide = false;
    for (fg_word bit = 0x8000; bit; bit >>= 1) {
        fg_word middle = found | bit;
        bool upper = word >= middle;
        bool is_next_to_it = middle == word || middle == word + 1 || middle == (word | 0xFF) + 1;
        if (!is_packing(coder) || is_next_to_it) upper = cut_at(coder, mass, middle, upper);
        if (upper) found = middle;
    }
    return found;
}

/* The letter model: logistic regression on hashed features gives each binary decision its probability. */

#define VERSION 1
#define TERMS 12 /* for each kind of decision */
#define TERM_BYTES 3
#define WEIGHTS_AT (1 + DECISION_KINDS * TERMS * TERM_BYTES)
#define MOST_WEIGHT_BYTES 0x8000u
#define NEW_FEATURE 0x80
#define HASH_FACTOR 0x9E35u
#define HALVING 64 /* a score that is this much further from 0 halves the probability of the unlikely outcome */

/* What a decision is about: a space, a known word's byte or an unknown word's. Each has its own features. */
typedef enum __attribute__((packed)) { SPACING, KNOWN, SPELLING, DECISION_KINDS } decision_kind;

static bool open_letter_tables(fg_coder *coder, fg_image image) {
    fg_size start = fg_long_number(image.start + FG_AT_LETTER_TABLES) & 0xFFFFFF;
    fg_size size = image.size - FG_CHECKSUM_BYTES - start;
    coder->letter_tables = image.start + start;
    coder->weight_bytes = (uint16_t)(size - WEIGHTS_AT);
    return size > WEIGHTS_AT && size <= WEIGHTS_AT + MOST_WEIGHT_BYTES && fg_byte(coder->letter_tables) == VERSION;
}

/* A hash picks one of the weights, which take four bits each. */
FG_INLINE int8_t weight_at(const fg_coder *coder, uint16_t hash) {
    uint32_t spot = (uint32_t)hash * coder->weight_bytes;
    uint8_t pair = fg_byte(coder->letter_tables + WEIGHTS_AT + (uint16_t)(spot >> 16));
    if (spot & 0x8000) pair >>= 4;
    return (pair & 15) - 8;
}

/* Each term adds one byte of the context to a hash, and that hash's weight to the score. From 0 up, yes is likelier. */
FG_INLINE int16_t score_of(const fg_coder *coder, decision_kind kind, uint8_t node) {
    int16_t score = 0;
    uint16_t hash = 0;
    uint8_t at = (uint8_t)(1 + kind * TERMS * TERM_BYTES);
    for (uint8_t left = TERMS; left; left--, at += TERM_BYTES) {
        fg_cursor term = fg_go(coder->letter_tables + at);
        uint8_t place = fg_take(&term), mask = fg_take(&term), factor = fg_take(&term);
        if (place & NEW_FEATURE) hash = fg_pair(at, node) * HASH_FACTOR;
        hash = (uint16_t)((hash ^ (coder->context[place % CONTEXT_BYTES] & mask)) * HASH_FACTOR);
        score = (int16_t)(score + weight_at(coder, hash) * factor);
    }
    return score;
}

/* Node 0 decides whether there is a space, or whether a byte differs from the word's; code_change has the others.
 * The unlikely outcome takes the lower part of the range: about half of it, times 2^(-|score| / HALVING). */
static FG_NOINLINE bool code_decision(fg_coder *coder, decision_kind kind, uint8_t node, bool yes) {
    normalize(coder);
    int16_t score = score_of(coder, kind, node);
    bool likely = score >= 0;
    uint16_t certainty = (uint16_t)(likely ? score : -score);
    uint32_t split = (coder->range >> 8) * (uint8_t)(2 * HALVING - certainty % HALVING);
    for (; certainty >= HALVING; certainty -= HALVING) split >>= 1;
    return narrow(coder, yes == likely, split | 1) == likely;
}

/* A token is its word, the space before it, and how each byte differs from the word's, up to a closing zero. So an
 * unknown word is spelled out, and whichever word the packer chooses, the message comes back as it was. */

#define CRC_POLYNOMIAL 0x1021
#define FIRST_OF_SEVERAL 0xC0 /* in UTF-8 */

/* Moves past a byte of the message, and returns it. The context drops the first byte of a letter of several, which
 * says little, once the next one comes. */
static FG_NOINLINE uint8_t pass(fg_coder *coder, uint8_t byte) {
    byte = transfer(&coder->message, byte);
    uint16_t crc = coder->crc ^ fg_pair(byte, 0);
    for (uint8_t left = 8; left; left--) crc = (uint16_t)(crc & 0x8000 ? crc << 1 ^ CRC_POLYNOMIAL : crc << 1);
    coder->crc = crc;
    uint8_t *recent = coder->context + RECENT;
    if (*recent < FIRST_OF_SEVERAL) {
        for (uint8_t *older = recent + RECENT_BYTES - 1; older > recent; older--) *older = older[-1];
    }
    return *recent = byte;
}

/* A byte of the message that is still to be packed, or 0. */
static FG_NOINLINE uint8_t peek(const fg_coder *coder, uint8_t ahead) {
    size_t at = coder->message.at + ahead;
    return at < coder->message.size && is_packing(coder) ? coder->message.bytes[at] : 0;
}

/* Returns the size of the token that lies so far ahead. A zero byte is a token of size 0. */
FG_INLINE uint8_t find_token(const fg_coder *coder, uint8_t ahead, fg_key *key, fg_word *word) {
    uint8_t size = 0, byte;
    do { /* in messages, a full stop between letters seldom joins them */
        byte = peek(coder, ahead++);
        if (size == FG_MAX_WORD_BYTES || (size && (byte == '.' || byte == ' '))) byte = 0;
        key->bytes[size++] = (char)byte;
    } while (byte);
    *word = FG_UNKNOWN_WORD;
    if (size == 1) return 0;
    const char *end = fg_token_end(coder->state, key->bytes, false);
    fg_word found = fg_look_up(coder->state, key->bytes, end, key);
    if (fg_class_of(found) >= FG_FIRST_WORD_CLASS) *word = found;
    return (uint8_t)(end - key->bytes);
}

/* The bits in which a byte differs from the word's. Each bit's node is a 1 and the bits so far. */
FG_INLINE uint8_t code_change(fg_coder *coder, decision_kind kind, uint8_t change) {
    uint8_t node = 1;
    for (uint8_t left = 8; left; left--, change = (uint8_t)(change << 1)) {
        node = (uint8_t)(node << 1 | code_decision(coder, kind, node, change >> 7));
    }
    return node;
}

/* It stops short once the message is longer than its buffer. */
static void code_token(fg_coder *coder) {
    fg_key key;
    fg_word word;
    uint8_t *context = coder->context;
    bool is_spaced = peek(coder, 0) == ' ' && peek(coder, 1);
    uint8_t size = find_token(coder, is_spaced, &key, &word);
    word = code_word(coder, word);
    context[RANK_BEFORE] = context[RANK];
    context[CLASS_BEFORE] = context[CLASS];
    context[RANK] = fg_rank_of(word);
    context[CLASS] = fg_class_of(word);
    if (code_decision(coder, SPACING, 0, is_spaced)) pass(coder, ' ');

    const char *letters = key.bytes;
    fg_spell(coder->state, word, key.bytes);
    decision_kind kind = *letters ? KNOWN : SPELLING;
    for (context[OFFSET] = 0; !is_overrun(&coder->message); context[OFFSET]++) {
        uint8_t byte = context[STORED] = (uint8_t)*letters, change = byte;
        if (byte) letters++;
        if (context[OFFSET] < size) change ^= peek(coder, 0);
        if (code_decision(coder, kind, 0, change)) byte ^= code_change(coder, kind, change);
        if (!byte && context[OFFSET]) break;
        pass(coder, byte);
    }
    if (kind == SPELLING) word = fg_unknown_context(0, context[RECENT], false);
    fg_advance(coder->state, word);
}

/* Whole messages. */

#define AS_IT_IS 0xFF /* the first byte of a packet that holds its message uncoded */

static FG_NOINLINE void rewind_buffers(fg_coder *coder) {
    coder->message.at = coder->packet.at = 0;
    coder->crc = 0xFFFF;
}

/* The coder's numbers and its context start at zero. Returns false if the message is to be taken as it is. */
FG_INLINE bool code_tokens(fg_coder *coder) {
    fg_buffer *packet = &coder->packet, *message = &coder->message;
    fg_start_line(coder->state);
    coder->gap_is_wide = true;
    coder->range = AS_IT_IS;
    if (is_packing(coder)) {
        packet->at = (size_t)-3; /* the window's first three bytes lie before the packet */
    } else {
        uint8_t first = transfer(packet, 0);
        if (first == AS_IT_IS) return false;
        coder->value = ~(uint32_t)first;
    }
    for (;; code_token(coder)) {
        normalize(coder);
        if (is_packing(coder)) {
            bool is_over = !has_room(message);
            if (is_over) end_packet(coder);
            if (packet->at > message->size) return false;
            if (is_over) return true;
        } else if (is_overrun(message) || is_last_token(coder)) {
            return true;
        }
    }
}

FG_INLINE void copy_as_it_is(fg_coder *coder) {
    rewind_buffers(coder);
    transfer(&coder->packet, AS_IT_IS);
    if (is_packing(coder)) {
        while (has_room(&coder->message)) transfer(&coder->packet, pass(coder, 0));
    } else {
        while (has_room(&coder->packet)) pass(coder, transfer(&coder->packet, 0));
    }
}

/* Fills whichever of the coder's buffers is the output. `size` gets its size, or 0 after a failure. */
static FG_NOINLINE fg_packing convert(fg_coder *coder, fg_image image, fg_check check, size_t *size) {
    fg_buffer *packet = &coder->packet;
    *size = 0;
    if (!open_letter_tables(coder, image)) return FG_NO_LETTER_TABLES;
    if (packet->size < check) return is_packing(coder) ? FG_NO_ROOM : FG_BAD_PACKET;

    packet->size -= check;
    rewind_buffers(coder);
    if (!code_tokens(coder)) copy_as_it_is(coder);
    if (!is_packing(coder)) packet->at = packet->size;
    if (is_overrun(&coder->message) || is_overrun(packet)) return FG_NO_ROOM;

    packet->size += check;
    for (uint8_t left = check; left; left--, coder->crc >>= 8) {
        if (transfer(packet, (uint8_t)coder->crc) != (uint8_t)coder->crc) return FG_BAD_PACKET;
    }
    *size = is_packing(coder) ? packet->at : coder->message.at;
    return FG_DONE;
}

fg_packing fg_pack(fg_state *state, fg_image image, const void *message, size_t message_size, void *packet,
                   size_t *size, fg_check check) {
    fg_coder coder = {.state = state,
                      .message = {.bytes = (uint8_t *)message, .size = message_size},
                      .packet = {.is_output = true, .bytes = packet, .size = *size}};
    return convert(&coder, image, check, size);
}

fg_packing fg_unpack(fg_state *state, fg_image image, const void *packet, size_t packet_size, void *message,
                     size_t *size, fg_check check) {
    fg_coder coder = {.state = state,
                      .packet = {.bytes = (uint8_t *)packet, .size = packet_size},
                      .message = {.is_output = true, .bytes = message, .size = *size}};
    return convert(&coder, image, check, size);
}
