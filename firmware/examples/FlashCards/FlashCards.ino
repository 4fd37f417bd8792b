// Flash cards on a 16x2 LCD: one press of a button shows a topic, and the next its answer. RW goes to ground.
// Needs: a model for answers; 6700 bytes of flash beside it; 2048 bytes of RAM.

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
FlashgramAnswers cards;

void waitForPress() {
    while (digitalRead(BUTTON) == LOW) delay(10);
    delay(50);  // the button bounces
    while (digitalRead(BUTTON) == HIGH) delay(1);
    display.clear();
}

void setup() {
    pinMode(BUTTON, INPUT_PULLUP);
    lcd.begin(COLUMNS, ROWS);
    display.println(cards.begin(notes_model()) ? F("Press the button.") : F("The model is damaged."));
    waitForPress();
    cards.seed(micros());  // so that each start shuffles the cards anew
}

void loop() {
    cards.drawCard();
    if (cards.printTopic(display)) {  // a fortune has none
        display.flush();
        waitForPress();
    }
    cards.printAnswer(display);  // a long one turns the pages by itself
    display.flush();
    waitForPress();
}
