// Shows a new sentence on a 16x2 LCD at each press of a button. The button and the LCD's RW go to ground.
// Needs: a model for writing; 14700 bytes of flash beside it; 2048 bytes of RAM.

#include <Flashgram.h>
#include <FlashgramPins.h>
#include <LiquidCrystal.h>
#include <notes_model.h>

// Each pin is given for an Arduino or a Pico, a NodeMCU, an ESP32, an ESP32-S3 and an ESP32-C3.
const uint8_t BUTTON = FLASHGRAM_PIN(7, 14, 25, 1, 10);
const uint8_t RS_PIN = FLASHGRAM_PIN(12, 16, 19, 12, 0);
const uint8_t E_PIN = FLASHGRAM_PIN(11, 15, 23, 11, 1);
const uint8_t D4_PIN = FLASHGRAM_PIN(5, 5, 18, 5, 4);
const uint8_t D5_PIN = FLASHGRAM_PIN(4, 4, 4, 4, 5);
const uint8_t D6_PIN = FLASHGRAM_PIN(3, 12, 22, 13, 6);
const uint8_t D7_PIN = FLASHGRAM_PIN(2, 13, 21, 14, 7);

const uint8_t COLUMNS = 16, ROWS = 2;
const char *const SPELLINGS = fg_all_spellings;  // for the letters that the screen lacks

LiquidCrystal lcd(RS_PIN, E_PIN, D4_PIN, D5_PIN, D6_PIN, D7_PIN);
FlashgramDisplay<LiquidCrystal> display(lcd, COLUMNS, ROWS, SPELLINGS);
Flashgram writer;

void setup() {
    pinMode(BUTTON, INPUT_PULLUP);
    lcd.begin(COLUMNS, ROWS);
    display.println(writer.begin(notes_model()) ? F("Press the button.") : F("The model is damaged."));
}

void loop() {
    if (digitalRead(BUTTON) == HIGH) return;
    writer.seed(micros());  // no two presses come at the same microsecond
    if (!writer.showSentence(display)) display.println(F("No sentence fits. Again?"));
    do {
        delay(50);  // the button bounces
    } while (digitalRead(BUTTON) == LOW);
}
