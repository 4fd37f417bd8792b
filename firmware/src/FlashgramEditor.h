// Writes a message with few keys: a keypad, or left, right and select, or a single switch.
#ifndef FLASHGRAM_EDITOR_H
#define FLASHGRAM_EDITOR_H

#include "FlashgramKeyboard.h"
#include "FlashgramLetters.h"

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
        isFull_ = false;
        beginWord();
    }

    // The words that were taken, each with its space, and then what has been spelled.
    const char *text() const { return text_; }

    // Whether a letter or word has found no room in the buffer. A word that lacks a letter is not taken or sent.
    bool isFull() const { return isFull_; }

    // Takes back the last key or spelled letter; with neither, the last closing sign or else the last word.
    void erase() {
        bool wasFull = isFull_;
        isFull_ = false;
        tapped_ = 0;
        found_ = NOTHING;
        if (*keys_) {
            keys_[strlen(keys_) - 1] = '\0';
            return;
        }
        if (wasFull) return;  // the last letter never entered the text
        if (text_[wordAt_]) return eraseLetter();
        if (!spelling_) {
            eraseSpace();
            bool isSign = isClosingSign(lastByte());
            while (*text_ && lastByte() != ' ') {
                eraseLetter();
                if (isSign) break;
            }
        }
        endWord();
    }

    // Takes a word in progress, learns the message and returns it. It stays in the buffer until clear().
    // A word that did not fit is left out whole, and isFull() tells of it.
    const char *finish() {
        if (spelling_ || *keys_) take();
        text_[wordAt_] = '\0';
        eraseSpace();
        keyboard_.learn(text_);
        beginWord();
        return text_;
    }

    // ---- A keypad: one press for each letter, or several in a word that has to be spelled.

    // The keys of the word in progress.
    const char *keys() const { return keys_; }
    bool isSpelling() const { return spelling_; }

    // The words to choose from, and which of them take() would take. They are only searched when they are needed.
    uint8_t choices() const {
        if (found_ == NOTHING) {
            found_ = CHOICES;
            chosen_ = 0;
            choices_ = spelling_ ? 0 : keyboard_.keypad(text_, keys_);
            if (*keys_ && choices_ == 3) choices_ = keyboard_.addWholeWords(text_, keys_);
        }
        return choices_;
    }
    FG_NOINLINE const char *choice(uint8_t index) { return index < choices() ? keyboard_.suggestion(index) : ""; }
    uint8_t chosen() const { return found_ == NOTHING ? 0 : chosen_; }

    // A key with letters, by its name. On a phone's keys, 1 at the start of a word spells punctuation.
    void press(char key) {
        found_ = NOTHING;
        if (key == '1' && !*keys_ && !spelling_ && !keyboard_.layout()) spell();
        if (spelling_) return tap(key);
        size_t count = strlen(keys_);
        if (count == MAX_KEYS) return;
        keys_[count] = key;
        keys_[count + 1] = '\0';
    }

    // Goes to the next choice, and after the last to spelling. While spelling, it ends the letter.
    void next() {
        uint8_t count = choices();
        if (++chosen_ >= count) spell();
    }

    // Drops the word's keys, and has it spelled letter by letter.
    FG_NOINLINE void spell() {
        spelling_ = true;
        found_ = NOTHING;
        *keys_ = tapped_ = 0;
    }

    // Adds the chosen or spelled word and a space. Returns false if there is no room.
    bool take() {
        if (spelling_) return takeSpelled();
        if (!choices()) {
            spell();
        } else if (append(choice(chosen_))) {
            endWord();
        }
        return !isFull_;
    }

    // ---- Left, right and select move through a ring of options, and start afresh at the likeliest letter. To its
    // right come the other letters. To its left come whole words, the commands, and then signs and digits.

    void left() { position_ = positionAt(-1); }
    void right() { position_ = positionAt(1); }

    // What select() would take after so many steps to the right, or to the left if it is negative: a letter, a word,
    // "_" for the space, "<-" to erase, "Send", or "Aa" for a capital. Valid until the next call.
    const char *option(int8_t steps = 0) {
        Option found = optionAt(steps);
        if (found.kind == WORD_CHOICE) return keyboard_.suggestion(found.index);
        if (found.kind == ERASE_CHOICE) return "<-";
        if (found.kind != LETTER_CHOICE) return found.kind == SEND_CHOICE ? "Send" : "Aa";
        char *letter = letters_.at(found.index);
        if (shifted_) keyboard_.capitalize(letter);
        return *letter == ' ' ? "_" : letter;
    }

    // Takes the option. Returns true for "Send", upon which the sketch calls finish().
    bool select() {
        Option found = optionAt(0);
        if (found.kind == LETTER_CHOICE) {
            selectLetter(letters_.at(found.index));
        } else if (found.kind == WORD_CHOICE) {
            selectWord(keyboard_.suggestion(found.index));
        } else if (found.kind == ERASE_CHOICE) {
            spelling_ = text_[wordAt_] != '\0';
            erase();
        }
        shifted_ = found.kind == CAPITAL_CHOICE && !shifted_;
        found_ = NOTHING;
        return found.kind == SEND_CHOICE && !isFull_;
    }

    // ---- A single switch calls select(), and scan() moves on by itself.

    // Stays so long on each option; 0 ends scanning. Since scanning goes only to the right, every third option is then
    // one from the left.
    void setScanning(uint16_t milliseconds) {
        scanMilliseconds_ = milliseconds;
        found_ = NOTHING;
    }

    // Call it from loop(). Returns whether it has moved on.
    bool scan() {
        if (!scanMilliseconds_) return false;
        findOptions();
        if (millisecondsSinceStep() < scanMilliseconds_) return false;
        right();
        steppedAt_ = millis();
        return true;
    }

