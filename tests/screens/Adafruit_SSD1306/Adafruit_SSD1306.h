// A stand-in for Adafruit's library with its built-in font of 6 by 8 pixels. In place of pixels, display() sends its
// rows to Serial, for oled_screen.py. As with the real one, text is invisible until its colour has been set.
#ifndef ADAFRUIT_SSD1306_STAND_IN_H
#define ADAFRUIT_SSD1306_STAND_IN_H

#include <Arduino.h>

class Adafruit_SSD1306 : public Print {
public:
    Adafruit_SSD1306(uint8_t, uint8_t) {}

    void begin() { Serial.begin(115200); }
    int16_t width() const { return 128; }
    int16_t height() const { return 64; }
    void setTextWrap(bool) {}
    void setTextColor(uint16_t colour) { visible_ = colour == 1; }
    void clearDisplay() { memset(rows_, 0, sizeof rows_); }
    void setCursor(int16_t x, int16_t y) { column_ = x / 6, row_ = y / 8; }

    void getTextBounds(const char *text, int16_t x, int16_t y, int16_t *left, int16_t *top, uint16_t *w, uint16_t *h) {
        measurements++;
        *left = x;
        *top = y;
        *w = 6 * strcspn(text, "\n");
        *h = strchr(text, '\n') ? 16 : 8;
    }

    size_t write(uint8_t byte) override {
        if (visible_ && row_ < 8 && column_ < 21) rows_[row_][column_++] = byte;
        return 1;
    }

    void display() {
        for (uint8_t row = 0; row < 8; row++) {
            if (!*rows_[row]) continue;
            Serial.print("0 ");
            Serial.print(8 * row);
            Serial.print(' ');
            Serial.println(rows_[row]);
        }
        Serial.print('\f');
    }

    uint16_t measurements = 0;

private:
    char rows_[8][22] = {};
    uint8_t column_ = 0, row_ = 0;
    bool visible_ = false;
};

#endif
