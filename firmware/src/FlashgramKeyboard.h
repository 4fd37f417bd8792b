// A model as an input method: it forgives, takes the keys of a keypad, ranks letters, and learns.
#ifndef FLASHGRAM_KEYBOARD_H
#define FLASHGRAM_KEYBOARD_H

#include "FlashgramConsole.h"
#include "FlashgramModel.h"
#include "FlashgramStorage.h"
#include "fg_keyboard.h"

// The searches are not inlined, or their scratch space would stay on an Uno's stack for all of loop().
class FlashgramKeyboard : public Flashgram {
public:
    static const uint8_t MAX_SUGGESTIONS = 8;

    FlashgramKeyboard() { fg_keyboard_open(&keyboard_, &state_); }
    FlashgramKeyboard(const FlashgramKeyboard &) = delete;

    // False if the model is damaged. It empties the memory, whose entries belong to one model.
    bool begin(fg_image model) {
        forgetAll();
        return Flashgram::begin(model);
    }

    // Learn into this buffer, which must outlive the keyboard.
    template <size_t SIZE>
    void useMemory(uint8_t (&buffer)[SIZE]) {
        static_assert(SIZE >= FG_MIN_MEMORY && SIZE <= 65535, "a memory has 128 to 65,535 bytes");
        useMemory(buffer, SIZE);
    }
    void useMemory(void *buffer, uint16_t size) {
        found_ = 0;
        fg_use_memory(&keyboard_, buffer, size);
    }

    // Keys of your own: each key's name and its letters, as in "1abcdef 2ghijkl 3mnopqr 4stuvwxyz".
    void setLayout(const char *layout) { fg_use_layout(&keyboard_, layout); }
    const char *layout() const { return keyboard_.layout; }

    // Finds completions of the text's last word, and returns how many. What had to be forgiven comes last.
    FG_NOINLINE uint8_t suggest(const char *text, uint8_t count = 3) {
        return found_ = restart() ? fg_complete(&keyboard_, text, best_, limited(count)) : 0;
    }

    // Finds the words after the text that begin with these keys, and returns how many.
    FG_NOINLINE uint8_t keypad(const char *text, const char *keys, uint8_t count = 3) {
        return found_ = restart() ? fg_keypad(&keyboard_, text, keys, best_, limited(count)) : 0;
    }

    // Adds to the suggestions the words that have just these keys, so that a rare short word can be reached behind
    // likelier long ones. Returns how many there are now.
    FG_NOINLINE uint8_t addWholeWords(const char *text, const char *keys) {
        uint8_t before = found_;
        if (!restart()) return 0;
        found_ = before;
        fg_guess whole[MAX_SUGGESTIONS];
        uint8_t count = fg_keypad_whole(&keyboard_, text, keys, whole, MAX_SUGGESTIONS);
        for (const fg_guess *guess = whole; guess < whole + count && found_ < MAX_SUGGESTIONS; guess++) {
            if (!isListed(guess)) best_[found_++] = *guess;
        }
        return found_;
    }

    // The whole word, best first; empty past the last. Valid until the next call.
    const char *suggestion(uint8_t index) {
        if (index >= found_) return "";
        fg_spell_guess(&keyboard_, best_ + index, word_);
        return word_;
    }

    // From 0 to 1, among all that could follow. It links floating-point code; perMille() does not.
    float probability(uint8_t index) const { return index < found_ ? best_[index].probability / float(FG_CERTAIN) : 0; }
    uint16_t perMille(uint8_t index) const {
        return index < found_ ? (best_[index].probability >> 10) * 1000 >> 21 : 0;
    }

    // Puts the letters that may follow the text into `best`, likeliest first, and returns how many.
    uint8_t nextLetters(const char *text, fg_letter (&best)[FG_MAX_LETTERS]) {
        endLine();
        return ready_ ? fg_next_letters(&keyboard_, text, best) : 0;
    }

    // The name of the key that the text's first letter lies on, or 0 if it is on none.
    char keyOf(const char *text) const { return ready_ ? fg_key_of(&keyboard_, text) : 0; }

    // Makes the text's first letter a capital, in any alphabet that the model has.
    void capitalize(char *text) const {
        if (ready_) fg_capitalize(&keyboard_, text);
    }

    // These change the memory, so they also drop the suggestions.
    void learn(const char *line) {
        if (restart()) fg_learn(&keyboard_, line);
    }
    void forget(const char *word) {
        if (restart()) fg_forget(&keyboard_, word);
    }
    void forgetAll() {
        found_ = 0;
        fg_forget_all(&keyboard_);
    }

    // `eeprom` is EEPROM, or anything with its read(), write() and length(). The words are written twice, from `start`
    // on and within `size` bytes. Only the bytes that they need are touched, so other data is safest at the end.
    // False if it does not read back. Once it has returned true, the words that were forgotten are gone from there.
    template <class Eeprom>
    bool save(Eeprom &eeprom, uint16_t start = 0, uint16_t size = 65535) const {
        return ready_ && FlashgramStorage<Eeprom>(eeprom, start, size).save(&keyboard_);
    }

    // False if there is no sound save; the memory then stays as it is.
    template <class Eeprom>
    bool load(Eeprom &eeprom, uint16_t start = 0, uint16_t size = 65535) {
        FlashgramStorage<Eeprom> storage(eeprom, start, size);
        return restart() && fg_load_memory(&keyboard_, &storage);
    }

private:
    static uint8_t limited(uint8_t count) { return count < MAX_SUGGESTIONS ? count : +MAX_SUGGESTIONS; }

    // Ends a line in progress, drops the suggestions, and returns whether there is a model.
    bool restart() {
        endLine();
        found_ = 0;
        return ready_;
    }

    bool isListed(const fg_guess *guess) const {
        for (const fg_guess *listed = best_; listed < best_ + found_; listed++) {
            if (listed->word == guess->word && fg_learned(listed) == fg_learned(guess)) return true;
        }
        return false;
    }

    fg_keyboard keyboard_ = {};
    fg_guess best_[MAX_SUGGESTIONS];
    uint8_t found_ = 0;  // not that of Flashgram, which counts its own suggestions
};

// It has a memory of FG_CONSOLE_MEMORY bytes, which a reset empties.
class FlashgramTypingConsole : public FlashgramConsoleOf<fg_typing_console, fg_typing_console_start> {};

#endif
