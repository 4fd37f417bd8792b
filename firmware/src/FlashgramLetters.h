// The letters that FlashgramEditor offers next: the model's, likeliest first, and then all others that one may need.
#ifndef FLASHGRAM_LETTERS_H
#define FLASHGRAM_LETTERS_H

#include "FlashgramKeyboard.h"

class FlashgramLetters {
public:
    // Those of one key. A phone's key 1 keeps its order, so that the full stop is always its first.
    void findOnKey(FlashgramKeyboard &keyboard, const char *text, char key) {
        static const char phone[] FG_ROM =
            "00 1.,?!'-:10 2abc2ABC 3def3DEF 4ghi4GHI 5jkl5JKL 6mno6MNO 7pqrs7PQRS 8tuv8TUV 9wxyz9WXYZ";
        const char *layout = keyboard.layout();
        keepOnKey(layout || key != '1' ? keyboard.nextLetters(text, ranked_) : 0, keyboard, key);
        addFromLayout(layout ? layout : phone, !layout, key);
    }

    // All of them. The signs come last, so that in a ring they lie close to the start.
    void findAll(FlashgramKeyboard &keyboard, const char *text) {
        static const char signs[] FG_ROM = "*9876543210/@):-!,?.";  // as a layout of one key
        keepOnKey(keyboard.nextLetters(text, ranked_), keyboard, ANY_KEY);
        if (keyboard.layout()) addFromLayout(keyboard.layout(), false, ANY_KEY);
        if (*text && text[strlen(text) - 1] != ' ') add(" ");
        addFromLayout(signs, true, ANY_KEY);
    }

    uint8_t count() const { return count_; }

    // A copy, which is valid until the next call.
    char *at(uint8_t index) {
        const char *letter = letters();
        while (index--) letter = copy(letter, false);
        copy(letter, false);
        return letter_;
    }

private:
    static const char ANY_KEY = 0;

    // In UTF-8, one after the other.
    char *letters() { return reinterpret_cast<char *>(ranked_); }

    static char byteAt(const char *at, bool inFlash) { return inFlash ? FG_ROM_BYTE(at) : *at; }

    // Puts the text's first letter into letter_, and returns the rest.
    const char *copy(const char *text, bool inFlash) {
        uint8_t size = 0;
        do {
            letter_[size++] = byteAt(text++, inFlash);
        } while (size < sizeof letter_ - 1 && fg_is_continuation(byteAt(text, inFlash)));
        letter_[size] = '\0';
        return text;
    }

    // The letters take the place of the list that they come from, which is too large for an Uno to have beside them.
    // Each is shorter than its entry, so none overwrites an entry that is still to be read.
    void keepOnKey(uint8_t ranked, const FlashgramKeyboard &keyboard, char key) {
        char *end = letters();
        count_ = 0;
        for (uint8_t i = 0; i < ranked; i++) {
            copy(ranked_[i].text, false);
            if (key != ANY_KEY && keyboard.keyOf(letter_) != key) continue;
            end += strlen(strcpy(end, letter_));
            count_++;
        }
        *end = '\0';
    }

    void add(const char *letter) {
        if (strstr(letters(), letter) || strlen(letters()) + strlen(letter) >= sizeof ranked_) return;
        strcat(letters(), letter);
        count_++;
    }

    // In a layout, each key's name comes before its letters, and a space after them.
    void addFromLayout(const char *layout, bool inFlash, char key) {
        for (char name = 0; byteAt(layout, inFlash);) {
            layout = copy(layout, inFlash);
            if (*letter_ == ' ') {
                name = 0;
            } else if (!name) {
                name = *letter_;
            } else if (key == ANY_KEY || key == name) {
                add(letter_);
            }
        }
    }

    fg_letter ranked_[FG_MAX_LETTERS];
    char letter_[5];
    uint8_t count_ = 0;
};

#endif
