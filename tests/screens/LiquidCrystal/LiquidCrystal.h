// A stand-in for Arduino's LiquidCrystal, which Debian lacks: the calls that the examples use, to an HD44780 on 4 bits.
#ifndef LIQUID_CRYSTAL_STAND_IN_H
#define LIQUID_CRYSTAL_STAND_IN_H

#include <Arduino.h>

class LiquidCrystal : public Print {
public:
    LiquidCrystal(uint8_t rs, uint8_t enable, uint8_t d4, uint8_t d5, uint8_t d6, uint8_t d7)
        : pins_{d4, d5, d6, d7, rs, enable} {}

    void begin(uint8_t columns, uint8_t) {
        columns_ = columns;
        for (uint8_t pin : pins_) pinMode(pin, OUTPUT);
        const uint8_t start[] = {0x33, 0x32, 0x28, 0x0C, 0x06};  // 4 bits, 2 rows, display on, left to right
        for (uint8_t command : start) send(command, false);
        clear();
    }

    void clear() { send(0x01, false); }
    void setCursor(uint8_t column, uint8_t row) { send(0x80 | (row % 2 * 0x40 + row / 2 * columns_ + column), false); }
    void cursor() { send(0x0E, false); }
    void noCursor() { send(0x0C, false); }

    size_t write(uint8_t byte) override {
        send(byte, true);
        return 1;
    }
    using Print::write;

private:
    enum { RS = 4, ENABLE };

    void send(uint8_t byte, bool isData) {
        digitalWrite(pins_[RS], isData);
        for (int8_t shift = 4; shift >= 0; shift -= 4) {
            for (uint8_t bit = 0; bit < 4; bit++) digitalWrite(pins_[bit], byte >> (shift + bit) & 1);
            digitalWrite(pins_[ENABLE], HIGH);
            digitalWrite(pins_[ENABLE], LOW);
        }
    }

    uint8_t pins_[6], columns_ = 0;
};

#endif
