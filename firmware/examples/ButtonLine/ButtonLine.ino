// Writes a line at the press of a button between pin 2 and ground, a word at a time, without blocking loop().

#include <Flashgram.h>
#include <notes_model.h>

const uint8_t BUTTON = 2;
const unsigned long MILLISECONDS_A_WORD = 100;

Flashgram writer;
bool writing = false;
unsigned long lastWord = 0;

void setup() {
    Serial.begin(115200);
    pinMode(BUTTON, INPUT_PULLUP);
    Serial.println(writer.begin(notes_model()) ? F("Press the button.") : F("The model is damaged."));
}

void loop() {
    if (!writing && digitalRead(BUTTON) == LOW) {
        writer.seed(micros());  // no two presses come at the same microsecond
        writer.start();
        writing = true;
    }
    if (writing && millis() - lastWord >= MILLISECONDS_A_WORD) {
        lastWord = millis();
        const char *word = writer.nextWord();
        writing = word != nullptr;
        Serial.print(writing ? word : "\r\n");
    }
}
