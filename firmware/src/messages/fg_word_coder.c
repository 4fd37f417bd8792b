/* Code a word by the model's tables, in a binary search over word numbers. Mirrors flashgram/runtime/reference/messages/word_coder.py. */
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
        uint8_t lower = own_class, own = 1, whole = classes, total = 0; /* past the last level, classes are alike */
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

FG_NOINLINE fg_word fg_code_word(fg_coder *coder, fg_word word) {
    uint32_t mass = coder->range - 0x10000;
    fg_word found = 0;
    coder->gap = coder->gap_is_wide = 0;
    for (fg_word bit = 0x8000; bit; bit >>= 1) {
        fg_word middle = found | bit;
        uint32_t below = mass_below(coder->state, middle, mass);
        if (below && fg_narrow(coder, word >= middle, below - coder->gap)) found = middle;
    }
    return found;
}
