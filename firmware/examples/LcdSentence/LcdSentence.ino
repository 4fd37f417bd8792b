// Shows a new sentence on a 16x2 LCD at each press of a button between pin 7 and ground.
// The LCD's RS is on pin 12, E on 11, D4 to D7 on 5, 4, 3 and 2, and RW on ground. On an ESP board, see FlashgramPins.h.
// Needs: a model for writing; 15000 bytes of flash beside it; 2048 bytes of RAM.

#include <Flashgram.h>
#include <FlashgramPins.h>
#include <LiquidCrystal.h>
#include <notes_model.h>

using namespace FlashgramPins;

const uint8_t BUTTON = BUTTONS[0], COLUMNS = 16, ROWS = 2;

LiquidCrystal lcd(LCD_RS, LCD_E, LCD_D4, LCD_D5, LCD_D6, LCD_D7);
FlashgramDisplay<LiquidCrystal> display(lcd, COLUMNS, ROWS);
Flashgram writer;

void setup() {
    pinMode(BUTTON, INPUT_PULLUP);
    lcd.begin(COLUMNS, ROWS);
    display.useAscii();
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
