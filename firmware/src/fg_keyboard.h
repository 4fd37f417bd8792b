/* An input method: words for letters or for the keys of a keypad, the next letters, and a memory that learns.
 *
 *     static uint8_t memory[512];
 *     fg_keyboard keyboard;
 *     fg_guess best[3];
 *     fg_keyboard_open(&keyboard, &state);
 *     fg_use_memory(&keyboard, memory, sizeof memory);
 *     fg_learn(&keyboard, "see you at Zoe's");
 *     uint8_t found = fg_keypad(&keyboard, "meet me at ", "963", best, 3);
 *
 * Every call that takes text starts a new line in the state, as fg_prompt does.
 */
#ifndef FG_KEYBOARD_H
#define FG_KEYBOARD_H

#include "fg_console.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FG_MIN_MEMORY 128
#define FG_MAX_LETTERS 40
#define FG_LETTER_CERTAIN 32768u

struct fg_query;

/* All of it is the kernel's own. The two functions are pointers so that a program links only those that it sets. */
typedef struct fg_keyboard {
    fg_state *state;
    uint8_t (*key_of)(const struct fg_keyboard *keyboard, uint8_t plain_letter);
    const char *layout;
    uint8_t (*offer_memory)(struct fg_query *query); /* NULL without a memory */
    uint8_t *memory, *memory_end;
} fg_keyboard;

/* With a phone's keys, and no memory. The state has been opened. */
void fg_keyboard_open(fg_keyboard *keyboard, fg_state *state);

/* Keys of your own, such as "1abcdef 2ghijkl 3mnopqr 4stuvwxyz'": for each key its name, which is one ASCII character,
 * and its letters. The text must outlive the keyboard. NULL brings the phone's keys back. */
void fg_use_layout(fg_keyboard *keyboard, const char *layout);

/* The name of the key that the text's first letter lies on, or 0 if it is on none. */
char fg_key_of(const fg_keyboard *keyboard, const char *text);

/* Each of these three finds up to `count` words, the likeliest first, and returns how many. */

/* Completions of the text's unfinished word. After the exact ones come those for which an accent, an apostrophe or
 * half a double letter is missing. If there are none, one swapped, wrong, missing or extra letter is forgiven. */
uint8_t fg_complete(fg_keyboard *keyboard, const char *text, fg_guess *best, uint8_t count);

/* Words that follow the text and begin with these keys. With NULL, the keys are the text's unfinished word. */
uint8_t fg_keypad(fg_keyboard *keyboard, const char *text, const char *keys, fg_guess *best, uint8_t count);

/* Words that follow the text and have just these keys. */
uint8_t fg_keypad_whole(fg_keyboard *keyboard, const char *text, const char *keys, fg_guess *best, uint8_t count);

/* The letters of a word that only the memory has, until the memory changes; NULL for a word of the model. */
FG_INLINE const char *fg_learned(const fg_guess *guess) { return guess->word == FG_UNKNOWN_WORD ? guess->learned : 0; }

/* Spells either kind of word, with the capitals that were typed. */
FG_INLINE void fg_spell_guess(const fg_keyboard *keyboard, const fg_guess *guess, char text[FG_WORD_SIZE]) {
    fg_spell_suggestion(keyboard->state, guess, text);
}

typedef struct {
    char text[FG_LETTER_BYTES + 1]; /* a small letter in UTF-8, an apostrophe or a space, and a zero */
    uint16_t probability;           /* of FG_LETTER_CERTAIN */
} fg_letter;

/* What may follow the text, the likeliest first. Returns how many. A space means that the word ends. */
uint8_t fg_next_letters(fg_keyboard *keyboard, const char *text, fg_letter best[FG_MAX_LETTERS]);

/* Makes the text's first letter a capital, if the model's alphabet has one for it. */
void fg_capitalize(const fg_keyboard *keyboard, char *text);

/* Starts an empty memory in a buffer that outlives the keyboard. One below FG_MIN_MEMORY bytes is not used. */
void fg_use_memory(fg_keyboard *keyboard, void *buffer, uint16_t size);

/* Remembers the words of one line. Without a memory, these three do nothing. */
void fg_learn(fg_keyboard *keyboard, const char *line);
void fg_forget(fg_keyboard *keyboard, const char *words);
void fg_forget_all(fg_keyboard *keyboard);

/* EEPROM, or anything else that keeps single bytes. Addresses run from 0 to `size` - 1. If the functions need more,
 * make this the first field of a struct of your own. */
typedef struct fg_storage {
    uint8_t (*read)(const struct fg_storage *storage, uint16_t address);
    void (*write)(const struct fg_storage *storage, uint16_t address, uint8_t byte);
    uint16_t size;
} fg_storage;

#define FG_MIN_STORAGE 128

/* Keeps two saves, so that a power failure leaves one: at address 0, and at most twice a save's size further on.
 * No other bytes are touched. A save takes up to half of the storage. If that is too little, the words that the model
 * lacks are saved first, and of each kind the most recent. Returns whether all reads back.
 * For flash that is erased in blocks, give a block's size as the least `distance` between the two saves. */
bool fg_save_memory_apart(const fg_keyboard *keyboard, const fg_storage *storage, uint16_t distance);
FG_INLINE bool fg_save_memory(const fg_keyboard *keyboard, const fg_storage *storage) {
    return fg_save_memory_apart(keyboard, storage, 0);
}

/* Replaces the memory with the latest sound save. If there is none, returns false and leaves the memory as it is. */
bool fg_load_memory(fg_keyboard *keyboard, const fg_storage *storage);

/* The console of a model for typing: it adds /keypad, /learn and /forget, and its /suggest forgives and remembers. */
#define FG_CONSOLE_MEMORY 1024
typedef struct {
    fg_console console;
    fg_keyboard keyboard;
    uint8_t memory[FG_CONSOLE_MEMORY];
} fg_typing_console;

/* As fg_console_start. Then poll its `console`. */
void fg_typing_console_start(fg_typing_console *typing, fg_image image);

#ifdef __cplusplus
}
#endif

#endif
