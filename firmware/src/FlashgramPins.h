// Where the examples expect their parts on each kind of board. These pins leave the flash chip, USB and Serial alone.
//
// A button joins its pin to ground. An OLED goes to the board's SDA and SCL. The buttons, an OLED and the link of
// FlashgramLink.h can be used together; so can the LCD with the first button, or with the keypad.
#ifndef FLASHGRAM_PINS_H
#define FLASHGRAM_PINS_H

#include <Arduino.h>

namespace FlashgramPins {

#if defined(ESP8266)  // A NodeMCU calls these D5, D3, D4; D0, D8, D1, D2, D6, D7; and D7, D6.
const uint8_t BUTTONS[] = {14, 0, 2}, LONE_BUTTON = 14;  // with 0 or 2 held at a reset, the sketch does not start
const uint8_t LCD_RS = 16, LCD_E = 15, LCD_D4 = 5, LCD_D5 = 4, LCD_D6 = 12, LCD_D7 = 13;
const uint8_t LINK_RX = 13, LINK_TX = 12;

#elif defined(CONFIG_IDF_TARGET_ESP32)
const uint8_t BUTTONS[] = {25, 33, 32}, LONE_BUTTON = 25;
const uint8_t LCD_RS = 19, LCD_E = 23, LCD_D4 = 18, LCD_D5 = 4, LCD_D6 = 22, LCD_D7 = 21;
const uint8_t LINK_RX = 26, LINK_TX = 27;
const uint8_t KEYPAD_ROWS[] = {13, 14, 27, 26}, KEYPAD_COLUMNS[] = {25, 33, 32};
#define FLASHGRAM_HAS_KEYPAD_PINS

#elif defined(CONFIG_IDF_TARGET_ESP32S3) || defined(CONFIG_IDF_TARGET_ESP32S2)
const uint8_t BUTTONS[] = {1, 2, 21}, LONE_BUTTON = 1;
const uint8_t LCD_RS = 12, LCD_E = 11, LCD_D4 = 5, LCD_D5 = 4, LCD_D6 = 13, LCD_D7 = 14;
const uint8_t LINK_RX = 16, LINK_TX = 17;
const uint8_t KEYPAD_ROWS[] = {6, 7, 15, 16}, KEYPAD_COLUMNS[] = {1, 2, 21};
#define FLASHGRAM_HAS_KEYPAD_PINS

#elif defined(ESP32)  // the ESP32-C3
const uint8_t BUTTONS[] = {10, 3, 1}, LONE_BUTTON = 10;
const uint8_t LCD_RS = 0, LCD_E = 1, LCD_D4 = 4, LCD_D5 = 5, LCD_D6 = 6, LCD_D7 = 7;
const uint8_t LINK_RX = 4, LINK_TX = 5;

#else  // Arduino's own boards, and a Pico
const uint8_t BUTTONS[] = {7, 8, 9}, LONE_BUTTON = 2;
const uint8_t LCD_RS = 12, LCD_E = 11, LCD_D4 = 5, LCD_D5 = 4, LCD_D6 = 3, LCD_D7 = 2;
const uint8_t LINK_RX = 4, LINK_TX = 5;  // only on a board without Serial1
const uint8_t KEYPAD_ROWS[] = {6, 7, 8, 9}, KEYPAD_COLUMNS[] = {A0, A1, A2};
#define FLASHGRAM_HAS_KEYPAD_PINS
#endif

}  // namespace FlashgramPins

#endif
