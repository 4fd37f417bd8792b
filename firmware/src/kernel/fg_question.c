/* Tell the words that ask from those that name a topic. Mirrors flashgram/runtime/reference/reader.py. */
#include "fg_internal.h"

#define ENTRY_BYTES 3 /* a word's hash, and its roles */

FG_NOINLINE uint8_t fg_asking_roles(const fg_state *state, const char *word, const char *end) {
    uint16_t hash = 0;
    while (word < end) {
        char lower[FG_LETTER_BYTES], *letter_end = fg_change_case(state, word, lower, FG_TO_LOWER);
        if (letter_end) {
            word = fg_past_letter(word);
        } else {
            *lower = *word++;
            letter_end = lower + 1;
        }
        for (const char *byte = lower; byte < letter_end; byte++) hash = (uint16_t)(31 * hash + (uint8_t)*byte);
    }
    fg_image list = fg_section(state, FG_ASKING_WORDS);
    for (uint16_t count = (uint16_t)list.size / ENTRY_BYTES; count; count /= 2) { /* a binary search */
        fg_address middle = list.start + ENTRY_BYTES * (count / 2);
        uint16_t listed = fg_number(middle);
        if (listed == hash) return fg_byte(middle + 2);
        if (listed < hash) {
            list.start = middle + ENTRY_BYTES;
            count--;
        }
    }
    return 0;
}
