/* The brackets and quotes that a prompt leaves open. Mirrors flashgram/runtime/reference/writing/open_marks.py. */
#include "fg_writing.h"

typedef struct {
    char opening[4], closing[4];
} pair;

static const pair pairs[] FG_ROM = {{"¿", "?"},   {"¡", "!"}, {"(", ")"}, {"[", "]"},
                                    {"\"", "\""}, {"“", "”"}, {"„", "“"}, {"«", "»"}};

static bool starts_with(const char *text, const char *mark) {
    for (uint8_t byte; (byte = FG_ROM_BYTE(mark++)) != 0;) {
        if (byte != (uint8_t)*text++) return false;
    }
    return true;
}

void fg_find_open_marks(fg_sentence *sentence, const char *text) {
    uint8_t open = 0;
    for (; *text; text++) {
        if (open && starts_with(text, sentence->closers[open - 1])) {
            open--;
        } else if (open < FG_MOST_OPEN) {
            for (const pair *marks = pairs; marks < pairs + sizeof pairs / sizeof *pairs; marks++) {
                if (starts_with(text, marks->opening)) sentence->closers[open++] = marks->closing;
            }
        }
    }
    sentence->open = open;
}

bool fg_closes_with_a_stop(const fg_sentence *sentence) {
    return sentence->open && sentence->closers[sentence->open - 1] <= pairs[1].closing;
}
