// Typing with few keys. Type in a serial monitor at 115200 baud: 1, 2 or 3 takes a suggestion, and a full stop
// finishes the message. Its words are learned until the next reset, `dont` finds "don't", and `hte` finds "the".
// Needs: a model for typing or messages; 11500 bytes of flash beside it; 2048 bytes of RAM.

#include <Flashgram.h>
#include <notes_model.h>

FlashgramKeyboard model;
uint8_t memory[512];
char message[161];

void append(const char *text) {
    strncat(message, text, sizeof message - 1 - strlen(message));
}

void take(uint8_t index) {
    model.suggest(message);
    const char *word = model.suggestion(index);
    if (!*word) return;
    char *start = message + model.wordStart(message);
    *start = '\0';
    if (start > message && strchr(",;:!?", start[-1])) append(" ");
    append(word);
    append(" ");
}

void erase() {
    char *end = message + strlen(message);
    while (end > message && fg_is_continuation(*--end)) {}  // a letter may take several bytes
    *end = '\0';
}

void press(char key) {
    bool afterSpace = *message && message[strlen(message) - 1] == ' ';
    if (afterSpace && strchr(".,;:!?", key)) erase();
    if (key >= '1' && key <= '3') {
        take(key - '1');
    } else if (key == '\b' || key == 127) {
        erase();
    } else if (key == '.') {
        Serial.print(F("Sent: "));
        Serial.println(message);
        model.learn(message);
        message[0] = '\0';
    } else if (static_cast<uint8_t>(key) >= ' ') {
        const char typed[] = {key, '\0'};
        append(typed);
    }
}

void show() {
    Serial.print(message);
    Serial.print('_');
    uint8_t count = model.suggest(message);
    for (uint8_t i = 0; i < count; i++) {
        Serial.print(F("  ["));
        Serial.print(i + 1);
        Serial.print(F("] "));
        Serial.print(model.suggestion(i));
    }
    Serial.println();
}

void setup() {
    Serial.begin(115200);
    while (!Serial && millis() < 3000) delay(10);  // a board with native USB waits a while for its monitor
    if (!model.begin(notes_model())) Serial.println(F("The model is damaged."));
    model.useMemory(memory);
    show();
}

void loop() {
    if (!Serial.available()) return;
    while (Serial.available()) press(Serial.read());
    show();
}
