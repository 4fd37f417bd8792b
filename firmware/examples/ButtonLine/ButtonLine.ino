// Writes a sentence at the press of a button, a word at a time, so that loop() goes on meanwhile.
// Needs: a model for writing; 12200 bytes of flash beside it; 2048 bytes of RAM.

#include <Flashgram.h>
#include <FlashgramPins.h>
#include <notes_model.h>

// Each pin is given for an Arduino or a Pico, a NodeMCU, an ESP32, an ESP32-S3 and an ESP32-C3.
const uint8_t BUTTON = FLASHGRAM_PIN(2, 14, 25, 1, 10);  // the button joins it to ground

const unsigned long MILLISECONDS_A_WORD = 100;

Flashgram writer;
bool writing = false;
unsigned long lastWord = 0;

void setup() {
    Serial.begin(115200);
    while (!Serial && millis() < 3000) {}  // a board with native USB waits a while for its monitor
    pinMode(BUTTON, INPUT_PULLUP);
    Serial.println(writer.begin(notes_model()) ? F("Press the button.") : F("The model is damaged."));
}

void loop() {
    if (!writing && digitalRead(BUTTON) == LOW) {
        writer.seed(micros());  // no two presses come at the same microsecond
        writing = writer.startSentence();
    }
    if (writing && millis() - lastWord >= MILLISECONDS_A_WORD) {
        lastWord = millis();
        const char *word = writer.nextWord();
        writing = word != nullptr;
        Serial.print(writing ? word : "\r\n");
    }
}
