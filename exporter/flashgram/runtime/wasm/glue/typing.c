/* Suggestions, the keypad, and a memory that lasts as long as the model is open. */
#include "fg_keyboard.h"
#include "fg_typing.h"
#include "glue.h"

static fg_state state;
static fg_keyboard keyboard;
static uint8_t memory[UINT16_MAX];

/* size -> null. It comes before the other requests of this file. */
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

static bool is_same_text(const char *one, const char *other) {
    while (*one && *one == *other) one++, other++;
    return *one == *other;
}

/* Capitals count only in tokenized text. */
static bool is_token(const fg_guess *guess, const fg_token *token) {
    char text[FG_WORD_SIZE];
    fg_key key;
    if (guess->word != token->word && !fg_learned(guess)) return false;
    fg_spell_guess(&keyboard, guess, text);
    if (fg_field(&state, FG_AT_TOKENIZED)) return is_same_text(text, token->text);
    fg_make_key(&state, text, fg_token_end(&state, text, false), true, &key);
    return is_same_text(key.bytes, token->query.typed.bytes);
}

static bool can_be_offered(const fg_token *token) {
    return !token->is_spelled || *fg_find_entry_of(token);
}

static bool is_suggested(const fg_token *token, const char *text, uint8_t count) {
    fg_guess best[UINT8_MAX];
    for (uint8_t found = fg_complete(&keyboard, text, best, count); found; found--) {
        if (is_token(best + found - 1, token)) return true;
    }
    return false;
}

/* text that ends in a word, that word, count -> how many of its letters are typed until it is suggested, or all */
REQUEST(letters_until_offered) {
    char *text = take_text(), *untyped = text;
    const char *word = take_text();
    uint8_t count = (uint8_t)take_number();
    for (char *at = text; *at; at++) {
        if (*at == ' ') untyped = at + 1;
    }
    fg_token token = {0};
    if (*untyped) fg_read_token(&token, &keyboard, word);
    bool is_worth_asking = *untyped && can_be_offered(&token);
    uint32_t letters = 0;
    for (; *untyped; letters++, untyped = (char *)fg_past_letter(untyped)) {
        char first_untyped = *untyped;
        *untyped = 0;
        bool is_found = is_worth_asking && is_suggested(&token, text, count);
        *untyped = first_untyped;
        if (is_found) break;
    }
    put_number(letters);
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

/* -> for each entry of the memory, the most recent first, [word, letters in hex, uses, after] */
REQUEST(entries) {
    begin_list();
    for (const uint8_t *entry = memory; *entry; entry += fg_entry_size(entry)) {
        bool is_spelled = entry[FG_IN_USES] & FG_SPELLED;
        begin_list();
        put_number(is_spelled ? FG_UNKNOWN_WORD : fg_word_in(entry));
        put_hex(entry + FG_IN_WORD, is_spelled ? fg_entry_size(entry) - FG_IN_WORD - 1u : 0);
        put_number(entry[FG_IN_USES] & FG_MOST_USES);
        put_number(entry[FG_IN_AFTER]);
        end_list();
    }
    end_list();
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