private:
    enum Kind : uint8_t { ERASE_CHOICE, SEND_CHOICE, CAPITAL_CHOICE, LETTER_CHOICE, WORD_CHOICE };
    enum Found : uint8_t { NOTHING, CHOICES, RING };  // what was last searched for the present text and keys
    static const uint8_t COMMAND_CHOICES = 3;

    struct Option {
        Kind kind;
        uint8_t index;
    };

    static bool isClosingSign(char sign) { return sign && strchr(".,?!:;", sign); }
    char lastByte() const { return *text_ ? text_[strlen(text_) - 1] : '\0'; }
    uint16_t millisecondsSinceStep() const { return static_cast<uint16_t>(millis()) - steppedAt_; }

    bool append(const char *more) {
        bool lacksLetter = isFull_ && text_[wordAt_];
        isFull_ = lacksLetter || strlen(text_) + strlen(more) >= size_;
        if (!isFull_) strcat(text_, more);
        return !isFull_;
    }

    void eraseLetter() {
        char *end = text_ + strlen(text_);
        while (fg_is_continuation(*--end)) {}
        *end = '\0';
    }

    void eraseSpace() {
        if (lastByte() == ' ') eraseLetter();
    }

    FG_NOINLINE void beginWord() {
        wordAt_ = strlen(text_);
        spelling_ = shifted_ = false;
        found_ = NOTHING;
        *keys_ = '\0';
    }

    // The last word of a message may do without its space.
    void endWord() {
        if (*text_ && lastByte() != ' ') append(" ");
        isFull_ = false;
        beginWord();
    }

    // A closing sign joins the word before it.
    bool takeSpelled() {
        char *word = text_ + wordAt_;
        if (isFull_) return false;
        if (isClosingSign(*word) && wordAt_ && word[-1] == ' ') memmove(word - 1, word, strlen(word) + 1);
        endWord();
        return true;
    }

    // Each further press of a key puts its next letter in the place of the last.
    void tap(char key) {
        if (key == tapped_ && millisecondsSinceStep() < TAP_MILLISECONDS) {
            eraseLetter();
            position_ = (position_ + 1) % letters_.count();
        } else {
            letters_.findOnKey(keyboard_, text_, key);
            position_ = 0;
        }
        tapped_ = letters_.count() && append(letters_.at(position_)) ? key : 0;
        steppedAt_ = millis();
    }

    void findOptions() {
        if (found_ == RING) return;
        letters_.findAll(keyboard_, text_);
        choices_ = keyboard_.suggest(text_);
        *keys_ = chosen_ = tapped_ = position_ = 0;
        found_ = RING;
        steppedAt_ = millis();
    }

    uint8_t optionCount() const { return letters_.count() + COMMAND_CHOICES + choices_; }

    uint8_t positionAt(int8_t steps) {
        findOptions();
        int count = optionCount();
        return (position_ + steps % count + count) % count;
    }

    Option optionAt(int8_t steps) {
        uint8_t place = positionAt(steps), last = optionCount() - 1;
        if (scanMilliseconds_) place = place % 3 == 2 ? last - place / 3 : place - place / 3;
        uint8_t fromTheLeft = last - place;
        if (fromTheLeft < choices_) return {WORD_CHOICE, fromTheLeft};
        if (fromTheLeft < choices_ + COMMAND_CHOICES) return {static_cast<Kind>(fromTheLeft - choices_), 0};
        return {LETTER_CHOICE, place};
    }

    // A closing sign is a word of its own, but not within a number.
    void selectLetter(char *letter) {
        bool closes = isClosingSign(*letter) && !isdigit(static_cast<uint8_t>(lastByte()));
        spelling_ = true;
        if (closes || *letter == ' ') takeSpelled();
        if (*letter == ' ') return;
        if (shifted_) keyboard_.capitalize(letter);
        spelling_ = true;
        append(letter);
        if (closes) takeSpelled();
    }

    // It replaces what has been spelled of it.
    void selectWord(const char *word) {
        size_t start = wordAt_ + keyboard_.wordStart(text_ + wordAt_);
        isFull_ = start + strlen(word) >= size_;
        if (isFull_) return;
        strcpy(text_ + start, word);
        if (shifted_) keyboard_.capitalize(text_ + start);
        endWord();
    }

    FlashgramKeyboard &keyboard_;
    char *text_;
    size_t size_, wordAt_ = 0;
    char keys_[MAX_KEYS + 1];
    mutable Found found_ = NOTHING;
    mutable uint8_t choices_ = 0, chosen_ = 0;
    bool spelling_ = false, isFull_ = false;

    FlashgramLetters letters_;  // of the ring, or of the key that is being tapped
    uint8_t position_ = 0;      // in the ring, or among the key's letters
    uint16_t steppedAt_ = 0;    // the time of the last tap, or of the last step of scanning
    char tapped_ = 0;           // the key whose letter can still change
    uint16_t scanMilliseconds_ = 0;
    bool shifted_ = false;
};

#endif
