/* The key that each plain letter lies on. */
#include "fg_typing.h"

#define FIRST_GREEK_OR_CYRILLIC 0xC0 /* among plain letters, where each key then has eight places */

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
        uint8_t plain = fg_is_a_to_z((uint8_t)*at) ? (uint8_t)*at : fg_plain_letter(keyboard->state, at);
        if (plain == letter) return fg_plain_letter(keyboard->state, name);
    }
    return 0;
}

void fg_keyboard_open(fg_keyboard *keyboard, fg_state *state) {
    *keyboard = (fg_keyboard){.state = state, .key_of = key_on_a_phone};
}

void fg_use_layout(fg_keyboard *keyboard, const char *layout) {
    keyboard->layout = layout;
    keyboard->key_of = layout ? key_in_layout : key_on_a_phone;
}

char fg_key_of(const fg_keyboard *keyboard, const char *text) {
    uint8_t letter = fg_plain_letter(keyboard->state, text);
    return (char)(letter ? keyboard->key_of(keyboard, letter) : 0);
}

void fg_capitalize(const fg_keyboard *keyboard, char *text) {
    fg_change_case(keyboard->state, text, text, FG_TO_CAPITAL);
}
