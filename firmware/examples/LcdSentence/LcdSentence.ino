// Shows a new sentence on a 16x2 LCD at each press of a button between pin 7 and ground.
// The LCD's RS is on pin 12, E on 11, D4 to D7 on 5, 4, 3 and 2, and RW on ground. Export with --for writing.

#include <Flashgram.h>
#include <LiquidCrystal.h>
#include <notes_model.h>

const uint8_t BUTTON = 7, COLUMNS = 16, ROWS = 2;

LiquidCrystal lcd(12, 11, 5, 4, 3, 2);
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
    while (digitalRead(BUTTON) == LOW) {}
    delay(50);  // the button bounces
}
