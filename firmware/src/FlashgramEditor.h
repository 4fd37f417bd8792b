// Writes a message on a keypad: one press for each letter, or several in a word that has to be spelled.
#ifndef FLASHGRAM_EDITOR_H
#define FLASHGRAM_EDITOR_H

#include "FlashgramKeyboard.h"

class FlashgramEditor {
public:
    static const uint8_t MAX_KEYS = 24;
    static const uint16_t TAP_MILLISECONDS = 1000;  // after so long, the same key spells another letter

    // The message is kept in `text`. Call clear() once the keyboard has begun.
    template <size_t SIZE>
    FlashgramEditor(FlashgramKeyboard &keyboard, char (&text)[SIZE]) : keyboard_(keyboard), text_(text), size_(SIZE) {
        *text_ = *keys_ = '\0';
    }

    void clear() {
        *text_ = '\0';
        beginWord();
    }

    // The words that were taken, each with its space, and then what has been spelled.
    const char *text() const { return text_; }
    // The keys of the word in progress.
    const char *keys() const { return keys_; }
    bool isSpelling() const { return spelling_; }

    // The words to choose from, and which of them take() would take.
    uint8_t choices() const { return choices_; }
    const char *choice(uint8_t index) { return keyboard_.suggestion(index); }
    uint8_t chosen() const { return chosen_; }

    // A key with letters, by its name. On a phone's keys, 1 at the start of a word spells punctuation.
    void press(char key) {
        if (key == '1' && !*keys_ && !spelling_ && !keyboard_.layout()) spell();
        if (spelling_) return tap(key);
        size_t count = strlen(keys_);
        if (count == MAX_KEYS) return;
        keys_[count] = key;
        keys_[count + 1] = '\0';
        findChoices();
    }

    // Goes to the next choice, and after the last to spelling. While spelling, it ends the letter.
    void next() {
        tapped_ = 0;
        if (!spelling_ && ++chosen_ >= choices_) spell();
    }

    // Drops the word's keys, and has it spelled letter by letter.
    void spell() {
        spelling_ = true;
        *keys_ = choices_ = chosen_ = tapped_ = 0;
    }

    // Adds the chosen or spelled word and a space, and learns a spelled one. Returns false if there is no room.
    bool take() {
        char *word = text_ + wordAt_;
        if (spelling_) {
            keyboard_.learn(word);
            bool closes = *word && strchr(".,?!:;", *word) && wordAt_;
            if (closes && word[-1] == ' ') memmove(word - 1, word, strlen(word) + 1);
        } else if (!choices_) {
            spell();
            return true;
        } else if (!append(choice(chosen_))) {
            return false;
        }
        if (*text_ && text_[strlen(text_) - 1] != ' ') append(" ");
        beginWord();
        return true;
    }

    // Takes back the last key or spelled letter; with neither, the last word.
    void erase() {
        tapped_ = 0;
        if (*keys_) {
            keys_[strlen(keys_) - 1] = '\0';
            return findChoices();
        }
        if (spelling_ && text_[wordAt_]) return eraseLetter();
        if (!spelling_ && wordAt_) {
            while (--wordAt_ && text_[wordAt_ - 1] != ' ') {}
            text_[wordAt_] = '\0';
        }
        beginWord();
    }

    // Takes a word in progress, learns the message and returns it. It stays in the buffer until clear().
    const char *finish() {
        if (spelling_ || (*keys_ && choices_)) take();
        size_t length = strlen(text_);
        if (length && text_[length - 1] == ' ') text_[length - 1] = '\0';
        keyboard_.learn(text_);
        beginWord();
        return text_;
    }

private:
    void beginWord() {
        wordAt_ = strlen(text_);
        spelling_ = false;
        *keys_ = '\0';
        findChoices();
    }

    void findChoices() {
        chosen_ = 0;
        choices_ = keyboard_.keypad(text_, keys_);
        if (*keys_ && choices_ == 3) choices_ = keyboard_.addWholeWords(text_, keys_);
    }

    bool append(const char *more) {
        bool fits = strlen(text_) + strlen(more) < size_;
        if (fits) strcat(text_, more);
        return fits;
    }

    void eraseLetter() {
        char *end = text_ + strlen(text_);
        while (isInsideLetter(*--end)) {}
        *end = '\0';
    }

    // Each further press of a key puts its next letter in the place of the last.
    void tap(char key) {
        uint16_t now = millis(), first = lettersOf(key);
        if (!first) return;
        bool again = key == tapped_ && static_cast<uint16_t>(now - tappedAt_) < TAP_MILLISECONDS;
        if (again) eraseLetter();
        if (!again || layoutByte(nextLetter_) <= ' ') nextLetter_ = first;
        char letter[5] = {};
        uint8_t size = 0;
        do {
            letter[size++] = layoutByte(nextLetter_++);
        } while (size < 4 && isInsideLetter(layoutByte(nextLetter_)));
        tapped_ = append(letter) ? key : 0;
        tappedAt_ = now;
    }

    // Where a key's letters begin in the layout, or 0.
    uint16_t lettersOf(char key) const {
        for (uint16_t at = 0; layoutByte(at); at++) {
            bool isName = !at || layoutByte(at - 1) == ' ';
            if (isName && layoutByte(at) == key && layoutByte(at + 1) > ' ') return at + 1;
        }
        return 0;
    }

    uint8_t layoutByte(uint16_t at) const {
        static const char phone[] FG_ROM =
            "1.,?!'-:10 2abc2ABC 3def3DEF 4ghi4GHI 5jkl5JKL 6mno6MNO 7pqrs7PQRS 8tuv8TUV 9wxyz9WXYZ";
        return keyboard_.layout() ? keyboard_.layout()[at] : FG_ROM_BYTE(phone + at);
    }

    static bool isInsideLetter(uint8_t byte) { return (byte & 0xC0) == 0x80; }

    FlashgramKeyboard &keyboard_;
    char *text_;
    size_t size_, wordAt_ = 0;
    char keys_[MAX_KEYS + 1];
    uint8_t choices_ = 0, chosen_ = 0;
    bool spelling_ = false;
    char tapped_ = 0;  // the key whose letter can still change
    uint16_t tappedAt_ = 0, nextLetter_ = 0;
};

#endif
