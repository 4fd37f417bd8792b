/* Completions and the keypad, with a memory that lasts while the page is open. */
#include "fg_keyboard.h"
#include "page.h"

static fg_state state;
static fg_keyboard keyboard;

PAGE_EXPORT("use_memory") void page_use_memory(uint8_t *memory, uint16_t size) {
    state = page_opened;
    fg_keyboard_open(&keyboard, &state);
    fg_use_memory(&keyboard, memory, size);
}

PAGE_EXPORT("learn") void page_learn(const char *line) { fg_learn(&keyboard, line); }

PAGE_EXPORT("forget") void page_forget(void) { fg_forget_all(&keyboard); }

static void report(const fg_guess *guess, uint8_t count) {
    for (; count; count--, guess++) {
        char text[FG_WORD_SIZE];
        fg_spell_guess(&keyboard, guess, text);
        page_report(text, guess->probability, PAGE_NO_TABLE);
    }
}

PAGE_EXPORT("complete") void page_complete(const char *typed) {
    fg_guess best[PAGE_MOST_GUESSES];
    report(best, fg_complete(&keyboard, typed, best, PAGE_MOST_GUESSES));
}

PAGE_EXPORT("keypad") void page_keypad(const char *typed, const char *keys, bool whole) {
    fg_guess best[PAGE_MOST_GUESSES];
    report(best, (whole ? fg_keypad_whole : fg_keypad)(&keyboard, typed, keys, best, PAGE_MOST_GUESSES));
}
