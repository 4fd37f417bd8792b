/* Plain letters, and the keys that they lie on. Mirrors flashgram/runtime/reference/typing/keys.py. */
#include "fg_typing.h"

#define FIRST_GREEK_OR_CYRILLIC 0xC0

/* A letter that the image does not list stands for itself, by its last byte. */
FG_INLINE uint8_t look_up(fg_address image, uint8_t lead, uint8_t middle, uint8_t last) {
    fg_address end = image + fg_number(image + FG_AT_ROOT);
    for (fg_cursor cursor = fg_go(image + fg_number(image + FG_AT_KEYPAD)); fg_where(cursor) < end;) {
        uint8_t differs = fg_take(&cursor) ^ lead;
        differs |= fg_take(&cursor) ^ middle;
        uint8_t index = (uint8_t)(last - fg_take(&cursor)), count = fg_take(&cursor);
        if (!differs && index < count) {
            fg_skip(&cursor, index);
            return fg_where(cursor) < end ? fg_take(&cursor) : last;
        }
        fg_skip(&cursor, count);
    }
    return last;
}

FG_NOINLINE uint8_t fg_plain_letter(const char *letter, const fg_keyboard *keyboard) {
    uint8_t lead = (uint8_t)*letter++, middle = 0;
    if ((uint8_t)(lead - 'A') < 26) lead |= 0x20;
    if (lead <= ' ') lead = 0;
    if (lead < 0xC0) return lead;
    uint8_t last = (uint8_t)*letter++;
    if (lead >= 0xE0 && (middle = last) != 0) last = (uint8_t)*letter;
    return last ? look_up(keyboard->state->image, lead, middle, last) : 0;
}

static uint8_t key_on_a_phone(uint8_t letter, const fg_keyboard *keyboard) {
    (void)keyboard;
    if ((uint8_t)(letter - '0') < 10) return letter;
    if (letter < FIRST_GREEK_OR_CYRILLIC) {
        if ((letter = (uint8_t)(letter - 'a')) >= 26) return '1';
        if (letter < 25) letter++;
        letter = (uint8_t)(5 * letter) / 2; /* 5/16 of a key for each letter puts all in their place */
    }
    return (uint8_t)('2' + (letter / 8 & 7));
}

/* Returns 0 for a letter that is on no key. Small ASCII letters, the common case, are plain already. */
static uint8_t key_in_layout(uint8_t letter, const fg_keyboard *keyboard) {
    const char *name = keyboard->layout;
    for (const char *at = name; *at; at++) {
        uint8_t plain = (uint8_t)*at;
        if (plain == ' ') name = at + 1;
        if ((plain & 0xC0) == 0x80) continue;
        if ((uint8_t)(plain - 'a') >= 26) plain = fg_plain_letter(at, keyboard);
        if (plain == letter && at != name) return fg_plain_letter(name, keyboard);
    }
    return 0;
}

void fg_keyboard_open(fg_keyboard *keyboard, fg_state *state) {
    keyboard->state = state;
    keyboard->key_of = key_on_a_phone;
    keyboard->recall = NULL;
}

void fg_use_layout(fg_keyboard *keyboard, const char *layout) {
    keyboard->layout = layout;
    keyboard->key_of = layout ? key_in_layout : key_on_a_phone;
}
