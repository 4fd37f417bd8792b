/* Suggestions, the keypad, and a memory that lasts as long as the model is open. */
#include "fg_typing.h"
#include "glue.h"

static fg_state state;
fg_keyboard keyboard;
static uint8_t memory[UINT16_MAX];

/* size, the entries of a memory of that size. It comes before all requests that use the keyboard. */
REQUEST(use_memory) {
    state = opened;
    fg_keyboard_open(&keyboard, &state);
    fg_use_memory(&keyboard, memory, take_number());
    bytes entries = take_bytes();
    __builtin_memcpy(memory, entries.start, entries.size + 1);
}

/* -> the memory's entries as they lie in it */
REQUEST(entries) {
    const uint8_t *end = memory;
    while (*end) end += fg_entry_size(end);
    put("x", memory, end - memory);
}

REQUEST(learn) { fg_learn(&keyboard, take_text()); }
REQUEST(forget) { fg_forget(&keyboard, take_text()); }

static void put_guesses(const fg_guess *guess, uint8_t count) {
    put("[");
    for (; count; count--, guess++) {
        char text[FG_WORD_SIZE];
        fg_spell_guess(&keyboard, guess, text);
        put("[su]", text, guess->probability);
    }
    put("]");
}

/* text, count -> for each word [spelling, probability] */
REQUEST(suggest) {
    fg_guess best[UINT8_MAX];
    const char *text = take_text();
    put_guesses(best, fg_complete(&keyboard, text, best, take_number()));
}

/* text, count, keys, layout or nothing, whole -> as `suggest` */
REQUEST(keypad) {
    fg_guess best[UINT8_MAX];
    const char *text = take_text();
    uint8_t count = take_number();
    const char *keys = take_text(), *layout = take_text();
    if (*layout) fg_use_layout(&keyboard, layout);
    put_guesses(best, (take_number() ? fg_keypad_whole : fg_keypad)(&keyboard, text, keys, best, count));
    if (*layout) fg_use_layout(&keyboard, NULL);
}

/* text -> for each letter [letter, probability] */
REQUEST(next_letters) {
    fg_letter best[FG_MAX_LETTERS];
    uint8_t found = fg_next_letters(&keyboard, take_text(), best);
    put("[");
    for (const fg_letter *letter = best; letter < best + found; letter++) {
        put("[su]", letter->text, letter->probability * (FG_CERTAIN / FG_LETTER_CERTAIN));
    }
    put("]");
}

/* A request's argument stands for the EEPROM. */
static bytes eeprom;

static uint8_t read_eeprom(const fg_storage *storage, uint16_t address) {
    (void)storage;
    return eeprom.start[address];
}

static void write_eeprom(const fg_storage *storage, uint16_t address, uint8_t byte) {
    (void)storage;
    eeprom.start[address] = byte;
}

/* storage -> the storage afterwards */
REQUEST(save_memory) {
    eeprom = take_bytes();
    fg_save_memory(&keyboard, &(fg_storage){read_eeprom, write_eeprom, eeprom.size});
    put("x", eeprom.start, eeprom.size);
}

/* storage -> whether it held a sound save */
REQUEST(load_memory) {
    eeprom = take_bytes();
    put("u", fg_load_memory(&keyboard, &(fg_storage){read_eeprom, write_eeprom, eeprom.size}));
}
