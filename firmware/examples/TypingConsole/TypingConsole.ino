// Try the input method from any serial monitor at 115200 baud: type /keypad 43, /learn some words, or /help.
// Needs: a model for typing; 15000 bytes of flash beside it; 2048 bytes of RAM.

#include <Flashgram.h>
#include <notes_model.h>

FlashgramTypingConsole console;

void setup() {
    Serial.begin(115200);
    while (!Serial && millis() < 3000) {}  // a board with native USB waits a while for its monitor
    console.begin(Serial, notes_model());
}

void loop() {
    console.poll();
}
