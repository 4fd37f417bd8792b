// Talk to the model from any serial monitor at 115200 baud. Type some words, or /help for the commands.
// Needs: a model for writing, typing, messages or plain; 11000 bytes of flash beside it; 2048 bytes of RAM.

#include <Flashgram.h>    // the code that reads a model and chooses its words
#include <notes_model.h>  // the model itself: tables that the exporter counted from your text

// The console collects what you type, and prints the model's reply.
FlashgramConsole console;

// This runs once, when the board starts.
void setup() {
    Serial.begin(115200);
    // A board with its own USB port, such as a Leonardo, loses what it prints before the monitor is open.
    while (!Serial && millis() < 3000) {}
    // notes_model() tells where the tables lie in flash. They are read from there, and never copied into RAM.
    console.begin(Serial, notes_model());
}

// This runs again and again. Each call of poll() prints at most one word, so your own code can run beside it.
void loop() {
    console.poll();
}
