// Wraps words to the columns and rows of a display.
#ifndef FLASHGRAM_DISPLAY_H
#define FLASHGRAM_DISPLAY_H

#include <Arduino.h>

#include "fg_ascii.h"
#include "fg_kernel.h"

// `Screen` has clear(), setCursor(column, row) and write(byte), as LiquidCrystal does. Print UTF-8 to this in its place.
// A word shows once the space or the line end behind it has come, or at flush().
template <class Screen>
class FlashgramDisplay : public Print {
public:
    FlashgramDisplay(Screen &screen, uint8_t columns, uint8_t rows) : screen_(&screen), columns_(columns), rows_(rows) {}

    // For a display that has only ASCII: "Größe" becomes "Groesse".
    void useAscii() { toAscii_ = fg_to_ascii; }

    // When a word does not fit the last row, the text stays for so long, and then goes on on a clear screen.
    void setPause(uint16_t milliseconds) { pause_ = milliseconds; }

    void clear() {
        if (screen_) screen_->clear();
        column_ = row_ = size_ = width_ = 0;
        overflowed_ = false;
    }

    size_t write(uint8_t byte) override {
        if ((byte & 0xC0) != 0x80) characterSize_ = 0;
        if (characterSize_ < sizeof character_ - 1) character_[characterSize_++] = byte;
        character_[characterSize_] = '\0';
        uint8_t first = character_[0];
        if (characterSize_ == (first < 0xC0 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4)) takeCharacter();
        return 1;
    }
    using Print::write;

    void flush() {
        if (!size_) return;
        if (column_ && column_ + 1 + width_ > columns_) nextRow();
        if (row_ >= rows_) turnPage();
        if (column_) column_++;
        if (screen_) screen_->setCursor(column_, row_);
        for (uint8_t i = 0; screen_ && i < size_; i++) screen_->write(word_[i]);
        column_ += width_;
        size_ = width_ = 0;
    }

    uint16_t cells() const { return columns_ * rows_; }

    // Whether the text since clear() took more than one screen.
    bool overflowed() const { return overflowed_; }

    // A clear display of the same kind that shows nothing, to try whether a text fits.
    FlashgramDisplay unseen() const {
        FlashgramDisplay copy = *this;
        copy.screen_ = nullptr;
        copy.clear();
        return copy;
    }

private:
    void takeCharacter() {
        if (static_cast<uint8_t>(character_[0]) <= ' ') {
            flush();
            if (character_[0] == '\n') nextRow();
        } else if (toAscii_) {
            char spelling[FG_ASCII_SIZE];
            toAscii_(character_, spelling);
            for (const char *letter = spelling; *letter; letter++) addCell(letter, 1);
        } else {
            addCell(character_, characterSize_);
        }
    }

    // A word that is wider than the display is cut at its edge.
    void addCell(const char *bytes, uint8_t size) {
        if (width_ == columns_ || size > sizeof word_ - size_) flush();
        memcpy(word_ + size_, bytes, size);
        size_ += size;
        width_++;
    }

    void nextRow() {
        column_ = 0;
        if (row_ < rows_) row_++;
    }

    void turnPage() {
        overflowed_ = true;
        row_ = 0;
        if (!screen_) return;
        delay(pause_);
        screen_->clear();
    }

    Screen *screen_;
    void (*toAscii_)(const char *, char *) = nullptr;
    uint16_t pause_ = 2000;
    uint8_t columns_, rows_, column_ = 0, row_ = 0;
    bool overflowed_ = false;
    uint8_t characterSize_ = 0, size_ = 0, width_ = 0;
    char character_[5];            // its UTF-8, until all of it has come
    char word_[FG_WORD_SIZE + 8];  // with its punctuation, until it is known where it goes
};

#endif
