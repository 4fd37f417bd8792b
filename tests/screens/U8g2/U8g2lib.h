// A stand-in for U8g2, which Debian lacks. In place of pixels it sends its texts to Serial, for oled_screen.py.
// As with the real one, a page buffer keeps only what is drawn into its stripe, and nothing shows before nextPage().
#ifndef U8G2_STAND_IN_H
#define U8G2_STAND_IN_H

#include <Arduino.h>

#define U8G2_R0 0
#define U8X8_PIN_NONE 255

// Width, height, the rows below the baseline, and the first and last character beyond ASCII.
struct u8g2_t {
    uint16_t width, height, descent, first, last;
};
const u8g2_t u8g2_font_6x10_tf = {6, 10, 2, 0xA0, 0xFF}, u8g2_font_5x8_t_cyrillic = {5, 8, 1, 0x401, 0x45F};

inline int8_t u8g2_GetGlyphWidth(u8g2_t *font, uint16_t code) {
    return code < 0x7F || (code >= font->first && code <= font->last) ? font->width : 0;
}

class U8G2 {
public:
    explicit U8G2(uint8_t stripeHeight) : stripeHeight_(stripeHeight) {}

    bool begin() {
        Serial.begin(115200);
        return true;
    }

    void setFont(const u8g2_t &font) { font_ = font; }
    u8g2_t *getU8g2() { return &font_; }
    void setFontPosBaseline() {}
    uint16_t getDisplayWidth() { return 128; }
    uint16_t getDisplayHeight() { return 64; }
    int8_t getMaxCharWidth() { return font_.width; }
    int8_t getMaxCharHeight() { return font_.height; }
    int8_t getDescent() { return -font_.descent; }

    void firstPage() { stripe_ = 0; }

    uint8_t nextPage() {
        if (++stripe_ < 64 / stripeHeight_) return true;
        Serial.print('\f');
        return false;
    }

    void drawUTF8(uint16_t x, uint16_t baseline, const char *text) {
        int top = baseline + font_.descent - font_.height;
        if (top / stripeHeight_ != stripe_) return;
        Serial.print(x);
        Serial.print(' ');
        Serial.print(top);
        Serial.print(' ');
        Serial.println(text);
    }

private:
    uint8_t stripeHeight_, stripe_ = 0;
    u8g2_t font_ = {};
};

template <uint8_t STRIPE_HEIGHT>
struct U8g2WithStripes : U8G2 {
    explicit U8g2WithStripes(int, uint8_t = U8X8_PIN_NONE) : U8G2(STRIPE_HEIGHT) {}
};

typedef U8g2WithStripes<8> U8G2_SSD1306_128X64_NONAME_1_HW_I2C;
typedef U8g2WithStripes<64> U8G2_SSD1306_128X64_NONAME_F_HW_I2C;

#endif
