// How FlashgramDisplay writes on each kind of screen. It tells them by their methods, so none of their libraries is
// needed here. Each kind has:
//
//   columns(screen), rows(screen)           how many characters fit
//   cellsFor(screen, code)                  how many columns a character beyond ASCII takes; 0 if the font lacks it
//   clear(screen)
//   put(screen, column, row, word, size)    a word at the start of a row, or after the row's last word and a space
//   show(screen)                            makes what was cleared and put visible
#ifndef FLASHGRAM_SCREENS_H
#define FLASHGRAM_SCREENS_H

#include <Arduino.h>

namespace FlashgramScreens {

struct Defaults {
    // A screen is full once its words take so many bytes, with two more for each word.
    static const uint16_t PAGE_BYTES = 0xFFFF;

    static uint8_t fitting(int pixels, int each) { return each <= 0 ? 0 : pixels / each > 255 ? 255 : pixels / each; }
};

// LiquidCrystal, U8x8 and others with clear(), setCursor(column, row) and write(byte).
template <class Screen>
struct Characters : Defaults {
    static const bool KNOWS_ITS_SIZE = false;
    static uint8_t columns(Screen &) { return 255; }
    static uint8_t rows(Screen &) { return 255; }

    // The libraries' screens are each a Print that knows no UTF-8. A class of your own gets the text as it is.
    static uint8_t cellsFor(Screen &, uint16_t) { return !__is_base_of(Print, Screen); }

    void clear(Screen &screen) { screen.clear(); }

    void put(Screen &screen, uint8_t column, uint8_t row, const char *word, uint8_t size) {
        screen.setCursor(column, row);
        while (size--) screen.write(*word++);
    }

    void show(Screen &) {}
};

// U8g2. With a page buffer it draws the screen in stripes, so the words are kept to be drawn again for each.
template <class Screen>
struct U8g2 : Defaults {
#if defined(RAMEND) && RAMEND < 0x1000
    static const uint16_t PAGE_BYTES = 192;
#else
    static const uint16_t PAGE_BYTES = 768;
#endif
    static const bool KNOWS_ITS_SIZE = true;
    static uint8_t columns(Screen &screen) { return fitting(screen.getDisplayWidth(), advance(screen)); }
    static uint8_t rows(Screen &screen) { return fitting(screen.getDisplayHeight(), screen.getMaxCharHeight()); }

    static uint8_t cellsFor(Screen &screen, uint16_t code) {
        int8_t cell = advance(screen);
        return cell ? fitting(u8g2_GetGlyphWidth(screen.getU8g2(), code) + cell - 1, cell) : 0;
    }

    void clear(Screen &) { used_ = 0; }

    void put(Screen &, uint8_t column, uint8_t row, const char *word, uint8_t size) {
        if (column) {
            page_[used_ - 1] = ' ';
        } else {
            page_[used_++] = static_cast<char>(row);
        }
        while (size--) page_[used_++] = *word++;
        page_[used_++] = '\0';
    }

    void show(Screen &screen) {
        if (used_) screen.setFontPosBaseline();
        screen.firstPage();
        do {
            for (const char *line = page_; line < page_ + used_; line += strlen(line + 1) + 2) {
                int bottom = (static_cast<uint8_t>(*line) + 1) * screen.getMaxCharHeight();
                screen.drawUTF8(0, bottom + screen.getDescent(), line + 1);
            }
        } while (screen.nextPage());
    }

private:
    // A font's own "widest character" leaves out the gap between two, and may be one of twice the usual width.
    static int8_t advance(Screen &screen) {
        if (!screen.getMaxCharWidth()) return 0;  // no font has been set
        int8_t pixels = u8g2_GetGlyphWidth(screen.getU8g2(), 'W');
        return pixels ? pixels : screen.getMaxCharWidth();
    }

    uint16_t used_ = 0;
    char page_[PAGE_BYTES];  // for each row that has words: its number, its text and a zero
};

// Adafruit_SSD1306, and Adafruit's other black and white screens. Their fonts know no UTF-8.
template <class Screen>
struct Adafruit : Defaults {
    static const bool KNOWS_ITS_SIZE = true;
    static uint8_t columns(Screen &screen) { return fitting(screen.width(), advance(screen)); }
    static uint8_t rows(Screen &screen) { return fitting(screen.height(), lineHeight(screen)); }
    static uint8_t cellsFor(Screen &, uint16_t) { return 0; }

    void clear(Screen &screen) { screen.clearDisplay(); }

    void put(Screen &screen, uint8_t column, uint8_t row, const char *word, uint8_t size) {
        Print &out = screen;
        screen.setTextColor(1);  // an SSD1306 draws nothing in the default colour
        if (column) {
            out.write(' ');
        } else {
            screen.setCursor(0, row * lineHeight(screen) - measure(screen, "Wl").top);
        }
        while (size--) out.write(*word++);
    }

    void show(Screen &screen) { screen.display(); }

private:
    struct Box {
        int16_t left, top;
        uint16_t width, height;
    };

    static Box measure(Screen &screen, const char *text) {
        Box box;
        screen.setTextWrap(false);
        screen.getTextBounds(text, 0, 0, &box.left, &box.top, &box.width, &box.height);
        return box;
    }

    static int advance(Screen &screen) { return measure(screen, "WW").width - measure(screen, "W").width; }
    static int lineHeight(Screen &screen) { return measure(screen, "W\nW").height - measure(screen, "W").height; }
};

// Never called: the compiler picks the one whose method the screen has, and its type is the screen's kind.
template <class Screen>
auto kindOf(Screen *screen, int) -> decltype(screen->firstPage(), U8g2<Screen>());
template <class Screen>
auto kindOf(Screen *screen, int) -> decltype(screen->setTextWrap(false), Adafruit<Screen>());
template <class Screen>
Characters<Screen> kindOf(Screen *screen, ...);

template <class Screen>
using Kind = decltype(kindOf(static_cast<Screen *>(nullptr), 0));

}  // namespace FlashgramScreens

#endif
