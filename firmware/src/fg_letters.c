/* Letters: their UTF-8, their kind and their case. Mirrors flashgram/image/letters.py. */
#include "fg_internal.h"

FG_INLINE fg_address ranges(const fg_state *state) { return state->image + fg_number(state->image + FG_AT_ALPHABET); }

/* Any bytes decode to something. What lies past 16 bits becomes 0xFFFF, and the ranges give that a kind too. */
static FG_APART uint16_t decode(const char **text) {
    const uint8_t *at = (const uint8_t *)*text;
    uint8_t lead = *at++;
    uint16_t code = lead;
    if (lead >= 0xC0) {
        code = lead & 0x1F;
        while ((*at & 0xC0) == 0x80) code = (uint16_t)(code << 6 | (*at++ & 0x3F));
        if (lead >= 0xF0) code = 0xFFFF;
    }
    *text = (const char *)at;
    return code;
}

void fg_read_letter(const fg_state *state, const char *text, fg_letter *letter) {
    letter->next = text;
    uint16_t code = decode(&letter->next);
    fg_address range = ranges(state);
    while (fg_number(range) > code) range += FG_ALPHABET_RANGE;
    uint8_t kind = fg_byte(range + 2);
    uint16_t shift = fg_number(range + 3);
    letter->kind = kind & (FG_IS_CAPITAL - 1);
    letter->capital = kind >= FG_IS_CAPITAL;
    letter->folded = shift ? (uint16_t)(code + shift) : 0;
}

char *fg_write_letter(char *text, uint16_t code) {
    if (code >= 0x80) {
        uint16_t high = code >> 6;
        if (code >= 0x800) {
            *text++ = (char)(0xE0 | high >> 6);
            *text++ = (char)(0x80 | (high & 0x3F));
        } else {
            *text++ = (char)(0xC0 | high);
        }
        code = 0x80 | (code & 0x3F);
    }
    *text++ = (char)code;
    return text;
}

/* In place: a capital has as many bytes as its lower case. */
FG_APART void fg_capitalize(const fg_state *state, char *text) {
    if ((uint8_t)*text < 0x80) {
        if (*text >= 'a' && *text <= 'z') *text = (char)(*text - 'a' + 'A');
        return;
    }
    const char *next = text;
    uint16_t code = decode(&next), first, end = 0xFFFF;
    for (fg_address range = ranges(state); end; range += FG_ALPHABET_RANGE, end = first) {
        uint16_t capital = (uint16_t)(code - fg_number(range + 3));
        first = fg_number(range);
        if (fg_byte(range + 2) >= FG_IS_CAPITAL && capital >= first && capital < end) fg_write_letter(text, capital);
    }
}
