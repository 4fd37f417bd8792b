// Wraps words to the columns and rows of a display.
#ifndef FLASHGRAM_DISPLAY_H
#define FLASHGRAM_DISPLAY_H

#include <Arduino.h>

#include "FlashgramScreens.h"
#include "fg_ascii.h"
#include "fg_kernel.h"

// Print UTF-8 to this in place of the screen, which may be a LiquidCrystal, a U8G2, an Adafruit_SSD1306 or the like.
// A word shows once the space or the line end behind it has come, or at flush().
template <class Screen>
class FlashgramDisplay : public Print {
    typedef FlashgramScreens::Kind<Screen> Kind;

public:
    FlashgramDisplay(Screen &screen, uint8_t columns, uint8_t rows) : screen_(&screen), columns_(columns), rows_(rows) {}

    // A screen of pixels takes as many columns and rows as its font allows.
    explicit FlashgramDisplay(Screen &screen) : FlashgramDisplay(screen, 255, 255) {
        static_assert(Kind::KNOWS_ITS_SIZE, "give this screen's columns and rows, as in display(lcd, 16, 2)");
    }

    // For a display that has only ASCII: "Größe" becomes "Groesse".
    void useAscii() { speller_ = fg_to_ascii; }

    // When a word does not fit the last row, the text stays for so long, and then goes on on a clear screen.
    void setPause(uint16_t milliseconds) { pause_ = milliseconds; }

    // A screen of pixels keeps its picture until flush(), and then changes at once, without flicker.
    void hold() { held_ = true; }

    void clear() {
        size_ = width_ = 0;
        overflowed_ = false;
        startPage();
        update();
    }

    size_t write(uint8_t byte) override { return write(&byte, 1); }

    size_t write(const uint8_t *bytes, size_t size) override {
        for (size_t i = 0; i < size; i++) takeByte(bytes[i]);
        update();
        return size;
    }
    using Print::write;

    void flush() {
        placeWord();
        held_ = false;
        update();
    }

    uint8_t columns() const { return smaller(columns_, kind_.columns(*screen_)); }
    uint8_t rows() const { return smaller(rows_, kind_.rows(*screen_)); }
    uint16_t cells() const { return columns() * rows(); }

    // Whether the text since clear() took more than one screen.
    bool overflowed() const { return overflowed_; }

    // A clear display of the same kind that shows nothing, to try whether a text fits.
    FlashgramDisplay unseen() const {
        FlashgramDisplay copy = *this;
        copy.seen_ = false;
        copy.clear();
        return copy;
    }

private:
    static uint8_t smaller(uint8_t one, uint8_t other) { return one < other ? one : other; }

    void takeByte(uint8_t byte) {
        if ((byte & 0xC0) != 0x80) characterSize_ = 0;
        if (characterSize_ < sizeof character_ - 1) character_[characterSize_++] = byte;
        character_[characterSize_] = '\0';
        uint8_t first = character_[0];
        if (characterSize_ == (first < 0xC0 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4)) takeCharacter();
    }

    void takeCharacter() {
        if (static_cast<uint8_t>(character_[0]) <= ' ') {
            placeWord();
            if (character_[0] == '\n') nextRow();
        } else if (speller_) {
            char spelling[FG_ASCII_SIZE];
            speller_(character_, spelling);
            for (const char *letter = spelling; *letter; letter++) addCell(letter, 1);
        } else {
            addCell(character_, characterSize_);
        }
    }

    // A word that is wider than the display is cut at its edge.
    void addCell(const char *bytes, uint8_t size) {
        if (width_ >= columns() || size > sizeof word_ - size_) placeWord();
        memcpy(word_ + size_, bytes, size);
        size_ += size;
        width_++;
    }

    void placeWord() {
        if (size_ && cells()) {  // a U8G2 without a font has no cells
            if (column_ && column_ + 1 + width_ > columns()) nextRow();
            if (row_ >= rows() || size_ + 2u > bytesLeft_) turnPage();
            if (column_) column_++;
            if (seen_) kind_.put(*screen_, column_, row_, word_, size_);
            column_ += width_;
            bytesLeft_ -= size_ + 2;
            changed_ = true;
        }
        size_ = width_ = 0;
    }

    void nextRow() {
        column_ = 0;
        if (row_ < rows()) row_++;
    }

    void startPage() {
        if (seen_) kind_.clear(*screen_);
        column_ = row_ = 0;
        bytesLeft_ = Kind::PAGE_BYTES;
        changed_ = true;
    }

    void turnPage() {
        overflowed_ = true;
        if (seen_) {
            kind_.show(*screen_);
            delay(pause_);
        }
        startPage();
    }

    void update() {
        if (!seen_ || !changed_ || held_) return;
        kind_.show(*screen_);
        changed_ = false;
    }

    Screen *screen_;
    FlashgramScreens::Speller speller_ = Kind::speller();
    uint16_t pause_ = 2000, bytesLeft_ = Kind::PAGE_BYTES;
    uint8_t columns_, rows_, column_ = 0, row_ = 0;
    bool seen_ = true, held_ = false, changed_ = false, overflowed_ = false;
    uint8_t characterSize_ = 0, size_ = 0, width_ = 0;
    char character_[5];            // its UTF-8, until all of it has come
    char word_[FG_WORD_SIZE + 8];  // with its punctuation, until it is known where it goes
    Kind kind_;
};

#endif
