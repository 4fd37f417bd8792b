// Wraps words to the columns and rows of a display.
#ifndef FLASHGRAM_DISPLAY_H
#define FLASHGRAM_DISPLAY_H

#include <Arduino.h>

#include "FlashgramScreens.h"
#include "fg_ascii.h"
#include "fg_kernel.h"

// Print UTF-8 to this in place of the screen, which may be a LiquidCrystal, a U8G2, an Adafruit_SSD1306 or the like.
// A word shows once the space or the line end behind it has come, or at flush(). What the screen's font lacks is
// spelled in ASCII.
template <class Screen>
class FlashgramDisplay : public Print {
    typedef FlashgramScreens::Kind<Screen> Kind;

public:
    FlashgramDisplay(Screen &screen, uint8_t columns, uint8_t rows, const char *spellings = fg_all_spellings)
        : screen_(&screen), speller_{spellings, 0}, mostColumns_(columns), mostRows_(rows) {}

    // A screen of pixels takes as many columns and rows as its font allows.
    explicit FlashgramDisplay(Screen &screen, const char *spellings = fg_all_spellings)
        : FlashgramDisplay(screen, 255, 255, spellings) {
        static_assert(Kind::KNOWS_ITS_SIZE, "give this screen's columns and rows, as in display(lcd, 16, 2)");
    }

    // Spells everything in ASCII, whatever the screen can show: "Größe" becomes "Groesse".
    void useAscii() { asciiOnly_ = true; }

    // When a word does not fit the last row, the text stays for so long, and then goes on on a clear screen.
    void setPause(uint16_t milliseconds) { pause_ = milliseconds; }

    // A screen of pixels keeps its picture until flush(), and then changes at once, without flicker.
    void hold() { held_ = true; }

    void clear() {
        *waiting_ = size_ = width_ = columns_ = speller_.before = 0;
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
        takeByte(' ');
        held_ = false;
        update();
    }

    uint8_t columns() const { return smaller(mostColumns_, Kind::columns(*screen_)); }
    uint8_t rows() const { return smaller(mostRows_, Kind::rows(*screen_)); }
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

    // A character waits until the next one has come, since that may change its spelling.
    void takeByte(uint8_t byte) {
        if (!columns_) {  // measuring a font is slow, so it is done once a line
            columns_ = columns();
            rows_ = rows();
        }
        if (strlen(waiting_) == sizeof waiting_ - 1) takeCharacter();
        char *end = waiting_ + strlen(waiting_);
        end[0] = byte < ' ' ? ' ' : byte;
        end[1] = '\0';
        while (byte <= ' ' && *waiting_) takeCharacter();
        if (byte != '\n') return;
        nextRow();
        columns_ = 0;
    }

    void takeCharacter() {
        char spelling[FG_ASCII_SIZE];
        const char *rest = fg_to_ascii(&speller_, waiting_, spelling);
        bool isSpelled = asciiOnly_ || static_cast<uint8_t>(*waiting_) < 0x80;
        if (uint8_t cells = isSpelled ? 0 : Kind::cellsFor(*screen_, fg_code_point(waiting_))) {
            addToWord(waiting_, rest - waiting_, cells);
            speller_.before = 0;
        } else {
            for (const char *letter = spelling; *letter; letter++) addToWord(letter, 1, 1);
        }
        for (char *kept = waiting_; (*kept++ = *rest++);) {}
    }

    // A space ends the word. A word that is wider than the display is cut at its edge.
    void addToWord(const char *bytes, uint8_t size, uint8_t cells) {
        if (*bytes == ' ' || width_ + cells > columns_ || size > sizeof word_ - size_) placeWord();
        if (*bytes == ' ') return;
        while (size--) word_[size_++] = *bytes++;
        width_ += cells;
    }

    void placeWord() {
        if (size_ && columns_ && rows_) {  // a U8G2 without a font has neither
            if (column_ && column_ + 1 + width_ > columns_) nextRow();
            if (row_ >= rows_ || size_ + 2u > bytesLeft_) turnPage();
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
        if (row_ < rows_) row_++;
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
    fg_speller speller_;
    uint16_t pause_ = 2000, bytesLeft_ = Kind::PAGE_BYTES;
    uint8_t mostColumns_, mostRows_, columns_ = 0, rows_ = 0, column_ = 0, row_ = 0;
    bool asciiOnly_ = false, seen_ = true, held_ = false, changed_ = false, overflowed_ = false;
    uint8_t size_ = 0, width_ = 0;  // of the word, in bytes and in cells
    char waiting_[9] = {};         // room for two characters of UTF-8
    char word_[FG_WORD_SIZE + 8];  // with its punctuation, until it is known where it goes
    Kind kind_;
};

#endif
