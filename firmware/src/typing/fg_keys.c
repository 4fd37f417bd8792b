/* Plain letters, and the keys that they lie on. Mirrors flashgram/runtime/reference/typing/keys.py. */
#include "fg_typing.h"

#define FIRST_OF_TWO_BYTES 0xC0 /* in UTF-8 */
#define FIRST_OF_THREE_BYTES 0xE0
#define FIRST_GREEK_OR_CYRILLIC 0xC0 /* among plain letters, where each key then has eight places */

/* Looks a letter up in the image's keypad table. One that is not there stands for itself, by its last byte. */
static uint8_t look_up(fg_address image, uint8_t lead, uint8_t middle, uint8_t last) {
    fg_address end = image + fg_number(image + FG_AT_ROOT);
    for (fg_cursor cursor = fg_go(image + fg_number(image + FG_AT_KEYPAD)); fg_where(cursor) < end;) {
        uint8_t row_lead = fg_take(&cursor), row_middle = fg_take(&cursor);
        uint8_t index = (uint8_t)(last - fg_take(&cursor)), count = fg_take(&cursor);
        if (row_lead == lead && row_middle == middle && index < count) {
            fg_skip(&cursor, index);
            return fg_where(cursor) < end ? fg_take(&cursor) : last;
        }
        fg_skip(&cursor, count);
    }
    return last;
}

FG_NOINLINE uint8_t fg_plain_letter(const fg_keyboard *keyboard, const char *letter) {
    uint8_t lead = (uint8_t)letter[0];
    if (lead <= ' ') return 0;
    if (lead >= 'A' && lead <= 'Z') return (uint8_t)(lead - 'A' + 'a');
    if (lead < FIRST_OF_TWO_BYTES) return lead;
    uint8_t middle = 0, last = (uint8_t)letter[1];
    if (lead >= FIRST_OF_THREE_BYTES && last) {
        middle = last;
        last = (uint8_t)letter[2];
    }
    return last ? look_up(keyboard->state->image, lead, middle, last) : 0;
}

static uint8_t key_on_a_phone(const fg_keyboard *keyboard, uint8_t letter) {
    static const char keys_from_a_to_z[] FG_ROM = "22233344455566677778889999";
    (void)keyboard;
    if (fg_is_a_to_z(letter)) return FG_ROM_BYTE(keys_from_a_to_z + (letter - 'a'));
    if (letter >= FIRST_GREEK_OR_CYRILLIC) return (uint8_t)('2' + (letter - FIRST_GREEK_OR_CYRILLIC) / 8);
    return letter >= '0' && letter <= '9' ? letter : '1';
}

static uint8_t key_in_layout(const fg_keyboard *keyboard, uint8_t letter) {
    const char *name = keyboard->layout;
    for (const char *at = name; *at; at++) {
        if (*at == ' ') name = at + 1;
        if (at <= name || fg_is_continuation(*at)) continue;
        uint8_t plain = fg_is_a_to_z((uint8_t)*at) ? (uint8_t)*at : fg_plain_letter(keyboard, at);
        if (plain == letter) return fg_plain_letter(keyboard, name);
    }
    return 0;
}

void fg_keyboard_open(fg_keyboard *keyboard, fg_state *state) {
    keyboard->state = state;
    keyboard->layout = NULL;
    keyboard->key_of = key_on_a_phone;
    keyboard->offer_memory = NULL;
}

void fg_use_layout(fg_keyboard *keyboard, const char *layout) {
    keyboard->layout = layout;
    keyboard->key_of = layout ? key_in_layout : key_on_a_phone;
}

char fg_key_of(const fg_keyboard *keyboard, const char *text) {
    uint8_t letter = fg_plain_letter(keyboard, text);
    return (char)(letter ? keyboard->key_of(keyboard, letter) : 0);
}

void fg_capitalize(const fg_keyboard *keyboard, char *text) {
    fg_change_case(keyboard->state, text, text, FG_TO_CAPITAL);
}
