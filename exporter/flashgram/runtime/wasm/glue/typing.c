/* Suggestions, the keypad, and a memory that lasts as long as the model is open. */
#include "fg_typing.h"
#include "glue.h"

static fg_state state;
fg_keyboard keyboard;
static uint8_t memory[UINT16_MAX];

/* size -> null. It comes before all requests that use the keyboard. */
REQUEST(use_memory) {
    state = opened;
    fg_keyboard_open(&keyboard, &state);
    fg_use_memory(&keyboard, memory, (uint16_t)take_number());
    put_null();
}

static void put_guesses(const fg_guess *guess, uint8_t count) {
    begin_list();
    for (; count; count--, guess++) {
        char text[FG_WORD_SIZE];
        fg_spell_guess(&keyboard, guess, text);
        begin_list();
        put_text(text);
        put_number(guess->probability);
        end_list();
    }
    end_list();
}

/* text, count -> for each word [spelling, probability] */
REQUEST(suggest) {
    fg_guess best[UINT8_MAX];
    const char *text = take_text();
    put_guesses(best, fg_complete(&keyboard, text, best, (uint8_t)take_number()));
}

/* text, keys, count, layout or nothing, whole -> as `suggest` */
REQUEST(keypad) {
    fg_guess best[UINT8_MAX];
    const char *text = take_text(), *keys = take_text();
    uint8_t count = (uint8_t)take_number();
    const char *layout = take_text();
    if (*layout) fg_use_layout(&keyboard, layout);
    put_guesses(best, (take_number() ? fg_keypad_whole : fg_keypad)(&keyboard, text, keys, best, count));
    if (*layout) fg_use_layout(&keyboard, NULL);
}

/* text -> for each letter [letter, probability] */
REQUEST(next_letters) {
    fg_letter best[FG_MAX_LETTERS];
    uint8_t found = fg_next_letters(&keyboard, take_text(), best);
    begin_list();
    for (const fg_letter *letter = best; letter < best + found; letter++) {
        begin_list();
        put_text(letter->text);
        put_number(letter->probability * (FG_CERTAIN / FG_LETTER_CERTAIN));
        end_list();
    }
    end_list();
}

/* line -> null */
REQUEST(learn) {
    fg_learn(&keyboard, take_text());
    put_null();
}

/* words -> null */
REQUEST(forget) {
    fg_forget(&keyboard, take_text());
    put_null();
}

/* -> null */
REQUEST(forget_all) {
    fg_forget_all(&keyboard);
    put_null();
}

/* -> the memory's entries as they lie in it, in hex */
REQUEST(entries) {
    const uint8_t *end = memory;
    while (*end) end += fg_entry_size(end);
    put_hex(memory, (size_t)(end - memory));
}

/* those bytes, from a memory of the same size and model -> null */
REQUEST(set_entries) {
    bytes entries = take_bytes();
    __builtin_memcpy(memory, entries.start, entries.size + 1);
    put_null();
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

static fg_storage take_storage(void) {
    eeprom = take_bytes();
    return (fg_storage){.read = read_eeprom, .write = write_eeprom, .size = (uint16_t)eeprom.size};
}

/* storage -> the storage afterwards, in hex */
REQUEST(save_memory) {
    fg_storage storage = take_storage();
    fg_save_memory(&keyboard, &storage);
    put_hex(eeprom.start, eeprom.size);
}

/* storage -> whether it held a sound save */
REQUEST(load_memory) {
    fg_storage storage = take_storage();
    put_number(fg_load_memory(&keyboard, &storage));
}
