/* A message as a row of decisions, token by token. Mirrors flashgram/runtime/reference/messages/coder.py.
 *
 * A token is its word, the space before it, and how each byte differs from the word's, up to a closing zero. So an
 * unknown word is spelled out, and whichever word the packer chooses, the message comes back as it was.
 */
#include "fg_coder.h"

#define CRC_POLYNOMIAL 0x1021
#define FIRST_OF_SEVERAL 0xC0 /* in UTF-8 */

/* The context drops the first byte of a letter of several, which says little, once the next one comes. */
FG_NOINLINE uint8_t fg_pass(fg_coder *coder, uint8_t byte) {
    byte = fg_transfer(&coder->message, byte);
    uint16_t crc = coder->crc ^ fg_pair(byte, 0);
    for (uint8_t left = 8; left; left--) crc = (uint16_t)(crc & 0x8000 ? crc << 1 ^ CRC_POLYNOMIAL : crc << 1);
    coder->crc = crc;
    uint8_t *recent = coder->context + FG_RECENT;
    if (*recent < FIRST_OF_SEVERAL) {
        for (uint8_t *older = recent + FG_RECENT_BYTES - 1; older > recent; older--) *older = older[-1];
    }
    return *recent = byte;
}

/* A byte of the message that is still to be packed, or 0. */
static FG_NOINLINE uint8_t peek(const fg_coder *coder, uint8_t ahead) {
    size_t at = coder->message.at + ahead;
    return at < coder->message.size && fg_is_packing(coder) ? coder->message.bytes[at] : 0;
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
FG_INLINE uint8_t code_change(fg_coder *coder, fg_decision_kind kind, uint8_t change) {
    uint8_t node = 1;
    for (uint8_t left = 8; left; left--, change = (uint8_t)(change << 1)) {
        node = (uint8_t)(node << 1 | fg_code_decision(coder, kind, node, change >> 7));
    }
    return node;
}

void fg_code_token(fg_coder *coder) {
    fg_key key;
    fg_word word;
    uint8_t *context = coder->context;
    bool is_spaced = peek(coder, 0) == ' ' && peek(coder, 1);
    uint8_t size = find_token(coder, is_spaced, &key, &word);
    word = fg_code_word(coder, word);
    context[FG_RANK_BEFORE] = context[FG_RANK];
    context[FG_CLASS_BEFORE] = context[FG_CLASS];
    context[FG_RANK] = fg_rank_of(word);
    context[FG_CLASS] = fg_class_of(word);
    if (fg_code_decision(coder, FG_SPACING, 0, is_spaced)) fg_pass(coder, ' ');

    const char *letters = key.bytes;
    fg_spell(coder->state, word, key.bytes);
    fg_decision_kind kind = *letters ? FG_KNOWN : FG_SPELLING;
    for (context[FG_OFFSET] = 0; !fg_is_overrun(&coder->message); context[FG_OFFSET]++) {
        uint8_t byte = context[FG_STORED] = (uint8_t)*letters, change = byte;
        if (byte) letters++;
        if (context[FG_OFFSET] < size) change ^= peek(coder, 0);
        if (fg_code_decision(coder, kind, 0, change)) byte ^= code_change(coder, kind, change);
        if (!byte && context[FG_OFFSET]) break;
        fg_pass(coder, byte);
    }
    if (kind == FG_SPELLING) word = fg_unknown_context(0, context[FG_RECENT], false);
    fg_advance(coder->state, word);
}
