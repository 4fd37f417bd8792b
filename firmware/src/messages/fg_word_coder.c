/* Code a word by the model's tables.
 * Mirrors flashgram/runtime/reference/messages/coder.py. */
#include "fg_coder.h"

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
            for (lower = own = whole = 0; left; left = (uint8_t)(left - FG_CLASS_ENTRY)) {
                uint8_t word_class = fg_take(&cursor), rank = 0;
                if (level < FG_WORD_LEVELS) rank = fg_take(&cursor), left--;
                uint8_t weight = (uint8_t)(fg_take(&cursor) - total);
                total = (uint8_t)(total + weight);
                if (!word_class) {
                    whole = (uint8_t)-weight;
                } else if (word_class == own_class && level >= FG_WORD_LEVELS) {
                    own = weight;
                } else if (fg_word_at(word_class, rank) < word) {
                    lower = (uint8_t)(lower + weight);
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
        mass = times(of_class, (uint16_t)((uint8_t)(cumulative - before - 1) + 1));
        if (fg_rank_of(word) < end) {
            return below + times(fg_quotient(mass, (uint8_t)(end - first)), (uint8_t)(fg_rank_of(word) - first));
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
    return below && fg_narrow(coder, upper, below - coder->gap);
}

/* The unpacker finds the word by a binary search. The packer knows it, and makes only the cuts next to it: at the word,
 * at the next of its class, and at the next class. */
FG_NOINLINE fg_word fg_code_word(fg_coder *coder, fg_word word) {
    uint32_t mass = coder->range - 0x10000;
    fg_word found = 0;
    coder->gap = 0;
    coder->gap_is_wide = false;
    for (fg_word bit = 0x8000; bit; bit >>= 1) {
        fg_word middle = found | bit;
        bool upper = word >= middle;
        bool is_next_to_it = middle == word || middle == word + 1 || middle == (word | 0xFF) + 1;
        if (!fg_is_packing(coder) || is_next_to_it) upper = cut_at(coder, mass, middle, upper);
        if (upper) found = middle;
    }
    return found;
}
